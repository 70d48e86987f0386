"""Playing given inputs from a whole ledge at once, to learn where they work, and how surely."""

from collections.abc import Iterator, Sequence

from reach.search.budget import BELOW_A_TICK, Budget, ample_window
from reach.search.edges import Edge
from reach.search.spans.flight import Flight
from reach.search.spans.span import RIDE
from reach.search.windows.measure import ends_of, judge, trials_of
from reach.search.windows.playback import Trial, play_trials

TRIALS_AT_ONCE = 4000
# Tried in turn until an edge arrives: the spans that are followed for each trial, and the ticks of
# running between the points on a slope.
TRIES = (3, 1), (200, 1), (200, BELOW_A_TICK[0])


def rehearse(flight: Flight, edges: Sequence[Edge], budget: Budget, up_to: float = 0) -> list[Edge]:
    """Each edge with its `path`, which is None if its inputs do not arrive.

    An estimated window is measured `up_to` so many ticks, and the inputs move toward its middle.
    """
    # A ride may be long, and its path tells which few of its inputs need measuring.
    if up_to and (rides := [edge for edge in edges if edge.assumes & RIDE and not edge.path]):
        played = dict(zip(rides, rehearse(flight, rides, budget), strict=True))
        edges = [played.get(edge, edge) for edge in edges]
    rehearsed, lost = list(edges), list(range(len(edges)))
    for most, ticks in TRIES:
        if not lost or (ticks < 1 and not flight.world.faces.slope.any()):
            break
        flight = Flight(flight.nodes, flight.table.physics, ticks) if ticks < 1 else flight
        again = rehearse_once(flight, [edges[index] for index in lost], budget, up_to, most)
        for index, edge in zip(lost, again, strict=True):
            rehearsed[index] = edge
        lost = [index for index in lost if not rehearsed[index].path]
    return rehearsed


def rehearse_once(
    flight: Flight, edges: Sequence[Edge], budget: Budget, up_to: float, most: int
) -> Iterator[Edge]:
    """One try, with about `most` spans a trial. An edge that does not arrive comes back as is."""
    some, trials = list[Edge](), list[Trial]()
    for count, edge in enumerate(edges, 1):
        trials += trials_of(flight, len(some), edge, up_to)
        some.append(edge)
        if len(trials) >= TRIALS_AT_ONCE or count == len(edges):
            yield from _rehearsed(flight, some, trials, budget, up_to > 0, most)
            some, trials = [], []


def _rehearsed(
    flight: Flight, edges: list[Edge], trials: list[Trial], budget: Budget, measure: bool, most: int
) -> list[Edge]:
    physics = flight.table.physics
    # A run-up leaves a ledge on any tick of coyote time, and each is a span.
    most += int(min(physics.coyote_ticks, ample_window(physics))) * physics.has_momentum
    log, ways = play_trials(flight, edges, trials, budget, most)
    edges = list(edges)
    for index, ends in ends_of(flight, edges, trials, ways).items():
        edge, chosen, path = edges[index], 0, log.path(ways, ends.number[0])
        if measure and not edge.is_measured:
            window, chosen = judge(flight, edge, ends, path)
            edge = edge._replace(window=window, is_measured=True)
            path = log.path(ways, ends.number[chosen]) if chosen else path
        edges[index] = edge._replace(
            script=trials[ways.trial[ends.number[chosen]]].inputs,
            start_x=float(ends.x[chosen]),
            end=(float(path.lo[-1] + path.hi[-1]) / 2, float(path.y[-1])),
            ticks=len(path) - 1,
            path=path,
        )
    return edges
