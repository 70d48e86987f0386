"""Finds where Tiled looks for extensions, puts this one there, and takes it out."""

import json
import os
import subprocess
import sys
from importlib import resources
from pathlib import Path

import msgspec

from reach.errors import InputError
from reach.files import read_file, write_atomically
from reach.tiled.discover import find_project

# -P and -E keep the game's folder and the editor's PYTHON* variables off the import path.
ARGUMENTS = ("-P", "-E", "-X", "utf8", "-m", "reach")
FOLDER = "reach"
SCRIPT, SETTINGS, IGNORE = FILES = ("reach.js", "settings.json", ".gitignore")
PARTS = ("editor", "run", "issues", "export", "report")  # of the script, in extension/


class _Project(msgspec.Struct, rename="camel"):
    extensions_path: str = "extensions"


def user_extensions(platform: str = sys.platform) -> Path:
    if platform == "win32":
        local = os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local"
        return Path(local, "Tiled", "extensions")
    if platform == "darwin":
        return Path.home() / "Library" / "Preferences" / "Tiled" / "extensions"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "tiled", "extensions")


def project_extensions(place: Path) -> Path:
    """The folder that a project names. `place` is its file, or a folder at or below it."""
    project = find_project(place / "map") if place.is_dir() else place
    if project is None:
        raise InputError("no .tiled-project at or above it; make one in Tiled first", place)
    try:
        folder = msgspec.json.decode(read_file(project), type=_Project).extensions_path
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror}", project) from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"not a Tiled project: {error}", project) from error
    if not folder:
        raise InputError("it has no extensions folder; set one in Project Properties", project)
    return project.parent / folder


def install(extensions: Path, for_project: bool, timeout: float, save_timeout: float) -> Path:
    """Install or update, and give the extension's own folder."""
    _require_importable()
    folder = extensions / FOLDER
    if not (folder / SCRIPT).exists() and any((folder / name).exists() for name in FILES):
        raise InputError("it holds files that are not this extension's", folder)
    settings = {
        "for_project": for_project,
        "python": sys.executable,
        "arguments": ARGUMENTS,
        "timeout": timeout,
        "save_timeout": save_timeout,
    }
    write_atomically(folder / SCRIPT, _script())
    write_atomically(folder / SETTINGS, json.dumps(settings, indent=2).encode() + b"\n")
    write_atomically(folder / IGNORE, b"# It names a Python on this machine only.\n*\n")
    return folder


def uninstall(extensions: Path) -> Path | None:
    """Remove the files that `install` wrote, and give their folder; None if it has not run."""
    folder = extensions / FOLDER
    if not (folder / SCRIPT).exists():
        return None
    try:
        for name in reversed(FILES):
            (folder / name).unlink(missing_ok=True)
        if not any(folder.iterdir()):
            folder.rmdir()
    except OSError as error:
        raise InputError(f"cannot remove: {error.strerror}", error.filename) from error
    return folder


def _script() -> bytes:
    """One file, as Tiled reloads on each write, in one function, as extensions share globals."""
    folder = resources.files("reach.editor") / "extension"
    return b"\n".join(
        [
            b"// Written by `reach tiled install`, for Tiled 1.8.2 and later.",
            b'(function (shared) {\n"use strict";\n',
            *((folder / f"{part}.js").read_bytes() for part in PARTS),
            b"start();\n})(this);\n",
        ]
    )


def _require_importable() -> None:
    """Fail now, and not at every save, if reach runs only from this folder or by PYTHONPATH."""
    command = [sys.executable, *ARGUMENTS, "--version"]
    if subprocess.run(command, capture_output=True, check=False).returncode:
        cause = "Tiled could not run reach with this Python; install it there with `pip install .`"
        raise InputError(f"{cause} in its clone", sys.executable)
