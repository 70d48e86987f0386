"""Where a death leads in a room that was entered over a seam.

That is the doorway's sill, if the player could have stood on it before they left the last room.
Otherwise it is the first ledge, or a death would carry them to where no move does.
"""

from collections.abc import Iterator, Mapping, Sequence

from reach.game.rooms.model import Room, Spot
from reach.game.rooms.seams import Seam
from reach.game.scenes.chart import Ledge, is_on
from reach.game.scenes.scene import is_in
from reach.game.states.pages import Page
from reach.game.states.places import Place, Respawn, Way
from reach.level.model import Point
from reach.search.graph import closure


class Entrances:
    def __init__(self, doorways: Mapping[Room, Sequence[Seam]]) -> None:
        self._doorways = doorways
        self._sills: dict[Way, Spot | None] = {}
        self._first_ledges: dict[tuple[Room, object], Respawn] = {}
        self._doubtful: dict[Way, list[Spot | None]] = {}

    def is_known(self, way: Way, room: Room) -> bool:
        """Whether the sill for a step into a room is known. If not, `settle` will decide it."""
        if way not in self._sills:
            first, *_ = sills = [*self._likely(way, room), None]
            if first and not is_on(_seen(way, first), way.place.page.chart.around(way.place.part)):
                self._doubtful[way] = sills
            else:
                self._sills[way] = first
        return way in self._sills

    def settle(self) -> list[Way]:
        """Decide and return the steps in doubt. All else that the player can do must be known."""
        doubtful, self._doubtful = self._doubtful, {}
        for way, sills in doubtful.items():
            self._sills[way] = next(s for s in sills if not s or _could_stand(way, _seen(way, s)))
        return list(doubtful)

    def respawn(self, way: Way, end: Spot, page: Page) -> Respawn:
        """Where a death leads after a step over a seam, which ends in `page`."""
        if sill := self._sills[way]:
            return Respawn(sill)
        ledge = page.chart.ledge_at(end.point)
        key = end.room, ledge.points if ledge else end.point
        return self._first_ledges.setdefault(key, Respawn(end))

    def _likely(self, way: Way, room: Room) -> Iterator[Spot | None]:
        """The sill of each doorway that a step may pass, the likeliest first."""
        left, doorways = way.place.room, self._doorways[room]
        dx, dy = room.offset_of(left)
        ends = [(x + dx, y + dy) for x, y in (way.exit.take_off, way.exit.end)]
        # A leap may pass right through a narrow room.
        doorways = [each for each in doorways if each.other is left] or doorways
        for doorway in sorted(doorways, key=lambda each: each.detour(*ends)):
            yield Spot(room, doorway.sill) if doorway.sill else None


def _seen(way: Way, spot: Spot) -> Point:
    """A spot's point, in the pixels of the room that a way leaves."""
    (x, y), (dx, dy) = spot.point, way.place.room.offset_of(spot.room)
    return x + dx, y + dy


def _could_stand(leap: Way, sill: Point) -> bool:
    """Whether other moves get from a leap's start to a sill, with only its flags and the sill's."""
    scene = leap.place.page.scene
    triggers = map(scene.things.__getitem__, scene.triggers)
    gains = leap.gains.union(*(t.gives for t in triggers if is_in(t, sill, scene.settings)))

    def ways(place: Place) -> Iterator[Way]:
        moves = (way for way in place.ways if way.exit.kind in ("move", "step"))
        return (way for way in moves if way.gains <= gains and not way.exit.breaks)

    def onward(place: Place) -> Iterator[Place]:
        targets = (link.target for way in ways(place) for link in way.links)
        return (target for target in targets if target.room is place.room)

    def ground(place: Place) -> Iterator[Ledge]:
        yield from place.page.chart.around(place.part)
        yield from (Ledge(way.exit.landing, None) for way in ways(place) if way.exit.landing)

    return any(is_on(sill, ground(place)) for place in closure([leap.place], onward))
