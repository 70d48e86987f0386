"""Whether it matters which of a room's checkpoints is in force.

Each that matters costs a scene, and a search for flights through it. So they are first passed as
mere marks, and a death may lead to the entrance or to any of them that has been touched. That is
exact as long as no such death leads to anything new, and all leave the game as open as the others.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from reach.game.holdings import Holdings, Set
from reach.game.rooms.model import Room, Spot
from reach.game.states.pages import Entry, Page, feet_at
from reach.game.states.places import Place, Way
from reach.level.model import Thing

Outcomes = Mapping[tuple[Page, object], Set]


def respawns(
    deaths: Iterable[Way], places: Iterable[Place], sets: Holdings
) -> Iterator[tuple[Way, Entry, Set]]:
    """Where each death may lead, and with which of the holdings that it has been met with."""
    touched = defaultdict[Thing, Set](int)
    for place in (place for place in places if place.page.outlook.passed):
        for way in place.ways:
            if way.thing and way.thing.role == "checkpoint":
                some = sets.supersets(sets.both(place.reached, way.guard))
                touched[way.thing] = sets.either(touched[way.thing], some)
    for death in deaths:
        assert death.entry
        dying = sets.both(death.place.reached, death.guard)
        yield death, death.entry, dying
        for checkpoint, room in death.place.page.outlook.passed.items():
            if some := sets.both(dying, sets.before_gaining(touched[checkpoint], death.gains)):
                yield death, Entry(Spot(room, feet_at(checkpoint)), is_put=True), some


def outcomes(places: Iterable[Place], sets: Holdings) -> Outcomes:
    """The holdings with which the player rests, stands or meets something, by page."""
    found = defaultdict[tuple[Page, object], Set](int)
    for place in places:
        page, part = place.page, place.part
        facts: list[tuple[object, Set]] = [(visit, place.reached) for visit in part.visits]
        facts += [] if part.is_aloft else [((id(part),), place.reached)]
        facts += [
            ((way.exit.kind, way.exit.thing), sets.both(place.reached, way.guard))
            for way in place.ways
            if way.exit.kind not in ("move", "step", "death")
        ]
        for fact, some in facts:
            found[page, fact] = sets.either(found[page, fact], some)
    return found


def passed_in(pages: Iterable[Page]) -> set[Room]:
    return {room for page in pages for room in page.outlook.passed.values()}
