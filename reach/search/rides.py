"""A mover carries whoever has room to stand on it at two neighbouring stations."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise, product

from reach.search.edges import Edge
from reach.space.faces import NONE
from reach.space.world import World


def rides(world: World, decks: Iterable[int]) -> Iterator[Edge]:
    ledges, at_station = world.ledges, defaultdict(list)
    for ledge in sorted(decks):
        at_station[world.ledge_stations[ledge]].append(ledge)
    for index, (here, there) in enumerate(pairwise(world.stations)):
        dx = there.offset[0] - here.offset[0]
        for one, other in product(at_station[index], at_station[index + 1]):
            lo = max(ledges.lo[one] + dx, ledges.lo[other])
            if (
                here.thing == there.thing
                and here.tick == NONE
                and lo <= min(ledges.hi[one] + dx, ledges.hi[other])
            ):
                yield from (Edge(one, other), Edge(other, one))
