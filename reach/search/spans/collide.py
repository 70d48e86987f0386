"""Moving spans through the world, an axis at a time: the simulator's collisions, for intervals."""

import numpy as np

from reach.search.spans.decks import deck_grid
from reach.search.spans.span import Spans
from reach.space.faces import CEILINGS, FIXED, FLOORS, LAYERS, NONE
from reach.space.intervals import (
    Floats,
    Ints,
    Mask,
    expand,
    matches,
    order_of,
    run_starts,
    sort_within,
    subtract,
)
from reach.space.ledges import MARGIN
from reach.space.walls import wall_layer
from reach.space.world import World
from reach.units import CONTACT, EPSILON

SIDES = np.array([-1, 1])


def wall_ahead(
    world: World, x: Floats, y: Floats, to_x: Floats, side: Ints, form: Ints
) -> tuple[Floats, Ints]:
    """Where each move toward a side (1 or -1) ends, and the wall that it ends at or NONE."""
    walls, stop, nearest = world.walls, to_x.copy(), np.full(len(x), NONE)
    layer = wall_layer(side, form)
    mover, wall = world.wall_grid.along(np.minimum(x, to_x), np.maximum(x, to_x), y, layer)
    if not len(wall):
        return stop, nearest
    height, toward = y[mover], side[mover]
    below_top = height - walls.top[wall]
    wall_x = walls.x[wall] + walls.lean[wall] * below_top
    met = (
        (below_top >= 0)
        & (height <= walls.bottom[wall])
        & (toward * (x[mover] - wall_x) <= walls.margin[wall])
        & (toward * (wall_x - to_x[mover]) <= EPSILON)
    ).nonzero()[0]
    if np.count_nonzero((moved := mover[met])[1:] == moved[:-1]):  # the nearest is written last
        met = met[order_of(walls.lead[wall[met]] - toward[met] * wall_x[met])]
        moved = mover[met]
    stop[moved], nearest[moved] = wall_x[met], wall[met]
    return stop, nearest


def move_x(world: World, spans: Spans, to_lo: Floats, to_hi: Floats, step_height: Floats) -> Spans:
    """Move the ends of level spans. What a wall stops loses its speed."""
    if not (count := len(spans)):
        return spans
    ends, wanted = np.concatenate([spans.lo, spans.hi]), np.concatenate([to_lo, to_hi])
    side = SIDES.repeat(count)
    y, form = np.concatenate([spans.y] * 2), np.concatenate([spans.form] * 2)
    stop, wall = wall_ahead(world, ends, y, wanted, side, form)
    np.copyto(stop, ends, where=wanted == ends)
    blocked, extra = (side * (wanted - stop) > EPSILON).nonzero()[0], []
    # A span that is steered directly just ends at the wall. Of any other, a part piles up there.
    rows = blocked % count
    piles = (spans.vx[rows] != 0) | (stop[rows] > stop[count:][rows])
    step_height = np.maximum(step_height[rows], world.body.step_height)
    if np.count_nonzero(step_height + piles):
        wall, wall_x = wall[blocked], stop[blocked]
        beyond = _past(spans.parts(rows, to_lo[rows], to_hi[rows]), wall_x, side[blocked])
        if len(low := (~world.walls.walkable[wall] & (step_height > 0)).nonzero()[0]):
            steps = wall[low], wall_x[low], piles[low], step_height[low]
            stepped, which = _step_up(world, beyond[low], *steps)
            piles[low[which]] = False
            extra.append(stepped)
        extra.append(beyond.only(piles).pin(wall_x[piles]).set(vx=0, at_wall=1))
    spans.lo, spans.hi = stop[:count], stop[count:]
    if extra:
        spans = spans.only(spans.lo <= spans.hi + EPSILON)
    np.minimum(spans.lo, spans.hi, out=spans.lo)
    return Spans.join([spans, *extra])


