"""Searches a scene from all its entrances."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

from reach.analysis.engine import explorer_for
from reach.game.rooms.views import NEXT
from reach.game.scenes.chart import kind_of
from reach.game.scenes.nodes import SceneNodes
from reach.game.scenes.scene import Scene, holds
from reach.game.triggers.touches import Touches
from reach.search.budget import Budget
from reach.search.explorers.explorer import Explorer
from reach.search.graph import Graph, closure
from reach.search.nodes import ANYWHERE
from reach.search.spans.span import BREAK
from reach.search.steps.table import motion_table
from reach.search.sweeps.look import Look, first_look

MOST_GUESSES = 3  # of the ledges from which a flag was taken
MOST_KEPT = 8  # searches, in one process

_kept: dict[Hashable, tuple[Explorer, set[int]]] = {}


class Search:
    """The search of a scene. It always gives the same graph, so a chart's nodes stay valid."""

    def __init__(self, scene: Scene, is_quick: bool = False) -> None:
        """A quick search takes only a first look, and leaves the rest to whoever needs a way."""
        self.scene = scene
        self.settled: set[int]  # all that these lead to has been looked for
        if is_quick:
            self.explorer, self.settled = _explorer(scene), set()
        elif kept := _kept.pop(_key(scene), None):
            self.explorer, self.settled = kept
        elif scene.is_closer:
            self._go_on_from(Search(scene.plain))
        else:
            self.explorer, self.settled = _explorer(scene), set()
            if not scene.is_modest or self.is_whole():
                self._settle_starts()

    def kept(self) -> "Search":
        """Keep this search for the scene's next one to take over. The caller may only read it."""
        _kept[_key(self.scene)] = self.explorer, self.settled
        if len(_kept) > MOST_KEPT:
            del _kept[next(iter(_kept))]
        return self

    @property
    def nodes(self) -> SceneNodes:
        assert isinstance(self.explorer.nodes, SceneNodes)
        return self.explorer.nodes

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

    @property
    def _looks_beyond(self) -> bool:
        """Whether what lies over the scene's seams is at stake."""
        return self.scene.is_closer and not self.scene.zone

    @cached_property
    def _marks(self) -> set[int]:
        """The marks at stake: the room's own and each `NEXT`, or all if `_looks_beyond`."""
        view, things = self.scene.view, enumerate(self.scene.things)
        own = {i for i, t in things if self._looks_beyond or t.name == NEXT or not view.owners[i]}
        own -= {view.rim}
        return {node for node in self.nodes.marked if node - self.nodes.first_thing in own}

    @cached_property
    def _stakes(self) -> set[int]:
        scene, ledges, own = self.scene, {*self.nodes.ledges}, self.nodes.sources
        stakes = ledges & own if scene.settings.rules.ledge_unreachable != "off" else set()
        return self._marks | (stakes | (ledges - own) if self._looks_beyond else stakes)

    @cached_property
    def ends(self) -> set[int]:
        """The nodes at which play leaves the scene. Any may be the only way out of a trap."""
        scene, nodes, things = self.scene, self.nodes, range(len(self.scene.things))
        leaving = (i for i in things if i in scene.triggers or kind_of(scene, i) != "touch")
        ledges = nodes.crossings.keys() | {*nodes.ledges} - nodes.sources
        return nodes.arrivals_at(ledges).union(nodes.first_thing + index for index in leaving)

    def _settle_starts(self) -> None:
        for entrance in self._entrances():
            self._settle(entrance)
        for node in map(self.nodes.at, self.scene.respawns):
            if node in self.nodes.starts and node not in self.settled:
                self._settle_fall(node)
        self.explorer.confirm_ways(self.reached(), self.ends)

    def _go_on_from(self, plain: "Search") -> None:
        self.explorer, self.settled = plain.explorer, plain.settled
        if self._stakes != plain._stakes:
            self.settled = set()
            self._settle_starts()
        due = self.nodes.sources if self.scene.is_thorough else set(self.scene.stuck)
        while not self.is_cramped() and (left := due & self.reached() - self.settled):
            self._settle(min(left))
        self.explorer.find_ways_out(self.scene.stuck, [])
        self.explorer.confirm_ways(self.reached(), self.ends)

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
                self.explorer.confirm_ways(self.explorer.graph.component(entrance), [entrance])
            self.settled |= self.explorer.graph.component(entrance)

    def _settle_fall(self, start: int) -> None:
        """Search from a respawn in the air, only for whether it leads anywhere new."""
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
        """The node that an arrival counts as: a visit to a restless ledge counts as the ledge.

        What a mover without a seat leads to depends on where and when it was boarded, so a visit
        to one counts only if it leads nowhere.
        """
        ledge = self.nodes.visited(node)
        if ledge is None or ledge not in self.nodes.restless:
            return node
        return node if ledge in self.nodes.unseated and self._leads_on(ledge) else ledge

    def _leads_on(self, deck: int) -> bool:
        nodes, leaving = self.nodes, self.explorer.graph.leaving
        decks = {each + nodes.first_visit: each for each in nodes.unseated}
        met = closure([deck], lambda at: (decks.get(node, node) for node in leaving[at]))
        return not met <= {nodes.death, nodes.void, *decks.values()}


def _key(scene: Scene) -> Hashable:
    """The key of a kept search. It has the motion table, because edges name its rows."""
    return replace(scene, skips_touches=False).key, motion_table(scene.physics)


def _explorer(scene: Scene) -> Explorer:
    (nodes, look), search = _first_look(scene), scene.settings.search
    explorer = explorer_for(nodes, scene.physics, search.resolution, Budget(search.budget))
    explorer.avoids = BREAK  # a chart tells only which ways break blocks
    explorer.begin_with(look)
    return explorer


@lru_cache(maxsize=MOST_KEPT)  # a room that has just been charted has its legs played next
def _first_look(scene: Scene) -> tuple[SceneNodes, Look]:
    nodes, search = SceneNodes(scene), scene.settings.search
    return nodes, first_look(nodes, scene.physics, search.resolution, search.budget)
