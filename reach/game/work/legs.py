"""Plays one leg of a story in the simulator: from where a scene is entered to one of its exits."""

import math
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from reach.analysis.breaches import breaches
from reach.analysis.survey import MOST_FAILED_REPLAYS, Inconclusive, Survey, measure_windows
from reach.game.scenes.chart import Exit
from reach.game.scenes.holes import CLEAR, is_clear
from reach.game.scenes.nodes import STEP
from reach.game.scenes.scene import Scene
from reach.game.triggers.touches import at_rest
from reach.game.triggers.triggered import resting_on
from reach.game.work.search import Search
from reach.moves.tick import Keys
from reach.results import Jump, Point
from reach.route.play import Leg, ReplayError, Route, Stage, timed_jump
from reach.route.walk import Played, end_of, walk
from reach.search.spans.span import BREAK, RIDE
from reach.simulator.player import NO_BUTTONS, Player, Simulator
from reach.space.faces import NONE


class Performance(NamedTuple):
    route: Route
    assumes: tuple[str, ...]  # the roles that it takes on trust
    is_rushed: bool  # the search for an easier way ran out of budget

    @property
    def window(self) -> float:
        return min(_window(leg.jump) for leg in self.route.legs)


class Legs:
    def __init__(self, scene: Scene, start: Point, exits: Collection[Exit] = ()) -> None:
        """The ways to several `exits` are sought at once, which costs little more than one."""
        self._scene, self._start, self._exits = scene, start, exits

    @cached_property
    def _quick(self) -> "_Legs":
        return _Legs(Search(self._scene, is_quick=True), self._start, self._exits)

    @cached_property
    def _whole(self) -> "_Legs":
        return _Legs(Search(self._scene), self._start, self._exits)

    @cached_property
    def _taught(self) -> "_Legs":
        """The quick search, given the whole one's edges: easing anew costs more than searching."""
        self._quick.search.explorer.learn_from(Search(self._scene).kept().graph)
        return self._quick

    def play(self, exit_: Exit, buttons: Keys = NO_BUTTONS) -> Performance:
        """Play the leg to an exit. A quick search will do, if its way replays and is not tight.

        Raises Inconclusive if no way replays, even after the whole search that found the exit.
        """
        try:
            first = self._quick.play(exit_, buttons)
        except Inconclusive:
            return self._whole.play(exit_, buttons)
        if self._scene.tightness(first.window):
            with suppress(Inconclusive):
                second = (self._whole if exit_.is_exact else self._taught).play(exit_, buttons)
                best = max(first, second, key=attrgetter("window"))
                return best._replace(is_rushed=second.is_rushed)
        return first


