import numpy as np
import pytest

from reach.search.spans.decks import DeckGrid
from reach.search.spans.span import Spans
from reach.space.build import world_for
from reach.space.faces import CEILINGS, FLOORS, LAYERS, NONE
from tests.kit import area, box, built, settings


@pytest.mark.parametrize("every", [1, 7])
@pytest.mark.parametrize("periods", [(4, 4), (3, 2), (2.5, 1.05)])
def test_filing_decks_by_their_tick_loses_none_that_may_be_met(periods, every):
    ferry = area("mover", 20, 100, 40, 8, ((0, 0), (120, 0)), period=periods[0], phase=0.3)
    lift = area("mover", 90, 140, 40, 8, ((0, 0), (0, -80)), period=periods[1])
    falling = area("mover", 60, 80, 40, 8, ((0, 0), (0, 90)), period=2, once=True)
    drawn = built(200, 200, (10, 100), box("solid", 0, 100, 30, 9), ferry, lift, falling)
    world = world_for(drawn, settings(crouch={"height": 12, "speed": 60}))
    timetable, faces, random, count = world.timetable, world.faces, np.random.default_rng(1), 600
    lo, top, height = random.uniform(0, [[200], [200], [12]], (3, count))
    spans = Spans.at(lo, lo + 9, top).set(form=random.integers(2, size=count))
    spans.station = random.integers(len(world.stations), size=count)
    spans.station[::3] = NONE
    earlier = random.choice(timetable.period.nonzero()[0], count)
    spans.earlier = np.where(timetable.falls[spans.station] & (lo < 100), earlier, NONE)
    timed = np.where(spans.earlier == NONE, spans.station, spans.earlier)
    spans.cycle = timetable.period[timed]
    spans.clock = timetable.tick[timed] * (spans.cycle > 0)
    layer = random.choice([FLOORS, FLOORS, CEILINGS], count)

    def crossing(index, face):
        left, upper, right, lower = faces[face].boxes
        meets = (left < spans.hi[index]) & (spans.lo[index] < right)
        meets &= (upper < (top + height)[index]) & (top[index] < lower)
        return {*zip(index[meets].tolist(), face[meets].tolist(), strict=True)}

    index, face = np.indices((count, len(faces))).reshape(2, -1)
    may = (faces.layer + LAYERS * faces.form)[face] == (layer + LAYERS * spans.form)[index]
    may &= timetable.may_meet(spans.known(index), faces.station[face], every)
    expected = crossing(index[may], face[may])
    assert len(expected) > 100
    assert crossing(*DeckGrid(world, every).near(spans, top, height, layer)) == expected