def walk(
    world: World, spans: Spans, to_lo: Floats, to_hi: Floats, spacing: float
) -> tuple[Spans, Spans]:
    """Move spans along their floors and those that join. Gives the ones still on, and the rest."""
    faces, onward, ends = world.faces, world.ledges.onward, world.ledges.last
    spans.lo, spans.hi = to_lo, to_hi
    first, last = ends[-1][spans.face], ends[1][spans.face]
    room_lo, room_hi = world.standing_room
    parts, fliers = [spans.clipped(room_lo[first], room_hi[last])], []
    left, right = faces.lo[first] - 4 * MARGIN, faces.hi[last] + 4 * MARGIN
    for side, end, x, y, lo, hi in (
        (-1, first, faces.x0, faces.y0, to_lo, np.minimum(to_hi, left)),
        (1, last, faces.x1, faces.y1, np.maximum(to_lo, right), to_hi),
    ):
        if not len(rows := (lo <= hi).nonzero()[0]):
            continue
        past = spans.parts(rows, lo[rows], hi[rows]).set(face=end[rows])
        goes_on = onward[side][past.face] != NONE
        if np.count_nonzero(goes_on):
            on, past = past[goes_on], past[~goes_on]
            on.face = onward[side][on.face]
            on = on.clipped(room_lo[ends[-1][on.face]], room_hi[ends[1][on.face]])
            parts.append(levelled(world, on, spacing, ~faces.safe[on.face]))
        if len(past):
            wanted, edge = (past.lo.copy(), past.hi.copy()), x[past.face]
            past.set(lo=edge, hi=edge, y=y[past.face])
            past = move_x(world, past, *wanted, np.zeros(len(past)))
            # What a wall holds at the floor's end is still on the floor.
            is_off = (past.lo <= faces.lo[past.face]) | (past.hi >= faces.hi[past.face])
            is_off |= past.face == NONE  # it has stepped up
            parts.append(past[~is_off])
            fliers.append(past.only(is_off))
    off = Spans.join(fliers)
    return Spans.join(parts), off.set(face=NONE, y_before=off.y)


def move_y(
    world: World, spans: Spans, to_y: Floats, layer: Ints, slide: bool = True, every: int = 1
) -> Spans:
    """Move up or down. A part that meets a face stops on it, and holds it in `face`.

    On a slope, that part keeps its interval and takes the height of its middle. `every` is as
    in `Timetable.may_meet`.
    """
    faces = world.faces
    index, face, lo, hi = _crossings(world, spans, to_y, layer, every)
    spans.y = to_y
    if not len(index):
        return spans
    fixed = faces.station[face] == FIXED
    if world.timetable:
        fixed |= world.timetable.must_meet(spans.known(index), faces.station[face])
    rows, left, right = subtract(spans.lo, spans.hi, index[fixed], lo[fixed], hi[fixed])
    level = faces.flat_y[face]
    if np.count_nonzero((index[1:] == index[:-1]) & (level[1:] != level[:-1])):
        ridden = np.where(spans.is_riding, spans.station, FIXED)[index]
        pair, lo, hi = _first_met(world, index, face, lo, hi, layer, fixed, ridden)
        index, face = index[pair], face[pair]
    lo = np.maximum(np.maximum(lo, spans.lo[index]), faces.lo[face] + MARGIN)
    hi = np.minimum(np.minimum(hi, spans.hi[index]), faces.hi[face] - MARGIN)
    sure = (lo <= hi).nonzero()[0]
    index, face, lo, hi = index[sure], face[sure], lo[sure], hi[sure]
    moved = spans.parts(
        np.concatenate([rows, index]), np.concatenate([left, lo]), np.concatenate([right, hi])
    )
    first = len(rows)
    moved.face[first:], moved.y[first:] = face, faces.y_at(face, (lo + hi) / 2)
    steep = faces.turns_aside[face].nonzero()[0]
    if not (slide and len(steep)):
        return moved
    index, face = index[steep], face[steep]
    sign = np.where(layer[index] == CEILINGS, -1, 1)
    end = np.maximum(sign * faces.y0[face], sign * faces.y1[face])
    y = sign * np.minimum(sign * to_y[index], end)
    x, leans = faces.corner[face], faces.steep[face]
    x[leans] = (faces.x0[face] + (y - faces.y0[face]) / (faces.slope[face] + ~leans))[leans]
    sliding = moved[first + steep].pin(x)
    others = np.ones(len(moved), bool)
    others[first + steep] = False
    slid = move_y(world, sliding.set(y=y, face=NONE), to_y[index], layer[index], True, every)
    return Spans.join([moved[others], slid])


