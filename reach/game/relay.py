"""A search that takes over in mid-air, from the very states in which a trigger is touched.

Neither the old rules nor the new propose a jump from a block that the trigger removes to one that
it brings. This does, but only from the touches that it samples.
"""

from collections.abc import Collection, Container, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from reach.analysis.engine import explorer_for
from reach.game.scenes import Scene, SceneNodes
from reach.moves.tick import PLAIN
from reach.route.play import ReplayError, Route, Stage
from reach.search.budget import Budget
from reach.search.edges import Edge
from reach.search.graph import Graph
from reach.search.look import promised_ticks
from reach.search.nearly import flights
from reach.search.seen import cells
from reach.search.simple import SimpleSweep
from reach.search.spans import Spans
from reach.search.sweep import Choices
from reach.simulator.player import Player
from reach.space.faces import NONE
from reach.space.intervals import Ints, Mask

Try = tuple[object, Player, Route]  # the aim of a flight, its start and its inputs


def landings(scene: Scene, nodes: SceneNodes, budget: Budget) -> Graph:
    """Where one flight from each source leads."""
    explorer = explorer_for(nodes, scene.physics, scene.settings.search.resolution, budget)
    explorer.look_from_everywhere()
    explorer.find_landings(nodes.sources)
    return explorer.graph


def touching(scene: Scene, graph: Graph, target: int) -> list[Edge]:
    """Rehearsed flights to a trigger's node: from each source, one for each state of arrival."""
    pairs = {(source, target) for source in graph.entering[target]}
    ticks = promised_ticks(scene.physics, scene.settings.search.resolution)
    return list(flights(_TouchSweep, graph.nodes, scene.physics, pairs, ticks))


class _TouchSweep(SimpleSweep):
    def edges(self) -> list[Edge]:
        return [edge._replace(is_prompt=True) for edge in super().edges()]

    def _kind(self, arrivals: Spans, ticks: Ints) -> Ints:
        size, vy = self._resolution, self._table.steps.vy[arrivals.step]
        cell = cells(arrivals.y // size.y, vy // size.vy, arrivals.vx // size.vx_on_cue)
        return np.unique(cell, return_inverse=True)[1]

    def _tried(self, choices: Choices) -> Mask:
        """No release in the air: the sequel can make it, and it would multiply the touches."""
        presses: Mask = self._table.steps.press[choices.step] != 0
        return super()._tried(choices) & (presses | ~choices.is_in_air)


def sequels(
    before: Scene,
    after: Scene,
    touches: Collection[Player],
    budget: Budget,
    done: Container[object],
) -> Iterator[Try]:
    """How the flights of those who are in the air can go on, but for aims that are `done`."""
    aloft = {(p.x, p.y): p for p in touches if p.floor == NONE and p.motion.form == PLAIN}
    if not (starts := (*aloft,)):
        return
    nodes = SceneNodes(replace(after, starts=starts), like=replace(before, starts=starts))
    sources = {node: aloft[at] for node, at in nodes.starts.items() if at in aloft}
    nodes.sources = frozenset(sources)
    nodes.launches = {node: (player.motion, player.vx) for node, player in sources.items()}
    graph, stage = landings(after, nodes, budget), Stage(nodes, after.physics)
    for node, player in sources.items():
        aims = {e: ("sequel", nodes.place(e.target)) for e in graph.leaving[node].values()}
        fresh = [edge for edge in aims if aims[edge] not in done and edge.target != nodes.void]
        for edge, rehearsed in stage.rehearsed(fresh).items():
            with suppress(ReplayError):
                yield aims[edge], player, stage.play(player, [rehearsed])
