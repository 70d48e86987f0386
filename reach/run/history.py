"""Files as they were at a git commit, read without touching the work tree or the index."""

import errno
import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

from reach.config.globs import absolute
from reach.errors import InputError
from reach.files import Reader, limit_size, read_file
from reach.text import plain
from reach.tiled.discover import is_project, is_skipped, projects_in

_LINK, _SUBMODULE = "120000", "160000"
_MOST_LINKS = 40
_LFS_POINTER = re.compile(rb"version \S+git-lfs\S+\noid sha256:(\w+)")


@dataclass(frozen=True)
class Revision:
    """A git commit, read by work-tree paths. A file outside the repository is read from disk."""

    root: Path  # with no symbolic link in it
    commit: str

    def files(self) -> Iterator[Path]:
        for path, (mode, name) in _tree(self).items():
            if mode != _SUBMODULE:
                yield path
            elif (path / ".git").exists():
                yield from Revision(path, name).files()

    def holds(self, path: Path) -> bool:
        """Whether a path lies in the repository, be it tracked or not."""
        return self._located(path)[0] is not None

    def has(self, path: Path) -> bool:
        owner, path = self._located(path)
        return path in _tree(owner) if owner else path.is_file()

    def projects_in(self, folder: Path, below: bool) -> list[Path]:
        owner, real = self._located(folder)
        if owner is None:
            return projects_in(folder, below)
        inside = (path.relative_to(real) for path in _projects(owner) if path.is_relative_to(real))
        found = (path for path in inside if len(path.parts) == 1 + below)
        return [folder / path for path in sorted(found) if not is_skipped(path.parent.name)]

    def renames(self) -> dict[Path, Path]:
        """Today's path of each file that git takes to be renamed, with its old one."""
        options = ("-M", "-z", "--name-status", "--diff-filter=R")
        fields = _git(self.root, "diff-index", *options, self.commit, "--").split("\0")
        pairs = zip(fields[1::3], fields[2::3], strict=True)
        return {self.root / new: self.root / old for old, new in pairs}

    def read(self, path: Path) -> bytes:
        """One file. For a Git LFS pointer it is today's file, if that is the one pointed at."""
        with self.reader() as read:
            content = read(path)
        if (pointer := _LFS_POINTER.match(content)) and path.is_file():
            today = read_file(path)
            return today if sha256(today).hexdigest().encode() == pointer[1] else content
        return content

    @contextmanager
    def reader(self) -> Iterator[Reader]:
        """A reader for many files, which starts git only once."""
        with ExitStack() as stack:
            batches: dict[Path, subprocess.Popen[bytes]] = {}

            def read(path: Path) -> bytes:
                owner, real = self._located(path)
                if owner is None:
                    return read_file(real)
                if real not in _tree(owner):
                    raise FileNotFoundError(errno.ENOENT, f"not in commit {self.commit[:8]}")
                if owner.root not in batches:
                    batches[owner.root] = stack.enter_context(_open_batch(owner.root))
                try:
                    return _blob(batches[owner.root], _tree(owner)[real][1], path)
                except InputError:
                    batches.pop(owner.root).kill()  # git still has the oversized file to send
                    raise

            yield read

    def _located(self, path: Path) -> tuple["Revision | None", Path]:
        """The repository that holds a path, and the path once that commit's links are followed."""
        path = absolute(path)
        for _ in range(_MOST_LINKS):
            entrances = (*reversed(path.parents), path)
            door = next((d for d in entrances if d.resolve().is_relative_to(self.root)), None)
            if door is None:
                return None, path
            path = door.resolve() / path.relative_to(door)
            for step in (*reversed(path.parents), path):
                mode, name = _tree(self).get(step, ("", ""))
                if mode == _SUBMODULE and (step / ".git").exists():
                    return Revision(step, name)._located(path)
                if mode == _LINK:
                    target = _git(self.root, "cat-file", "blob", name)
                    path = absolute(step.parent / target / path.relative_to(step))
                    break
            else:
                if path in _tree(self) or path.resolve() == path:
                    return self, path
                path = path.resolve()  # by way of a link that git does not track
        raise InputError("too many symbolic links", path)


def find_revision(ref: str, near: Path) -> Revision:
    """The commit that `ref` names, in the repository around a file or folder."""
    near, place = absolute(near), f"--since {plain(ref)}"
    folder = next(folder for folder in (near, *near.parents) if folder.is_dir())
    found = _run(folder, "rev-parse", "--show-toplevel")
    if found.returncode:
        raise InputError(f"git finds no work tree at {folder}: {_complaint(found)}", place)
    root = Path(os.fsdecode(found.stdout).removesuffix("\n")).resolve()
    # In two steps, because a suffix would become part of a ref such as `:/text`.
    name = ref
    for suffix in ("", "^{commit}"):
        found = _run(root, "rev-parse", "--verify", "--quiet", "--end-of-options", name + suffix)
        name = found.stdout.decode().strip()
        if found.returncode or not name.isalnum():
            raise InputError(_why_unknown(root), place)
    return Revision(root, name)


def _why_unknown(root: Path) -> str:
    if _git(root, "rev-parse", "--is-shallow-repository").strip() == "true":
        return (
            "git knows no such commit, and this is a shallow clone; fetch the history with "
            "`git fetch --unshallow`, or set `fetch-depth: 0` in actions/checkout"
        )
    return f"git knows no such commit, branch or tag in {root}; a remote one may need `git fetch`"


@cache
def _tree(revision: Revision) -> dict[Path, tuple[str, str]]:
    """The git mode and object name of each file in a commit."""
    rows = _git(revision.root, "ls-tree", "-r", "-z", "--full-tree", revision.commit).split("\0")
    entries = (row.split("\t", 1) for row in rows if row)
    return {revision.root / path: (about[:6], about.split()[2]) for about, path in entries}


@cache
def _projects(revision: Revision) -> list[Path]:
    return [path for path in _tree(revision) if is_project(path.name)]


def _open_batch(root: Path) -> subprocess.Popen[bytes]:
    command, pipe = ["git", "cat-file", "--batch"], subprocess.PIPE
    return subprocess.Popen(command, cwd=root, env=_environment(), stdin=pipe, stdout=pipe)


def _blob(batch: subprocess.Popen[bytes], name: str, path: Path) -> bytes:
    assert batch.stdin and batch.stdout
    batch.stdin.write(f"{name}\n".encode())
    batch.stdin.flush()
    header = batch.stdout.readline().split()
    if header[1:2] != [b"blob"]:
        raise OSError(errno.EIO, "this clone lacks the file's content")
    size = int(header[2])
    limit_size(size, path)
    return batch.stdout.read(size + 1)[:size]


def _git(folder: Path, *arguments: str) -> str:
    done = _run(folder, *arguments)
    if done.returncode:
        raise InputError(f"git {arguments[0]} failed: {_complaint(done)}", folder)
    return os.fsdecode(done.stdout)


def _run(folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    command = ["git", *arguments]
    try:
        return subprocess.run(command, cwd=folder, env=_environment(), capture_output=True)
    except OSError as error:
        raise InputError(f"--since needs git, which cannot be run: {error.strerror}") from error


def _environment() -> dict[str, str]:
    """The environment, less the variables that a git hook sets, as git runs in another folder."""
    local = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    return {name: value for name, value in os.environ.items() if name not in local}


def _complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    return plain(os.fsdecode(done.stderr).strip().partition("\n")[0].removeprefix("fatal: "))
