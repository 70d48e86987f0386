"""The places that a way to a target may lead through, whether or not the player gets to them.

They are the graph's nodes, and after those the mouths of passages, the areas, such as ladders, and
the timed movers that have no node.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise, product

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from reach.analysis.misses.areas import Areas, inner
from reach.analysis.misses.obstacles import lines
from reach.analysis.misses.passages import Passage, find_shafts, find_tunnels
from reach.analysis.misses.terrain import Terrain
from reach.analysis.survey import Survey
from reach.level.model import Point
from reach.motion.physics import Physics
from reach.search.steps.open_air import open_air_range
from reach.space.faces import FIXED, NONE, Faces
from reach.space.pieces import Segments
from reach.space.walls import TERRAIN
from reach.units import CONTACT


class Places:
    def __init__(self, survey: Survey, terrain: Terrain, targets: Collection[int]) -> None:
        self._nodes = nodes = survey.nodes
        self.reached = survey.reached
        # The scale of a step: a jump's height, or the body's if that is more.
        self.rise = max(open_air_range(survey.physics).rise, nodes.world.body.height)
        # For each place: the lines that the feet leave it from, and those they have to get to.
        self.footings: dict[int, list[list[Point]]] = defaultdict(list)
        self.footings |= {node: [[at]] for node, at in nodes.starts.items()}
        self.outlines: dict[int, list[list[Point]]] = defaultdict(list)
        belts = {belt + nodes.first_visit: belt for belt in nodes.carrying}  # they are only visited
        self.onward = [[belts.get(node, node) for node in edges] for edges in survey.graph.leaving]
        self.passages: dict[int, list[tuple[int, Passage]]] = defaultdict(list)
        self.movers: dict[int, int] = {}  # the timed ones, each with its earliest deck
        self._known = known = nodes.sources.union(targets)  # a target may lie in the next room
        own = (ledge if ledge in known else NONE for ledge in range(nodes.first_visit))
        self.of_ledge = np.array([*own, NONE])  # each ledge's place; the last entry is for NONE
        self._stations: dict[int, list[int]] = defaultdict(list)  # one for each outline line

        self._add_ledges()
        marks, pieces = {*targets, *nodes.starts}, nodes.world.marks.pieces
        floors = nodes.world.faces.fixed_floors
        covered = floors[~floors.safe]
        for piece, node in enumerate((pieces.owner + nodes.first_thing).tolist()):
            if node in marks:
                self.outlines[node] += _rings(pieces.polygons[piece])
                self.outlines[node] += _floors_in(pieces.polygons[piece], covered)
        self._add_passages(self._find_passages(terrain, marks))
        self.areas = Areas(nodes.world, len(self.onward), self._ledge_at)
        self._add_areas(survey.physics)
        for place in survey.reached:
            self.outlines.pop(place, None)

    def _add_ledges(self) -> None:
        nodes, world, reached = self._nodes, self._nodes.world, self.reached
        (left, _, right, _), form = world.frame, world.first_faces.form.tolist()
        tops = [[(min(max(x, left), right), y) for x, y in each] for each in world.ledges.points]
        self.footings |= {ledge: [tops[ledge]] for ledge in self._known if nodes.is_ledge(ledge)}
        self._add_movers(tops)
        is_away = world.timetable.is_away[world.ledge_stations].tolist()
        is_open = [each.allows_rest and not each.height for each in world.forms]  # to a flight
        for ledge, place in enumerate(self.of_ledge[:-1].tolist()):
            if place == NONE or not is_open[form[ledge]] or is_away[ledge]:
                continue
            # A ledge that is run across, but cannot be stopped on, is not what is missed.
            if not (nodes.is_ledge(place) and place + nodes.first_visit in reached):
                self.outlines[place].append(tops[ledge])
                self._stations[place].append(int(world.ledge_stations[ledge]))
            elif place not in reached:
                self.onward[place] = []  # these flights begin where the player may never be

    def _add_movers(self, tops: list[list[Point]]) -> None:
        """One place stands for a timed mover wherever it is met: its first deck, if it has one."""
        nodes, world = self._nodes, self._nodes.world
        station, is_upright = world.first_faces.station, world.first_faces.form == 0
        timetable = world.timetable
        mover = np.where(timetable.moves[station] & is_upright, timetable.mover[station], NONE)
        for each in np.unique(mover[mover != NONE]):
            decks = (mover == each).nonzero()[0]
            firsts = nodes.decks.intersection(decks.tolist())
            place = max(firsts) if firsts else self._add()
            self.of_ledge[decks[self.of_ledge[decks] == NONE]] = place
            left, top, right, _ = world.ledge_boxes[decks].T
            furthest = {*decks[[left.argmin(), top.argmin(), right.argmax()]].tolist()}
            if not firsts or place in self._known:
                self.footings[place] += [tops[deck] for deck in sorted(furthest)]
            self.movers[place] = int(decks[station[decks].argmin()])

    def _find_passages(self, terrain: Terrain, marks: Collection[int]) -> Iterator[Passage]:
        """The shafts and tunnels. A tunnel entered from a ledge is measured for the lowest form."""
        nodes = self._nodes
        yield from find_shafts(nodes, terrain, marks)
        heights = [form.height or nodes.world.body.height for form in nodes.world.forms]
        lowest = heights.index(min(heights))
        for form in {0, lowest}:
            for tunnel in find_tunnels(nodes, terrain, marks, form):
                if not lowest or form == lowest * (self._ledge_at(tunnel.mouth) != NONE):
                    yield tunnel

    def _add_passages(self, passages: Iterable[Passage]) -> None:
        """Add passages. A mouth on no ledge is two places, so that no way uses it as a foothold."""
        ledge_at = cache(self._ledge_at)
        way_in = cache(lambda mouth: self._add(outline=[[mouth]]))
        way_out = cache(lambda mouth: self._add(footing=[[mouth]]))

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

    def _add_areas(self, physics: Physics) -> None:
        for place, shape in self.areas.shapes.items():
            across = self.areas.footings(place, self.rise)
            self._add(_rings(shape) + across, across)
        for source, target in self.areas.flights(self._nodes, physics):
            self.onward[source].append(target)

    def outline(self, place: int) -> Segments:
        """The sides of a place, each owned by the station at which it is there, or by FIXED."""
        parts = self.outlines[place]
        return sides_of(zip(self._stations.get(place) or [FIXED] * len(parts), parts, strict=True))

    def walls_under(self, ledge: int, depth: float, to_grip: bool = False) -> Segments:
        """The walls that go down from the two ends of a ledge, cut off at `depth`."""
        outline = self.outline(ledge)
        x, y = np.array([[outline.x0[0], outline.x1[-1]], [outline.y0[0], outline.y1[-1]]])
        inside, height = x + CONTACT * np.array([1, -1]), np.zeros(2)
        probes = lines(inside, y + 2 * CONTACT, inside, y + depth)
        end, kind, entry, exit_ = self._nodes.world.solids.clip(probes)
        counts = (entry <= 0) & ((kind == TERRAIN) | (not to_grip))
        np.maximum.at(height, end[counts], exit_[counts])
        return Segments(x, y, x, y + height.clip(0, depth), np.full(2, FIXED))[height > 0]

    def _add(self, outline: Sequence[list[Point]] = (), footing: Sequence[list[Point]] = ()) -> int:
        place = len(self.onward)
        self.onward.append([])
        self.footings[place] += footing
        if outline:
            self.outlines[place] += outline
        return place


def sides_of(polylines: Iterable[tuple[int, list[Point]]]) -> Segments:
    """The segments of some polylines, each given with its owner. A lone point has length 0."""
    rows = [
        (*start, *end, owner)
        for owner, points in polylines
        for start, end in pairwise(points * 2 if len(points) == 1 else points)
    ]
    x0, y0, x1, y1, owner = np.reshape(rows, (-1, 5)).astype(float).T
    return Segments(x0, y0, x1, y1, owner.astype(np.int64))


def _floors_in(mark: shapely.Polygon, faces: Faces) -> list[list[Point]]:
    """The parts of floors that lie inside a mark.

    A mark that ends a flight leaves no ledge under it, though it may be met only from that floor.
    """
    left, top, right, bottom = mark.bounds
    near = (faces.x1 >= left) & (faces.x0 <= right) & (faces.y0 >= top) & (faces.y0 <= bottom)
    corners = np.column_stack([faces.x0[near], faces.y0[near], faces.x1[near], faces.y1[near]])
    cuts = shapely.intersection(shapely.linestrings(corners.reshape(-1, 2, 2)), mark)
    return [[(x, y) for x, y in cut.coords] for cut in np.asarray(cuts) if cut.length]


def _rings(shape: BaseGeometry) -> list[list[Point]]:
    """The rings of a shape, moved just inside it, since to brush a shape is not to touch it."""
    rings = shapely.get_rings(shapely.get_parts(inner(shape, CONTACT / 10)))
    return [[(x, y) for x, y in shapely.get_coordinates(ring).tolist()] for ring in rings]
