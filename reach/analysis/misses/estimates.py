"""The steps between places that no known flight makes, and about how far each falls short."""

from itertools import count
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from reach.analysis.misses.obstacles import CLEAR, WALL, Obstacles, height_at
from reach.analysis.misses.places import Places, sides_of
from reach.motion.physics import Physics
from reach.search.steps.open_air import Range, open_air_range
from reach.space.intervals import (
    Floats,
    Ints,
    Mask,
    best_of,
    exact_groups,
    expand,
    firsts,
    matches,
    order_of,
)
from reach.space.pieces import Segments

# A shortfall in one direction is easier to act on, so a slanting one counts as this much longer.
SLANT = 1.5
# Lengths under this are rounding errors.
TINY = 0.01
# Of the steps that are about in range, only this many into each place, and out of it, are tried.
NEAREST = 10
HIGHEST = 2  # in jump heights: places and hazards higher up than this do not count as near
AT_ONCE = 20_000


def step_length(far: Floats, high: Floats) -> Floats:
    return np.hypot(far, high) * np.where((np.abs(far) > TINY) & (np.abs(high) > TINY), SLANT, 1)


class Estimate(NamedTuple):
    source: int
    target: int
    length: float  # by which a flight through open air falls short
    obstacle: int
    fails: bool  # whether it falls short by more than the estimate's error
    hurdle: Segments | None  # the top of a hazard on the way, if it fails by that alone


