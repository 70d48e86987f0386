"""A level as the player leaves it: without the blocks that were broken, or with a `once` mover at
its end. The graph remembers neither, so what it says of traps is asked again there."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import shapely
from msgspec import Struct
from shapely.affinity import translate

from reach.analysis.engine import explorer_for
from reach.analysis.survey import Survey
from reach.config.schema import Settings
from reach.level.model import Point, Thing
from reach.route.play import ReplayError, ends
from reach.search.budget import Budget
from reach.search.edges import Edge
from reach.search.nodes import nodes_of
from reach.simulator.player import Player, Simulator
from reach.space.movers import track
from reach.space.world import CONTACT, world_for

Cells = frozenset[tuple[int, int]]  # each a thing's index, and a row of its offsets


class Aftermath(Struct, frozen=True):
    survey: Survey
    settings: Settings
    budget: Budget

    def freed(self, stuck: Collection[int]) -> set[int]:
        """The ledges from which the hole that led there is also the way out."""
        survey, behind = self.survey, defaultdict[Cells, dict[int, Point]](dict)
        for ledge in sorted(stuck):
            node = survey.arrival_at(ledge)
            with suppress(ReplayError):
                if "breakable" in survey.assumes(node) and (route := survey.route(node)):
                    behind[self._broken(route.states)][ledge] = route.path[-1]
        freed = set[int]()
        for cells, points in behind.items():
            freed |= points.keys() - self._stuck(list(self._without(cells)), points).keys()
        return freed

    def left_behind(self) -> Iterator[tuple[Edge, bool]]:
        """For each `once` mover, a way off it after which no goal can be reached, and whether
        the player can still die."""
        survey, nodes, world = self.survey, self.survey.nodes, self.survey.nodes.world
        for deck in sorted(nodes.decks & nodes.stood_on(survey.reached) - survey.reached):
            station = world.stations[world.ledge_stations[deck]]
            if station.tick or station.period:
                continue
            things, leaving = list(world.level.things), survey.graph.leaving[deck]
            things[station.thing] = _at_its_end(things[station.thing])
            landings = leaving.keys() & survey.finishing & {*nodes.listed}
            stuck = self._stuck(things, {at: ends(nodes, leaving[at])[1] for at in landings})
            if stuck:
                ledge = min(stuck, key=lambda ledge: (stuck[ledge], leaving[ledge].ticks, ledge))
                yield leaving[ledge], stuck[ledge]

    def _stuck(self, things: Sequence[Thing], points: Mapping[int, Point]) -> dict[int, bool]:
        """The points that lead to no goal among these things, and whether they lead to a death."""
        level, physics = (
            replace(self.survey.nodes.world.level, things=(*things,)),
            self.survey.physics,
        )
        nodes = nodes_of(world_for(level, self.settings))
        explorer = explorer_for(nodes, physics, self.settings.search.resolution, self.budget)
        simulator, goals = Simulator(nodes.world, physics), nodes.with_role("goal")
        under = {key: simulator.ledge_under(simulator.place(*at)) for key, at in points.items()}
        stuck, asked = nodes.sources.intersection(under.values()), frozenset[int]()
        explorer.look_from_everywhere()
        while (stuck := stuck - explorer.graph.leading_to(goals)) not in (asked, set()):
            explorer.find_all(asked := stuck, set(goals), only_stakes=True)
            explorer.find_ways_out(stuck, goals)
        mortal = explorer.graph.leading_to([nodes.death])
        return {key: ledge in mortal for key, ledge in under.items() if ledge in stuck}

    def _broken(self, states: Sequence[Player]) -> Cells:
        world, cells = self.survey.nodes.world, set[tuple[int, int]]()
        half, height = world.body.width / 2 - CONTACT, world.body.height
        bodies = [
            shapely.box(
                x - half, y - (motion.form.height or height) + CONTACT, x + half, y - CONTACT
            )
            for x, y, motion, *_ in states
            if motion.form.through
        ]
        swept = shapely.union_all(bodies)
        for index, thing in enumerate(world.level.things):
            for shape in thing.shapes if thing.role == "breakable" else ():
                copies = [translate(shape, *offset) for offset in thing.offsets]
                cells.update(
                    (index, row) for row, one in enumerate(copies) if swept.intersects(one)
                )
        return frozenset(cells)

    def _without(self, cells: Cells) -> Iterator[Thing]:
        for index, thing in enumerate(self.survey.nodes.world.level.things):
            offsets = np.delete(thing.offsets, [row for at, row in cells if at == index], axis=0)
            if len(offsets):
                yield replace(thing, offsets=offsets)


def _at_its_end(mover: Thing) -> Thing:
    return Thing("one-way", mover.shapes, track(mover)[-1:])
