"""The summary of a scene's search: all that the game needs of it, and what is cached."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Literal

from msgspec import Struct, structs

from reach.analysis.blocks import Blocks
from reach.game.scenes.scene import NEAR, Scene
from reach.results import Point
from reach.search.edges import Edge
from reach.search.graph import closure
from reach.search.nodes import Site
from reach.space.faces import NONE

Kind = Literal["move", "step", "touch", "door", "goal", "death", "void"]


def kind_of(scene: Scene, index: int) -> Kind:
    """The kind of the exit that meets one of a scene's things."""
    role = scene.things[index].role
    return "door" if role == "link" else "goal" if role == "goal" else "touch"


class Exit(Struct, frozen=True, array_like=True):
    """Something that can be done from a part of a scene.

    A "move" leads to another part. A "step" ends at rest in another scene: over a seam, or with a
    new flag, checkpoint or hole. A "touch" and the "void" lead nowhere.
    """

    kind: Kind
    source: int = 0  # nodes of the scene's graph
    target: int = 0
    take_off: Point = (0.0, 0.0)
    end: Point = (0.0, 0.0)
    thing: int | None = None  # that is touched, taken, finished at or bounced on
    part: int | None = None
    touched: tuple[int, ...] = ()  # the triggers on the way, in order
    ledge: int = NONE  # where the player comes to rest, numbered as in the scene after the touches
    landing: tuple[Point, ...] = ()  # the corners of that ledge
    is_walk: bool = False  # along the ledge, to `end`
    effort: float = 0.0  # 0 for a walk, and about 1 for a jump that needs no timing
    tightness: float = 0.0  # `Scene.tightness` of its estimated window
    origin: Site | None = None  # of the take-off; a hub has none
    blocks: Blocks = ()  # the breakable blocks that it passes through, broken already or not
    breaks: bool = False  # every flight to its target breaks blocks, and the chart keeps no hole

    @property
    def is_exact(self) -> bool:
        """Whether no other flight to its target would lead to the same scene."""
        return bool(self.touched or self.blocks)

    @property
    def aim(self) -> int:
        """The node to which any way will do."""
        return self.source if self.is_exact else self.target

    @property
    def gist(self) -> object:
        return self.kind, self.thing, self.touched, self.ledge


def timed(exit_: Exit, scene: Scene, edge: Edge) -> Exit:
    """The exit, with the effort and the tightness of an edge's flight."""
    effort = round(edge.changes / 2 + 0.5 / (0.05 + edge.window * scene.physics.dt), 2)
    return structs.replace(exit_, effort=effort, tightness=scene.tightness(edge.window))


class Ledge(Struct, frozen=True, array_like=True):
    points: tuple[Point, ...]
    part: int | None  # None if no start leads to it
    is_listed: bool = True  # it is no mover's deck, and the plain body stands on it
    wedge: str = ""  # in words, if an engine holds the body fast here
    sets_off: int | None = None  # the `once` mover that starts here
    parks: bool = False  # that mover can be stood on at its end

    def point_at(self, x: float) -> Point:
        x = min(max(x, self.points[0][0]), self.points[-1][0])
        (x0, y0), (x1, y1) = next(pair for pair in pairwise(self.points) if x <= pair[1][0])
        return x, y0 + (y1 - y0) * (x - x0) / (x1 - x0 or 1)

    def distance(self, point: Point) -> float:
        return math.dist(point, self.point_at(point[0]))

    def overlaps(self, other: "Ledge") -> bool:
        """Whether two ledges share more than a joint. Scenes cut a floor in different ways."""
        (a, b), (c, d) = ((each.points[0][0], each.points[-1][0]) for each in (self, other))
        left, right = max(a, c), min(b, d)
        is_stretch = right - left >= min(b - a, d - c, NEAR)
        return is_stretch and other.distance(self.point_at((left + right) / 2)) <= NEAR

    @property
    def middle(self) -> Point:
        (x0, y0), (x1, y1) = self.points[(len(self.points) - 1) // 2 :][:2]
        return (x0 + x1) / 2, (y0 + y1) / 2


def is_on(point: Point, ledges: Iterable[Ledge]) -> bool:
    return any(ledge.distance(point) <= NEAR for ledge in ledges)


class Part(Struct, frozen=True, array_like=True):
    """Places that lead to each other with no tight jump.

    One with no nodes is a spring or an updraft that nobody gets out of.
    """

    nodes: tuple[int, ...]
    exits: tuple[Exit, ...]
    visits: tuple[int, ...]  # the ledges that are stood on from here, at rest or not
    is_settled: bool  # all that it leads to has been looked for
    is_aloft: bool = False  # it is only a start, where the player cannot rest


class Chart(Struct, frozen=True, array_like=True):
    ledges: tuple[Ledge, ...] = ()  # the scene's own
    parts: tuple[Part, ...] = ()
    starts: tuple[int | None, ...] = ()  # the part of each; None if it is in a wall
    is_cramped: bool = False  # a flight gets to the rim of the view
    is_whole: bool = False  # a modest search found that all of the scene leads to all the rest
    notes: tuple[str, ...] = ()
    has_doubts: bool = False  # it lacks a flight that did not replay, but may be possible
    doubt: str = ""  # why the search has no answer

    def beyond(self, part: Part) -> set[int]:
        """The indices of the parts that a part leads to in this scene, with no block broken."""

        def onward(index: int) -> Iterator[int]:
            return (e.part for e in self.parts[index].exits if e.part is not None and not e.breaks)

        return closure([self.parts.index(part)], onward)

    def starts_of_movers(self, parts: Iterable[Part]) -> Iterator[Ledge]:
        """The ledges, visited from some parts, on which a `once` mover is set off."""
        ledges = (self.ledges[visit] for part in parts for visit in part.visits)
        return (ledge for ledge in ledges if ledge.sets_off is not None)

    def around(self, part: Part) -> frozenset[Ledge]:
        parts = self.beyond(part)
        return frozenset(Ledge(each.points, None) for each in self.ledges if each.part in parts)

    def ledge_at(self, point: Point) -> Ledge | None:
        level_with = (each for each in self.ledges if each.points[0][0] - NEAR <= point[0])
        near = [each for each in level_with if point[0] <= each.points[-1][0] + NEAR]
        best = min(
            near,
            key=lambda each: (round(each.distance(point), 2), not each.is_listed),
            default=None,
        )
        return best if best and best.distance(point) <= NEAR else None
