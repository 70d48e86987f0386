"""Flies a rehearsed edge in the simulator: the walk to its take-off, and then its inputs."""

import math
from collections.abc import Callable, Iterator
from itertools import chain, islice, takewhile

import numpy as np

from reach.moves.tick import PRESS, STICK
from reach.route.boosts import Boosts
from reach.route.course import STYLES, Course, Style
from reach.route.margins import failed_replays
from reach.route.timing import stand, wait, walk_on_seat
from reach.route.tube import Tube, Waypoint
from reach.route.walk import Interval, Played, end_of, let_go, walk
from reach.search.edges import Edge
from reach.search.nodes import Nodes
from reach.search.steps.table import MotionTable
from reach.simulator.player import Input, Player, Simulator
from reach.simulator.wedges import STILL, hangs, wedges
from reach.space.faces import FIXED, NONE

# Ticks for which the last input is held if the flight has not quite arrived.
OVERTIME = 6
# Ticks on the ground before a jump. A real engine may land later, and would miss the press.
SETTLE = 3
# The flights that are compared for margins: from `searched`, and after part strides to each side.
MOST_SEARCHED, MOST_PART_STRIDES = 24, 12
MOST_TICKS = 25_000  # of all the trials for one flight

HasArrived = Callable[[Player], bool]
Flown = tuple[Played, int]  # a walk and the flight after it, and the tick at which that begins


def arrival(nodes: Nodes, simulator: Simulator, target: int) -> HasArrived:
    if target == nodes.death:
        return lambda player: player.dead
    if target >= nodes.first_thing:
        return lambda player: target - nodes.first_thing in player.touching
    if target in nodes.seated:
        return lambda player: (
            simulator.seat_under(player) == target and simulator.is_at_rest(player)
        )
    ledge = target % nodes.first_visit
    if ledge in wedges(simulator.world, simulator.physics):
        return lambda player: (
            math.dist(player[:2], nodes.rest_on(ledge, player.x)) < STILL
            and hangs(simulator, player)
        )

    def has_arrived(player: Player) -> bool:
        is_there = simulator.ledge_under(player) == ledge
        return is_there and (ledge != target or simulator.is_at_rest(player))

    return has_arrived


