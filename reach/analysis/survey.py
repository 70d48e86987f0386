"""Searches a level until every verdict is settled, and proves the passes in the simulator."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property

from msgspec import Struct

from reach.analysis.engine import explorer_for
from reach.config.schema import Settings
from reach.level.model import Thing
from reach.motion.physics import Physics
from reach.results import Jump
from reach.route.play import ReplayError, Route, Stage, timed_jump
from reach.search.budget import Budget, OutOfBudget
from reach.search.edges import Edge
from reach.search.explorers.explorer import Explorer
from reach.search.graph import Graph, closure
from reach.search.nodes import Nodes, nodes_of
from reach.search.spans.span import BREAK, RIDE
from reach.simulator.player import Player
from reach.space.movers import is_timed
from reach.space.world import World

# Windows are sums of rounded numbers, so one that equals the limit may fall just short of it.
ROUNDING = 1e-4
MOST_FAILED_REPLAYS = 12
# Windows decide no reachability, so they get this share of the budget, and may go unmeasured.
WINDOWS_SHARE = 1 / 6


class Inconclusive(Exception):
    pass


class Survey(Struct, frozen=True, eq=False, dict=True):
    """A level's graph, as seen from one entrance."""

    graph: Graph
    physics: Physics
    entrance: int
    proofs: Mapping[int, Route]  # the replayed route to each reached target that needs one
    knows_windows: bool = False
    is_rushed: bool = False  # the search for easier ways ran out of budget

    @property
    def nodes(self) -> Nodes:
        return self.graph.nodes

    @cached_property
    def reached(self) -> set[int]:
        return self.graph.reached_from([self.entrance])

    @cached_property
    def finishing(self) -> set[int]:
        return self.graph.leading_to(self.nodes.with_role("goal"))

    def way(self, node: int) -> list[Edge]:
        return self.graph.way(self.entrance, node)

    def arrival_at(self, ledge: int) -> int:
        """A ledge's own node, or that of its visit if the player cannot come to rest there."""
        return ledge if ledge in self.reached else ledge + self.nodes.first_visit

    def jump(self, edge: Edge) -> Jump | None:
        return timed_jump(self.nodes, self.physics, edge) if self.knows_windows else None

    def assumes(self, node: int) -> tuple[str, ...]:
        """The roles, of "mover" and "breakable", without which a node would not be reached.

        Where either would do, they are those that its way uses.
        """
        if node not in self.reached or node in self._reached_without(*self._uses):
            return ()
        needed = tuple(role for role in self._uses if node not in self._reached_without(role))
        return needed or tuple(r for r, use in self._uses.items() if any(map(use, self.way(node))))

    def _reached_without(self, *roles: str) -> set[int]:
        if roles not in self._spared:
            uses = [self._uses[role] for role in roles]
            self._spared[roles] = self.graph.reached_from(
                [self.entrance], lambda edge: not any(use(edge) for use in uses)
            )
        return self._spared[roles]

    @cached_property
    def _spared(self) -> dict[tuple[str, ...], set[int]]:
        return {(): self.reached}

    @cached_property
    def _uses(self) -> dict[str, Callable[[Edge], bool]]:
        """For each of the level's roles that is taken on trust, whether an edge needs it."""
        decks = self.nodes.decks
        uses: dict[str, Callable[[Edge], bool]] = {
            "mover": lambda edge: edge.target in decks or bool(edge.needs & RIDE),
            "breakable": lambda edge: bool(edge.needs & BREAK),
        }
        return {role: use for role, use in uses.items() if self.nodes.with_role(role)}

    def route(self, node: int) -> Route | None:
        """The route to a node, or None if there is no way. Raises ReplayError if none replays."""
        if node in self.proofs or not (way := self.way(node)):
            return self.proofs.get(node)
        graph = self.graph
        while True:
            try:
                return self.stage.play(self.start, self.stage.measured(way))
            except ReplayError as error:
                graph = graph.without(error.edge)
                if not (way := graph.way(self.entrance, node)):
                    raise

    @property
    def start(self) -> Player:
        return self.stage.simulator.place(*self.nodes.starts[self.entrance])

    @cached_property
    def stage(self) -> Stage:
        return Stage(self.nodes, self.physics)


def tightest_allowed(settings: Settings) -> float:
    """The narrowest window that is no `tight-jump`, in ticks. It is 0 with the rule off."""
    if settings.rules.tight_jump == "off":
        return 0
    return settings.rules.min_window * settings.tick_rate - ROUNDING


def replays_pickups(things: Iterable[Thing], physics: Physics) -> bool:
    """Whether the search may be wrong about a level, so that pickups need replaying too.

    It does not use an engine's collisions, and knows where only one timed mover is at a time.
    """
    return bool(physics.engine) or any(map(is_timed, things))


