"""A search that takes over in mid-air, from the very states in which a trigger is touched.

Neither the old rules nor the new propose a jump from a block that the trigger removes to one that
it brings. This does, but only from the touches that it samples.
"""

from collections.abc import Collection, Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from reach.game.scenes.nodes import SceneNodes
from reach.game.scenes.scene import Scene
from reach.game.triggers.proposals import landings
from reach.moves.tick import PLAIN
from reach.route.play import ReplayError, Route, Stage
from reach.search.edges import Edge
from reach.search.explorers.alternatives import flights
from reach.search.seen import cells
from reach.search.spans.span import Spans
from reach.search.sweeps.look import promised_ticks
from reach.search.sweeps.simple import SimpleSweep
from reach.search.sweeps.sweep import Choices
from reach.simulator.player import Player
from reach.space.faces import NONE
from reach.space.intervals import Ints, Mask


def touching(scene: Scene, nodes: SceneNodes, sources: Iterable[int], target: int) -> list[Edge]:
    """Rehearsed flights to a trigger's node: from each source, one for each state of arrival."""
    pairs = {(source, target) for source in sources}
    ticks = promised_ticks(scene.physics, scene.settings.search.resolution)
    return list(flights(_TouchSweep, nodes, scene.physics, pairs, ticks))


class _TouchSweep(SimpleSweep):
    def edges(self) -> list[Edge]:
        return [edge._replace(is_prompt=True) for edge in super().edges()]

    def _kind(self, arrivals: Spans, ticks: Ints) -> Ints:
        size, vy = self._resolution, self._table.steps.vy[arrivals.step]
        cell = cells(arrivals.y // size.y, vy // size.vy, arrivals.vx // size.vx_on_cue)
        return np.unique(cell, return_inverse=True)[1]

    def _tried(self, choices: Choices) -> Mask:
        """Leave out releases in the air: a sequel can make them, and they multiply the touches."""
        presses: Mask = self._table.steps.press[choices.step] != 0
        return super()._tried(choices) & (presses | ~choices.is_in_air)


def sequels(
    before: Scene,
    after: Scene,
    touches: Collection[Player],
    done: Container[object],
) -> Iterator[tuple[object, Player, Route]]:
    """The flights on from each touch in mid-air, with its aim. Aims in `done` are skipped."""
    aloft = [each for each in touches if each.floor == NONE and each.motion.form == PLAIN]
    if not (starts := tuple((each.x, each.y) for each in aloft)):
        return
    nodes = SceneNodes(replace(after, starts=starts), like=replace(before, starts=starts))
    placed = enumerate(aloft, nodes.first_thing + len(after.things))
    sources = {node: each for node, each in placed if nodes.starts.get(node) == (each.x, each.y)}
    nodes.sources = frozenset(sources)
    nodes.launches = {node: (player.motion, player.vx) for node, player in sources.items()}
    graph, stage = landings(after, nodes).graph, Stage(nodes, after.physics)
    for node, player in sources.items():
        aims = {e: ("sequel", nodes.place(e.target)) for e in graph.leaving[node].values()}
        fresh = [edge for edge in aims if aims[edge] not in done and edge.target != nodes.void]
        for edge, rehearsed in stage.rehearsed(fresh).items():
            with suppress(ReplayError):
                yield aims[edge], player, stage.play(player, [rehearsed])
