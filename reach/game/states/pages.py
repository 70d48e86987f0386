"""A chart in its place in a game, and how a player comes into it."""

from dataclasses import dataclass
from typing import NamedTuple

from reach.game.rooms.model import Room, Spot
from reach.game.rooms.views import Outlook
from reach.game.scenes.chart import Chart, Part
from reach.game.scenes.holes import Holes
from reach.game.scenes.scene import Scene
from reach.level.geometry import bottom_centre, bounds_of
from reach.level.model import Point, Thing, moved
from reach.search.nodes import Site
from reach.text import tile_words


@dataclass(eq=False)
class Page:
    """A chart, with what it stands for in the game."""

    room: Room
    outlook: Outlook
    scene: Scene
    chart: Chart

    def thing(self, index: int | None) -> Thing | None:
        return None if index is None else self.outlook.things[index]

    def room_of(self, index: int) -> Room:
        return self.outlook.rooms[self.outlook.view.owners[index]]

    def meaning(self, index: int) -> Thing | Room:
        """What a touch of one of the scene's things meets in the game."""
        return self.thing(index) or self.room_of(index)

    def spot(self, point: Point) -> Spot:
        room = self.outlook.rooms[self.outlook.view.owner(point)]
        return Spot(room, moved(point, room.offset_of(self.room)))

    def name(self, site: Site, home: Room | None) -> str:
        return f"the {site.what} at {self.tile_name(site.tile, home)}"

    def tile_name(self, tile: tuple[int, int], home: Room | None) -> str:
        """A tile in words, in whichever room has it. That room is named unless it is `home`."""
        (column, row), (width, height) = tile, self.room.plan.level.tile_size
        owner, (x, y) = self.spot(((column + 0.5) * width, (row + 0.5) * height))
        width, height = owner.plan.level.tile_size
        own = tile_words((int(x // width), int(y // height)))
        return own if owner is home else f"{own} in {owner.name}"

    def movers_from(self, part: Part) -> set[Thing]:
        """The `once` movers that a part leads onto, and that can then be met at their ends."""
        if not (self.outlook.movers and part.nodes):
            return set()
        parts = (self.chart.parts[index] for index in self.chart.beyond(part))
        ledges = (ledge for ledge in self.chart.starts_of_movers(parts) if ledge.parks)
        return {*filter(None, (self.thing(ledge.sets_off) for ledge in ledges))}

    def starts_at(self, entry: "Entry") -> bool:
        return entry.spot.point in (self.scene.points if entry.is_put else self.scene.starts)

    def part_at(self, entry: "Entry") -> int | None:
        """The index of the part at an entry. None in a wall, or if that part is not settled."""
        if self.starts_at(entry):
            return self.chart.starts[self.scene.points.index(entry.spot.point)]
        ledge = self.chart.ledge_at(entry.spot.point)
        part = ledge.part if ledge else None
        return part if part is not None and self.chart.parts[part].is_settled else None


class Entry(NamedTuple):
    """How play resumes."""

    spot: Spot
    checkpoint: Thing | None = None  # the one in force
    is_put: bool = False  # placed by a door or a death, and so perhaps inside a door
    touched: tuple[Thing, ...] = ()  # on the way
    holes: Holes = ()
    spared: tuple[Thing, ...] = ()  # on the way, and so still while the player is in them


def feet_at(checkpoint: Thing) -> Point:
    return bottom_centre(bounds_of(checkpoint.shapes))
