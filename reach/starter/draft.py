"""Writes the text of a first reach.toml for the maps under a folder."""

import glob
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from reach.config.load import CONFIG_NAME, load_config
from reach.config.toml import spell
from reach.errors import InputError
from reach.level.model import Point
from reach.level.roles import Assigned, assign_by
from reach.starter.godot import Reading, read_godot
from reach.starter.matches import Guess, guess_matches
from reach.starter.player import spawn_size, stand_in_spawn
from reach.text import number, plain
from reach.tiled.discover import find_maps
from reach.tiled.load import load_map
from reach.tiled.model import Map

HEADER = """\
# Units are map pixels and seconds. Check each line marked GUESS against the game:
# a verdict is only as good as these numbers. `reach inspect LEVEL` shows the roles."""


def draft_config(folder: Path, godot_script: Path | None = None) -> str:
    """The text for `folder`/reach.toml. Nothing is written."""
    from_script = read_godot(godot_script) if godot_script else {}
    paths = find_maps(folder)
    maps, failures = _load_all(paths, folder)
    guesses = guess_matches(maps)
    levels = [assign_by(each, [guess.match for guess in guesses]) for each in maps]
    numbers = _numbers(maps[0].tile_size, levels, from_script)
    body = numbers["body.width"].value, numbers["body.height"].value
    blocks = [
        HEADER,
        "\n".join(_top(paths, folder, failures, numbers, is_godot=bool(godot_script))),
        *filter(None, (_table(name, numbers) for name in ("body", "run", "jump", "climb"))),
        *map(_match, guesses),
        *_scenery(levels),
        *_spawns(maps, levels, body, folder),
    ]
    text = "\n\n".join(blocks) + "\n"
    try:
        load_config(folder / CONFIG_NAME, read=lambda _: text.encode())
    except InputError as error:
        raise InputError(f"its numbers give {error.cause}", godot_script or folder) from error
    return text


def _load_all(paths: Sequence[Path], folder: Path) -> tuple[list[Map], list[InputError]]:
    maps, failures = [], []
    for path in paths:
        try:
            maps.append(load_map(path))
        except InputError as error:
            failures.append(error)
    if not maps:
        raise failures[0] if failures else InputError("no Tiled map in this folder", folder)
    return maps, failures


def _numbers(
    tile_size: tuple[int, int],
    levels: Sequence[Sequence[Assigned]],
    from_script: Mapping[str, Reading],
) -> dict[str, Reading]:
    tile_width, tile_height = tile_size
    drawn = spawn_size(levels)
    width, height = drawn or (tile_width * 0.75, tile_height)
    basis = "GUESS: the spawn's size" if drawn else "GUESS: from the tile size"
    jump = max(3.5 * tile_height, 2 * height)
    guessed = {
        "body.width": Reading(width, basis),
        "body.height": Reading(height, basis),
        "run.speed": Reading(2 * jump, f"GUESS: {number(2 * jump / tile_width)} tiles a second"),
    }
    if not from_script:
        guessed["jump.height"] = Reading(jump, f"GUESS: {number(jump / tile_height)} tiles")
        guessed["jump.time_to_apex"] = Reading(
            0.4, "GUESS; or give speed and gravity for these two"
        )
    if any(each.role == "ladder" for level in levels for each in level):
        guessed["climb.speed"] = Reading(jump, "GUESS")
    return guessed | dict(from_script)


def _top(
    paths: Sequence[Path],
    folder: Path,
    failures: Sequence[InputError],
    numbers: Mapping[str, Reading],
    is_godot: bool,
) -> Iterator[str]:
    patterns = {(Path(_glob(path.parent, folder)) / f"*{path.suffix}").as_posix() for path in paths}
    yield from (f"# Could not be read: {plain(str(error))}" for error in failures)
    yield f"levels = {spell(sorted(patterns))}"
    if is_godot:
        yield 'integrator = "godot"  # a scene may override the numbers that its script exports'
    else:
        yield 'integrator = "exact"  # GUESS: exact, verlet, semi-implicit or godot'
    yield _line("tick_rate", numbers.get("tick_rate", Reading(60, "GUESS")))


def _glob(path: Path, folder: Path) -> str:
    return glob.escape(path.relative_to(folder).as_posix())


def _line(key: str, reading: Reading) -> str:
    return f"{key} = {spell(reading.value)}  # {reading.source}"


def _table(name: str, numbers: Mapping[str, Reading]) -> str:
    own = [key for key in numbers if key.startswith(f"{name}.")]
    lines = [_line(key.partition(".")[2], numbers[key]) for key in own]
    return "\n".join([f"[{name}]", *lines]) if lines else ""


def _match(guess: Guess) -> str:
    lines = [f"{key} = {spell(value)}" for key, value in guess.entry.items()]
    return "\n".join([f"[[match]]  # GUESS: {guess.reason}", *lines])


def _scenery(levels: Sequence[Sequence[Assigned]]) -> Iterator[str]:
    items = [each.item for level in levels for each in level if each.match is None]
    lines = ["# With no role, and so scenery until a [[match]] takes them:"]
    for selector, names in (
        ("layer", {item.layer.name for item in items}),
        ("class", {item.cls for item in items}),
        ("name", {item.name for item in items}),
    ):
        if names := names - {""}:
            lines.append(f"#   {selector} = {spell(sorted(names))}")
    if items:
        yield "\n".join(lines)


def _spawns(
    maps: Sequence[Map], levels: Sequence[Sequence[Assigned]], body: Point, folder: Path
) -> Iterator[str]:
    for tiled_map, level in zip(maps, levels, strict=True):
        if at := stand_in_spawn(tiled_map, level, body):
            yield (
                f"[[override]]\nlevels = {spell([_glob(tiled_map.path, folder)])}\n\n"
                "[[override.place]]  # GUESS: this map has no spawn, or several\n"
                f'role = "spawn"\nat = {spell(at)}'
            )
