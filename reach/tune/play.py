"""Play: the page's keys go into the simulator, and a frame comes out for each tick."""

import asyncio
import math
from collections.abc import AsyncIterator, Collection, Iterable
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from msgspec import Struct, structs

from reach.analysis.findings import thing_bounds
from reach.errors import InputError
from reach.level.model import Level, Thing
from reach.motion.physics import Physics
from reach.moves.tick import PRESS, STICK, Contacts, Keys
from reach.results import Bounds, Point
from reach.route.play import Route
from reach.search.nodes import nodes_of
from reach.simulator.player import Input, Player, Simulator
from reach.space.faces import FIXED, NONE
from reach.space.movers import is_timed
from reach.space.world import World
from reach.tune.rooms import ALONE, Exit, Surroundings

FRAME_RATE = 60  # a game with a higher tick rate sends one frame for several ticks
MOST_LAG = 0.25  # seconds that play will hurry to make up
PAUSE = 0.7  # seconds between an attempt's end and the next
MOST_PROBES = 200
TILES_A_SECOND = 3  # the pace of a mover that has no period
MOST_SECONDS = 300  # cap on those movers' summed periods, as each tick adds a place to the world
RIDE_FRAMES = 5  # a route takes one tick from station to station, which is too quick to watch


class Frame(Struct, frozen=True, omit_defaults=True):
    x: float
    y: float
    size: Point  # of the body
    tick: int = 0
    fate: str = ""  # "dead" or "finished"
    did: str = ""
    touching: list[Bounds] = []  # pickups
    gives: list[str] = []  # the flags of what is touched
    exit: Exit | None = None  # play waits until that level has been opened
    movers: list[Point] = []  # how far each is from its place in the map


class Rules(NamedTuple):
    world: World
    physics: Physics
    around: Surroundings = ALONE


def playable(level: Level) -> Level:
    """The level for live play: movers get periods, and switches and checkpoints become inert.

    The search lets a player wait for a mover, and notes switches itself. Play can do neither.
    """
    untimed = [t for t in level.things if t.role == "mover" and not is_timed(t)]
    trips = {t: 2 * sum(map(math.dist, t.path, t.path[1:])) for t in untimed}
    pace = max(TILES_A_SECOND * level.tile_size[0], sum(trips.values()) / MOST_SECONDS)

    def staged(thing: Thing) -> Thing:
        if thing.role in ("switch", "checkpoint"):
            return replace(thing, role="unmodelled")  # a touch is reported, but does nothing
        if thing not in trips:
            return thing
        if not trips[thing]:
            return replace(
                thing, role="one-way", offsets=np.array(thing.path[:1] or [(0, 0)], float)
            )
        period = trips[thing] / pace / (1 + (thing.path[0] == thing.path[-1]))
        return replace(thing, options=structs.replace(thing.options, period=period))

    return replace(level, things=tuple(map(staged, level.things)))


def buttons(rules: Rules) -> list[str]:
    """The buttons that the moves ask about, found by trying each in every kind of place."""
    world, physics, _ = rules
    areas = [(), *((area,) for area in world.areas)]
    places = [Contacts(*each) for each in product((True, False), ((), (1,)), areas)]
    asked: dict[str, None] = {}
    motions = [physics.standing, physics.falling, physics.falling._replace(vy=physics.jump.speed)]
    for motion in motions:
        for contacts in places:
            first = physics.step(motion, contacts, frozenset())
            for key in first.asked:
                keys = frozenset({key, key.removeprefix(PRESS), STICK[1]})
                step = physics.step(motion, contacts, keys)
                asked |= dict.fromkeys(each.removeprefix(PRESS) for each in (key, *step.asked))
                if step.motion not in motions and len(motions) < MOST_PROBES / len(places):
                    motions.append(step.motion)
    has_links = any(thing.role == "link" for thing in world.level.things)
    return [key for key in asked if key not in STICK.values()] + ["use"] * has_links


