"""Finds the levels that end at their right edge, in a game that marks no goal."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import shapely

from reach.level.roles import Assigned
from reach.starter.footing import Footing, Scale
from reach.starter.ground import GROUND
from reach.starter.groups import area_of
from reach.tiled.model import Map

EVIDENCE = "no goal is marked, yet the levels are numbered, and their ground runs off this edge"


def ending_at_the_right(levels: Mapping[Map, Sequence[Assigned]]) -> list[Map]:
    """If no goal is marked, the numbered levels whose ground runs off the right edge."""
    if any(each.role == "goal" for level in levels.values() for each in level):
        return []
    series = {each: (each.path.parent, re.sub(r"[0-9]+", "0", each.path.name)) for each in levels}
    lengths = Counter(series.values())
    return [each for each in levels if lengths[series[each]] > 1 and _runs_off(each, levels[each])]


def _runs_off(tiled_map: Map, level: Sequence[Assigned]) -> bool:
    """Whether a floor at the right edge leads back into the map, as the top of a wall does not."""
    tile, right = max(tiled_map.tile_size), tiled_map.bounds[2]
    area = shapely.intersection(area_of(level, *GROUND), shapely.box(*tiled_map.bounds))
    footing = Footing([area], Scale(tiled_map.bounds, tile, 4 * tile))
    is_connected = footing.reach(None, np.empty((0, 4))).floors
    is_at_edge = (footing.floors[:, 2] >= right - tile / 2) & (footing.lengths > tile)
    return bool((is_connected & is_at_edge).any())