def levelled(world: World, spans: Spans, spacing: float, among: Mask | bool = True) -> Spans:
    """Spans on single faces, each at one true height: a slope becomes a row of points."""
    faces = world.faces
    spans.y = faces.y0[spans.face]
    sloped = (faces.slope[spans.face] != 0) & among
    if not sloped.any():
        return spans
    slopes = spans[sloped]
    first, last = np.floor(slopes.lo / spacing), np.ceil(slopes.hi / spacing)
    last = np.where(slopes.hi > slopes.lo, last, first)
    rows, step = expand(first.astype(np.int64), last.astype(np.int64) + 1)
    # The very ends are ties, which rounding might settle the other way in the simulator. But a
    # wall holds the player at one exactly, and may have a shaft above it.
    inset, face = np.minimum(CONTACT, (slopes.hi - slopes.lo) / 2), slopes.face
    onward = world.ledges.onward
    at_left = (faces.lo[face] < slopes.lo) & (slopes.lo <= faces.x0[face])
    at_right = (faces.hi[face] > slopes.hi) & (slopes.hi >= faces.x1[face])
    lo = slopes.lo + inset * ~(at_left & (onward[-1][face] == NONE))
    hi = slopes.hi - inset * ~(at_right & (onward[1][face] == NONE))
    x = np.clip(step * spacing, lo[rows], hi[rows])
    points = slopes.parts(rows, x, x)
    within = x.clip(faces.x0[points.face], faces.x1[points.face])  # a rim is level
    return Spans.join([spans[~sloped], points.set(y=faces.y_at(points.face, within))])


def leave_floor(world: World, spans: Spans, spacing: float) -> Spans:
    """Put spans that stand on ledges in the air, at their true heights."""
    ledges, faces = world.ledges, world.faces
    ledge = ledges.of_face[spans.face]
    sloping = (ledge != NONE) & np.append(ledges.is_sloping, False)[ledge]
    if sloping.any():
        hills, ledge = spans[sloping], ledge[sloping]
        # numpy orders complex numbers by their real part first.
        ends = world.face_ends
        first, last = (ends.searchsorted(ledge + 1j * x) for x in (hills.lo, hills.hi))
        rows, position = expand(first, np.minimum(last + 1, ledges.start[ledge + 1]))
        face = ledges.faces[position]
        hills = hills[rows].set(face=face).clipped(faces.x0[face], faces.x1[face])
        spans = Spans.join([spans[~sloping], levelled(world, hills, spacing)])
    return spans.set(face=NONE, y_before=spans.y)


def _past(spans: Spans, wall_x: Floats, side: Ints) -> Spans:
    """The part of each span beyond its wall. A move that ends just at one keeps its speed."""
    clear = np.minimum(np.maximum(wall_x + side * (EPSILON + MARGIN), spans.lo), spans.hi)
    return spans.set(lo=np.where(side > 0, clear, spans.lo), hi=np.where(side < 0, clear, spans.hi))


def _crossings(
    world: World, spans: Spans, to_y: Floats, layer: Ints, every: int
) -> tuple[Ints, Ints, Floats, Floats]:
    """Each span and face that it would cross, with the open interval of x in which it does."""
    faces, y = world.faces, spans.y
    swept = np.minimum(y, to_y), np.abs(to_y - y)
    if world.timetable:
        index, face = deck_grid(world, every).near(spans, *swept, layer)
    else:
        index, face = world.face_grid.within(
            spans.lo, spans.hi, *swept, layer + LAYERS * spans.form
        )
    if not len(index):
        return index, face, y[:0], y[:0]
    lo, hi = faces.lo[face] - MARGIN, faces.hi[face] + MARGIN
    # To touch a floor is to land on it, but a ceiling has to be passed.
    rising, start, end = layer[index] == CEILINGS, y[index], to_y[index] + EPSILON
    top = np.where(rising, end, start - EPSILON - faces.lift[face])
    bottom = np.where(rising, start + 3 * EPSILON, end)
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
        crossed[on] = (lo[on] < hi[on]) & (~steep | (end > start + EPSILON))
    met = (crossed & (lo < spans.hi[index]) & (hi > spans.lo[index])).nonzero()[0]
    return index[met], face[met], lo[met], hi[met]