def survey(
    world: World,
    physics: Physics,
    settings: Settings,
    budget: Budget,
    explain: bool,
    prove: bool = True,
    every_ledge: bool = True,
) -> Survey:
    """Search a level from its spawn. The flags are those of `analyse`."""
    timing = explain or settings.rules.tight_jump != "off"
    explorer = explorer_for(nodes_of(world), physics, settings.search.resolution, budget)
    nodes = explorer.nodes
    [spawn], wanted = nodes.with_role("spawn"), nodes.with_role("goal", "pickup")
    targets = sorted({*wanted, *nodes.with_role("forbidden")})
    replayed = (
        targets
        if replays_pickups(world.level.things, physics)
        else nodes.with_role("goal", "forbidden")
    )
    stakes = {*targets, *(nodes.listed if settings.rules.ledge_unreachable != "off" else ())}
    explorer.avoids = explorer.eases_by = RIDE | BREAK
    explorer.look_from_everywhere()
    shown, knows_windows = wanted if explain else (), True

    def search() -> None:
        nonlocal knows_windows
        _explore(explorer, spawn, stakes, every_ledge)
        if timing:
            knows_windows = measure_windows(explorer, settings, spawn, [*wanted, *replayed], shown)

    proofs = proved(explorer, spawn, replayed if prove or physics.engine else (), search)
    refuse_doubt(explorer, [spawn], stakes)
    if spawn in explorer.graph.leading_to(nodes.with_role("goal")):
        refuse_doubtful_traps(explorer, [spawn], settings)
    return Survey(explorer.graph, physics, spawn, proofs, knows_windows, explorer.is_rushed)


def _explore(explorer: Explorer, spawn: int, stakes: set[int], every_ledge: bool) -> None:
    goals = explorer.nodes.with_role("goal")
    if every_ledge or not _is_settled(explorer.graph, spawn, stakes):
        explorer.find_all([spawn], stakes)
    if spawn in explorer.graph.leading_to(goals):
        explorer.find_ways_in([spawn], stakes)
        explorer.find_ways_out([spawn], goals)


def proved(
    explorer: Explorer, spawn: int, targets: Collection[int], search: Callable[[], None]
) -> dict[int, Route]:
    """A replayed route to each reached target. `search` is run again as long as edges fail."""
    nodes, stage = explorer.nodes, Stage(explorer.nodes, explorer.physics)
    for _ in range(MOST_FAILED_REPLAYS):
        bans, proofs, has_failed = len(explorer.banned), {}, False
        search()
        graph = explorer.graph
        for node in targets:
            try:
                if way := graph.way(spawn, node):
                    proofs[node] = stage.play(stage.simulator.place(*nodes.starts[spawn]), way)
            except ReplayError as error:
                has_failed = True
                explorer.ban(error.edge)
        if not has_failed and len(explorer.banned) == bans:
            return proofs
    raise Inconclusive(_doubt(nodes, list(explorer.banned.values())[-1]))


def _is_settled(graph: Graph, spawn: int, stakes: set[int]) -> bool:
    """Whether all that is at stake is reached, and no trap can lie in what is not reached."""
    nodes = graph.nodes
    unsure = set(nodes.ledges) - graph.leading_to(nodes.with_role("goal"))
    needed = stakes | nodes.unsealed(unsure | nodes.marked | nodes.decks, nodes.starts)
    return needed <= graph.reached_from([spawn]) and nodes.world.edges.bottom != "open"


def measure_windows(
    explorer: Explorer,
    settings: Settings,
    entrance: int,
    targets: Collection[int],
    shown: Collection[int] = (),
) -> bool:
    """Measure the windows on the ways to targets. False if over budget: they stay estimates."""
    budget, least = explorer.budget, tightest_allowed(settings)
    try:
        if settings.rules.tight_jump != "off":
            explorer.budget = Budget(budget.limit * WINDOWS_SHARE)
            explorer.find_easier_ways(entrance, targets, least, shown)
        explorer.budget = Budget(budget.limit * WINDOWS_SHARE)
        explorer.measure_ways(entrance, targets)
    except OutOfBudget:
        return False
    finally:
        explorer.budget = budget
    return True


def refuse_doubt(explorer: Explorer, sources: Collection[int], stakes: set[int]) -> None:
    """Raise Inconclusive if an edge that did not replay, but may be possible, decides a verdict.

    It does if it would lead to one of `stakes` that the sources do not lead to.
    """
    graph, doubted = explorer.graph, explorer.doubted
    reached = graph.reached_from(sources) if doubted else set()

    def onward(node: int) -> set[int]:
        return {*graph.leaving[node], *(edge.target for edge in doubted if edge.source == node)}

    for edge in (edge for edge in doubted if edge.source in reached):
        beyond = closure({edge.target} - reached, lambda node: onward(node) - reached)
        if beyond & stakes and not explorer.rules_out(edge):
            raise Inconclusive(_doubt(graph.nodes, edge))


def minds_doubtful_traps(settings: Settings) -> bool:
    """Whether a way out that is in doubt can make a level inconclusive."""
    return settings.rules.softlock != "off" or settings.rules.dead_end == "error"


def refuse_doubtful_traps(
    explorer: Explorer, entrances: Collection[int], settings: Settings
) -> None:
    graph, goals = explorer.graph, explorer.nodes.with_role("goal")
    if explorer.doubted and minds_doubtful_traps(settings):
        deaths = [explorer.nodes.death] * (settings.rules.dead_end != "error")
        ending = graph.leading_to([*goals, *deaths])
        refuse_doubt(explorer, graph.reached_from(entrances) - ending, graph.leading_to(goals))


def _doubt(nodes: Nodes, edge: Edge) -> str:
    return f"{ReplayError(nodes, edge)} in the simulator, and no other way was found"
