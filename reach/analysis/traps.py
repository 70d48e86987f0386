"""Places that the player can get into, and from which no goal can be reached."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reach.analysis.graph import Graph, way_to
from reach.analysis.survey import Survey
from reach.sweep.edges import Edge

Rule = Literal["softlock", "dead-end"]


@dataclass(frozen=True)
class Trap:
    rule: Rule
    ledges: frozenset[int]
    way_in: Edge


def find_traps(survey: Survey, ways: dict[int, Edge]) -> list[Trap]:
    """One trap for each group of such ledges that are joined to each other."""
    graph, mortal = survey.graph, survey.mortal
    stuck = {node for node in survey.reached - survey.finishing if survey.nodes.is_ledge(node)}
    groups: list[tuple[Rule, set[int]]] = [
        ("softlock", stuck - mortal),
        ("dead-end", stuck & mortal),
    ]
    traps = []
    for rule, group in groups:
        for ledges in graph.joined_parts(group):
            first = min(ledges, key=lambda ledge: (len(way_to(ledge, ways)), ledge))
            traps.append(Trap(rule, frozenset(ledges), ways[first]))
    return traps + [
        Trap("softlock", frozenset(), ways[spring]) for spring in _endless_springs(survey, ways)
    ]


def _endless_springs(survey: Survey, ways: dict[int, Edge]) -> list[int]:
    """Springs on which the player bounces for ever, with no ledge, goal, link or death in reach."""
    places = survey.places
    starts = {node: ways[node].end for node in places.with_role("spring") if node in ways}
    endings = {
        *range(survey.nodes.first_thing),
        *places.with_role("goal", "link"),
        survey.nodes.death,
    }
    onward = Graph()
    for rung in (survey.ladder.glance, *survey.ladder.required) if starts else ():
        stuck = sorted(starts.keys() - onward.leading_to(endings))
        sweep = replace(survey.sweep, resolution=rung, starts=starts)
        onward.add(sweep.edges_from(np.array(stuck, np.int64)))
    stuck = sorted(starts.keys() - onward.leading_to(endings))
    return [spring for spring in stuck if spring == min(onward.reached_from(spring) & set(stuck))]
