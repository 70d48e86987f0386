"""Checks a draft on its own levels, to choose between jumps and to say what it finds."""

from collections.abc import Sequence
from contextlib import suppress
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
    ledges: float  # the share of their length that can be reached
    levels: int

    def gain_over(self, other: "Trial") -> str | None:
        """What this trial reaches beyond the other, in words. In ledges, only a large gain counts,
        as some are never meant to be reached.
        """
        if self.reached > other.reached:
            return f"{self.reached} of {self.targets} targets, not {other.reached}"
        if not self.targets and self.ledges > other.ledges + 0.1:
            return f"{self.ledges:.0%} of the ledges, not {other.ledges:.0%}"
        return None

    @property
    def is_complete(self) -> bool:
        return self.reached == self.targets if self.targets else self.ledges >= 0.9


def try_draft(config: Config, maps: Sequence[Map]) -> Trial:
    """What can be reached in the first few of these maps."""
    for key, value in _QUICK.items():
        config = config.with_value(key, value)
    results, ledges = [], []
    for tiled_map in list(filter(_is_small, maps))[:MOST_LEVELS]:
        with suppress(InputError):  # `reach check` will say why
            settings = config.settings(tiled_map.path)
            result = analyse(build_level(tiled_map, settings), settings, explain=False).result
            results.append(result)
            roof = tiled_map.bounds[1]  # no jump is meant to get on top of the map
            ledges += [ledge for ledge in result.ledges if ledge.points[0][1] > roof]
    targets = [
        each.reachable for result in results for each in result.targets if each.role != "forbidden"
    ]
    lengths = {True: 0.0, False: 0.0}
    for ledge in ledges:
        lengths[ledge.reachable] += ledge.points[-1][0] - ledge.points[0][0]
    share = 1 - lengths[False] / (sum(lengths.values()) or 1)
    return Trial(sum(targets), len(targets), share, len(results))


def _is_small(tiled_map: Map) -> bool:
    left, top, right, bottom = tiled_map.bounds
    width, height = tiled_map.tile_size
    return (right - left) * (bottom - top) <= MOST_CELLS * width * height
