"""Moving spans through the world, an axis at a time: the simulator's moves, for intervals."""

from typing import Any

import numpy as np

from reach.motion.arc import EPSILON
from reach.space.faces import CEILINGS, FIXED, FLOORS
from reach.space.intervals import Floats, Ints, Mask, expand, run_starts, sort_within, subtract
from reach.space.ledges import MARGIN
from reach.space.world import CONTACT, World
from reach.sweep.spans import AIRBORNE, Spans

NO_WALL = -1


def wall_ahead(world: World, x: Floats, y: Floats, to_x: Floats, side: Ints) -> tuple[Floats, Ints]:
    """Where each move toward a side (1 or -1) ends, and the wall that it ends at or NO_WALL."""
    walls = world.walls
    lo, hi = np.minimum(x, to_x) - EPSILON, np.maximum(x, to_x) + EPSILON
    mover, wall = world.wall_grid.along(lo, hi, y, (1 - side) >> 1)
    height, toward = y[mover], side[mover]
    below_top = height - walls.top[wall]
    wall_x = walls.x[wall] + walls.lean[wall] * below_top
    met = (
        (below_top >= 0)
        & (height <= walls.bottom[wall])
        & (toward * (wall_x - x[mover]) >= -walls.margin[wall])
        & (toward * (wall_x - to_x[mover]) <= EPSILON)
    ).nonzero()[0]
    # The nearest wall is written last.
    met = met[np.argsort(walls.lead[wall[met]] - toward[met] * wall_x[met])]
    stop, nearest = to_x.copy(), np.full(len(x), NO_WALL)
    stop[mover[met]], nearest[mover[met]] = wall_x[met], wall[met]
    return stop, nearest


def move_x(world: World, spans: Spans, least: Floats, most: Floats, step_height: float) -> Spans:
    """Move each point by anything from `least` to `most`. If they are equal, a wall halts it."""
    count = len(spans)
    ends = np.concatenate([spans.lo, spans.hi])
    wanted = ends + np.concatenate([least, most])
    side = np.repeat([-1, 1], count)
    stop, wall = wall_ahead(world, ends, np.concatenate([spans.y, spans.y]), wanted, side)
    np.copyto(stop, ends, where=wanted == ends)
    spans.travel_lo += least
    spans.travel_hi += most

    blocked = (side * (wanted - stop) > EPSILON).nonzero()[0]
    if not step_height:
        blocked = blocked[(least == most)[blocked % count]]
    extra = []
    if len(blocked):
        index = blocked % count
        wall_x = stop[blocked]
        moved = spans.parts(index, wanted[index], wanted[index + count])
        beyond = _past(moved, wall_x, side[blocked])
        carried = least[index] == most[index]
        halted = carried.copy()
        if step_height:
            low = (~world.walls.walkable[wall[blocked]]).nonzero()[0]
            stepped, which = _step_up(
                world, beyond[low], wall[blocked][low], wall_x[low], carried[low], step_height
            )
            halted[low[which]] = False
            extra.append(stepped)
        extra.append(beyond[halted].pin(wall_x[halted]).but(vx=0))

    spans.lo, spans.hi = stop[:count], stop[count:]
    if len(blocked):
        spans = spans[spans.lo <= spans.hi + EPSILON]
    np.minimum(spans.lo, spans.hi, out=spans.lo)
    return Spans.join([spans, *extra])


