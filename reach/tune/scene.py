"""The open level as the page shows it: its pictures, and what stands in it."""

import io
import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import shapely
from msgspec import Struct, structs
from PIL import Image, ImageColor, ImageDraw

from reach.config.schema import Edges, Settings
from reach.draw.art import paint
from reach.draw.style import ROLES, role_style
from reach.level.build import FOOTING, build_plan, level_key
from reach.level.geometry import bounds_of
from reach.level.model import Flags, Level, Thing
from reach.results import Bounds, Point
from reach.space.build import world_for
from reach.space.movers import track
from reach.space.world import World
from reach.tiled.model import Map
from reach.tune.play import playable
from reach.tune.rooms import Surroundings

ART_PIXELS, LONGEST_SIDE = 2**24, 32_000  # what a browser holds with ease
_DRAWN_BY_THE_PAGE = ("spawn", "goal", "pickup")


class Mover(Struct, frozen=True):
    bounds: Bounds
    path: list[Point]


class Layout(Struct, frozen=True):
    bounds: Bounds
    tile_size: tuple[int, int]
    has_art: bool
    movers: list[Mover]
    flags: list[str]  # the flags on which something in the level depends
    gone: list[Bounds]  # blocks that the art shows, and that the flags now held take away


@dataclass(frozen=True, eq=False)
class Scene:
    tiled_map: Map
    settings: Settings
    held: Flags
    is_room: bool
    _to_play: dict[Surroundings, Level] = field(default_factory=dict)

    def serves(self, settings: Settings, held: Flags) -> bool:
        return (level_key(settings), held) == (level_key(self.settings), self.held)

    @cached_property
    def _whole(self) -> Level:
        return build_plan(self.tiled_map, self.settings, self.is_room).level

    @cached_property
    def level(self) -> Level:
        felt = (thing for thing in self._whole.things if thing.is_felt(self.settings, self.held))
        return replace(self._whole, things=tuple(felt))

    def world(self, settings: Settings, around: Surroundings) -> World:
        if around not in self._to_play:
            others = (thing for thing in around.things if thing.is_felt(settings, self.held))
            level = replace(self.level, things=(*self.level.things, *others))
            self._to_play[around] = playable(level)
        if around.beside:  # the surroundings' things replace the map's edges
            settings = structs.replace(settings, edges=Edges("open", "open", "open", "open"))
        return world_for(self._to_play[around], settings)

    def layout(self) -> Layout:
        level, images = self.level, {item.art.image for item in self.tiled_map.items if item.art}
        movers = [
            Mover(bounds_of(t.shapes), track(t).tolist())
            for t in level.things
            if len(set(t.path)) > 1
        ]
        flags = sorted({flag for thing in self._whole.things for flag in thing.when | thing.unless})
        gone = [
            (left + x, top + y, right + x, bottom + y)
            for thing in self._whole.things
            if thing.role in FOOTING and not thing.is_there(self.held)
            for left, top, right, bottom in [bounds_of(thing.shapes)]
            for x, y in thing.offsets.tolist()
        ]
        has_art = any(image.is_file() for image in images)
        return Layout(level.bounds, level.tile_size, has_art, movers, flags, gone)

    def art_png(self) -> bytes:
        bounds = self.tiled_map.bounds
        return as_png(Image.fromarray(paint(self.tiled_map, bounds, scale_for(bounds, ART_PIXELS))))

    def shapes_png(self) -> bytes:
        """A picture of every collision shape, since the art may hide or lack some."""
        return self._painted(self.level.things)

    def bare_png(self) -> bytes:
        """A picture of the objects with no art, such as gates and doors.

        Plain ground is left out, as it is taken to lie under other art.
        """
        bare = {item.object_id for item in self.tiled_map.items if not item.art} - {None}
        return self._painted(
            thing
            for thing in self.level.things
            if thing.object_id in bare
            if thing.when or thing.unless or thing.role not in ("solid", "one-way")
        )

    def _painted(self, things: Iterable[Thing]) -> bytes:
        left, top, right, bottom = bounds = self.level.bounds
        scale = scale_for(bounds, ART_PIXELS)
        size = max(round((right - left) * scale), 1), max(round((bottom - top) * scale), 1)
        picture = Image.new("RGBA", size)
        draw = ImageDraw.Draw(picture)
        for thing in things:
            if (
                thing.path
                or thing.role in _DRAWN_BY_THE_PAGE
                or not any(thing.role in name for name in ROLES)
            ):
                continue
            colour = (*ImageColor.getrgb(role_style(thing.role, thing.lethal).colour)[:3], 170)
            for shape in thing.shapes:
                corners = shapely.get_coordinates(getattr(shape, "exterior", shape)) - (left, top)
                copies = (corners + thing.offsets[:, np.newaxis]) * scale
                for copy in copies.reshape(len(copies), -1).tolist() if len(corners) > 1 else ():
                    (draw.polygon if shape.area else draw.line)(copy, colour)
        return as_png(picture)


def scale_for(bounds: Bounds, most_pixels: int) -> float:
    width, height = bounds[2] - bounds[0], bounds[3] - bounds[1]
    return min(1, math.sqrt(most_pixels / width / height), LONGEST_SIDE / max(width, height))


def as_png(picture: Image.Image) -> bytes:
    png = io.BytesIO()
    picture.save(png, "png", compress_level=1)
    return png.getvalue()
