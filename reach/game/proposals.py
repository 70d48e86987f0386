"""Whole flights through a trigger, as they would go if the rules stayed the same all the way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from reach.analysis.engine import explorer_for
from reach.analysis.survey import measure_windows
from reach.game.chart import Exit
from reach.game.scenes import Scene, SceneNodes
from reach.search.budget import Budget
from reach.search.edges import Edge
from reach.search.explorer import Explorer
from reach.search.graph import Graph


class Proposal(NamedTuple):
    source: int  # in the scene that it is proposed for
    scene: Scene  # by whose rules it goes
    graph: Graph
    edge: Edge


def proposals(
    scene: Scene, nodes: SceneNodes, leads: Sequence[Edge], rules_differ: bool, wanted: Exit | None
) -> Iterator[Proposal]:
    """From the sources of some flights to one trigger. That of a `wanted` exit is measured.

    They go by the new rules, by the old if those differ, and past any other trigger that is met.
    """
    trigger, met = leads[0].target - nodes.first_thing, set[int]()
    if all(nodes.is_ledge(lead.source) for lead in leads):
        scene = replace(scene, starts=())
    like, one = replace(scene, is_thorough=False), frozenset([trigger])

    def under(rules: Scene) -> Iterator[Proposal]:
        others = SceneNodes(rules, trigger, like)
        own = {lead.source: _counterpart(nodes, others, lead) for lead in leads}
        others.sources = others.sources.intersection(own.values())
        key = rules.key, like.key, trigger, others.sources
        graph = _searched(_Search(key, rules, others, wanted))
        for source, node in own.items():
            edges = () if node is None else graph.leaving[node].values()
            for edge in sorted(edges, key=lambda edge: (not edge.path, edge.changes)):
                met.add(edge.target - others.first_thing)
                yield Proposal(source, rules, graph, edge)

    yield from under(like.after(one))
    if rules_differ:
        yield from under(like.sparing(one))
    if met & scene.triggers - one:
        yield from under(like.sparing(scene.triggers))


def landings(scene: Scene, nodes: SceneNodes) -> Explorer:
    """It knows where one flight from each source leads."""
    search = scene.settings.search
    explorer = explorer_for(nodes, scene.physics, search.resolution, Budget(search.budget))
    explorer.look_from_everywhere()
    explorer.find_landings(nodes.sources)
    return explorer


@dataclass(frozen=True)
class _Search:
    key: object
    scene: Scene = field(compare=False)
    nodes: SceneNodes = field(compare=False)
    wanted: Exit | None


@lru_cache(maxsize=64)  # a room is often charted again, from another start or more thoroughly
def _searched(search: _Search) -> Graph:
    nodes, explorer = search.nodes, landings(search.scene, search.nodes)
    ends = _ends(nodes, search.wanted) if search.wanted else []
    for source in nodes.sources if ends else ():
        measure_windows(explorer, search.scene.settings, source, ends)
    return explorer.graph


def _counterpart(nodes: SceneNodes, others: SceneNodes, lead: Edge) -> int | None:
    """Of a flight's source, in a scene with other things."""
    if nodes.is_ledge(lead.source):
        return others.ledge_at(nodes.rest_on(lead.source, lead.start_x))
    return lead.source - nodes.first_thing + others.first_thing


def _ends(nodes: SceneNodes, exit_: Exit) -> list[int]:
    """The node at which it arrives, if these have one."""
    if exit_.thing is not None:
        return [nodes.first_thing + exit_.thing]
    return [] if (ledge := nodes.ledge_at(exit_.end)) is None else [ledge]
