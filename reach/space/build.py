"""Building a world: a layout for each form of the body, joined and indexed."""

from functools import cache, lru_cache, partial

import numpy as np
import shapely
from msgspec.structs import replace

from reach.config.schema import Body, Edges, Settings
from reach.level.model import Bounds, Level, Thing
from reach.moves.areas import areas_of
from reach.moves.tick import PLAIN
from reach.space.contacts import find_contacts
from reach.space.faces import LAYERS, Faces
from reach.space.grid import Grid
from reach.space.layout import Layout
from reach.space.ledges import find_ledges
from reach.space.movers import find_stations
from reach.space.pieces import Pieces
from reach.space.timetable import Timetable
from reach.space.walls import Walls, wall_layer
from reach.space.world import World
from reach.space.zones import Zones
from reach.units import CONTACT, FAR

# Roles that kill a player who has no move that survives them.
PERILS = frozenset({"water"})


def world_for(level: Level, settings: Settings, hurt_kills: bool = False) -> World:
    """The level's world, cached: settings that leave the geometry alone give the same object."""
    moves = [move for _, move in settings.moves()]
    heights = tuple(sorted({0.0, *(move.form.height for move in moves)}))
    perils = PERILS - {move.survives for move in moves}
    body, pinch = settings.body, 0.0
    if engine := settings.engine_table:  # an engine climbs steps by its own rules
        pull = settings.jump.arc(settings.run.speed).fall_gravity / settings.tick_rate**2
        wider, taller = (4 * CONTACT * jams for jams in engine.jams(pull))
        width, height = body.width + wider, body.height + taller
        body, pinch = replace(body, width=width, height=height, step_height=0), engine.pinch
    edges, tick_rate = settings.edges, settings.tick_rate
    return _kept(level, body, edges, hurt_kills, tick_rate, heights, perils, pinch)


def build_world(
    level: Level,
    body: Body,
    edges: Edges,
    hurt_kills: bool = False,
    tick_rate: float = 60,
    heights: tuple[float, ...] = (0,),
    perils: frozenset[str] = PERILS,
    pinch: float = 0,
) -> World:
    """A new world. With `hurt_kills` every hazard is deadly, for play without taking damage."""

    def kills(thing: Thing) -> bool:
        return thing.role in perils or (thing.role == "hazard" and (thing.lethal or hurt_kills))

    @cache
    def solid_floors() -> Faces:
        return Faces.join([layout.solid_floors for layout in layouts])

    ways = sorted({PLAIN, *(area.form for thing in level.things for area in areas_of(thing))})
    forms = tuple(form._replace(height=height) for form in ways for height in heights)
    layout_in = cache(partial(Layout, level, body, edges, kills))
    layouts = [layout_in(form) for form in forms]
    stations = find_stations(level, body, tick_rate, solid_floors)
    timetable = Timetable(stations)
    contacts = [find_contacts(layout_in, form, timetable, pinch) for form in forms]
    frame, height = _frame(level, layouts[0].growth), level.tile_size[1]

    def zones(pieces: list[Pieces]) -> Zones:
        return Zones(pieces, frame, height)

    faces = Faces.join([replace(own, form=own.form + i) for i, (_, own) in enumerate(contacts)])
    faces = faces[(faces.y0 > frame[1] - FAR / 2) & (faces.y0 < frame[3] + FAR / 2)]
    face_layer = faces.layer + LAYERS * faces.form
    walls = Walls.join([layout.walls for layout in layouts])
    wall_form = np.arange(len(forms)).repeat([len(layout.walls) for layout in layouts])
    areas = dict.fromkeys(area for own, _ in contacts for area in own)
    return World(
        level=level,
        body=body,
        edges=edges,
        forms=forms,
        frame=frame,
        solids_by_form=tuple(layout.solids for layout in layouts),
        walls=walls,
        wall_grid=Grid(
            walls.boxes, frame, height, wall_layer(walls.side, wall_form), 2 * len(forms)
        ),
        faces=faces,
        face_grid=Grid(faces.boxes, frame, height / 4, face_layer, LAYERS * len(forms)),
        ledges=find_ledges(faces),
        stations=stations,
        timetable=timetable,
        stops=zones([layout.stops for layout in layouts]),
        marks=zones([layout.marks for layout in layouts]),
        areas={a: zones([own.get(a, Pieces.of([])) for own, _ in contacts]) for a in areas},
    )


_kept = lru_cache(maxsize=4)(build_world)


def _frame(level: Level, growth: Bounds) -> Bounds:
    corners = [np.reshape(level.bounds, (2, 2))]
    for thing in level.things:
        own = shapely.bounds(thing.shapes)
        shifts = np.concatenate([thing.offsets, np.reshape(thing.path, (-1, 2))])
        corners.append(
            np.array([own[:, :2].min(0) + shifts.min(0), own[:, 2:].max(0) + shifts.max(0)])
        )
        corners.append(np.reshape(thing.to or (), (-1, 2)))
    points = np.concatenate(corners)
    left, top, right, bottom = (np.concatenate([points.min(0), points.max(0)]) + growth).tolist()
    return left, top, right, bottom