class Pilot:
    """Flies one rehearsed edge, whose path has a span for the start and one for each tick."""

    def __init__(
        self,
        simulator: Simulator,
        table: MotionTable,
        nodes: Nodes,
        edge: Edge,
        most_ticks: int = MOST_TICKS,
    ) -> None:
        path = edge.path
        assert path
        self._simulator, self._table, self._nodes, self._edge = simulator, table, nodes, edge
        self._station = FIXED  # where the target's mover is taken to wait for the player
        if edge.target < nodes.first_thing and edge.target not in nodes.seated:
            self._station = nodes.world.ledge_stations[edge.target % nodes.first_visit]
        self._path, self._most_ticks = path, most_ticks
        self.is_cut_short = False  # `searched` ended with inputs left to try
        self._no_walks: set[object] = set()  # failed walks: waits do not help, and retries are slow
        self._stride = simulator.physics.stride
        self._steps = table.steps[path.step[1:]]
        self._starts_on_floor = path.face[0] != NONE
        # With momentum, a flight may touch down on a mover and go on.
        faces, timed = simulator.world.faces, simulator.world.timetable.is_timed
        decks = np.append(faces.station, FIXED)[path.face]
        self._decks = np.where(
            timed[decks[1:]] | (decks[1:] == decks[:-1]), FIXED, decks[1:]
        ).tolist()
        self._course = Course(simulator, self._steps, table.forms.values, path)

    def follow(self, player: Player, has_arrived: HasArrived) -> Flown | None:
        """The first flight that arrives along the rehearsed path, with no search by trial."""
        return next(self.steered(player, has_arrived), None)

    def fly(self, player: Player, has_arrived: HasArrived) -> Flown | None:
        """A flight that arrives: in an engine, the one with the fewest `failed_replays`."""
        if not self._simulator.engine:
            return self.follow(player, has_arrived)
        flights, best, fewest = self.steered(player, has_arrived), None, math.inf
        searched = islice(self.searched(player, has_arrived), MOST_SEARCHED)
        others = self._after_part_strides(player, has_arrived), self.boosted(player, has_arrived)
        for flown in chain(flights, searched, *others):
            if (self._path.station != FIXED).any():  # no engine plays a mover, so none has margins
                return flown
            if (count := failed_replays(self._simulator, player, flown[0], has_arrived)) < fewest:
                best, fewest = flown, count
            if not fewest:
                break
        return best or next(self._as_confirmed(player, has_arrived), None)

    def _as_confirmed(self, player: Player, has_arrived: HasArrived) -> Iterator[Flown]:
        """Flights from the very point where the edge was confirmed, even between two strides."""
        x, _ = self._nodes.rest_on(self._edge.source, self._edge.start_x)
        return self._from_near(x, self._stride / 256, player, has_arrived)

    def _after_part_strides(self, player: Player, has_arrived: HasArrived) -> Iterator[Flown]:
        """Flights after part of a stride, in case whole ones end exactly at a corner or a wall."""
        for side in (1, -1):
            x = player.x + side * 0.4 * self._stride
            yield from islice(
                self._from_near(x, self._stride / 32, player, has_arrived), MOST_PART_STRIDES
            )

    def _from_near(
        self, x: float, hair: float, player: Player, has_arrived: HasArrived
    ) -> Iterator[Flown]:
        to = x - hair, x + hair
        if self._starts_on_floor and (played := walk(self._simulator, player, to, analog=True)):
            for trial in (self.steered, self.searched):
                for flown, take_off in trial(played[-1][1], has_arrived):
                    yield played + flown, len(played) + take_off

    def searched(self, player: Player, has_arrived: HasArrived) -> Iterator[Flown]:
        """Flights found by trial in an engine, which may stray from the rehearsal or outdo it."""
        corridor = self._course.corridor(Style(0)) or self._course.spans
        taps = bool(((self._steps.press != 0) & (self._steps.up != 0)).any())
        tube = Tube(self._simulator, self._guide(corridor), self._station, taps, self._most_ticks)
        for played in self._take_offs(player, corridor[0], tube):
            for flown in tube.flights(end_of(played, player), has_arrived):
                grounded = takewhile(lambda tick: tick[1].floor != NONE, flown[:-1])
                yield played + flown, len(played) + len(list(grounded))
        self.is_cut_short = tube.is_cut_short

    def boosted(self, player: Player, has_arrived: HasArrived) -> Iterator[Flown]:
        for aim in self._nodes.boxes([self._edge.target])[:1].tolist():
            yield from Boosts(self._simulator, tuple(aim), has_arrived).flights(player)

    def _take_offs(self, player: Player, take_offs: Interval, tube: Tube) -> Iterator[Played]:
        """The walks to take-off points, each also with a hop where the engine allows one.

        A jump to the limit begins between two strides, or as high as the engine allows.
        """
        lo, hi = take_offs
        middle, hair = (lo + hi) / 2, self._stride / 16
        near = max(lo, middle - self._stride), min(hi, middle + self._stride)
        ends = [((lo, lo + hair), True), ((hi - hair, hi), True)]
        for to, analog in [(near, False), *ends * (hi - lo < 2 * tube.radius)]:
            if (played := self._approach(player, to, analog)) is not None:
                yield played
                if self._starts_on_floor and (hop := tube.hop(end_of(played, player))):
                    yield played + hop

    def steered(self, player: Player, has_arrived: HasArrived) -> Iterator[Flown]:
        """Flights along the rehearsed path, one for each style that arrives."""
        tried = set()
        for style in STYLES:
            if (corridor := self._course.corridor(style)) is None:
                continue
            if (played := self._approach(player, corridor[0], style.analog)) is None:
                continue
            start = end_of(played, player)
            stick = played[-1][0].move if played else 0
            x = min(max(start.x, corridor[0][0]), corridor[0][1])  # a walk ends within rounding
            sticks = self._course.sticks(x if played else start.x, stick, corridor, style.analog)
            if sticks is None or (start.x, *sticks) in tried:
                continue
            tried.add((start.x, *sticks))
            if (flown := self._play(start, sticks, has_arrived)) is not None:
                yield played + flown, len(played)

    def _approach(self, player: Player, to: Interval, analog: bool) -> Played | None:
        if not self._starts_on_floor:
            return []
        if self._edge.source in self._nodes.seated:
            played = walk_on_seat(self._simulator, player, to, self._path.station[0], analog)
        elif (asked := (player._replace(clock=0), to, analog)) in self._no_walks:
            return None
        elif (played := walk(self._simulator, player, to, analog)) is None:
            self._no_walks.add(asked)
        if played is None:
            return None
        played += self._settle(end_of(played, player), SETTLE - len(played))
        waited = wait(self._simulator, end_of(played, player), self._path)
        return None if waited is None else played + waited

    def _guide(self, corridor: list[Interval]) -> list[Waypoint]:
        """The corridor's middle line. A ledge gives its own y, as a span has only one point's."""
        ledges, guide = self._simulator.world.ledges, []
        columns = self._path.y.tolist(), self._path.face, [0.0, *self._steps.vy.tolist()]
        for (lo, hi), y, face, vy in zip(corridor, *columns, strict=True):
            if face != NONE and (ledge := ledges.of_face[face]) != NONE:
                y = float(np.interp((lo + hi) / 2, *np.transpose(ledges.points[ledge])))
            guide.append(Waypoint((lo + hi) / 2, y, vy))
        return guide

    def _settle(self, player: Player, ticks: int) -> Played:
        if not (self._starts_on_floor and len(self._steps) and self._steps.press[0]):
            return []
        [(_, still)] = first = stand(self._simulator, player, 1)
        has_slipped = (still.x, still.floor) != (player.x, player.floor)
        if self._simulator.engine:  # a body may creep, or bob on its floor
            has_slipped = abs(still.x - player.x) > self._stride / 4
        if ticks < 1 or has_slipped or still.dead or still.finished:
            return []
        return first + stand(self._simulator, still, ticks - 1)

    def _play(self, player: Player, sticks: list[float], has_arrived: HasArrived) -> Played | None:
        played, names = Played(), self._table.names
        keys = list(
            zip(
                self._steps.press.tolist(),
                self._steps.down.tolist(),
                self._steps.up.tolist(),
                strict=True,
            )
        )
        for tick in range(len(sticks) + OVERTIME if sticks else 0):
            if (played and has_arrived(player)) or player.dead or player.finished:
                break
            at = min(tick, len(sticks) - 1)
            press, down, up = map(names, keys[at])
            pressed = {key[1:] for key in press if key.startswith(PRESS) and at == tick}
            # A button that nothing asks about is let go once the body has stopped rising.
            kept = player.held - up if player.motion.vy < 0 else frozenset()
            held = (down | kept).difference(STICK.values())
            press = held - player.held | pressed
            station = self._station if tick >= len(sticks) - 1 else FIXED
            station = self._decks[at] if station == FIXED else station
            given = Input(sticks[at], press, (player.held | press) - held, station)
            played.append((given, player := self._simulator.tick(player, given)))
        if played and player.floor != NONE and not has_arrived(player):
            # In an engine, a wall may stop the body and leave it its speed.
            played += let_go(self._simulator, player, self._simulator.ledge_under(player))
        return played if has_arrived(end_of(played, player)) else None
