"""Puts the Tiled extension into an extensions folder, and takes it out."""

import json
import subprocess
import sys
from importlib import resources
from pathlib import Path

from reach.errors import InputError
from reach.files import write_atomically

# -P and -E keep the game's folder and the editor's PYTHON* variables off the import path.
ARGUMENTS = ("-P", "-E", "-X", "utf8", "-m", "reach")
FOLDER = "reach"
SCRIPT, SETTINGS, IGNORE = FILES = ("reach.js", "settings.json", ".gitignore")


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
    write_atomically(folder / SCRIPT, (resources.files("reach.editor") / SCRIPT).read_bytes())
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


def _require_importable() -> None:
    """Fail now, and not at every save, if reach runs only from this folder or by PYTHONPATH."""
    command = [sys.executable, *ARGUMENTS, "--version"]
    if subprocess.run(command, capture_output=True, check=False).returncode:
        cause = "Tiled could not run reach with this Python; install it there with `pip install .`"
        raise InputError(f"{cause} in its clone", sys.executable)
