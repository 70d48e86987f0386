"""Where Tiled looks for extensions."""

import os
import sys
from pathlib import Path

import msgspec

from reach.errors import InputError
from reach.files import read_file
from reach.tiled.discover import find_project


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
