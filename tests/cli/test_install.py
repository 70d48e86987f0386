"""The package as others get it. Nothing is fetched: its dependencies are this environment's."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.cli.game import BROKEN, REPOSITORY, add_level, edit, process, write

PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]
AUTHOR = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]


def succeed(*command, **options):
    done = process(*command, **options)
    assert done.status == 0, done.out + done.err
    return done


def commit(folder):
    for command in (["init"], ["add", "."], [*AUTHOR, "commit", "--no-gpg-sign", "-m", "All"]):
        succeed("git", *command, cwd=folder)
    return succeed("git", "rev-parse", "HEAD", cwd=folder).out.strip()


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The work tree as a repository of its own, with the commit that holds it."""
    folder = tmp_path_factory.mktemp("clone")
    shutil.copytree(REPOSITORY / "reach", folder / "reach")
    for name in ("pyproject.toml", "README.md", ".gitignore", ".pre-commit-hooks.yaml"):
        shutil.copy(REPOSITORY / name, folder)
    return folder, commit(folder)


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_it_installs_whole_and_runs_outside_the_checkout(clone, tmp_path, kind):
    folder, target = clone[0], tmp_path / "installed"
    source = f"git+{folder.as_uri()}"
    if kind == "wheel":
        succeed(*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, folder)
        [source] = tmp_path.glob("*.whl")
    succeed(*PIP, "install", *OFFLINE, "--no-compile", "--target", target, source)
    tracked = succeed("git", "ls-files", "reach", cwd=folder).out.splitlines()
    assert [name for name in tracked if not (target / name).is_file()] == []

    environment = os.environ | {"PYTHONPATH": str(target)}
    where = succeed(sys.executable, "-c", "import reach; print(reach.__file__)", env=environment)
    assert where.out.startswith(str(target))
    [command] = (target / "bin").iterdir()
    assert "1 passed" in succeed(command, "check", env=environment).out


def test_the_real_pre_commit_runs_the_hook(clone, game, tmp_path):
    folder, revision = clone
    hooks = f"repos:\n- repo: {folder.as_uri()}\n  rev: {revision}\n  hooks:\n  - id: reach\n"
    write(".pre-commit-config.yaml", hooks)
    write("package.json", '{"name": "game"}')
    commit(game)
    environment = os.environ | {
        "PRE_COMMIT_HOME": str(tmp_path / "pre-commit"),
        "VIRTUALENV_OVERRIDE_APP_DATA": str(tmp_path / "virtualenv"),
        "PYTHONPATH": sysconfig.get_path("purelib"),
        "PIP_NO_DEPS": "1",
        "PIP_NO_INDEX": "1",
        "PIP_IGNORE_INSTALLED": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one inverted
    }

    def hook(*files):
        command = [sys.executable, "-m", "pre_commit", "run", "--files", *files]
        return process(*command, env=environment)

    done = hook("maps/good.tmx", "maps/t.tsx", "package.json")
    assert (done.status, "Passed" in done.out) == (0, True), done.out
    assert list(Path(environment["PRE_COMMIT_HOME"]).glob("*/py_env*/*/reach*"))
    add_level("maps/far.tmx", BROKEN)
    assert hook("maps/good.tmx", "package.json").status == 0
    edit("maps/t.tsx", 'name="t"', 'name="renamed"')
    done = hook("maps/t.tsx")
    assert (done.status, "maps/far.tmx: FAIL" in done.out) == (1, True)
