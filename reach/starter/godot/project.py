"""A player's script, with what its Godot project adds: base scripts, scene values and settings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from reach.config.globs import absolute
from reach.errors import InputError
from reach.files import read_file
from reach.starter.godot.syntax import Statement, parse

MAX_SCRIPT_CHARACTERS = 500_000
MAX_LINE_CHARACTERS = 10_000
_NUMBER = re.compile(r"^([\w/]+) *= *(-?[0-9]+(?:\.[0-9]*)?|true)\s*$", re.MULTILINE)


@dataclass(frozen=True)
class Script:
    path: Path
    statements: list[Statement]  # those of the scripts that it extends come first
    scene: str  # the name of the scene that gives `scene_values`
    scene_values: dict[str, float]
    settings: dict[str, float]  # the numbers in project.godot
    has_project: bool
    is_godot_3: bool

    @property
    def gravity(self) -> float:
        return self.settings.get("2d/default_gravity", 98 if self.is_godot_3 else 980)

    @property
    def tick_rate(self) -> float:
        old = self.settings.get("common/physics_fps", 60)
        return self.settings.get("common/physics_ticks_per_second", old)


def load_script(path: Path) -> Script:
    if path.suffix.lower() == ".cs":
        raise InputError("this is C#, and only GDScript can be read", path)
    folders = absolute(path).parents
    root = next((each for each in folders if (each / "project.godot").is_file()), None)
    statements = _inherited(absolute(path), root, path, ())
    scene, values = next(_scenes(absolute(path), root), ("", {}))
    settings = _numbers(_text(root / "project.godot")) if root else {}
    bases = {each.text for each in statements if each.kind == "extends"}
    if bases & {"CharacterBody3D", "KinematicBody"}:
        raise InputError("this moves a 3D body, whose units are not map pixels", path)
    script = Script(
        path, statements, scene, values, settings, bool(root), "KinematicBody2D" in bases
    )
    if not 1 <= script.tick_rate <= 1000:
        raise InputError("the tick rate in its project.godot is outside 1 to 1,000", path)
    return script


def _inherited(
    path: Path, root: Path | None, shown: Path, seen: tuple[Path, ...]
) -> list[Statement]:
    text = _text(shown)
    if len(text) > MAX_SCRIPT_CHARACTERS or max(map(len, text.split("\n"))) > MAX_LINE_CHARACTERS:
        limits = f"{MAX_SCRIPT_CHARACTERS:,} characters, or {MAX_LINE_CHARACTERS:,} in a line"
        raise InputError(f"the script is over the limit of {limits}", shown)
    own = parse(text)
    name = next((each.text for each in own if each.kind == "extends"), "")
    base = _base(name, path, root)
    if base is None or base in seen or not base.is_file():
        return own
    return _inherited(base, root, base, (*seen, path)) + own


def _base(name: str, path: Path, root: Path | None) -> Path | None:
    if name.startswith('"res//'):  # the parser drops a string's colon
        return root / name[6:-1] if root else None
    if name.startswith('"'):
        return absolute(path.parent / name[1:-1])
    if not name or name.endswith("2D"):
        return None
    declares = re.compile(rf"^class_name\s+{re.escape(name)}\b", re.MULTILINE)
    return next((each for each in _files("*.gd", path, root) if declares.search(_text(each))), None)


def _scenes(path: Path, root: Path | None) -> Iterator[tuple[str, dict[str, float]]]:
    """Each scene with a node that has the script, and the numbers set on that node."""
    address = f"res://{path.relative_to(root).as_posix()}" if root else f"/{path.name}"
    for scene in _files("*.tscn", path, root):
        text = _text(scene)
        if found := re.search(rf'\[ext_resource .*{re.escape(address)}".* id="?(\w+)', text):
            for node in text.split("\n["):
                if re.search(rf'^script = ExtResource\( ?"?{found[1]}\b', node, re.MULTILINE):
                    yield scene.name, _numbers(node)


def _files(pattern: str, path: Path, root: Path | None) -> list[Path]:
    """The matching files in the project, or else beside the script; its namesakes first."""
    found = root.rglob(pattern) if root else path.parent.glob(pattern)
    files = filter(Path.is_file, found)
    return sorted(files, key=lambda each: (each.stem.lower() != path.stem.lower(), each))


def _numbers(text: str) -> dict[str, float]:
    return {name: value == "true" or float(value) for name, value in _NUMBER.findall(text)}


def _text(path: Path) -> str:
    try:
        return read_file(path).decode("utf-8-sig", "replace")
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror}", path) from error
