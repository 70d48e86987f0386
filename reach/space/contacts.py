"""What the moves feel of a level, in one form of the body: its areas, floors and ceilings."""

import numpy as np
from msgspec.structs import replace

from reach.moves.breakable import Opening
from reach.moves.platforms import DropThrough
from reach.moves.tick import PLAIN, STICK, Area, Form, NoRoom
from reach.space.faces import (
    FIXED,
    PASSING,
    RESTING,
    RESTLESS,
    Faces,
    find_ceilings,
    find_floors,
    find_pinches,
    parted,
)
from reach.space.layout import Layout, Layouts
from reach.space.outline import Outline
from reach.space.pieces import Pieces, grow
from reach.space.platforms import Platforms, find_platforms
from reach.space.timetable import Timetable
from reach.units import CONTACT

Areas = dict[Area, Pieces]


def find_contacts(
    layouts: Layouts, form: Form, timetable: Timetable, pinch: float
) -> tuple[Areas, Faces]:
    """The areas and the faces of one form. For `pinch`, see `EngineTable.pinch`."""
    platforms = find_platforms(layouts, form, timetable)
    areas = _areas(layouts, form, platforms)
    return areas, _faces(layouts(form), platforms, areas, timetable, pinch)


def _areas(layouts: Layouts, form: Form, platforms: Platforms) -> Areas:
    areas = dict(layouts(form).own_areas)
    drops = Outline.join([platforms.ladders, *[platforms.blocks] * form.allows_rest])
    areas[DropThrough()] = Pieces.join(areas.get(DropThrough(), Pieces.of([])), drops.skin)
    for fuller in map(layouts, {*form.fuller, PLAIN} - {form}):
        areas[NoRoom(fuller.form)] = Pieces.join(fuller.solids, grow(fuller.deadly, fuller.growth))
    if not form.allows_rest:
        areas |= _openings(layouts(form.unbroken))
    return {area: pieces for area, pieces in areas.items() if len(pieces)}


def _openings(unbroken: Layout) -> Areas:
    """The areas where the body's centre is in the last tile before an open side. If any part of
    the body counted, a stride across a narrow gap would lead through the next block."""
    walls, depth = unbroken.walls, unbroken.level.tile_size[0] + unbroken.body.width / 2 + CONTACT
    left, right = np.sort([walls.x, walls.x + walls.side * depth], axis=0)
    boxes = np.column_stack([left, walls.top - CONTACT, right, walls.bottom + CONTACT])
    facing = {side: boxes[(walls.side == -side) & (walls.lean == 0)] for side in STICK}
    return {
        Opening(side): Pieces.of_boxes(some, np.zeros(len(some), np.int64))
        for side, some in facing.items()
    }


def _faces(
    layout: Layout, platforms: Platforms, areas: Areas, timetable: Timetable, pinch: float
) -> Faces:
    solids, max_slope = layout.solids, layout.max_slope
    ceilings = find_ceilings(solids, max_slope, layout.body.corner_correction)
    one_ways, springs, ladders, blocks, decks = platforms
    fixed = Outline.join([one_ways, springs, ladders, blocks])
    if pinch and layout.form == PLAIN:
        fixed = Outline.join([fixed, find_pinches(ceilings, one_ways, pinch)])
    tops = Outline.join([replace(fixed, owner=np.full(len(fixed), FIXED)), decks])
    floors = find_floors(solids, tops, Pieces.join(layout.stops, springs.skin), max_slope)
    layers = [_by_kind(floors, layout.form, areas, timetable), ceilings]
    if DropThrough() in areas or any(area.form.through for area in areas):
        layers.append(layout.solid_floors)
    faces = Faces.join(layers)
    return replace(faces, lift=timetable.lift[faces.station])


def _by_kind(floors: Faces, form: Form, areas: Areas, timetable: Timetable) -> Faces:
    """Floors, parted by whether the player can keep still there with no key held."""
    for fuller in form.fuller:
        floors = parted(floors, areas.get(NoRoom(fuller), Pieces.of([])), RESTING, PASSING)
    # A fall through blocks may end far from any opening, and be a trap.
    may_trap = form.floors == "none"
    for area, pieces in areas.items():
        if may_trap and isinstance(area, Opening):
            floors = parted(floors, pieces, PASSING, RESTING)
        elif not area.allows_rest:
            floors = parted(floors, pieces, RESTLESS, RESTING)
    station = floors.station
    if form.allows_rest:
        # One station stands for a whole mover, so that it can be found to be a trap.
        least = np.where(timetable.tick[station] == 0, RESTLESS, PASSING)
        least *= timetable.moves[station]
    else:
        least = np.where(may_trap & (station == FIXED), RESTLESS, PASSING)
    return replace(floors, kind=np.maximum(floors.kind, least))