def move_y(world: World, spans: Spans, to_y: Floats, layer: Ints, slide: bool = True) -> Spans:
    """Move up or down. A part that meets a face stops on it, and holds the face in `at`.

    Such a part of a slope keeps its interval, and takes the height of its middle.
    """
    faces = world.faces
    index, face, lo, hi = _crossings(world, spans, to_y, layer)
    spans.y = to_y
    if not len(index):
        return spans
    fixed = faces.station[face] == FIXED
    passing = subtract(spans.lo, spans.hi, index[fixed], lo[fixed], hi[fixed])

    pair, lo, hi = _first_met(world, index, face, lo, hi, layer)
    index, face = index[pair], face[pair]
    lo = np.maximum(np.maximum(lo, spans.lo[index]), faces.lo[face] + MARGIN)
    hi = np.minimum(np.minimum(hi, spans.hi[index]), faces.hi[face] - MARGIN)
    sure = lo <= hi
    index, face, lo, hi = index[sure], face[sure], lo[sure], hi[sure]

    joined: list[Any] = [
        np.concatenate(pair) for pair in zip(passing, (index, lo, hi), strict=True)
    ]
    moved = spans.parts(*joined)
    first = len(passing[0])
    moved.at[first:], moved.y[first:] = face, faces.y_at(face, (lo + hi) / 2)
    steep = faces.steep[face].nonzero()[0]
    if not (slide and len(steep)):
        return moved
    index, face = index[steep], face[steep]
    sign = np.where(layer[index] == CEILINGS, -1, 1)
    end = np.maximum(sign * faces.y0[face], sign * faces.y1[face])
    y = sign * np.minimum(sign * to_y[index], end)
    sliding = moved[first + steep].pin(faces.x0[face] + (y - faces.y0[face]) / faces.slope[face])
    sliding.y, sliding.at = y, AIRBORNE
    others = np.ones(len(moved), bool)
    others[first + steep] = False
    return Spans.join([moved[others], move_y(world, sliding, to_y[index], layer[index])])


def levelled(world: World, spans: Spans, spacing: float) -> Spans:
    """Spans on faces, each at one true height: a slope becomes a row of points, ends included."""
    sloped = world.faces.slope[spans.at.astype(np.int64)] != 0
    if not sloped.any():
        return spans
    slopes = spans[sloped]
    first, last = np.floor(slopes.lo / spacing), np.ceil(slopes.hi / spacing)
    last = np.where(slopes.hi > slopes.lo, last, first)
    index, step = expand(first.astype(np.int64), last.astype(np.int64) + 1)
    # The very ends are ties, which rounding might settle the other way in the simulator.
    inset = np.minimum(CONTACT, (slopes.hi - slopes.lo) / 2)
    x = np.clip(step * spacing, (slopes.lo + inset)[index], (slopes.hi - inset)[index])
    points = slopes.parts(index, x, x)
    points.y = world.faces.y_at(points.at.astype(np.int64), x)
    return Spans.join([spans[~sloped], points])


def _past(spans: Spans, wall_x: Floats, side: Ints) -> Spans:
    """What lies beyond a wall. A move that ends just at it is not halted, and keeps its speed."""
    clear = np.clip(wall_x + side * (EPSILON + MARGIN), spans.lo, spans.hi)
    return spans.but(lo=np.where(side > 0, clear, spans.lo), hi=np.where(side < 0, clear, spans.hi))


def _crossings(
    world: World, spans: Spans, to_y: Floats, layer: Ints
) -> tuple[Ints, Ints, Floats, Floats]:
    """Each span and face that it would cross, with the open interval of x in which it does."""
    faces, y = world.faces, spans.y
    top, bottom = np.minimum(y, to_y), np.maximum(y, to_y)
    index, face = world.face_grid.within(spans.lo, spans.hi, top, bottom, layer)
    lo, hi = faces.lo[face] - MARGIN, faces.hi[face] + MARGIN
    near = ((lo < spans.hi[index]) & (hi > spans.lo[index])).nonzero()[0]
    index, face, lo, hi = index[near], face[near], lo[near], hi[near]

    # To touch a floor is to land on it, but a ceiling has to be passed.
    rising = layer[index] == CEILINGS
    top = np.where(rising, to_y[index] + EPSILON, y[index] - EPSILON)
    bottom = np.where(rising, y[index] + 3 * EPSILON, to_y[index] + EPSILON)
    y0, slope = faces.y0[face], faces.slope[face]
    crossed = (top <= y0) & (y0 <= bottom)
    on = slope.nonzero()[0]
    if len(on):
        sloped, lean, sign = face[on], slope[on], np.where(rising[on], -1, 1)
        start, goal = sign * y[index[on]], sign * to_y[index[on]]
        end = np.minimum(goal, np.maximum(sign * y0[on], sign * faces.y1[sloped]))
        steep = faces.steep[sloped]
        # A steep face acts only on a body that has some way left to slide along it.
        limits = (
            np.where(steep, sign * (start - EPSILON * (3 + np.abs(lean))), top[on]),
            np.where(steep, sign * (end - EPSILON), bottom[on]),
        )
        a, b = (faces.x0[sloped] + (limit - y0[on]) / lean for limit in limits)
        lo[on], hi[on] = np.maximum(lo[on], np.minimum(a, b)), np.minimum(hi[on], np.maximum(a, b))
        crossed[on] = (
            (lo[on] < np.minimum(hi[on], spans.hi[index[on]]))
            & (hi[on] > spans.lo[index[on]])
            & (~steep | (end > start + EPSILON))
        )
    return index[crossed], face[crossed], lo[crossed], hi[crossed]


