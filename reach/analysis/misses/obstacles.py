"""What stands in the way of a straight move of the feet."""

from collections.abc import Iterator

import numpy as np
import shapely
from msgspec.structs import replace

from reach.space.intervals import Floats, Ints, best_of, exact_groups
from reach.space.outline import bands
from reach.space.pieces import Segments
from reach.space.world import World
from reach.space.zones import DEADLY
from reach.units import CONTACT, FAR

# From the least hindrance to the worst.
CLEAR, PLATFORM, GOAL, HAZARD, BLOCK, WALL = range(6)
NAMES = "nothing", "a one-way platform", "a goal", "a hazard", "a breakable block", "a wall"


def lines(x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> Segments:
    return Segments(x0, y0, x1, y1, np.arange(len(x0)))


def height_at(segments: Segments, x: Floats) -> Floats:
    """The y of each segment at `x`. An upright segment gives the y of its start."""
    run = segments.x1 - segments.x0
    return segments.y0 + (segments.y1 - segments.y0) * (x - segments.x0) / np.where(
        run, run, np.inf
    )


class Obstacles:
    def __init__(self, world: World) -> None:
        upright = {
            form: solids
            for form, solids in zip(world.forms, world.solids_by_form, strict=True)
            if not form.height
        }
        # Blocks among which the player can move at will are no obstacle.
        self._solids = upright[max(form for form in upright if form.allows_rest)]
        self._broken = [solids for form, solids in upright.items() if not form.allows_rest]
        self._stops = world.stops.pieces
        floors = world.faces.fixed_floors
        floors = floors[floors.x0 < floors.x1]
        # Where a floor ends at a wall, nothing slips by.
        left = floors.x0 - CONTACT * (floors.lo < floors.x0)
        right = floors.x1 + CONTACT * (floors.hi > floors.x1)
        self._under_floors = bands(lines(left, floors.y0, right, floors.y1), CONTACT, 2 * CONTACT)

    def by_way_of(self, steps: Segments, y: Floats) -> Ints:
        """The worst obstacle of each step, if it goes straight to height `y`, across, and on."""
        legs = Segments.join(
            [
                lines(steps.x0, steps.y0, steps.x0, y),
                lines(steps.x0, y, steps.x1, y),
                lines(steps.x1, y, steps.x1, steps.y1),
            ]
        )
        legs, worst = legs[legs.length > 0], np.full(len(steps), CLEAR)
        np.maximum.at(worst, legs.owner, self.along(legs))
        return worst

    def hurdles(self, steps: Segments, up: float) -> Segments:
        """For each step blocked at the heights of both its ends, the top of the lowest hazard that
        it can pass over, at most `up` higher. A top's owner is its step's row."""
        left, top, right, _ = (side[self._stops.owner == DEADLY] for side in self._stops.bounds)
        tops, upper = lines(left, top, right, top), np.minimum(steps.y0, steps.y1)
        above = lines(steps.x0, upper - up, steps.x1, upper - CONTACT)
        row, found = shapely.STRtree(tops.boxes).query(above.boxes)
        tops = replace(tops[found], owner=row)
        tops = tops[best_of(exact_groups(np.stack([row, tops.y0])), -tops.length)]
        for y in (steps.y0, steps.y1):
            tops = tops[self.by_way_of(steps[tops.owner], y[tops.owner]) != CLEAR]
        tops = tops[self.by_way_of(steps[tops.owner], tops.y0) == CLEAR]
        return tops[best_of(tops.owner, tops.y0)]

    def drops_onto(self, outline: Segments) -> Iterator[tuple[float, float, float]]:
        """The x, top and bottom of the longest falls onto an outline's left and right ends."""
        xs, ys = np.append(outline.x0, outline.x1), np.append(outline.y0, outline.y1)
        ends = [np.lexsort((ys, side * xs))[0] for side in (1, -1)]
        x, y, height = xs[ends], ys[ends], np.full(2, FAR)
        rises = lines(x, y - CONTACT, x, y - height)
        for pieces in (self._solids, self._stops, self._under_floors):
            end, _, enters, _ = pieces.clip(rises)
            np.minimum.at(height, end, enters.clip(0))
        return zip(x, y - height, y, strict=True)

    def along(self, moves: Segments) -> Ints:
        """The worst obstacle that each straight move meets."""
        worst = np.full(len(moves), CLEAR)
        worst[self._solids.clip(moves)[0]] = WALL
        for solids in self._broken:
            rows = (worst == WALL).nonzero()[0]
            worst[np.delete(rows, solids.clip(moves[rows])[0])] = BLOCK
        rows = (worst == CLEAR).nonzero()[0]
        move, owner, enters, leaves = self._stops.clip(moves[rows])
        length = moves.length[rows[move]]
        worst[rows[move[(enters < length - CONTACT) & (leaves < length + CONTACT)]]] = GOAL
        worst[rows[move[owner == DEADLY]]] = HAZARD
        rows = ((worst == CLEAR) & (moves.y1 > moves.y0)).nonzero()[0]
        worst[rows[self._under_floors.clip(moves[rows])[0]]] = PLATFORM
        return worst
