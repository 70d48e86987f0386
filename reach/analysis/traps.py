"""Places that the player can get into, and from which no goal can be reached."""

from dataclasses import dataclass
from typing import Literal

from reach.analysis.graph import closure, way_to
from reach.analysis.survey import Survey
from reach.sweep.edges import Edge


@dataclass(frozen=True)
class Trap:
    rule: Literal["softlock", "dead-end"]
    ledges: frozenset[int]
    way_in: Edge


def find_traps(survey: Survey, ways: dict[int, Edge]) -> list[Trap]:
    """One trap for each group of such ledges that are joined to each other."""
    graph, mortal = survey.graph, survey.mortal
    stuck = {node for node in survey.reached - survey.finishing if survey.nodes.is_ledge(node)}
    traps = []
    groups: list[tuple[Literal["softlock", "dead-end"], set[int]]] = [
        ("softlock", stuck - mortal),
        ("dead-end", stuck & mortal),
    ]
    for rule, left in groups:
        while left:
            ledges = closure(
                [min(left)],
                lambda node, left=left: left & (graph.entering[node] | set(graph.leaving[node])),
            )
            left -= ledges
            first = min(ledges, key=lambda ledge: (len(way_to(ledge, ways)), ledge))
            traps.append(Trap(rule, frozenset(ledges), ways[first]))
    return traps
