"""The places that a way to a target may lead through, whether or not the player gets to them.

They are the graph's nodes, and after those the mouths of passages and the areas, such as ladders.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from itertools import pairwise, product

import numpy as np
import shapely

from reach.analysis.misses.obstacles import lines
from reach.analysis.misses.passages import Passage, find_shafts, find_tunnels
from reach.analysis.misses.terrain import Terrain
from reach.analysis.survey import Survey
from reach.level.model import Point
from reach.search.budget import Budget, coarsest
from reach.search.look import look_allowance
from reach.search.simple import SimpleSweep
from reach.space.faces import NONE
from reach.space.pieces import Pieces, Segments
from reach.space.walls import TERRAIN
from reach.space.world import CONTACT


class Places:
    def __init__(self, survey: Survey, terrain: Terrain, targets: Collection[int]) -> None:
        self._nodes = nodes = survey.nodes
        # For each place: the line that the feet leave it from, and the one they have to get to.
        self.footings: dict[int, list[Point]] = {n: [at] for n, at in nodes.starts.items()}
        self.outlines: dict[int, list[list[Point]]] = defaultdict(list)
        self.onward: list[list[int]] = [list(edges) for edges in survey.graph.leaving]
        self.passages: dict[int, list[tuple[int, Passage]]] = defaultdict(list)
        self.areas: set[int] = set()

        self._add_ledges(survey.reached)
        marks, pieces = {*targets, *nodes.starts}, nodes.world.marks.pieces
        for piece, node in enumerate((pieces.owner + nodes.first_thing).tolist()):
            if node in marks:
                self.outlines[node].append(_ring(pieces, piece))
        self._add_passages(self._find_passages(terrain, marks))
        self._add_areas(survey)
        for place in survey.reached:
            self.outlines.pop(place, None)

    def _add_ledges(self, reached: set[int]) -> None:
        nodes, world = self._nodes, self._nodes.world
        (left, _, right, _), form = world.frame, world.first_faces.form.tolist()
        mover = world.timetable.mover[world.ledge_stations].tolist()
        is_away = world.timetable.is_away[world.ledge_stations].tolist()
        deck_of = {mover[deck]: deck for deck in nodes.decks if not form[deck]}
        for ledge, points in enumerate(world.ledges.points):
            line = [(min(max(x, left), right), y) for x, y in points]
            if ledge in nodes.sources:
                self.footings[ledge] = line
            # One deck stands for a timed mover, wherever it is met.
            place = ledge if ledge in nodes.sources else deck_of.get(mover[ledge])
            if place is None or form[ledge] or is_away[ledge]:
                continue
            # A ledge that is run across, but cannot be stopped on, is not what is missed.
            if place + nodes.first_visit not in reached:
                self.outlines[place].append(line)
            elif place not in reached:
                self.onward[place] = []  # these flights begin where the player may never be

    def _find_passages(self, terrain: Terrain, marks: Collection[int]) -> Iterator[Passage]:
        """A tunnel that is entered from a ledge is entered as low as the body can get."""
        nodes = self._nodes
        yield from find_shafts(nodes, terrain, marks)
        heights = [form.height or nodes.world.body.height for form in nodes.world.forms]
        lowest = heights.index(min(heights))
        for form in {0, lowest}:
            for tunnel in find_tunnels(nodes, terrain, marks, form):
                if not lowest or form == lowest * (self._ledge_at(tunnel.mouth) != NONE):
                    yield tunnel

    def _add_passages(self, passages: Iterable[Passage]) -> None:
        """A mouth that is on no ledge is two places, so that no way uses it as a foothold."""
        ledge_at, way_in = cache(self._ledge_at), cache(lambda mouth: self._add([mouth]))

        @cache
        def way_out(mouth: Point) -> int:
            self.footings[len(self.onward)] = [mouth]
            self.onward.append([])
            return len(self.onward) - 1

        def place(mouth: Point, new: Callable[[Point], int]) -> int:
            return new(mouth) if ledge_at(mouth) == NONE else ledge_at(mouth)

        for passage in passages:
            end = passage.end if isinstance(passage.end, int) else place(passage.end, way_out)
            self.passages[place(passage.mouth, way_in)].append((end, passage))

    def _ledge_at(self, point: Point) -> int:
        world, (x, y) = self._nodes.world, point
        for form, aside in product(range(len(world.forms)), (0, -CONTACT, CONTACT)):
            face = world.floor_at(x + aside, y, form=form)
            if face != NONE and (ledge := int(world.ledges.of_face[face])) in self._nodes.sources:
                return ledge
        return NONE

    def _add_areas(self, survey: Survey) -> None:
        """Where an area leads is found by setting the player down in it."""
        world, points = self._nodes.world, {}
        for pieces in (zones.pieces for zones in world.areas.values()):
            x, y = shapely.get_coordinates(shapely.centroid(pieces.polygons)).round(6).T
            for piece in (~world.solids.contain(x, y)).nonzero()[0].tolist():
                point = float(x[piece]), float(y[piece])
                if self._ledge_at(point) == NONE:
                    points[self._add(_ring(pieces, piece))] = point
        if points:
            physics = survey.physics
            budget = Budget(look_allowance(len(points)))
            sweep = SimpleSweep(self._nodes, physics, coarsest(physics), budget)
            sweep.points, self.areas = points, set(points)
            sweep.add(points)
            for edge in sweep.finish():
                self.onward[edge.source].append(edge.target)

    def outline(self, place: int) -> Segments:
        return sides_of((place, line) for line in self.outlines[place])

    def walls_under(self, ledge: int, depth: float, to_grip: bool = False) -> Segments:
        """From each end of a ledge, as far down as there is a wall, and no more than `depth`."""
        outline = self.outline(ledge)
        x, y = np.array([[outline.x0[0], outline.x1[-1]], [outline.y0[0], outline.y1[-1]]])
        inside, height = x + CONTACT * np.array([1, -1]), np.zeros(2)
        probes = lines(inside, y + 2 * CONTACT, inside, y + depth)
        end, kind, entry, exit_ = self._nodes.world.solids.clip(probes)
        counts = (entry <= 0) & ((kind == TERRAIN) | (not to_grip))
        np.maximum.at(height, end[counts], exit_[counts])
        return lines(x, y, x, y + height.clip(0, depth))[height > 0]

    def _add(self, outline: list[Point]) -> int:
        self.outlines[len(self.onward)].append(outline)
        self.onward.append([])
        return len(self.onward) - 1


def sides_of(polylines: Iterable[tuple[int, list[Point]]]) -> Segments:
    """From pairs of an owner and a line. A single point is a side of no length."""
    rows = [
        (*start, *end, owner)
        for owner, points in polylines
        for start, end in pairwise(points * 2 if len(points) == 1 else points)
    ]
    x0, y0, x1, y1, owner = np.reshape(rows, (-1, 5)).astype(float).T
    return Segments(x0, y0, x1, y1, owner.astype(np.int64))


def _ring(pieces: Pieces, piece: int) -> list[Point]:
    """Just inside it, since to brush a piece is not to touch it."""
    inner = pieces.polygons[piece].buffer(-CONTACT / 10, join_style="mitre")
    return [(x, y) for x, y in shapely.get_coordinates(inner or pieces.polygons[piece]).tolist()]