class Play:
    """Live play in one level. It starts again by itself after a death or a finish."""

    _rules: Rules
    _simulator: Simulator
    _start: Player

    def __init__(self, rules: Rules, near: Point | None) -> None:
        # Play starts at `_near` itself if `_is_exact`, else on the ledge nearest to it.
        self._near, self._is_exact = near, False
        self._move, self._held, self._pressed = 0.0, Keys(), Keys()
        self._ticks, self._paused = 0, 0.0
        self.exit: Exit | None = None
        self._enter(rules)
        self._player = self._start
        self._was_touching = self._start.touching

    def change(self, rules: Rules) -> None:
        """Switch to new rules. New numbers and new geometry take effect even in mid-jump."""
        at = self._player.x, self._player.y
        if rules.world is not self._rules.world:
            self._enter(rules)
            self._go_on_from(at)
            return
        self._rules, self._simulator = rules, Simulator(rules.world, rules.physics)
        if self._player.motion.arc >= len(rules.physics.arcs):
            self._player = self._simulator.place(*at)

    def arrive(self, rules: Rules) -> None:
        """Continue in the level that `exit` leads to."""
        assert self.exit
        way, self.exit = self.exit, None
        self._near, self._is_exact = way.point, not way.is_seam
        self._enter(rules)
        if way.is_seam:
            self._go_on_from(way.point)
        else:
            self._player = self._start._replace(held=self._player.held)
            self._was_touching = self._start.touching

    def steer(self, move: float, held: Collection[str]) -> None:
        """Take the stick and the held buttons. A tap that ends between ticks still counts."""
        self._pressed |= frozenset(held) - self._held
        self._move, self._held = move, frozenset(held)

    async def frames(self) -> AsyncIterator[Frame]:
        """Yield frames in real time, without end."""
        clock = asyncio.get_running_loop().time
        due = clock()
        while True:
            physics = self._simulator.physics
            batch = [self.tick() for _ in range(max(round(physics.tick_rate / FRAME_RATE), 1))]
            yield self._frame(batch)
            while self.exit:
                await asyncio.sleep(1 / FRAME_RATE)
                due = clock()
            due = max(due + len(batch) * physics.dt, clock() - MOST_LAG)
            await asyncio.sleep(due - clock())

    def tick(self) -> Player:
        simulator, player, around = self._simulator, self._player, self._rules.around
        if self.exit:
            return player
        pressed, self._pressed = self._pressed, Keys()
        self._ticks += 1
        if _fate(simulator.world, player):
            self._paused += simulator.physics.dt
            if self._paused >= PAUSE:
                self._paused, self._player = 0.0, self._start._replace(held=self._held)
                self._was_touching = self._start.touching
            return self._player
        press = pressed | (self._held - player.held)
        release = (player.held | press) - self._held
        given = Input(self._move, press, release)
        things = simulator.world.level.things
        for index in player.touching:
            is_forced = things[index].forced and index not in self._was_touching
            if things[index].options.role == "checkpoint":
                left, _, right, bottom = thing_bounds(things[index])
                self._near, self._is_exact = ((left + right) / 2, bottom), True
                self._start = self._start_player()
            elif things[index].door and (is_forced or "use" in press):
                self.exit = around.doors.get(thing_bounds(things[index]))
            elif things[index].to and is_forced:
                given = given._replace(press=press | {"use"}, release=release | {"use"}, link=index)
        self._player = simulator.tick(player, given)
        # A forced link on which the player arrives does not fire until they have left it.
        self._was_touching = (self._player if "use" in given.press else player).touching
        if not self.exit and not _fate(simulator.world, self._player):
            self.exit = around.past_a_seam((self._player.x, self._player.y))
        return self._player

    def _enter(self, rules: Rules) -> None:
        self._rules, self._simulator = rules, Simulator(rules.world, rules.physics)
        self._start = self._start_player()

    def _go_on_from(self, point: Point) -> None:
        """Put the player at a point of a new world, with the speed and the move that they had."""
        was, free = self._player, self._rules.world.entered_at(*point)
        player = self._simulator.place(*free) if free else self._start
        has_landed = player.floor != NONE and was.floor == NONE
        if free and not has_landed and was.motion.arc < len(self._rules.physics.arcs):
            player = player._replace(motion=was.motion._replace(form=player.motion.form))
        self._player = player._replace(vx=was.vx * bool(free), held=was.held, clock=was.clock)
        self._was_touching = self._player.touching

    def _start_player(self) -> Player:
        world = self._simulator.world
        arrival = self._is_exact and self._near and world.entered_at(*self._near)
        return self._simulator.place(*(arrival or _start(self._rules, self._near)))

    def _frame(self, batch: list[Player]) -> Frame:
        touching = tuple({thing for player in batch for thing in player.touching})
        did = next((player.did for player in batch if player.did), "")
        last = batch[-1]._replace(touching=touching, did=did)
        return _frame(self._simulator.world, last, self._ticks, (), self.exit)


def route_frames(world: World, route: Route) -> list[Frame]:
    """The frames that show a route. A mover with no period waits where the route needs it."""
    stations = {station.thing: index for index, station in reversed([*enumerate(world.stations)])}
    frames: list[Frame] = []
    for given, player in zip([Input(), *route.inputs], route.states, strict=True):
        if given.station != FIXED:
            stations[world.stations[given.station].thing] = given.station
        for _ in range(RIDE_FRAMES if given.ride_to else 1):
            frames.append(_frame(world, player, len(frames), stations.values()))
    return frames


def _frame(
    world: World, player: Player, tick: int, assumed: Iterable[int], way_out: Exit | None = None
) -> Frame:
    stations = (*assumed, *world.timetable.present(player.clock, player.started))
    movers = {each.thing: each.offset for each in map(world.stations.__getitem__, stations)}
    things = [world.level.things[index] for index in player.touching]
    return Frame(
        round(float(player.x), 2),
        round(float(player.y), 2),
        (world.body.width, player.motion.form.height or world.body.height),
        tick,
        _fate(world, player),
        player.did,
        [thing_bounds(thing) for thing in things if thing.role == "pickup"],
        sorted({flag for thing in things for flag in thing.gives}),
        way_out,
        [movers[thing] for thing in sorted(movers) if len(set(world.level.things[thing].path)) > 1],
    )


def _fate(world: World, player: Player) -> str:
    has_fallen_out = player.y > world.frame[3] + 4 * world.body.height  # past an open edge
    return "dead" if player.dead or has_fallen_out else "finished" if player.finished else ""


def _start(rules: Rules, near: Point | None) -> Point:
    """Where play starts: on the ledge nearest to a click; else at the spawn, or by a door."""
    level, nodes = rules.world.level, nodes_of(rules.world)
    spawns = [nodes.starts[node] for node in nodes.with_role("spawn") if node in nodes.starts]
    if spawns and not (near and nodes.listed):
        return spawns[0]
    left, _, right, bottom = next((thing_bounds(t) for t in level.things if t.door), level.bounds)
    to = near or ((left + right) / 2, bottom)
    points = (nodes.rest_on(ledge, to[0]) for ledge in nodes.listed)
    if own := [point for point in points if not rules.around.past_a_seam(point)]:
        return min(own, key=lambda point: math.dist(point, to))
    if not rules.around.beside:
        raise InputError("the player has nowhere to stand in this level")
    return to  # a room that is only flown through
