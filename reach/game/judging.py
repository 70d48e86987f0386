"""From the maps of a whole game to its verdict."""

from collections.abc import Mapping
from pathlib import Path

from reach.config.globs import absolute
from reach.config.load import Config
from reach.files import Reader, read_file
from reach.game.rooms.doors import joined
from reach.game.rooms.model import Room
from reach.game.verdict import Verdict, judge
from reach.game.work.tasks import Worker, in_turn
from reach.level.players import Players, room_plan
from reach.tiled.model import Map


def judge_game(
    config: Config,
    maps: Mapping[Path, Map],
    work: Worker = in_turn,
    explain: bool = True,
    read: Reader = read_file,
) -> Verdict:
    """Judge a game. `maps` has each room by its reported path, and `read` opens the world file."""
    players = Players.of_each(config, maps)
    rooms = [room_of(path, tiled_map, players[path]) for path, tiled_map in maps.items()]
    return judge(joined(rooms, config, read), work, explain)


def room_of(path: Path, tiled_map: Map, players: Players) -> Room:
    return Room(path.as_posix(), absolute(path), room_plan(tiled_map, players, True), players)
