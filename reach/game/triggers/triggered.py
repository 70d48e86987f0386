"""Plays a flight whose rules change on the way, with each trigger that it touches."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, repeat
from typing import NamedTuple

from msgspec import structs

from reach.game.scenes.chart import Exit, Kind, kind_of
from reach.game.scenes.holes import through
from reach.game.scenes.scene import Scene, freed, resumed_at
from reach.level.geometry import bounds_of
from reach.level.model import rounded
from reach.moves.tick import PLAIN
from reach.route.play import Leg, Route
from reach.simulator.player import Input, Player, Simulator
from reach.space.faces import FIXED, NONE
from reach.space.zones import DEADLY

OVERTIME = 10  # seconds for which the player may fall once the inputs have run out
MOST_BOUNCES = 2  # on springs, once the inputs have run out

Touched = tuple[int, ...]


class Outcome(NamedTuple):
    exit: Exit
    leg: Leg


class TriggeredFlight:
    def __init__(
        self, scene: Scene, simulator: Callable[[Touched], Simulator], start: Player, route: Route
    ) -> None:
        """`simulator` returns the simulator that is in force after some triggers."""
        self._scene, self._simulator_after, self._route = scene, simulator, route
        self._touched: Touched = ()
        self._touched_at = 0  # the tick of the last touch
        self._states, self._played = [start], list[Input]()

    def outcomes(self) -> Iterator[Outcome]:
        """Play until the player rests after a touch, and yield that and each mark on the way."""
        noted, bounces, planned = set[tuple[int, Touched]](), 0, len(self._route.inputs)
        for _ in self._ticks():
            if not self._set_off_triggers():
                yield self._outcome("step")
                return
            self._arm_doors()
            scene, player = self._scene, self._states[-1]
            # An updraft is no mark. It counts only if the flight never ends.
            met = sorted({i for i in player.touching if scene.things[i].role != "region"})
            # A mark counts anew after each trigger, as its flag may be what the mark waits for.
            marks = [index for index in met if (index, self._touched) not in noted]
            noted.update((index, self._touched) for index in marks)
            if self._touched:
                yield from (self._outcome(kind_of(scene, index), index) for index in marks)
                yield from [self._outcome("death")] if player.dead else ()
            if player.dead or any(map(scene.ends_play, met)):
                return
            if self._touched:
                springs = [i for i in player.touching if scene.things[i].role == "spring"]
                bounces += bool(springs) and len(self._played) > planned
                if (ledge := resting_on(self._simulator, player)) != NONE:
                    yield self._outcome("step", ledge=ledge)
                    return
                if bounces == MOST_BOUNCES:
                    yield self._on_spring(springs[0])
                    return
        if self._touched:
            yield from self._endless()

    @property
    def _simulator(self) -> Simulator:
        return self._simulator_after(self._touched)

    def _ticks(self) -> Iterator[None]:
        """Play tick by tick. Yields after each, and before the first if it starts in a trigger."""
        fall = int(OVERTIME * self._simulator.physics.tick_rate)
        idle = repeat(Input(), fall + self._simulator.world.timetable.period.max())
        if self._scene.triggers.intersection(self._states[0].touching):
            yield
        for given in chain(self._route.inputs, idle):
            self._played.append(given)
            self._states.append(self._simulator.tick(self._states[-1], given))
            yield

    def _set_off_triggers(self) -> bool:
        """Apply the triggers being touched. False if a block appears and buries the player."""
        while fresh := self._scene.triggers.intersection(self._states[-1].touching):
            before, self._scene = self._simulator, self._scene.after(fresh)
            self._touched += tuple(sorted(fresh))
            self._touched_at = len(self._played)
            self._states[-1] = player = carried(self._states[-1], before, self._simulator)
            if is_buried(player, self._simulator):
                return False
        return True

    def _arm_doors(self) -> None:
        """After a touch, a forced door that the player arrived in waits only until it is left."""
        scene, touching = self._scene, self._states[-1].touching
        left = {i for i in scene.spared if scene.things[i].forced and i not in touching}
        if left and self._touched:
            self._scene = replace(scene, spared=scene.spared - left)

    def _on_spring(self, spring: int) -> Outcome:
        """End a flight that keeps bouncing with a step onto the spring. A search goes on there."""
        (exit_, leg), scene = self._outcome("step", spring), self._scene
        x = resumed_at(exit_.end[0], bounds_of(scene.things[spring].shapes), scene)
        return Outcome(structs.replace(exit_, end=(x, exit_.end[1])), leg)

    def _endless(self) -> Iterator[Outcome]:
        """End a flight that is out of time: in the void, or where it was last in an updraft."""
        world, things = self._simulator.world, self._scene.things
        if world.edges.bottom == "open" and self._states[-1].y > world.frame[3]:
            yield self._outcome("void")
            return
        while len(self._played) > self._touched_at:
            if updrafts := [i for i in self._states[-1].touching if things[i].role == "region"]:
                yield self._outcome("step", updrafts[0])
                return
            del self._states[-1], self._played[-1]

    def _outcome(self, kind: Kind, thing: int | None = None, ledge: int = NONE) -> Outcome:
        states, take_off = self._states, min(self._route.legs[0].take_off, len(self._played))
        first, end = (rounded((each.x, each.y)) for each in (states[take_off], states[-1]))
        world = self._simulator.world
        landing = () if ledge == NONE else (*world.ledges.points[ledge],)
        exit_ = Exit(kind, 0, 0, first, end, thing, None, self._touched, ledge, landing)
        holed = through(exit_, self._scene.breakables.passed(states), world)
        return Outcome(holed or exit_, Leg(None, None, (*self._played,), (*states,), take_off))


def resting_on(simulator: Simulator, player: Player) -> int:
    """The ledge rested on, or NONE. On a timed mover, only a seat's first station counts."""
    if player.floor == NONE or not simulator.is_at_rest(player):
        return NONE
    ledge, station = simulator.ledge_under(player), simulator.collider.faces[player.floor].station
    is_timed = simulator.world.timetable.is_timed[station]
    return NONE if is_timed and simulator.seat_under(player) != ledge else ledge


def is_buried(player: Player, simulator: Simulator) -> bool:
    return player.motion.form == PLAIN and not simulator.world.lifted(player.x, player.y)


def carried(player: Player, old: Simulator, new: Simulator) -> Player:
    """The same player under other rules. A floor may have gone, or a block may have moved them."""
    world, motion, point = new.world, player.motion, (player.x, player.y)
    form = world.forms.index(motion.form) if motion.form in world.forms else 0
    x, y = point if form else freed(world, point) or point
    station = FIXED if player.floor == NONE else old.collider.faces[player.floor].station
    is_aloft = player.floor == NONE and y == point[1]
    floor = NONE if is_aloft else world.floor_at(x, y, station, form)
    if motion.arc >= len(new.physics.arcs):
        motion = motion._replace(arc=0)
    if not is_aloft and not motion.mode:
        motion = new.physics.falling if floor == NONE else new.physics.standing
    dead = DEADLY in world.stops.at(x, y, form)
    touching = () if dead else tuple(world.marks.at(x, y, form))
    motion = motion._replace(form=world.forms[form])
    return player._replace(
        x=x, y=y, motion=motion, floor=floor, touching=touching, dead=dead, finished=False
    )
