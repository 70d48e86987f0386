"""The routes among which a room's causes are sought."""

from reach.compare.crossings import SearchedRoutes, Trip
from reach.game.rooms.views import NEXT
from reach.game.scenes.scene import around, holds
from reach.level.geometry import bounds_of
from reach.level.model import Thing
from reach.results import Ledge, Target


class RoomRoutes(SearchedRoutes):
    """Routes that start from any ledge that both sides reach, as a room has many entrances."""

    def trip_to(self, destination: Target | Thing | Ledge, beyond: tuple[Ledge, ...]) -> Trip:
        """A trip to a destination. One into the next room goes on to a landing there, if it can."""
        trip = super().trip_to(destination, beyond)
        if not (isinstance(destination, Thing) and destination.name == NEXT):
            return trip
        room = around(bounds_of(destination.shapes), self.analysis.settings)
        ledges = self.analysis.result.ledges
        there = (each.id for each in beyond if any(holds(room, p) for p in ledges[each.id].points))
        return trip._replace(ends=(*(self.nodes.listed[id_] for id_ in there), *trip.ends))

    def trip_out(self, ledge: Ledge, x: float, beyond: tuple[Ledge, ...]) -> Trip:
        """A trip out of a trap. The goal may be in another room, so a ledge that led on will do."""
        trip = super().trip_out(ledge, x, beyond)
        onward = [self.nodes.listed[each.id] for each in beyond if each.finishes]
        nearest = self.nodes.nearest(onward, self.nodes.box_around(trip.starts[0]))
        return trip._replace(ends=(*trip.ends, *nearest))

    def _trip(self, ends: tuple[int, ...], beyond: tuple[Ledge, ...]) -> Trip:
        cut, nodes = {ledge.id for ledge in beyond}, self.nodes.listed
        reached = (ledge for ledge in self.analysis.result.ledges if ledge.reachable)
        kept = (each for each in reached if each.id not in cut or self.kept_stretches(each))
        starts = (nodes[each.id] for each in kept)
        return Trip(tuple(start for start in starts if start not in ends), ends, beyond)
