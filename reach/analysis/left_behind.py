"""Where a player is stuck who sets off a `once` mover, gets off it and lets it go.

Only a warning rests on this, so the search stays a cheap one.
"""

import math
from collections.abc import Collection, Iterator

from msgspec import Struct

from reach.analysis.engine import explorer_for
from reach.analysis.survey import Survey
from reach.config.schema import Search
from reach.results import Point, TrapRule
from reach.search.budget import Budget
from reach.search.edges import Edge, ends
from reach.search.explorers.once import look_after
from reach.search.graph import Graph
from reach.search.nodes import Site
from reach.search.spans.span import RIDE


class Stranding(Struct, frozen=True):
    rule: TrapRule
    mover: Site
    end: Point


def strandings(
    survey: Survey, search: Search, exits: Collection[int], trapped: Collection[int] = ()
) -> Iterator[Stranding]:
    """For each mover, a way off it after which no exit can be reached.

    A row of them that strands on one ledge counts once, and not at all if that is `trapped`.
    """
    nodes, graph = survey.nodes, survey.graph
    unreported = graph.leading_to(exits).intersection(nodes.listed).difference(trapped)
    for deck, mover in nodes.decks_at(nodes.world.timetable.may_start).items():
        leaving = graph.leaving[deck]
        landings = unreported.intersection(leaving)
        if landings and mover not in nodes.parking:  # a parked mover might block any flight
            landings -= without_mover(graph, mover).leading_to(exits)
        if not (landings and deck + nodes.first_visit in survey.reached):
            continue
        after = _after(survey, search, mover, landings, exits)
        mortal = after.leading_to([nodes.death])
        if stuck := landings - after.leading_to(exits):
            unreported -= stuck
            ledge = min(stuck, key=lambda at: (at in mortal, leaving[at].ticks, at))
            start, end = ends(nodes, leaving[ledge])
            rule: TrapRule = "dead-end" if ledge in mortal else "softlock"
            yield Stranding(rule, nodes.site(deck, start), end)


def without_mover(graph: Graph, mover: int) -> Graph:
    """The graph with only the edges that are known not to need a mover."""

    def spares(edge: Edge) -> bool:
        if edge.path and not edge.parts:
            return mover not in graph.nodes.world.timetable.mover[edge.path.station]
        return not edge.assumes & RIDE

    return graph.only(spares)


def _after(
    survey: Survey, search: Search, mover: int, landings: set[int], exits: Collection[int]
) -> Graph:
    physics, leeway = survey.physics, search.resolution
    nodes, look = look_after(survey.graph, mover, physics, leeway, search.budget)
    explorer = explorer_for(nodes, physics, leeway, Budget(math.inf))
    explorer.begin_with(look)
    explorer.find_ways_out(landings, exits, is_at_stake=False)
    return explorer.graph
