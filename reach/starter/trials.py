"""Checks a draft on its own levels, to choose between jumps and to say what it finds."""

from collections.abc import Sequence
from dataclasses import dataclass

from reach.analysis.analyse import analyse
from reach.config.load import Config
from reach.errors import InputError
from reach.level.build import build_level
from reach.tiled.model import Map

MOST_LEVELS = 3
MOST_CELLS = 20_000  # a larger map would keep `init` waiting
_QUICK = {"rules.tight-jump": "off", "search.budget": 5_000_000}


@dataclass(frozen=True)
class Trial:
    reached: int
    targets: int
    levels: int


def try_draft(config: Config, maps: Sequence[Map]) -> Trial:
    """How many goals and pickups can be reached, in the first few levels that have any."""
    for key, value in _QUICK.items():
        config = config.with_value(key, value)
    reached: list[bool] = []
    levels = 0
    for tiled_map in filter(_is_small, maps):
        try:
            settings = config.settings(tiled_map.path)
            level = build_level(tiled_map, settings)
            if any(thing.role in ("goal", "pickup") for thing in level.things):
                result = analyse(level, settings, explain=False).result
                reached += [each.reachable for each in result.targets if each.role != "forbidden"]
                levels += 1
        except InputError:
            continue  # `reach check` will say why
        if levels == MOST_LEVELS:
            break
    return Trial(sum(reached), len(reached), levels)


def _is_small(tiled_map: Map) -> bool:
    left, top, right, bottom = tiled_map.bounds
    width, height = tiled_map.tile_size
    return (right - left) * (bottom - top) <= MOST_CELLS * width * height
