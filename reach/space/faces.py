"""What stops a move in y: floors, ceilings, and the steep faces along which a body slides."""

from functools import cached_property

import numpy as np
import shapely
from msgspec.structs import replace

from reach.space.intervals import Floats, Ints, Mask, firsts, sort_within, union
from reach.space.outline import Outline, tops, turned
from reach.space.pieces import Pieces
from reach.space.table import Table
from reach.units import EPSILON

# The layers of faces. A body that climbs or drops passes one-ways, so it meets SOLID_FLOORS.
LAYERS = 3
FLOORS, CEILINGS, SOLID_FLOORS = range(LAYERS)
# The owner of floors that are not a mover's.
FIXED = -1
NONE = -1
# The kinds of floor: one to keep still on, one that carries the player along, and one that is only
# passed over on the way elsewhere, such as open ground to a crouching body.
RESTING, RESTLESS, PASSING = 0, 1, 2


class Faces(Table, frozen=True, dict=True):
    x0: Floats
    y0: Floats
    x1: Floats
    y1: Floats
    slope: Floats
    lo: Floats  # it stops a body whose x lies between `lo` and `hi`
    hi: Floats
    layer: Ints
    steep: Mask
    station: Ints  # which place of which mover it is the deck of, or FIXED
    safe: Mask  # can be stood on: no hazard, goal or spring is met there
    kind: Ints
    form: Ints  # an index of `World.forms`
    lift: Floats  # how far a deck has just risen: it catches feet that it has passed
    corner: Floats  # the x round which a ceiling moves the head; else NaN

    @staticmethod
    def of(lines: Outline, layer: int, max_slope: float, safe: bool = False) -> "Faces":
        slope, zeros = lines.slope, np.zeros(len(lines), np.int64)
        steep, ends = np.abs(slope) > max_slope, (lines.x0, lines.y0, lines.x1, lines.y1)
        return Faces(
            *ends,
            slope,
            *lines.limits,
            layer=zeros + layer,
            steep=steep,
            station=lines.owner,
            safe=~steep & safe,
            kind=zeros + RESTING,
            form=zeros,
            lift=np.zeros(len(lines)),
            corner=np.full(len(lines), np.nan),
        )

    @cached_property
    def fixed_floors(self) -> "Faces":
        """The plain body's floors, without the movers' decks."""
        return self[(self.layer == FLOORS) & (self.station == FIXED) & (self.form == 0)]

    @property
    def lines(self) -> Outline:
        is_open = self.lo > self.x0, self.hi < self.x1
        return Outline(self.x0, self.y0, self.x1, self.y1, np.arange(len(self)), *is_open)

    def parts(self, lines: Outline) -> "Faces":
        """These faces cut down to `lines`, which are parts of `self.lines`."""
        lo, hi = lines.limits
        whole = self[lines.owner]
        return replace(whole, x0=lines.x0, y0=lines.y0, x1=lines.x1, y1=lines.y1, lo=lo, hi=hi)

    @property
    def boxes(self) -> tuple[Floats, Floats, Floats, Floats]:
        top, bottom = np.minimum(self.y0, self.y1), np.maximum(self.y0, self.y1)
        return (
            self.lo - EPSILON,
            top - 4 * EPSILON,
            self.hi + EPSILON,
            bottom + self.lift + 4 * EPSILON,
        )

    @cached_property
    def flat_y(self) -> Floats:
        """The y of each face that is horizontal and fixed; else NaN, which equals nothing."""
        return np.where((self.slope == 0) & (self.station == FIXED), self.y0, np.nan)

    @cached_property
    def turns_aside(self) -> Mask:
        return self.steep | ~np.isnan(self.corner)

    def y_at(self, face: Ints, x: Floats) -> Floats:
        return self.y0[face] + self.slope[face] * (x - self.x0[face])


