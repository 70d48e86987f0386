"""Why a target cannot be reached: which of the places that lead to it is missed by least."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from msgspec import structs

from reach.analysis.graph import Graph, closure
from reach.analysis.shortfall import Approach, gaps_between, least_miss
from reach.analysis.survey import Survey
from reach.results import Miss
from reach.sweep.ground import Ground
from reach.sweep.resolution import ladder
from reach.sweep.spans import DEAD

SEALED = Miss("sealed", "sealed off by solid terrain")
# For each target, steps are measured from this many ledges, to this many places.
NEAREST = 6


def explain_misses(survey: Survey, targets: Collection[int]) -> dict[int, Miss]:
    if not targets:
        return {}
    misses = _nearest_misses(survey, targets, survey.graph)
    # Where several jumps fail in a row, no ledge that is nearly reached leads to the target.
    vague = [target for target, miss in misses.items() if _is_vague(survey, miss)]
    if vague:
        for target, miss in _nearest_misses(survey, vague, _if_stronger(survey)).items():
            if miss.kind == "short" and _rank(miss) < _rank(misses[target]):
                misses[target] = structs.replace(miss, is_last=False)
    return misses


def _is_vague(survey: Survey, miss: Miss) -> bool:
    return miss.kind == "blocked" or miss.shortfall > survey.physics.jump.height


def _rank(miss: Miss) -> tuple[bool, float]:
    return miss.kind == "blocked", miss.shortfall


def _if_stronger(survey: Survey) -> Graph:
    """The flights from unreached ledges, for a player who jumps twice as high."""
    physics, arc = survey.physics.without_momentum(), survey.physics.jump
    physics = replace(physics, jump=replace(arc, speed=arc.speed * 2**0.5, release_cut=1.0))
    sweep = replace(survey.sweep, physics=physics, ground=Ground(survey.world, physics))
    sweep = replace(sweep, resolution=replace(ladder(physics).glance, chain=1))
    graph = Graph()
    graph.add(edge for edges in survey.graph.leaving.values() for edge in edges.values())
    graph.add(
        sweep.edges_from(np.array(sorted(set(survey.places.ledges) - survey.reached), np.int64))
    )
    return graph


def _nearest_misses(survey: Survey, targets: Collection[int], graph: Graph) -> dict[int, Miss]:
    places, reached = survey.places, survey.reached
    sources = sorted(reached.intersection(places.sources))
    leads = {
        target: closure([target], lambda node: graph.entering[node] - reached) for target in targets
    }
    starts = places.start_boxes(sources)
    open_to_us = places.unsealed(set().union(*leads.values()), sources)
    gaps = {node: gaps_between(starts, places.boxes([node])) for node in open_to_us}
    nearest_first = sorted(gaps, key=lambda node: (gaps[node].min(), node))
    candidates = {
        target: [node for node in nearest_first if node in nodes][:NEAREST]
        for target, nodes in leads.items()
    }
    near = {
        node: [sources[index] for index in gaps[node].argsort(kind="stable")[:NEAREST]]
        for nodes in candidates.values()
        for node in nodes
    }
    spans = survey.spans_from({source for nearest in near.values() for source in nearest})
    # A span that runs along a ledge has no height of its own.
    spans = spans[(spans.at < 0) | (spans.y != spans.y_before) | (spans.age == 0)]
    # A fall counts down to a ledge's level even if it dies just under that, as in a spiked pit.
    alive = spans.at != DEAD
    approaches = {
        node: Approach(survey, own, node)
        for node, nearest in near.items()
        if len(own := spans[np.isin(spans.tag, nearest) & (alive | survey.nodes.is_ledge(node))])
    }
    misses = dict.fromkeys((target for target, nodes in candidates.items() if not nodes), SEALED)
    for target, nodes in candidates.items():
        if measured := [approaches[node] for node in nodes if node in approaches]:
            misses[target] = least_miss(measured)
    return misses
