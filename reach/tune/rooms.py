"""How play leaves a room of a game: by its doors, and over its seams with other rooms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from msgspec import Struct

from reach.config.load import Config
from reach.errors import InputError
from reach.game.judging import room_of
from reach.game.rooms.doors import joined
from reach.game.rooms.model import Game, Room, Spot
from reach.game.rooms.views import Outlook, outlook
from reach.level.geometry import bounds_of
from reach.level.model import Bounds, Point, Thing
from reach.level.players import Players
from reach.text import plain
from reach.tiled.load import load_map


class Exit(Struct, frozen=True):
    level: str
    point: Point  # in that level
    is_seam: bool = False


@dataclass(frozen=True, eq=False)
class Surroundings:
    doors: Mapping[Bounds, Exit] = field(default_factory=dict)
    beside: Outlook | None = None  # for a room that is open to others

    @property
    def things(self) -> list[Thing]:
        """The terrain past the seams, and the things that replace the map's edges elsewhere."""
        if not self.beside:
            return []
        others = self.beside.view.level.things[len(self.beside.rooms[0].things) :]
        return [thing for thing in others if thing.role not in ("pickup", "link", "checkpoint")]

    def past_a_seam(self, feet: Point) -> Exit | None:
        if not (self.beside and (owner := self.beside.view.owner(feet))):
            return None
        here, there = self.beside.rooms[0], self.beside.rooms[owner]
        x, y = there.offset_of(here)
        return Exit(plain(there.path), (feet[0] + x, feet[1] + y), is_seam=True)


ALONE = Surroundings()


class Rooms:
    """The rooms' surroundings, read at first play. No slider moves a door or a seam."""

    def __init__(self, config: Config, levels: Sequence[Path]) -> None:
        self._config, self._levels = config, levels
        self.around = cache(self._around)

    def _around(self, level: Path) -> Surroundings:
        if not (self._config.has_room(level) and (game := self._game)):
            return ALONE
        room = next(room for room in game.rooms if room.path == level.as_posix())
        doors = {
            bounds_of(thing.shapes): Exit(plain(end.room.path), end.point)
            for thing in room.things
            if thing.door and isinstance(end := game.ends[thing], Spot) and not end.room.is_hub
        }
        look = outlook(game, room, 0)
        return Surroundings(doors, look if len(look.rooms) > 1 else None)

    @cached_property
    def _game(self) -> Game | None:
        config = self._config
        players = Players.of_each(config, filter(config.has_room, self._levels))

        def room(path: Path) -> Room:
            return room_of(path, load_map(path, project=config.project(path)), players[path])

        try:
            return joined([*map(room, players)], config)
        except InputError:  # the verdict says why, and each room can still be played alone
            return None
