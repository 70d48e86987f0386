"""Guesses the player's size and jump from the maps."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from reach.config.roles import Match
from reach.errors import InputError
from reach.level.geometry import bounds_of, footprint, item_shapes
from reach.level.model import Bounds, Point
from reach.level.roles import Assigned
from reach.text import number
from reach.tiled.model import Item

USUAL_JUMP = 3.5  # tiles


@dataclass(frozen=True)
class Reading:
    """A drafted value, with the remark that says where it came from."""

    value: float | str
    source: str


def guess_player(
    tile_size: Point,
    levels: Sequence[Sequence[Assigned]],
    from_script: Mapping[str, Reading],
    leap: Reading | None = None,
) -> dict[str, Reading]:
    """The player's keys, dotted, for levels of one tile size. `leap` multiplies the usual jump."""
    tile_width, tile_height = tile_size
    assigned = [each for level in levels for each in level]
    drawn = _spawn_size(assigned, tile_size)
    width, height = drawn or (tile_width * 0.75, tile_height)
    basis = "GUESS: the spawn's size" if drawn else "GUESS: from the tile size"
    usual = max(USUAL_JUMP * tile_height, 2 * height)
    jump = usual * float(leap.value) if leap else usual
    guessed = {
        "integrator": Reading("exact", "GUESS: exact, verlet, semi-implicit or godot"),
        "tick_rate": Reading(60, "GUESS: the commonest rate"),
        "body.width": Reading(width, basis),
        "body.height": Reading(height, basis),
        "run.speed": Reading(2 * jump, f"GUESS: {number(2 * jump / tile_width)} tiles a second"),
    }
    if any(each.match and (each.match.floor or each.match.shape == "art") for each in assigned):
        step = max(2, tile_height / 16)
        guessed["body.step_height"] = Reading(step, "GUESS: slopes made of pixels meet unevenly")
    if not from_script:
        why = "twice the body's height" if usual == 2 * height else "as in many games"
        why = leap.source if leap else why
        guessed["jump.height"] = Reading(jump, f"GUESS: {number(jump / tile_height)} tiles, {why}")
        advice = "GUESS; or give speed and gravity for these two"
        guessed["jump.time_to_apex"] = Reading(0.4, advice)
    return guessed | dict(from_script)


def _figure(item: Item) -> Bounds:
    """The bounds of a spawn's art without its margin, or else of the whole item."""
    try:
        return bounds_of(item_shapes(item, Match(role="spawn", shape="art")))
    except InputError:
        return footprint(item)


def _spawn_size(assigned: Iterable[Assigned], tile_size: Point) -> Point | None:
    """The commonest size of those spawns that are no mere dot or cell, nor a whole area."""
    spawns = [each.item for each in assigned if each.role == "spawn"]
    sizes: Counter[Point] = Counter()
    for item in spawns:
        left, top, right, bottom = _figure(item)
        width, height = round(right - left), round(bottom - top)
        most = 8 if item.kind == "tile" else 5
        if width > 2 * height or ((width, height) == tile_size and not item.is_object):
            continue
        if min(width, height) >= max(min(tile_size) / 3, 1) and max(width, height) <= most * max(
            tile_size
        ):
            sizes[width, height] += 1
    return next((size for size, _ in sizes.most_common()), None)
