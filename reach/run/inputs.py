"""A record of everything that reading a map depended on."""

from hashlib import sha256
from pathlib import Path

import msgspec

from reach.errors import InputError
from reach.files import read_file
from reach.tiled.discover import find_project


class Inputs(msgspec.Struct):
    """Pass `read` and `find_project` to `load_map`, and they fill it in."""

    files: list[tuple[str, str | None]] = []  # with each one's digest, or None if unreadable
    projects: list[tuple[str, str]] = []  # a map, and what the search for its project gave

    def read(self, path: Path) -> bytes:
        digest = None
        try:
            content = read_file(path)
            digest = sha256(content).hexdigest()
            return content
        finally:
            self.files.append((str(path), digest))

    def find_project(self, map_path: Path) -> Path | None:
        project = find_project(map_path)
        self.projects.append((str(map_path), str(project)))
        return project

    def are_unchanged(self) -> bool:
        return all(_digest(Path(path)) == digest for path, digest in self.files) and all(
            str(find_project(Path(path))) == project for path, project in self.projects
        )


def _digest(path: Path) -> str | None:
    try:
        return sha256(read_file(path)).hexdigest()
    except (OSError, ValueError, InputError):
        return None
