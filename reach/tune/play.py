"""Play: the page's keys go into the simulator, and a frame comes out for each tick."""

import asyncio
import math
from collections.abc import AsyncIterator, Collection, Iterable
from dataclasses import replace
from itertools import product

import numpy as np
from msgspec import Struct, structs

from reach.analysis.findings import bounds_of
from reach.errors import InputError
from reach.level.model import Level, Thing
from reach.motion.physics import Physics
from reach.moves.tick import PLAIN, PRESS, STICK, Contacts, Keys
from reach.results import Bounds, Point
from reach.route.play import Route
from reach.search.nodes import nodes_of
from reach.simulator.player import Input, Player, Simulator
from reach.space.faces import FIXED, NONE
from reach.space.movers import is_timed
from reach.space.world import World

FRAME_RATE = 60  # a faster game sends every so many ticks
MOST_LAG = 0.25  # seconds that play will hurry to make up
PAUSE = 0.7  # seconds between an attempt's end and the next
MOST_PROBES = 200
TILES_A_SECOND = 3  # the pace of a mover that has no period
MOST_SECONDS = 300  # of all their periods together, as each tick of one is a place in the world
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
    doors: list[Bounds] = []  # links to other maps that the player takes
    movers: list[Point] = []  # how far each is from its place in the map


def playable(level: Level) -> Level:
    """The search lets a player wait for a mover, and notes switches itself. Play can do neither."""
    untimed = [t for t in level.things if t.role == "mover" and not is_timed(t)]
    trips = {t: 2 * sum(map(math.dist, t.path, t.path[1:])) for t in untimed}
    pace = max(TILES_A_SECOND * level.tile_size[0], sum(trips.values()) / MOST_SECONDS)

    def staged(thing: Thing) -> Thing:
        if thing.role in ("switch", "checkpoint"):
            return replace(thing, role="unmodelled")  # which is felt, and does nothing
        if thing not in trips:
            return thing
        if not trips[thing]:
            return replace(
                thing, role="one-way", offsets=np.array(thing.path[:1] or [(0, 0)], float)
            )
        period = trips[thing] / pace / (1 + (thing.path[0] == thing.path[-1]))
        return replace(thing, options=structs.replace(thing.options, period=period))

    return replace(level, things=tuple(map(staged, level.things)))


def buttons(world: World, physics: Physics) -> list[str]:
    """Those that the rules ask about, found by trying each in every kind of place."""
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
    """It starts again by itself after a death or a finish."""

    _simulator: Simulator
    _start: Player

    def __init__(
        self, world: World, physics: Physics, near: Point | None, is_exact: bool = False
    ) -> None:
        """With `is_exact` it starts at that very point, as after a door, and not on a ledge."""
        self._near, self._is_exact = near, is_exact
        self._move, self._held, self._pressed = 0.0, Keys(), Keys()
        self._ticks, self._paused = 0, 0.0
        self._doors: list[Bounds] = []
        self._enter(world, physics)
        self._player = self._start
        self._was_touching = self._start.touching

    def change(self, world: World, physics: Physics) -> None:
        """New numbers and new geometry take hold in mid-jump."""
        if world is self._simulator.world:
            self._simulator = Simulator(world, physics)
            if self._player.motion.arc >= len(physics.arcs):
                self._player = self._simulator.place(self._player.x, self._player.y)
            return
        self._enter(world, physics)
        was = self._player
        free = world.lifted(was.x, was.y)
        self._player = self._simulator.place(*free) if free else self._start
        if free and self._player.floor == NONE and was.motion.arc < len(physics.arcs):
            self._player = self._player._replace(motion=was.motion._replace(form=PLAIN))
        self._player = self._player._replace(vx=was.vx * bool(free), held=was.held, clock=was.clock)
        self._was_touching = self._player.touching

    def steer(self, move: float, held: Collection[str]) -> None:
        """A tap that is over before the next tick still counts."""
        self._pressed |= frozenset(held) - self._held
        self._move, self._held = move, frozenset(held)

    async def frames(self) -> AsyncIterator[Frame]:
        """In real time, without end."""
        clock = asyncio.get_running_loop().time
        due = clock()
        while True:
            physics = self._simulator.physics
            batch = [self.tick() for _ in range(max(round(physics.tick_rate / FRAME_RATE), 1))]
            yield self._frame(batch)
            due = max(due + len(batch) * physics.dt, clock() - MOST_LAG)
            await asyncio.sleep(due - clock())

    def tick(self) -> Player:
        simulator, player = self._simulator, self._player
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
                left, _, right, bottom = bounds_of(things[index])
                self._near, self._is_exact = ((left + right) / 2, bottom), True
                self._start = self._start_player()
            elif things[index].door and (is_forced or "use" in press):
                self._doors.append(bounds_of(things[index]))
            elif things[index].to and is_forced:
                given = given._replace(press=press | {"use"}, release=release | {"use"}, link=index)
        self._player = simulator.tick(player, given)
        # A forced link at which the player arrives waits until it has been left.
        self._was_touching = (self._player if "use" in given.press else player).touching
        return self._player

    def _enter(self, world: World, physics: Physics) -> None:
        self._simulator = Simulator(world, physics)
        self._start = self._start_player()

    def _start_player(self) -> Player:
        world = self._simulator.world
        arrival = self._is_exact and self._near and world.lifted(*self._near)
        return self._simulator.place(*(arrival or _start(world, self._near)))

    def _frame(self, batch: list[Player]) -> Frame:
        touching = tuple({thing for player in batch for thing in player.touching})
        did = next((player.did for player in batch if player.did), "")
        last = batch[-1]._replace(touching=touching, did=did)
        doors, self._doors = self._doors, []
        return _frame(self._simulator.world, last, self._ticks, (), doors)


def route_frames(world: World, route: Route) -> list[Frame]:
    """A mover that has no period waits where the route needs it."""
    stations = {station.thing: index for index, station in reversed([*enumerate(world.stations)])}
    frames: list[Frame] = []
    for given, player in zip([Input(), *route.inputs], route.states, strict=True):
        if given.station != FIXED:
            stations[world.stations[given.station].thing] = given.station
        for _ in range(RIDE_FRAMES if given.ride_to else 1):
            frames.append(_frame(world, player, len(frames), stations.values(), []))
    return frames


def _frame(
    world: World, player: Player, tick: int, assumed: Iterable[int], doors: list[Bounds]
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
        [bounds_of(thing) for thing in things if thing.role == "pickup"],
        sorted({flag for thing in things for flag in thing.gives}),
        doors,
        [movers[thing] for thing in sorted(movers) if len(set(world.level.things[thing].path)) > 1],
    )


def _fate(world: World, player: Player) -> str:
    has_fallen_out = player.y > world.frame[3] + 4 * world.body.height  # past an open edge
    return "dead" if player.dead or has_fallen_out else "finished" if player.finished else ""


def _start(world: World, near: Point | None) -> Point:
    """The point of a ledge that is nearest to a click; else the spawn, or by a door."""
    nodes = nodes_of(world)
    if near and nodes.listed:
        return min(
            (nodes.point_on(ledge, near[0]) for ledge in nodes.listed),
            key=lambda point: math.dist(point, near),
        )
    starts = [nodes.starts[node] for node in nodes.with_role("spawn") if node in nodes.starts]
    doors = [bounds_of(thing) for thing in world.level.things if thing.door]
    if starts:
        return starts[0]
    if not nodes.listed:
        raise InputError("the player has nowhere to stand in this level")
    left, _, right, bottom = doors[0] if doors else world.level.bounds
    return _start(world, ((left + right) / 2, bottom))