def _first_met(
    world: World,
    index: Ints,
    face: Ints,
    lo: Floats,
    hi: Floats,
    layer: Ints,
    fixed: Mask,
    ridden: Ints,
) -> tuple[Ints, Floats, Floats]:
    """The parts of the crossings that no nearer face hides."""
    faces = world.faces
    order = sort_within(index, lo)
    starts = run_starts(index[order], lo[order], hi[order])
    if starts.all():
        return np.arange(len(index)), lo, hi
    run, hiders = starts.cumsum(), fixed[order].nonzero()[0]
    hidden, hider = matches(run, run[hiders])
    hidden, hider = order[hidden], order[hiders[hider]]
    left, right = np.maximum(lo[hidden], lo[hider]), np.minimum(hi[hidden], hi[hider])
    x, sign = (left + right) / 2, np.where(layer[index[hidden]] == CEILINGS, -1, 1)

    def depth(of: Ints) -> Floats:
        late = world.timetable.handicap(faces.station[of], ridden[hidden])
        return np.asarray(sign * faces.y_at(of, x) + late + EPSILON * faces.steep[of])

    # Of two timed decks at one height, the simulator takes the first.
    wins_ties = world.timetable.is_timed[faces.station[face[hider]]] & (face[hider] < face[hidden])
    lead = depth(face[hidden]) - depth(face[hider])
    hides = (left < right) & (lead > np.where(wins_ties, -MARGIN, MARGIN))
    return subtract(lo, hi, hidden[hides], lo[hider[hides]], hi[hider[hides]])


def _step_up(
    world: World, beyond: Spans, wall: Ints, wall_x: Floats, piles: Mask, step_height: Floats
) -> tuple[Spans, Ints]:
    """Lift, move on and set down what a wall blocked; also gives which spans got anywhere."""
    probe = Spans.at(wall_x, wall_x, beyond.y).set(parent=np.arange(len(beyond)), form=beyond.form)
    probe = move_y(world, probe, beyond.y - step_height, np.full(len(probe), CEILINGS), False)
    which = probe.parent
    side, sill = world.walls.side[wall[which]], world.walls.top[wall[which]] - 1.5 * EPSILON
    at_a_lintel = wall_ahead(world, probe.lo, probe.y, probe.lo, side, probe.form)[1] != NONE
    probe.y = np.where(at_a_lintel, np.maximum(probe.y, sill), probe.y)
    rightward, lifted = side > 0, beyond[which].set(y=probe.y, parent=which)
    far = np.where(rightward, lifted.hi, lifted.lo)
    stop, _ = wall_ahead(world, probe.lo, probe.y, far, side, probe.form)
    # A step has to get past the wall.
    near = probe.lo + side * 2 * EPSILON
    up_to = np.where(rightward, near, stop), np.where(rightward, stop, near)
    halts = piles[which] & (np.abs(far - stop) > EPSILON) & (up_to[0] <= up_to[1])
    halted = _past(lifted[halts], stop[halts], side[halts]).pin(stop[halts]).set(vx=0)
    over = Spans.join([lifted.clipped(*up_to), halted])
    down = move_y(world, over, beyond.y[over.parent], np.full(len(over), FLOORS), False)
    face, faces = down.face, world.faces
    down = down[(face != NONE) & ~faces.steep[face] & (faces.station[face] == FIXED)]
    down = levelled(world, down, world.body.step_height or world.body.width)
    down = down[down.y < beyond.y[down.parent] - EPSILON]
    which = down.parent.copy()
    return down.set(face=NONE, parent=beyond.parent[which]), which