def _first_met(
    world: World, index: Ints, face: Ints, lo: Floats, hi: Floats, layer: Ints
) -> tuple[Ints, Floats, Floats]:
    """The parts of the crossings that no nearer face hides."""
    faces = world.faces
    order = sort_within(index, lo)
    starts = run_starts(index[order], lo[order], hi[order])
    if starts.all():
        return np.arange(len(index)), lo, hi
    bounds = np.append(starts.nonzero()[0], len(order))
    run = starts.cumsum() - 1
    hidden, hider = (order[member] for member in expand(bounds[run], bounds[run + 1]))
    left, right = np.maximum(lo[hidden], lo[hider]), np.minimum(hi[hidden], hi[hider])
    x, sign = (left + right) / 2, np.where(layer[index[hidden]] == CEILINGS, -1, 1)

    def depth(of: Ints) -> Floats:
        yields: Mask = faces.steep[of] | (faces.station[of] != FIXED)
        return sign * faces.y_at(of, x) + EPSILON * yields

    hides = (left < right) & (depth(face[hider]) < depth(face[hidden]) - MARGIN)
    hides &= faces.station[face[hider]] == FIXED
    return subtract(lo, hi, hidden[hides], lo[hider[hides]], hi[hider[hides]])


def _step_up(
    world: World, beyond: Spans, wall: Ints, wall_x: Floats, carried: Mask, step_height: float
) -> tuple[Spans, Ints]:
    """Lift, move on and set down what a wall blocked; also gives which spans got anywhere."""
    probe = Spans.at_rest(wall_x, wall_x, beyond.y).but(tag=np.arange(len(beyond)))
    probe = move_y(world, probe, beyond.y - step_height, np.full(len(probe), CEILINGS), False)
    which = probe.tag.astype(np.int64)
    side, sill = world.walls.side[wall], world.walls.top[wall[which]] - 1.5 * EPSILON
    at_a_lintel = wall_ahead(world, probe.lo, probe.y, probe.lo, side[which])[1] != NO_WALL
    probe.y = np.where(at_a_lintel, np.maximum(probe.y, sill), probe.y)
    rightward, lifted = side[which] > 0, beyond[which].but(y=probe.y, tag=which)
    far = np.where(rightward, lifted.hi, lifted.lo)
    stop, _ = wall_ahead(world, probe.lo, probe.y, far, side[which])
    # A step has to get past the wall.
    near = probe.lo + side[which] * 2 * EPSILON
    up_to = np.where(rightward, near, stop), np.where(rightward, stop, near)
    halts = carried[which] & (np.abs(far - stop) > EPSILON) & (up_to[0] <= up_to[1])
    halted = _past(lifted[halts], stop[halts], side[which][halts]).pin(stop[halts]).but(vx=0)
    over = Spans.join([lifted.clipped(*up_to), halted])

    floor = beyond.y[over.tag.astype(np.int64)]
    down = move_y(world, over, floor, np.full(len(over), FLOORS), False)
    down = down[down.at >= 0]
    face = down.at.astype(np.int64)
    firm = ~world.faces.steep[face] & (world.faces.station[face] == FIXED)
    down = levelled(world, down[firm], step_height)
    which = down.tag.astype(np.int64)
    higher = down.y < beyond.y[which] - EPSILON
    return down[higher].but(at=AIRBORNE, tag=beyond.tag[which[higher]]), which[higher]
