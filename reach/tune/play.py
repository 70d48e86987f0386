"""Play: the page's keys go into the simulator, and a frame comes out for each tick."""

import asyncio
import math
from collections.abc import AsyncIterator, Collection
from itertools import product

from msgspec import Struct

from reach.analysis.findings import bounds_of
from reach.errors import InputError
from reach.motion.physics import Physics
from reach.moves.tick import PRESS, STICK, Contacts, Keys
from reach.results import Bounds, Point
from reach.route.play import Route
from reach.search.nodes import nodes_of
from reach.simulator.player import Input, Player, Simulator
from reach.space.faces import FIXED, NONE
from reach.space.world import World
from reach.tune.movers import Movers

FRAME_RATE = 60  # a faster game sends every so many ticks
MOST_LAG = 0.25  # seconds that play will hurry to make up
PAUSE = 0.7  # seconds between an attempt's end and the next
MOST_PROBES = 200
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
    movers: list[Point] = []  # how far each is from its place in the map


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

    def __init__(self, world: World, physics: Physics, near: Point | None) -> None:
        self._near = near
        self._move, self._held, self._pressed = 0.0, Keys(), Keys()
        self._ticks, self._seconds, self._paused = 0, 0.0, 0.0
        self._enter(world, physics)
        self._player = self._start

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
            self._player = self._player._replace(motion=was.motion)
        self._player = self._player._replace(vx=was.vx * bool(free), held=was.held)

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
        self._seconds += simulator.physics.dt
        if _fate(simulator.world, player):
            self._paused += simulator.physics.dt
            if self._paused >= PAUSE:
                self._paused, self._player = 0.0, self._start._replace(held=self._held)
            return self._player
        player = self._movers.advance(self._seconds, simulator, player)
        press = pressed | (self._held - player.held)
        release, station = (player.held | press) - self._held, self._movers.nearest(player)
        self._player = simulator.tick(player, Input(self._move, press, release, station))
        return self._player

    def _enter(self, world: World, physics: Physics) -> None:
        self._simulator, self._movers = Simulator(world, physics), Movers(world)
        self._start = self._simulator.place(*_start(world, self._near))

    def _frame(self, batch: list[Player]) -> Frame:
        touching = tuple({thing for player in batch for thing in player.touching})
        did = next((player.did for player in batch if player.did), "")
        last = batch[-1]._replace(touching=touching, did=did)
        return _frame(self._simulator.world, last, self._ticks, self._movers.offsets)


def route_frames(world: World, route: Route) -> list[Frame]:
    """Each mover waits where the route needs it."""
    offsets = {station.thing: station.offset for station in reversed(world.stations)}
    frames: list[Frame] = []
    for given, player in zip([Input(), *route.inputs], route.states, strict=True):
        if given.station != FIXED:
            offsets[world.stations[given.station].thing] = world.stations[given.station].offset
        movers = [offsets[thing] for thing in sorted(offsets)]
        for _ in range(RIDE_FRAMES if given.ride_to else 1):
            frames.append(_frame(world, player, len(frames), movers))
    return frames


def _frame(world: World, player: Player, tick: int, movers: list[Point]) -> Frame:
    things = [world.level.things[index] for index in player.touching]
    return Frame(
        round(float(player.x), 2),
        round(float(player.y), 2),
        (world.body.width, world.body.height),
        tick,
        _fate(world, player),
        player.did,
        [bounds_of(thing) for thing in things if thing.role == "pickup"],
        sorted({flag for thing in things for flag in thing.gives}),
        movers,
    )


def _fate(world: World, player: Player) -> str:
    has_fallen_out = player.y > world.frame[3] + 4 * world.body.height  # past an open edge
    return "dead" if player.dead or has_fallen_out else "finished" if player.finished else ""


def _start(world: World, near: Point | None) -> Point:
    """The spawn, or the point of a ledge that is nearest to a click."""
    nodes = nodes_of(world)
    if near and nodes.listed:
        return min(
            (nodes.point_on(ledge, near[0]) for ledge in nodes.listed),
            key=lambda point: math.dist(point, near),
        )
    starts = [nodes.starts[node] for node in nodes.with_role("spawn") if node in nodes.starts]
    if not starts:
        raise InputError("the player has nowhere to start; click a ledge to start there")
    return starts[0]
