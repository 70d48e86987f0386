"""Finding maps and projects. Nothing heavy is imported, as a cached run gets no further."""

import json
import os
import re
from collections.abc import Callable
from pathlib import Path

from reach.errors import InputError
from reach.files import Reader, read_file

MAP_SUFFIXES = (".tmx", ".tmj")
GENERIC_SUFFIXES = (".json", ".xml")  # only the content tells what such a file is
_TOP_MARKS = (".git", "reach.toml")  # mark the top of a game's tree, the surer first
_LARGEST_PARSED = 2**20  # bytes; a larger JSON file is judged by its keys alone
_XML_PROLOGUE = re.compile(r"<!--.*?(?:-->|\Z)|<([A-Za-z_][\w:.-]*)([^<>]*)(>?)", re.DOTALL)
# Keys that Tiled writes in a map and in no tileset or template. Most of them come early.
_MAP_KEYS = re.compile(
    r'"(?:compressionlevel|nextobjectid|renderorder|tilesets)"\s*:|"infinite"\s*:\s*(?:true|false)'
    r'|"tilelayer"|"layers"\s*:\s*\[\s*\{\s*"(?:data|chunks|compression|draworder)"'
    r'|\A\W*(?:"backgroundcolor":\s*"#\w+",\s*)?"height"\s*:\s*\d+\s*,\s*"layers"',
)


def is_map(path: Path, read: Reader = read_file) -> bool:
    """Whether a file is a Tiled map or what is left of one, so that a broken map is reported."""
    suffix = path.suffix.lower()
    if suffix not in GENERIC_SUFFIXES:
        return suffix in MAP_SUFFIXES
    try:
        # Only ASCII matters here, so this also finds a map that was saved in a wrong encoding.
        text = read(path).replace(b"\0", b"").decode("ascii", "ignore").strip()
    except (OSError, InputError):
        return True
    if not text:
        return True
    return _is_json_map(text) if suffix == ".json" else _is_xml_map(text)


def find_maps(folder: Path) -> list[Path]:
    """Every map in and below a folder, outside hidden folders and installed packages."""

    def refuse(error: OSError) -> None:
        raise InputError(f"cannot list the folder: {error.strerror}", error.filename)

    maps: list[Path] = []
    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not _is_foreign(Path(parent, name))]
        paths = (Path(parent, name) for name in files if not name.startswith("."))
        maps += filter(is_map, paths)
    return sorted(maps)


def projects_in(folder: Path, below: bool = False) -> list[Path]:
    """The project files in a folder, or with `below` those in the folders that it holds."""
    try:
        with os.scandir(folder) as listing:
            entries = list(listing)
        if below:
            inner = [each.name for each in entries if not is_skipped(each.name) and each.is_dir()]
            return [path for name in sorted(inner) for path in projects_in(folder / name)]
        names = (each.name for each in entries if is_project(each.name) and each.is_file())
        return [folder / name for name in sorted(names)]
    except OSError:
        return []


def is_project(name: str) -> bool:
    return name.endswith(".tiled-project") and not name.startswith("._")  # macOS's metadata


def find_project(
    map_path: Path,
    read: Reader = read_file,
    listing: Callable[[Path, bool], list[Path]] = projects_in,
) -> Path | None:
    """The nearest project whose folders hold the map, or else the nearest at or above it.

    Inside a game's own tree, the search also looks one folder down from each folder on the way.
    """
    place = Path(os.path.normpath(map_path.absolute()))
    tops = (top for name in _TOP_MARKS for top in place.parents if os.access(top / name, os.F_OK))
    top, nearest = next(tops, None), None
    folder = Path(os.path.normpath(map_path.parent))
    for parent in place.parents:
        here = listing(folder, False)
        nearest = nearest or next(iter(here), None)
        for below in (False, True) if top and parent.is_relative_to(top) else (False,):
            for project in listing(folder, True) if below else here:
                if _holds(project, place, read):
                    return project
        folder = Path(os.path.normpath(folder / os.pardir))
    return nearest


def is_skipped(name: str) -> bool:
    """Whether a search passes over a folder by its name alone."""
    return name.startswith(".") or name == "node_modules"


def _holds(project: Path, map_path: Path, read: Reader) -> bool:
    """Whether a project's folders hold the map. True if unreadable, so that it gets reported."""
    try:
        folders = json.loads(read(project)).get("folders") or ()
        listed = [(project.parent / each.replace("\\", "/")).resolve() for each in folders]
    except (OSError, InputError, ValueError, TypeError, AttributeError, RuntimeError):
        return True
    return any(map(map_path.parent.resolve().is_relative_to, listed))


def _is_foreign(folder: Path) -> bool:
    markers = (folder / "pyvenv.cfg", folder / "conda-meta")
    return is_skipped(folder.name) or any(map(os.path.exists, markers))


def _is_json_map(text: str) -> bool:
    if len(text) <= _LARGEST_PARSED:
        try:
            found = json.loads(text)
        except (ValueError, RecursionError):
            if len(text) < 100 and "}" not in text and text.startswith("{"):
                return True  # cut off before anything could tell
        else:
            if not isinstance(found, dict) or str(found.get("type", "map")).lower() != "map":
                return False
            return "tiledversion" in found or {"layers", "tilewidth"} <= found.keys()
    return bool(_MAP_KEYS.search(text))


def _is_xml_map(text: str) -> bool:
    for match in _XML_PROLOGUE.finditer(text):
        if name := match[1]:
            if not match[3]:
                return "map".startswith(name)
            return name == "map" and ("tilewidth" in match[2] or "orientation" in match[2])
    return True  # cut off before its first element