def estimate_steps(places: Places, obstacles: Obstacles, physics: Physics) -> list[Estimate]:
    """An estimate for each pair of places that are near, or have no other place between them."""
    flight, (steps, length) = open_air_range(physics), _candidates(places, physics)
    batches = np.array_split(np.arange(len(steps)), len(steps) // AT_ONCE + 1)
    met = np.concatenate([_least_obstacle(steps[rows], obstacles, flight) for rows in batches])
    best = best_of(steps.owner, -length - 1e9 * met)
    steps, met = steps[best], met[best]
    far, high = _shortfall(steps, physics)
    tops = obstacles.hurdles(steps, HIGHEST * flight.rise)
    over = tops.owner
    met[over], climb = CLEAR, steps.y0[over] - tops.y0 - flight.rise
    high[over] = np.maximum(high[over], climb)
    hurdles = {over[row]: tops[row[None]] for row in ((climb > 0) & (far[over] == 0)).nonzero()[0]}
    # Where there are walls to use, nothing is sure to be too high.
    fails = (met != CLEAR) | (far > 2 * physics.top_speed * physics.dt) | (high > TINY)
    fails &= ~((high > 0) & physics.feels_walls)
    columns = steps.owner >> 32, steps.owner & 0xFFFFFFFF, step_length(far, high), met, fails
    return list(map(Estimate, *(each.tolist() for each in columns), map(hurdles.get, count())))


def _candidates(places: Places, physics: Physics) -> tuple[Segments, Floats]:
    """A few steps for each pair of places, and each one's shortfall. An owner packs the pair."""
    flight = open_air_range(physics)
    starts, ends = (
        sides_of((place, line) for place, all_ in by_place.items() for line in all_)
        for by_place in (places.footings, places.outlines)
    )
    # The upright sides of a mark are no nearer to a floor than its corners are.
    ends = ends[(ends.x0 != ends.x1) | (ends.y0 == ends.y1)]
    known = np.sort([-1, *(at << 32 | to for at, all_ in enumerate(places.onward) for to in all_)])

    def steps_between(start: Ints, end: Ints) -> tuple[Segments, Floats]:
        pair = starts.owner[start] << 32 | ends.owner[end]
        is_new = (starts.owner[start] != ends.owner[end]) & (
            known[known.searchsorted(pair, "right") - 1] != pair
        )
        steps = _shortest(starts[start[is_new]], ends[end[is_new]], pair[is_new])
        return steps, step_length(*_shortfall(steps, physics))

    reach = HIGHEST * flight.rise + 1, float(flight.distance(np.array(flight.rise))) + flight.rise
    near, length = steps_between(*_near(starts, ends, *reach))
    rank = length + near.length / 4
    tried = _among_least(near.owner >> 32, rank) | _among_least(near.owner & 0xFFFFFFFF, rank)
    # A footing that no step leads to, as where a mover parks, must not come between two others.
    is_entered = np.isin(starts.x0 + 1j * starts.y0, ends.x0 + 1j * ends.y0)
    is_entered |= np.isin(starts.owner, [*places.reached])
    groups = [np.arange(len(starts)), *[is_entered.nonzero()[0]] * (not is_entered.all())]
    pairs = [_neighbours(starts, among, ends, reach[1]) for among in groups]
    others, more = steps_between(*np.hstack(pairs))
    steps, length = Segments.join([near[tried], others]), np.concatenate([length[tried], more])
    once = best_of(exact_groups(np.stack([steps.x0, steps.x1, steps.y1, steps.owner])), -length)
    return steps[once], length[once]


def _shortfall(steps: Segments, physics: Physics) -> tuple[Floats, Floats]:
    """How far a flight through open air falls short of each step: across, and up."""
    flight, drop = open_air_range(physics), steps.y1 - steps.y0 + physics.step_height
    far = np.abs(steps.x1 - steps.x0) - flight.distance(drop)
    return far.clip(0), (-drop - flight.rise).clip(0)


def _near(starts: Segments, ends: Segments, up: float, across: float) -> Ints:
    top, bottom = np.minimum(starts.y0, starts.y1), np.maximum(starts.y0, starts.y1)
    around = shapely.box(starts.x0 - across, top - up, starts.x1 + across, bottom + up)
    return shapely.STRtree(ends.boxes).query(around)


def _neighbours(starts: Segments, among: Ints, ends: Segments, spacing: float) -> Ints:
    """Pair each end with the nearest start of `among`, and with that start's neighbours in a
    Delaunay triangulation. This joins all places, however far apart they are."""
    at, start = _points_along(starts[among], spacing)
    wanted, end = _points_along(ends, spacing)
    xy = np.column_stack([at.real, at.imag])
    joins = shapely.delaunay_triangles(shapely.linestrings(xy.repeat(2, axis=0)), only_edges=True)
    joins = shapely.get_coordinates(joins).view(complex).reshape(-1, 2)
    one, other = np.append(joins, at[firsts(at)]), np.append(joins[:, ::-1], at[firsts(at)])
    tree = shapely.STRtree(np.asarray(shapely.points(xy)))
    point, nearest = tree.query_nearest(shapely.points(wanted.real, wanted.imag), all_matches=False)
    row, join = matches(at[nearest], one)
    pair, found = matches(other[join], at)
    pairs = np.sort(among[start[found]] << 32 | end[point[row[pair]]])
    pairs = pairs[firsts(pairs)]
    return np.stack([pairs >> 32, pairs & 0xFFFFFFFF])


def _points_along(sides: Segments, spacing: float) -> tuple[NDArray[Any], Ints]:
    """Points along the sides, as sorted whole complex numbers, and the side that each is on."""
    counts = np.ceil(sides.length / max(spacing, 1)).astype(np.int64)
    side, index = expand(0 * counts, counts + 1)
    first, last = (sides.x0 + 1j * sides.y0)[side], (sides.x1 + 1j * sides.y1)[side]
    points = (first + (last - first) * index / np.maximum(counts[side], 1)).round()
    order = order_of(points)
    return points[order], side[order]


def _shortest(starts: Segments, ends: Segments, owner: Ints) -> Segments:
    """Steps to each end's nearest point; if one side is over the other, round its ends too."""
    left, right = np.minimum(ends.x0, ends.x1), np.maximum(ends.x0, ends.x1)
    lo, hi = np.maximum(starts.x0, left), np.minimum(starts.x1, right)
    is_up = height_at(ends, lo) < height_at(starts, lo)
    steps = []
    for x, rows in (
        ((lo + hi) / 2, np.ones(len(lo), bool)),
        (np.where(is_up, left, starts.x0), lo < hi),
        (np.where(is_up, right, starts.x1), lo < hi),
    ):
        x0, x1 = x.clip(starts.x0, starts.x1), x.clip(left, right)
        steps.append(Segments(x0, height_at(starts, x0), x1, height_at(ends, x1), owner)[rows])
    return Segments.join(steps)


def _among_least(group: Ints, value: Floats) -> Mask:
    order, rank = np.lexsort((value, group)), np.arange(len(group))
    rank[order] = rank - np.maximum.accumulate(rank * firsts(group[order]))
    return rank < NEAREST


def _least_obstacle(steps: Segments, obstacles: Obstacles, flight: Range) -> Ints:
    """The least obstacle of each step, over a few heights at which it may go across."""
    upper, lower = np.minimum(steps.y0, steps.y1), np.maximum(steps.y0, steps.y1)
    least, is_upright = np.full(len(steps), WALL), steps.x0 == steps.x1
    for attempt, y in enumerate((upper, lower, upper - flight.rise / 2)):
        rows = ((least != CLEAR) & ~(is_upright & (attempt > 0))).nonzero()[0]
        least[rows] = np.minimum(least[rows], obstacles.by_way_of(steps[rows], y[rows]))
    return least
