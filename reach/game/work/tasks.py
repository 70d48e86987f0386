"""The heavy work on one scene. A task stands alone, so it can be cached or sent to a process."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from reach.analysis.left_behind import Stranding, strandings
from reach.analysis.misses import explain_misses
from reach.analysis.misses.reason import Reason, remoteness
from reach.analysis.routes import part_of
from reach.analysis.survey import Inconclusive, Survey, refuse_doubt
from reach.game.scenes.chart import Chart, Exit
from reach.game.scenes.nodes import SceneNodes
from reach.game.scenes.scene import Scene
from reach.game.work.breaking import holed_steps
from reach.game.work.charting import chart_of
from reach.game.work.legs import Legs
from reach.game.work.search import Search
from reach.results import Jump, Point, tightest
from reach.search.budget import OutOfBudget, exhausted
from reach.space.timetable import Parked

Result = TypeVar("Result", bound=Struct)
Line = tuple[Point, ...]


@dataclass(frozen=True)
class Task(Generic[Result]):
    scene: Scene

    @property
    def key(self) -> str:
        facts = [value for name, value in vars(self).items() if name != "scene"]
        return ascii((type(self).__name__, self.scene.key, facts))

    @property
    def returns(self) -> type[Result]:
        """The type of the result. It has a `doubt`, which says why there is no answer."""
        raise NotImplementedError

    def answer(self) -> Result:
        raise NotImplementedError


Known = Callable[[Task[Result]], Result | None]  # the result of a task that is done
Likely = Callable[[Known[Result]], Iterable[Task[Result]]]


class Worker(Protocol):
    """Does `run` on each task. With processes to spare, it may do some `likely` ones ahead."""

    def __call__(
        self, tasks: Sequence[Task[Result]], likely: Likely[Result] | None = None, /
    ) -> list[Result]: ...


def run(task: Task[Result]) -> Result:
    try:
        return task.answer()
    except Inconclusive as error:
        return task.returns(doubt=str(error))
    except OutOfBudget:
        return task.returns(doubt=exhausted(task.scene.settings.search.budget))


def in_turn(tasks: Sequence[Task[Result]], _: object = None) -> list[Result]:
    return list(map(run, tasks))


class Charting(Task[Chart]):
    returns = Chart

    def answer(self) -> Chart:
        return chart_of(Search(self.scene).kept())


class Breaches(Struct, frozen=True):
    steps: tuple[tuple[Exit, ...], ...] = ()
    doubt: str = ""


@dataclass(frozen=True)
class Breaching(Task[Breaches]):
    """For each of some exits that break blocks, a step for every hole that it may leave."""

    between: tuple[tuple[tuple[int, ...], tuple[int, ...]], ...]  # the nodes before and behind each
    returns = Breaches

    def answer(self) -> Breaches:
        search = Search(self.scene).kept()
        return Breaches(tuple(holed_steps(search, *ends) for ends in self.between))


class Proof(Struct, frozen=True, cache_hash=True):
    jumps: tuple[Jump, ...] = ()  # that need timing
    is_tight: bool = False  # the tightest jump is too tight; the others may not have been eased
    arc: Line = ()  # of the tightest jump
    paths: tuple[Line, ...] = ()  # of the feet, leaving out rides
    assumes: tuple[str, ...] = ()
    started: Parked = ()  # the `once` movers that it rides
    is_rushed: bool = False  # the search for an easier way was cut short
    doubt: str = ""

    @property
    def is_faulty(self) -> bool:
        return bool(self.doubt) or self.is_tight


class Proofs(Struct, frozen=True):
    each: tuple[Proof, ...] = ()
    doubt: str = ""


@dataclass(frozen=True)
class Proving(Task[Proofs]):
    """Plays the legs from one start to some exits in the simulator."""

    start: Point
    exits: tuple[Exit, ...]
    returns = Proofs

    def answer(self) -> Proofs:
        legs = Legs(self.scene, self.start, self.exits)
        return Proofs(tuple(self._proof(legs, each) for each in self.exits))

    def _proof(self, legs: Legs, exit_: Exit) -> Proof:
        try:
            route, assumes, is_rushed = legs.play(exit_)
        except Inconclusive as error:
            return Proof(doubt=str(error))
        flights = {leg.jump: leg.flight for leg in route.legs if leg.jump}
        least = tightest(flights)
        is_tight = bool(least and self.scene.tightness(least.window_ticks))
        arc = _drawn(part_of(flights[least], least) if least else ())
        played = (leg for leg in route.legs if not any(given.ride_to for given in leg.inputs))
        drawn = () if exit_.kind == "touch" else played  # a level may have hundreds of coins
        paths = tuple(_drawn((at.x, at.y) for at in leg.states) for leg in drawn)
        return Proof((*flights,), is_tight, arc, paths, assumes, route.started, is_rushed)


def _drawn(points: Iterable[Point]) -> Line:
    return tuple((round(x, 1), round(y, 1)) for x, y in points)


class Strandings(Struct, frozen=True):
    each: tuple[Stranding, ...] = ()
    doubt: str = ""


@dataclass(frozen=True)
class Leaving(Task[Strandings]):
    """Finds where letting a `once` mover go strands the player."""

    entrances: tuple[int, ...]
    exits: tuple[int, ...]  # the nodes beyond which the game can be finished
    returns = Strandings

    def answer(self) -> Strandings:
        scene = self.scene
        graph = Search(scene).kept().graph
        survey = Seen(graph, scene.physics, 0, {}, entrances=self.entrances)
        return Strandings((*strandings(survey, scene.settings.search, self.exits),))


class Doubts(Struct, frozen=True):
    doubt: str = ""


@dataclass(frozen=True)
class Doubting(Task[Doubts]):
    """Asks whether a flight that is in doubt leads to a thing, or out of a trap."""

    reached: tuple[int, ...]  # nodes
    things: tuple[int, ...]
    stuck: tuple[int, ...]  # those of `reached` that seem to be traps
    returns = Doubts

    def answer(self) -> Doubts:
        search = Search(self.scene)
        things = {search.nodes.first_thing + index for index in self.things}
        refuse_doubt(search.explorer, self.reached, things)
        refuse_doubt(search.explorer, self.stuck, search.ends.union(self.reached))
        return Doubts()


class Misses(Struct, frozen=True):
    by_thing: dict[int, Reason] = {}
    doubt: str = ""


@dataclass(frozen=True)
class Explaining(Task[Misses]):
    """Says why things are not touched; or, of a next room, why nothing in it is reached."""

    entrances: tuple[int, ...]
    things: tuple[int, ...]
    rooms: tuple[int, ...]  # those of `things` that stand for next rooms
    stood_at: tuple[Point, ...]  # on ledges that are reached in other scenes, in any room in view
    returns = Misses

    def answer(self) -> Misses:
        search = Search(self.scene).kept()
        nodes, first = copy(search.nodes), search.nodes.first_thing
        ledges = {ledge for at in self.stood_at if (ledge := nodes.ledge_at(at)) is not None}
        nodes.sources, nodes.home = nodes.sources | ledges, None
        graph, entrances = replace(search.graph, nodes=nodes), [*self.entrances, *ledges]
        survey = Seen(graph, self.scene.physics, 0, {}, entrances=entrances)
        inside = {index: self._inside(nodes, index) for index in self.rooms}
        aims = {first + index for index in self.things}.union(*inside.values())
        misses = explain_misses(survey, aims - survey.reached)
        found = {index: misses[first + index] for index in self.things if first + index in misses}
        for index, some in inside.items():
            reasons = [misses[node] for node in sorted(some) if node in misses]
            best = min(reasons, key=lambda reason: remoteness(reason.miss()), default=None)
            # To get into a room only to fall out of it mends nothing, so that is the last resort.
            if best and (best.source or index not in found):
                found[index] = best
        return Misses(found)

    def _inside(self, nodes: SceneNodes, index: int) -> set[int]:
        """The ledges and the other marks of the room that a mark fills."""
        view, first = self.scene.view, nodes.first_thing
        marks = {node for node in nodes.marked if view.owners[node - first] == view.owners[index]}
        return nodes.ledges_in(view.frames[view.owners[index]]) | marks - {first + index}


class Seen(Survey, frozen=True, kw_only=True):
    """A survey from several entrances at once."""

    entrances: Sequence[int]

    @cached_property
    def reached(self) -> set[int]:
        return self.graph.reached_from(self.entrances)
