"""Plays a way through a level's graph in the simulator, which proves it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import attrgetter

import numpy as np
from msgspec import Struct

from reach.level.model import Point
from reach.motion.physics import Physics
from reach.results import Jump
from reach.route.pilot import Pilot, arrival
from reach.route.timing import delays, stand, wait
from reach.route.walk import Played, end_of, walk
from reach.search.budget import Budget, checkpoint
from reach.search.edges import PLACES, Edge, ends
from reach.search.nodes import Nodes
from reach.search.spans.flight import Flight
from reach.search.spans.span import Trail
from reach.search.windows.rehearsal import rehearse
from reach.simulator.player import Input, Player, Simulator
from reach.space.faces import NONE
from reach.space.rides import riding_rooms
from reach.space.timetable import Parked


@dataclass(frozen=True)
class Leg:
    """From one place of rest to the next: a walk along a ledge, then one flight."""

    from_ledge: int | None  # ledge ids; None for the spawn, a link, a mover or the destination
    to_ledge: int | None
    inputs: tuple[Input, ...]  # one for each tick
    states: tuple[Player, ...]  # before the first tick, and after each
    take_off: int  # the index of the input with which the flight begins
    jump: Jump | None = None  # if it needs timing

    @property
    def flight(self) -> list[Point]:
        return [(state.x, state.y) for state in self.states[self.take_off :]]


class Route(Struct, frozen=True):
    legs: tuple[Leg, ...]

    @property
    def inputs(self) -> list[Input]:
        return [given for leg in self.legs for given in leg.inputs]

    @property
    def states(self) -> list[Player]:
        return [self.legs[0].states[0], *(state for leg in self.legs for state in leg.states[1:])]

    @property
    def path(self) -> list[Point]:
        return [(state.x, state.y) for state in self.states]

    @property
    def started(self) -> Parked:
        return tuple(mover for mover, _ in self.legs[-1].states[-1].started)


class ReplayError(Exception):
    """The simulator disagrees with the search about an edge."""

    def __init__(self, nodes: Nodes, edge: Edge) -> None:
        where = nodes.site(edge.source, nodes.point_on(edge.source, edge.start_x))
        super().__init__(f"a flight from {where} could not be replayed")
        self.edge = edge


class Stage:
    """A level with a player to put through it. Legs that routes share are played once."""

    def __init__(self, nodes: Nodes, physics: Physics) -> None:
        self._nodes, self.simulator = nodes, Simulator(nodes.world, physics)
        self._flight = Flight(nodes, physics)
        self._ids = {node: id_ for id_, node in enumerate(nodes.listed)}
        self._legs: dict[tuple[Player, Edge], Leg] = {}
        self._measured: dict[Edge, Edge] = {}

    def play(self, start: Player, edges: Sequence[Edge]) -> Route:
        """Play edges in turn, each from the very state in which the one before ended."""
        rehearsed = self.rehearsed(edges)
        legs: list[Leg] = []
        for is_ride, group in groupby(edges, lambda edge: edge.script is None):
            for some in [list(group)] if is_ride else [[edge] for edge in group]:
                player, edge = legs[-1].states[-1] if legs else start, some[0]
                if is_ride:
                    legs.append(self._ride(player, some))
                elif edge.parts:
                    legs += self._detour(player, edge)
                else:
                    legs.append(self._flown(player, edge, rehearsed.get(edge, edge)))
        return Route(tuple(legs))

    def measured(self, edges: Sequence[Edge]) -> list[Edge]:
        """The edges, with measured windows in place of estimates."""
        self._measured |= self.rehearsed([e for e in edges if e not in self._measured], np.inf)
        return [self._measured.get(edge, edge) for edge in edges]

    def leg(self, start: Player, played: Played, take_off: int, jump: Jump | None = None) -> Leg:
        states = (start, *(state for _, state in played))
        first, last = (self._ids.get(self.simulator.ledge_under(states[at])) for at in (0, -1))
        return Leg(first, last, tuple(given for given, _ in played), states, take_off, jump)

    def hops(self, leg: Leg) -> Iterator[Leg]:
        """The parts of a leg's flight from one floor, ladder or water to the next."""
        rests = [
            before.floor != NONE or self.simulator.step(before, given, after.held).can_wait
            for given, (before, after) in zip(leg.inputs, pairwise(leg.states), strict=True)
        ]
        start = leg.take_off
        for is_rest, run in groupby(range(start, len(rests)), rests.__getitem__):
            *_, last = some = list(run)
            if is_rest:  # a jump out of water begins before the body has left it
                jumps = (tick for tick in some if "jump" in leg.inputs[tick].press)
                start = max(jumps, default=last)
            else:
                yield Leg(None, None, leg.inputs[start : last + 1], leg.states[start : last + 2], 0)

    def rehearsed(self, edges: Iterable[Edge], up_to: float = 0) -> dict[Edge, Edge]:
        """Map each flight with no path yet to its rehearsal. Many cost little more than one."""
        fresh = [edge for edge in edges if edge.script is not None and not edge.path]
        return dict(zip(fresh, rehearse(self._flight, fresh, Budget(np.inf), up_to), strict=True))

    def _flown(self, start: Player, edge: Edge, rehearsed: Edge) -> Leg:
        if (start, edge) not in self._legs:
            self._legs[start, edge] = self._fly(start, edge, rehearsed)
        return self._legs[start, edge]

    def _detour(self, start: Player, edge: Edge) -> tuple[Leg, ...]:
        world, (ride, *rest) = self._nodes.world, edge.parts
        mover = world.stations[world.ledge_stations[edge.target]].thing
        try:
            first = self._fly(start, ride, ride, sets_off=mover)
            return first, *self.play(first.states[-1], rest).legs
        except ReplayError:
            raise ReplayError(self._nodes, edge) from None

    def _fly(self, start: Player, edge: Edge, rehearsed: Edge, sets_off: int | None = None) -> Leg:
        """Play one flight. With `sets_off`, a `once` mover, it has to start that to arrive."""
        checkpoint.get()()
        nodes, simulator = self._nodes, self.simulator
        is_there = arrival(nodes, simulator, edge.target)

        def has_arrived(player: Player) -> bool:
            return is_there(player) and (sets_off is None or sets_off in dict(player.started))

        if not (path := rehearsed.path) or start.dead or start.finished:
            raise ReplayError(nodes, edge)
        pilot = Pilot(simulator, self._flight.table, nodes, rehearsed)
        for ticks in (tried := delays(nodes, edge.source, path)):
            lead = stand(simulator, start, ticks)
            lead += self._take_link(end_of(lead, start), edge.source, path)
            player, is_end = end_of(lead, start), ticks in (0, tried[-1])
            # Trials in an engine take seconds, so they are made for only two of the waits.
            if flown := (pilot.fly if is_end else pilot.follow)(player, has_arrived):
                break
        else:
            raise ReplayError(nodes, edge)
        if any(state.dead or state.finished for _, state in (lead + flown[0])[:-1]):
            raise ReplayError(nodes, edge)
        jump = timed_jump(nodes, simulator.physics, edge)
        return self.leg(start, lead + flown[0], len(lead) + flown[1], jump)

    def _take_link(self, player: Player, source: int, path: Trail) -> Played:
        nodes, use = self._nodes, frozenset({"use"})
        if nodes.is_ledge(source) or nodes.thing(source).role != "link":
            return []
        played = wait(self.simulator, player, path, lead=1) or []
        player = end_of(played, player)
        given = Input(0, use, player.held | use, link=source - nodes.first_thing)
        return [*played, (given, self.simulator.tick(player, given))]

    def _ride(self, start: Player, edges: list[Edge]) -> Leg:
        world, played, player = self._nodes.world, Played(), start
        for edge in edges:
            here, there = (world.ledge_stations[ledge] for ledge in (edge.source, edge.target))
            dx = world.stations[there].offset[0] - world.stations[here].offset[0]
            room = riding_rooms(world)[edge.source, edge.target]
            if (steps := walk(self.simulator, player, room, analog=True)) is None:
                raise ReplayError(self._nodes, edge)
            player = end_of(steps, player)
            to = self._nodes.point_on(edge.target, player.x + dx)
            given = self.simulator.on_foot(player)._replace(station=there, ride_to=to)
            played += [*steps, (given, player := self.simulator.tick(player, given))]
        return self.leg(start, played, 0)


def timed_jump(nodes: Nodes, physics: Physics, edge: Edge) -> Jump | None:
    edge = min(edge.parts, key=attrgetter("window"), default=edge)
    if edge.window == np.inf:
        return None
    ticks, points = float(edge.window), edge.hop or ends(nodes, edge)
    return Jump(*points, round(ticks, PLACES), round(ticks * physics.dt * 1000, 1))
