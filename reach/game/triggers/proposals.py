"""Whole flights through a trigger, as they would go if the rules stayed the same all the way."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import shapely

from reach.analysis.engine import explorer_for
from reach.analysis.survey import measure_windows
from reach.game.scenes.chart import Exit
from reach.game.scenes.nodes import SceneNodes
from reach.game.scenes.scene import Scene
from reach.level.geometry import bounds_of
from reach.motion.figures import measure
from reach.search.budget import Budget, ample_window
from reach.search.edges import Edge
from reach.search.explorers.explorer import Explorer
from reach.search.graph import Graph
from reach.search.steps.table import motion_table

FAR = 2  # jumps' lengths


class Proposal(NamedTuple):
    source: int  # in the scene that it is proposed for
    scene: Scene  # by whose rules it goes
    graph: Graph
    edge: Edge


def proposals(
    scene: Scene, nodes: SceneNodes, leads: Sequence[Edge], rules_differ: bool, wanted: Exit | None
) -> Iterator[Proposal]:
    """Flights through one trigger, from the sources of `leads`. That to `wanted` is measured.

    They go by the new rules, by the old if those differ, and past any other trigger that is met.
    """
    trigger, met = leads[0].target - nodes.first_thing, set[int]()
    if all(nodes.is_ledge(lead.source) for lead in leads):
        scene = replace(scene, starts=())
    far, one = _far_checkpoints(scene, trigger), frozenset([trigger])
    like = replace(scene.plain, checkpoint=None) if scene.checkpoint in far else scene.plain

    def under(rules: Scene) -> Iterator[Proposal]:
        others = SceneNodes(rules, trigger, like)
        own = {lead.source: _counterpart(nodes, others, lead) for lead in leads}
        others.sources = others.sources.intersection(own.values())
        graph = _searched(rules, like, others, wanted)
        for source, node in own.items():
            edges = () if node is None else graph.leaving[node].values()
            for edge in sorted(edges, key=lambda edge: (not edge.path, edge.changes)):
                met.add(edge.target - others.first_thing)
                yield Proposal(source, rules, graph, edge)

    yield from under(like.after(one).sparing(far))
    if rules_differ:
        yield from under(like.sparing(one | far))
    if met & scene.triggers - one - far:
        yield from under(like.sparing(scene.triggers | far))


def _far_checkpoints(scene: Scene, trigger: int) -> frozenset[int]:
    """The checkpoints far from a trigger. Proposals pass them, so any of them may be in force."""
    far = FAR * measure(scene.physics).air_ticks * scene.physics.stride
    boxes = {
        index: shapely.box(*bounds_of(thing.shapes))
        for index, thing in enumerate(scene.things)
        if thing.role == "checkpoint" or index == trigger
    }
    return frozenset(index for index in boxes if boxes[index].distance(boxes[trigger]) > far)


def landings(scene: Scene, nodes: SceneNodes) -> Explorer:
    """An explorer that has found where one flight from each source leads."""
    search = scene.settings.search
    explorer = explorer_for(nodes, scene.physics, search.resolution, Budget(search.budget))
    explorer.look_from_everywhere()
    explorer.find_landings(nodes.sources)
    return explorer


def _searched(rules: Scene, like: Scene, nodes: SceneNodes, wanted: Exit | None) -> Graph:
    """The graph of one flight from each source. It is kept, as a room is often charted again."""
    table = motion_table(rules.physics)  # whose rows the edges name
    leaving = _kept((rules.key, like.key, nodes.through, nodes.sources, wanted, table))
    if not leaving:
        explorer, ends = landings(rules, nodes), _ends(nodes, wanted) if wanted else []
        for source in nodes.sources if ends else ():
            measure_windows(explorer, rules.settings, source, ends)
        leaving += explorer.graph.leaving
    return Graph(nodes, tuple(leaving), ample_window(rules.physics))


@lru_cache(maxsize=64)
def _kept(_key: Hashable) -> list[Mapping[int, Edge]]:
    """The cached list for a graph's edges. The graph itself would keep its world in memory."""
    return []


def _counterpart(nodes: SceneNodes, others: SceneNodes, lead: Edge) -> int | None:
    """The node in `others` for the source of `lead`, whose scene has other things."""
    if nodes.is_ledge(lead.source):
        return others.ledge_at(nodes.rest_on(lead.source, lead.start_x))
    return others.same_thing(lead.source, nodes)


def _ends(nodes: SceneNodes, exit_: Exit) -> list[int]:
    """The node at which an exit arrives, in a list that is empty if `nodes` has none."""
    if exit_.thing is not None:
        return [nodes.first_thing + exit_.thing]
    return [] if (ledge := nodes.ledge_at(exit_.end)) is None else [ledge]