def find_floors(solids: Pieces, platforms: Outline, stoppers: Pieces, max_slope: float) -> Faces:
    """Floors, split where `stoppers` begin and end. `platforms` are one-ways and movers' decks."""
    lines = _split_at_crossings(_landings(solids, platforms, max_slope))
    steep = np.abs(lines.slope) > max_slope
    stopped, clear = _either_side(lines[~steep], stoppers)
    return Faces.join(
        [
            Faces.of(_without_covered_points(clear), FLOORS, max_slope, True),
            Faces.of(Outline.join([stopped, lines[steep]]), FLOORS, max_slope),
        ]
    )


def find_solid_floors(solids: Pieces, max_slope: float) -> Faces:
    return Faces.of(_landings(solids, None, max_slope), SOLID_FLOORS, max_slope)


def find_ceilings(solids: Pieces, max_slope: float, correction: float) -> Faces:
    lines = _landings(turned(solids, 2), None, max_slope)
    upright = Outline(
        -lines.x1, -lines.y1, -lines.x0, -lines.y0, lines.owner, lines.open1, lines.open0
    )
    faces = Faces.of(upright, CEILINGS, max_slope)
    if not correction:
        return faces
    lines, is_level = faces.lines, faces.slope == 0
    left, right = lines.open0 & is_level, lines.open1 & is_level
    width = np.minimum(correction, (lines.x1 - lines.x0) / np.maximum(1, 1 * left + right))
    lo, hi, every = lines.x0 + width * left, lines.x1 - width * right, lines.owner
    return Faces.join(
        [
            replace(faces.parts(lines.between(every, lines.x0, lo)), corner=lines.x0)[left],
            replace(faces.parts(lines.between(every, hi, lines.x1)), corner=lines.x1)[right],
            # The very end of a corner belongs to the corner.
            replace(
                middle := faces.parts(lines.between(every, lo, hi)),
                lo=middle.lo + 2 * EPSILON * left,
                hi=middle.hi - 2 * EPSILON * right,
            )[(hi > lo + 2 * EPSILON) | ~(left | right)],
        ]
    )


def find_pinches(ceilings: Faces, one_ways: Outline, depth: float) -> Outline:
    """The parts of level ceilings that stop the feet less than `depth` under a one-way's top.

    A length of `depth` is left out at each end, where the body slips free.
    """
    level = one_ways[one_ways.slope == 0]
    boxes = np.column_stack([level.x0, level.y0, level.x1, level.y0 + depth])
    stopping = ceilings[(ceilings.slope == 0) & ~ceilings.turns_aside]
    lines, _ = _either_side(stopping.lines, Pieces.of_boxes(boxes, level.owner))
    wide = (lines.x1 - lines.x0 > 2 * depth).nonzero()[0]
    return lines.between(wide, lines.x0[wide] + depth, lines.x1[wide] - depth)


def parted(floors: Faces, pieces: Pieces, inside: int, outside: int) -> Faces:
    """Split safe RESTING floors at the pieces' ends, into the kinds `inside` and `outside`."""
    chosen = floors.safe & (floors.kind == RESTING)
    some = floors[chosen]
    is_point = some.x1 - some.x0 <= EPSILON
    within, without = (
        some.parts(lines[(lines.x1 - lines.x0 > EPSILON) | is_point[lines.owner]])
        for lines in _either_side(some.lines, pieces)
    )
    parts = ((within, inside), (without, outside))
    return Faces.join([floors[~chosen], *(replace(f, kind=f.kind + kind) for f, kind in parts)])


def _either_side(lines: Outline, pieces: Pieces) -> tuple[Outline, Outline]:
    """The parts of lines that are inside pieces, and the rest."""
    line, lo, hi = lines.inside(pieces)
    first, lo, hi = union(line, lo, hi)
    line = line[first]
    inside = lines.between(line, np.maximum(lo, lines.x0[line]), np.minimum(hi, lines.x1[line]))
    return inside, lines.outside(pieces)


