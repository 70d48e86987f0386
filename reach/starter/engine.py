"""Which engine a game runs on, by its project's files, and that engine's settings."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from reach.config.globs import absolute
from reach.files import read_file
from reach.starter.godot.body import Body
from reach.starter.godot.machine import Lost
from reach.starter.godot.project import load_script
from reach.starter.player import Reading

# "arcade" as a requirement: on a line of its own, or in a list. It is a common keyword too.
_ARCADE = (
    r"(?im)^[ \t]*arcade[ \t]*([\[=<>~!;@#]|\r?$)"
    r"""|(dependencies|requires)\s*=\s*\[([^\]]|\][^,\n"']*["'])*?["']arcade *[\[=<>~!;@("']"""
)
_PYTHON = ("pyproject.toml", "requirements*.txt", "Pipfile", "setup.py", "setup.cfg")
_SIGNS = (
    ("godot-4", "project.godot", r"(?m)^config_version *= *5\b"),  # Godot 3 writes 4
    ("phaser-arcade", "package.json", r'"phaser"\s*:\s*"[^"\d]*(?!2\.)[\w*]'),
    *(("python-arcade", name, _ARCADE) for name in _PYTHON),
)


def find_engine(places: Sequence[Path], godot_script: Path | None) -> dict[str, Reading]:
    """The engine's keys, from the nearest project above the script, or else above `places`."""
    starts = [godot_script.parent] if godot_script else []
    for folder in dict.fromkeys(f for start in (*starts, *places) for f in _upward(start)):
        for engine, pattern, sign in _SIGNS:
            for file in sorted(folder.glob(pattern)):
                if re.search(sign, _text(file)):
                    own = _of_script(godot_script) if godot_script and engine == "godot-4" else {}
                    return {"engine": Reading(engine, f"from {file.name}"), **own}
    return {}


def _upward(start: Path) -> Iterator[Path]:
    """A folder and those above it, as far as the top of a repository."""
    for folder in (absolute(start), *absolute(start).parents):
        yield folder
        if (folder / ".git").exists():
            return


def _text(file: Path) -> str:
    with suppress(OSError):
        return read_file(file).decode("utf-8-sig", "replace")
    return ""


def _of_script(path: Path) -> dict[str, Reading]:
    """The keys of [godot] that the player's scene or script sets."""
    script = load_script(path)
    values: dict[str, object] = dict(script.scene_values)
    readings = {}
    with suppress(Lost, RecursionError):
        body = Body(script).start()
        values |= body.machine.members
        if not body.tick().y:
            readings["godot.gravity_on_floor"] = Reading(False, f"as {path.name} moves")
    for name in ("safe_margin", "floor_snap_length", "floor_constant_speed"):
        if isinstance(value := values.get(name), int | float):
            value = bool(value) if name == "floor_constant_speed" else value
            readings[f"godot.{name}"] = Reading(value, f"as set for {path.name}")
    return readings