class _Legs:
    def __init__(self, search: Search, start: Point, exits: Collection[Exit]) -> None:
        self.search, self._nodes, self._scene = search, search.nodes, search.scene
        self._stage, self._start = Stage(search.nodes, search.scene.physics), start
        self._charted = search.explorer.graph  # before any way is eased
        search.explorer.avoids = RIDE | BREAK
        if len(exits) > 1 and (source := search.nodes.at(start)) is not None:
            self._seek(source, {each.aim for each in exits})

    def play(self, exit_: Exit, buttons: Keys) -> Performance:
        nodes, failure = self._nodes, f"a flight from {exit_.origin} could not be replayed"
        if (source := nodes.at(self._start)) is None:
            raise Inconclusive(failure)
        player = at_rest(self._stage.simulator, nodes, source, self._start[0])
        origin = player = player._replace(held=buttons)
        legs = self._to(source, player, exit_.aim)
        player = legs[-1].states[-1] if legs else player
        if exit_.touched:
            last = self._off_the_blocks(self._through(player, exit_), exit_)
        elif exit_.blocks:
            last = self._off_the_blocks(self._break(player, exit_), exit_)
        elif exit_.is_walk:
            last = self._cross(player, exit_)
        elif exit_.kind == "step" and nodes.visited(exit_.target) not in nodes.unseated:
            if (last := self._stop(player)) is None:  # another flight may land with room to stop
                legs, last = self._to(source, origin, exit_.target % nodes.first_visit), []
        else:
            last = []
        if last is None:
            raise Inconclusive(f"{failure} in the simulator")
        route = Route((*legs, *last) or (self._leg(player, []),))
        explorer = self.search.explorer
        assumes = Survey(explorer.graph, self._scene.physics, source, {}).assumes(exit_.aim)
        return Performance(route, assumes + ("breakable",) * bool(exit_.blocks), explorer.is_rushed)

    def _seek(self, source: int, targets: set[int]) -> None:
        explorer = self.search.explorer
        explorer.find_all([source], targets, only_stakes=True)
        if reached := sorted(targets & explorer.graph.reached_from([source])):
            measure_windows(explorer, self._scene.settings, source, reached, reached)

    def _to(self, source: int, player: Player, target: int) -> tuple[Leg, ...]:
        explorer, failure = self.search.explorer, None
        for _ in range(MOST_FAILED_REPLAYS if source != target else 0):
            self._seek(source, {target})
            if way := explorer.graph.way(source, target):
                try:
                    return self._stage.play(player, self._stage.measured(way)).legs
                except ReplayError as error:
                    explorer.ban(error.edge)
                    failure = error
        if source == target:
            return ()
        cause = failure or "a flight could not be replayed"
        raise Inconclusive(f"{cause} in the simulator, and no other way was found")

    def _through(self, player: Player, exit_: Exit) -> list[Leg] | None:
        """Fly through an exit's triggers: from where the player is, else the exact take-off."""
        search, source, trigger = self.search, exit_.source, exit_.target
        self._seek(source, {trigger})
        if not (first := search.graph.leaving[source].get(trigger)):
            return None
        # No flight through the trigger is easier than the easiest way to it.
        is_easiest = first.is_measured and search.graph.way(source, trigger) == [first]
        touch = timed_jump(self._nodes, self._scene.physics, first) if is_easiest else None
        x, _ = self._nodes.rest_on(source, first.start_x)
        for is_exact in (False, True):
            steps = walk(self._stage.simulator, player, (x, x), analog=True) if is_exact else []
            if leg := self._easiest(search.touches.legs(exit_, end_of(steps or [], player))):
                leg = replace(leg, jump=min(leg.jump, touch, key=_window))
                return [self._leg(player, steps), leg] if steps else [leg]
        return None

    def _easiest(self, legs: Iterable[Leg]) -> Leg | None:
        """The first leg that is not tight, or else the least tight."""
        tight = []
        for leg in legs:
            if not self._scene.tightness(_window(leg.jump)):
                return leg
            tight.append(leg)
        return max(tight, key=lambda leg: _window(leg.jump), default=None)

    def _break(self, player: Player, exit_: Exit) -> list[Leg] | None:
        """Make an exit's hole: by the easiest flight if that can, and else by the chart's own."""
        explorer = self.search.explorer
        measure_windows(explorer, self._scene.settings, exit_.source, [exit_.target])
        for graph in (explorer.graph, self._charted):
            if edge := graph.leaving[exit_.source].get(exit_.target):
                for breach in breaches(self._stage, self._scene.breakables, player, edge):
                    if breach.ledge == exit_.ledge and {*breach.blocks} >= {*exit_.blocks}:
                        return [breach.leg]
        return None

    def _off_the_blocks(self, legs: list[Leg] | None, exit_: Exit) -> list[Leg] | None:
        """Add a walk off the broken blocks, which the next scene lacks, to the exit's end."""
        if not (legs and exit_.blocks):
            return legs
        after, start, x = self._scene.after_all(exit_.touched), legs[-1].states[-1], exit_.end[0]
        if is_clear((start.x, start.y), exit_.blocks, after.settings.body):
            return legs
        simulator = Simulator(after.world, after.physics)
        if not (steps := walk(simulator, start, (x - CLEAR / 2, x + CLEAR / 2), analog=True)):
            return None
        inputs, states = zip(*steps, strict=True)
        return [*legs, Leg(None, None, inputs, (start, *states), len(steps))]

    def _cross(self, player: Player, exit_: Exit) -> list[Leg] | None:
        """Walk until the ledge is no longer the scene's own."""
        nodes, x, physics = self._nodes, exit_.end[0], self._scene.physics
        side = -1 if self._scene.owns(nodes.rest_on(exit_.source, x + STEP)) else 1
        room = max(STEP, 2 * physics.stride)
        lo, hi = sorted(nodes.rest_on(exit_.source, end)[0] for end in (x, x + side * room))
        steps = walk(self._stage.simulator, player, (lo, hi), analog=True)
        return None if steps is None else [self._leg(player, steps)]

    def _stop(self, start: Player) -> list[Leg] | None:
        """Brake, where a flight has landed with speed, or ride on to a seat's first station."""
        simulator, steps, player = self._stage.simulator, Played(), start
        place, ground = simulator.place_under(player), simulator.physics.ground
        while simulator.place_under(player) == place and resting_on(simulator, player) == NONE:
            brakes = ground.decelerate < ground.turn < abs(player.vx)
            given = simulator.on_foot(player, brakes * (-1 if player.vx > 0 else 1))
            steps.append((given, player := simulator.tick(player, given)))
            if len(steps) > 60 * simulator.physics.tick_rate:
                return None
        if simulator.place_under(player) != place:
            return None
        return [self._leg(start, steps)] if steps else []

    def _leg(self, start: Player, steps: Played) -> Leg:
        return self._stage.leg(start, steps, len(steps))


def _window(jump: Jump | None) -> float:
    return jump.window_ticks if jump else math.inf
