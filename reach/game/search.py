"""Searches a scene from all its entrances."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

from reach.analysis.engine import explorer_for
from reach.game.scene_nodes import SceneNodes
from reach.game.scenes import Scene, holds
from reach.game.touches import Touches
from reach.game.views import NEXT
from reach.search.budget import Budget
from reach.search.graph import Graph, closure
from reach.search.look import Look, first_look
from reach.search.nodes import ANYWHERE
from reach.search.spans import BREAK

MOST_GUESSES = 3  # of the ledges from which a flag was taken


class Search:
    """The same scene always gives the same graph, so a chart's nodes can be found again."""

    def __init__(self, scene: Scene, is_quick: bool = False) -> None:
        """A quick one only has a first look, and leaves the rest to whoever needs a way."""
        self.scene, (self.nodes, look) = scene, _first_look(scene)
        search = scene.settings.search
        self.explorer = explorer_for(
            self.nodes, scene.physics, search.resolution, Budget(search.budget)
        )
        self.explorer.avoids = BREAK  # a chart tells only which ways break blocks
        self.settled: set[int] = set()  # all that these lead to has been looked for
        self._looks_beyond = scene.is_thorough and not scene.zone  # its seams
        self._marks, self._stakes = self._marks_at_stake(), self._ledges_at_stake()
        self._stakes |= self._marks
        self.explorer.begin_with(look)
        is_quick |= scene.is_modest and not self.is_whole()
        for entrance in () if is_quick else self._entrances():
            self._settle(entrance)
        for node in () if is_quick else map(self.nodes.at, scene.respawns):
            if node in self.nodes.starts and node not in self.settled:
                self._settle_fall(node)
        doubted = set(scene.doubted or self.nodes.sources)
        while (
            scene.is_thorough
            and not self.is_cramped()
            and (left := doubted & self.reached() - self.settled)
        ):
            self._settle(min(left))
        if scene.is_thorough and not is_quick:
            self.explorer.find_ways_out(self.settled, [])

    @cached_property
    def graph(self) -> Graph:
        return self.explorer.graph

    @cached_property
    def touches(self) -> Touches:
        return Touches(self.scene, self.graph)

    def is_whole(self) -> bool:
        """Whether more moves could add nothing: each way in leads to all, and all ledges join."""
        nodes, graph, frames = self.nodes, self.explorer.graph, self.scene.view.frames
        entrances, ledges = set(self._entrances()), set(filter(nodes.is_ledge, nodes.sources))
        if len(frames) > 1:  # a stronger player may come in anywhere
            ledges &= nodes.ledges_in(frames[0])
        else:
            ledges = nodes.unsealed(ledges, entrances)
        if not (entrances and ledges):
            return False
        plain = graph.only(lambda edge: not edge.assumes and edge.target not in nodes.decks)
        wanted = ledges | self._marks
        wanted |= {nodes.void} if nodes.world.edges.bottom == "open" else set()
        onward, back = plain.reached_from([min(ledges)]), plain.leading_to([min(ledges)])
        return wanted <= onward and entrances | ledges <= back

    def _marks_at_stake(self) -> set[int]:
        """Its own, and the one that fills each next room."""
        view, things = self.scene.view, enumerate(self.scene.things)
        own = {i for i, t in things if self._looks_beyond or t.name == NEXT or not view.owners[i]}
        own -= {view.rim}
        return {node for node in self.nodes.marked if node - self.nodes.first_thing in own}

    def _ledges_at_stake(self) -> set[int]:
        scene, ledges, own = self.scene, {*self.nodes.ledges}, self.nodes.sources
        stakes = ledges & own if scene.settings.rules.ledge_unreachable != "off" else set()
        return stakes | (ledges - own) if self._looks_beyond else stakes

    def _entrances(self) -> Iterator[int]:
        """The starts, and the ledges on which a player who comes by a seam or a flag may stand."""
        nodes, things = self.nodes, self.scene.things
        yield from (node for node in map(nodes.at, self.scene.starts) if node is not None)
        frames = [self.scene.zone and ANYWHERE, *self.scene.view.frames[1:]]
        for ledge, points in nodes.crossings.items():  # but not a roof, which lies in no room
            if any(f and holds(f, (x, y - 0.01)) for f in frames for x, y in points):
                yield ledge
        for node in sorted(nodes.marked):
            thing = things[node - nodes.first_thing]
            if (thing.gives or thing.role == "checkpoint") and not self.scene.zone:
                taken = node - nodes.first_thing not in self.scene.triggers
                yield from sorted(self.explorer.graph.entering[node])[:MOST_GUESSES] * taken

    def _settle(self, entrance: int) -> None:
        if entrance not in self.settled:
            self.settled.add(entrance)
            if not self.is_cramped():
                self.explorer.find_all([entrance], self._stakes)
                self.explorer.find_ways_in([entrance], self._stakes)
            self.settled |= self.explorer.graph.component(entrance)

    def _settle_fall(self, start: int) -> None:
        """Of a respawn in the air, it only matters whether it leads anywhere new."""
        self.settled.add(start)
        nodes = self.nodes
        wanted = nodes.arrivals_at(nodes.unsealed({*nodes.ledges, *nodes.marked}, [start]))
        wanted -= self.explorer.graph.reached_from([start])
        self.explorer.find_flights({start}, wanted, nodes.arrivals_at(self._stakes), 1 / 4)

    def is_cramped(self) -> bool:
        if (rim := self.scene.view.rim) is None:
            return False
        touching = self.explorer.graph.entering[self.nodes.first_thing + rim]
        return bool(touching and self.reached().intersection(touching))

    def reached(self) -> set[int]:
        leaving, sources = self.explorer.graph.leaving, self.nodes.sources
        onward = closure(self.settled, lambda at: sources & set(map(self.resting, leaving[at])))
        return onward & sources

    def resting(self, node: int) -> int:
        """On a ledge that allows no rest, to get there is as good. But what a mover without a seat
        leads to depends on where and when it was boarded, so it counts only if that is nothing."""
        ledge = self.nodes.visited(node)
        if ledge is None or ledge not in self.nodes.restless:
            return node
        return node if ledge in self.nodes.unseated and self._leads_on(ledge) else ledge

    def _leads_on(self, deck: int) -> bool:
        nodes, leaving = self.nodes, self.explorer.graph.leaving
        decks = {each + nodes.first_visit: each for each in nodes.unseated}
        met = closure([deck], lambda at: (decks.get(node, node) for node in leaving[at]))
        return not met <= {nodes.death, nodes.void, *decks.values()}


@lru_cache(maxsize=8)  # a room that has just been charted has its legs played next
def _first_look(scene: Scene) -> tuple[SceneNodes, Look]:
    nodes, search = SceneNodes(scene), scene.settings.search
    return nodes, first_look(nodes, scene.physics, search.resolution, search.budget)