def _landings(solids: Pieces, platforms: Outline | None, max_slope: float) -> Outline:
    """Exposed tops, and the single points at which a fall ends in a shaft or a V."""
    lines = tops(solids)
    lines = replace(lines, owner=np.full(len(lines), FIXED))
    if platforms is not None:
        lines = Outline.join([lines, platforms[np.abs(platforms.slope) <= max_slope]])
    lines = lines.joined().outside(solids)
    is_point = lines.x1 - lines.x0 <= EPSILON
    points, lines = lines[is_point], lines[~is_point]
    steep = lines[np.abs(lines.slope) > max_slope]
    foot = np.where(steep.slope > 0, steep.x1, steep.x0)
    feet = steep.between(np.arange(len(steep)), foot, foot)
    feet = feet[solids.contain(feet.x0, feet.y0 + 1000 * EPSILON)]
    pits = Outline.join([points, feet])
    closed = np.zeros(len(pits), bool)
    pits = replace(pits, x1=pits.x0, y1=pits.y0, open0=closed, open1=closed).joined()
    return _without_covered_points(Outline.join([lines, pits]), max_slope)


def _without_covered_points(lines: Outline, max_slope: float = np.inf) -> Outline:
    """Drop repeated points, and points where a longer line holds the body or slides it onward."""
    is_point = lines.x1 - lines.x0 <= EPSILON
    point, line = _neighbours(lines, np.flatnonzero(is_point))
    x, y, other = lines.x0[point], lines.y0[point], lines[line]
    lo, hi = other.limits
    on_it = (lo < x) & (x < hi) & (np.abs(other.y_at(x) - y) < 100 * EPSILON)
    acts = (np.abs(other.slope) <= max_slope) | (np.maximum(other.y0, other.y1) > y + EPSILON)
    kept = np.ones(len(lines), bool)
    kept[point[on_it & np.where(is_point[line], line < point, acts)]] = False
    return lines[kept]


def _split_at_crossings(lines: Outline) -> Outline:
    """Split lines where another crosses or meets them, so that one is above the other or below."""
    sloped, other = _neighbours(lines, np.flatnonzero(lines.y0 != lines.y1))
    a, b = lines[sloped], lines[other]
    closing = a.slope - b.slope
    x = a.x0 + (b.y_at(a.x0) - a.y0) / np.where(np.abs(closing) > EPSILON, closing, np.nan)
    meet = (x >= np.maximum(a.x0, b.x0) - EPSILON) & (x <= np.minimum(a.x1, b.x1) + EPSILON)
    line, x = np.concatenate([sloped[meet], other[meet]]), np.tile(x[meet], 2)
    inner = (x > lines.x0[line] + 4 * EPSILON) & (x < lines.x1[line] - 4 * EPSILON)
    line = np.concatenate([np.arange(len(lines)), line[inner]])
    x = np.concatenate([lines.x0, x[inner]])
    order = sort_within(line, x)
    line, x = line[order], x[order]
    distinct = firsts(line) | (x > np.roll(x, 1) + 4 * EPSILON)
    line, x = line[distinct], x[distinct]
    return lines.between(
        line, x, np.where(np.roll(firsts(line), -1), lines.x1[line], np.roll(x, -1))
    )


def _neighbours(lines: Outline, some: Ints) -> tuple[Ints, Ints]:
    """Pairs of one of `some` and a line of the same owner whose bounds meet its bounds."""
    if not len(some):
        return some, some
    pad = 100 * EPSILON
    top, bottom = np.minimum(lines.y0, lines.y1), np.maximum(lines.y0, lines.y1)
    boxes = shapely.box(lines.x0 - pad, top - pad, lines.x1 + pad, bottom + pad)
    one, other = shapely.STRtree(boxes).query(boxes[some])
    one = some[one]
    related = (one != other) & (lines.owner[one] == lines.owner[other])
    return one[related], other[related]
