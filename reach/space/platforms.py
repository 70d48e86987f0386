"""The tops that hold a body from above, though nothing under them is solid to it."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from reach.moves.climb import Ladder
from reach.moves.tick import Form
from reach.space.faces import FIXED
from reach.space.layout import Layouts
from reach.space.outline import Outline, tops
from reach.space.pieces import Pieces
from reach.space.timetable import Timetable
from reach.units import CONTACT


class Platforms(NamedTuple):
    one_ways: Outline
    springs: Outline
    ladders: Outline
    blocks: Outline  # the tops of blocks that the body breaks through
    decks: Outline  # each owned by its station


def find_platforms(layouts: Layouts, form: Form, timetable: Timetable) -> Platforms:
    layout = layouts(form)
    ladders = layout.own_areas.get(Ladder(), Pieces.of([]))
    return Platforms(
        one_ways=layout.tops(layout.placed(lambda thing: thing.role == "one-way")),
        springs=layout.tops(layout.placed(lambda thing: thing.role == "spring")),
        ladders=tops(ladders).outside(ladders),
        blocks=_blocks(layouts, form),
        decks=_decks(layouts, form, timetable),
    )


def _blocks(layouts: Layouts, form: Form) -> Outline:
    layout = layouts(form)
    lines = layout.tops(layout.placed(layout.is_gone) if form.floors != "none" else [])
    if form.floors == "outer":
        return lines.outside(layouts(form.unbroken).solids)
    if not (len(lines) and form.allows_rest):
        return lines
    # With no room to get round a block, whoever came from below would have broken it.
    at_the_feet = layouts(form._replace(height=1)).solids  # a crawl may lead off
    lines = replace(lines, owner=np.full(len(lines), FIXED)).joined().outside(at_the_feet)
    is_narrow = lines.x1 - lines.x0 < layout.level.tile_size[0] - CONTACT
    return lines[lines.open0 | lines.open1 | ~is_narrow]


def _decks(layouts: Layouts, form: Form, timetable: Timetable) -> Outline:
    layout, mover = layouts(form), timetable.mover
    decks = layout.tops(
        [
            (shape, timetable.offset[stations], stations)
            for index in sorted(set(mover[:-1].tolist()))
            for stations in (mover == index).nonzero()
            for shape in layout.level.things[index].shapes
        ]
    )
    aside = timetable.dx[decks.owner] != 0
    if form.allows_rest or not aside.any():
        return decks
    # The sides of a hole would hold back whoever a mover carried along in it.
    return Outline.join([decks[~aside], decks[aside].outside(layouts(form.unbroken).solids)])
