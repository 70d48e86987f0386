"""Joins rooms into a game: finds the start, the far end of each link, and each room's place."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import shapely

from reach.config.entries import members
from reach.config.load import Config
from reach.config.mistake import Mistake
from reach.config.toml import spell
from reach.errors import InputError
from reach.files import Reader, read_file
from reach.game.rooms.model import Game, Lost, Room, Spot, named_hub
from reach.level.build import spawn_label
from reach.level.landmarks import arrivals, candidates
from reach.level.model import Door, Flags, Point, Thing
from reach.level.synonyms import fits
from reach.text import nearest, number
from reach.tiled.world import read_world


def joined(rooms: Sequence[Room], config: Config, read: Reader = read_file) -> Game:
    assert config.game
    hubs = members(config.game.hubs)
    for room in rooms:
        room.is_hub = config.is_hub(room.file or Path())
    _tell_apart(rooms)
    others = _place(rooms, config.file(config.game.world), read) if config.game.world else []
    assumed = frozenset(flag.strip() for flag in members(config.game.assume))
    finder = _Finder(rooms, config.root, hubs, assumed)
    ends = {
        thing: finder.end(room, thing.door) if thing.door else Spot(room, thing.to or (0, 0))
        for room in rooms
        for thing in room.things
        if thing.role == "link"
    }
    start = finder.start(config.game.start)
    if isinstance(start, Lost):
        raise (config.start_origin or config.top.origin).error(
            Mistake(("game", "start"), start.cause)
        )
    game = Game([*rooms, *finder.named_hubs.values()], start, assumed, ends)
    if missing := [file.name for file in others if not config.excludes(file)]:
        names = ", ".join(missing[:3]) + f" and {len(missing) - 3} more" * (len(missing) > 3)
        game.notes.append(f"no seam leads to {names}, which the world has and levels leaves out")
    game.refuse_unknown_flags()
    for flag, patch in config.flags:
        if advice := game.advice_on(flag):
            raise patch.origin.error(Mistake((), f"it is the layer of {advice}"))
    return game


def alone(room: Room, spawn: Thing) -> Game:
    """The game of a single level with flags, played from one of its spawns."""
    ends = {t: Spot(room, t.to) for t in room.things if t.to}
    game = Game([room], Spot(room, _feet(spawn)), ends={**ends})
    game.refuse_unknown_flags()
    return game


def _tell_apart(rooms: Sequence[Room]) -> None:
    namesakes = defaultdict[str, dict[Room, Path]](dict)
    for room in rooms:
        if room.file:
            namesakes[room.file.name][room] = room.file.parent
    for folders in namesakes.values():
        common = os.path.commonpath([*folders.values()])
        for room, folder in folders.items():
            room.folder = folder.relative_to(common)


def _place(rooms: Sequence[Room], world: Path, read: Reader) -> list[Path]:
    """Set each room's corner from the world file. Returns the world's maps that are no rooms."""
    corners = read_world(world, [room.file for room in rooms if room.file], read)
    for room in rooms:
        room.corner = None if room.is_hub or not room.file else corners.get(room.file)
    placed = [room for room in rooms if room.corner]
    boxes = [shapely.box(*room.bounds_from(placed[0])) for room in placed]
    for one, other in sorted(shapely.STRtree(boxes).query(boxes).T.tolist()) if boxes else ():
        if one < other and (shared := boxes[one].intersection(boxes[other])).area:
            left, top, right, bottom = shared.bounds
            size = f"{number(right - left)}×{number(bottom - top)} px"
            names = f"{placed[one].name} and {placed[other].name}"
            raise InputError(f"{names} overlap by {size}; move one, so that they only touch", world)
    return sorted(corners.keys() - {room.file for room in rooms})


class _Finder:
    def __init__(
        self, rooms: Sequence[Room], root: Path, hubs: Sequence[str], assumed: Flags
    ) -> None:
        self._root, self._hubs, self._assumed = root, hubs, assumed
        self._files = {room.file: room for room in rooms if room.file}
        self._names: dict[str, list[Room]] = defaultdict(list)
        for file, room in self._files.items():
            for name in {file.stem, file.name}:
                self._names[name].append(room)
        self.named_hubs: dict[str, Room] = {}

    def start(self, written: str) -> Spot | Lost:
        name, _, to = written.rpartition("#")
        if not name or isinstance(self._room(written, self._root), Room):
            name, to = written, ""
        room = self._room(name.strip(), self._root)
        return room if isinstance(room, Lost) else self._arrival(room, Door(name, to.strip()), None)

    def end(self, origin: Room, door: Door) -> Spot | Lost:
        if door.fault:
            return Lost(door.fault)
        assert origin.file
        room = self._room(door.map, origin.file.parent)
        if isinstance(room, Room):
            return self._arrival(room, door, origin)
        names = door.map, Path(door.map).stem, Path(door.map).name
        if any(fits(hub, name) for hub in self._hubs for name in names):
            hub = self.named_hubs.setdefault(door.map, named_hub(door.map, origin.players))
            return Spot(hub, (0, 0))
        return room

    def _room(self, name: str, folder: Path) -> Room | Lost:
        name = name.replace("\\", "/")
        files = [Path(os.path.normpath(base / name)) for base in (folder, self._root)]
        for file in files:
            namesakes = self._names.get(file.name, [])
            if there := [
                room for room in namesakes if room.file and room.file.parent == file.parent
            ]:
                return there[0]
        if len(found := self._names.get(name, [])) == 1:
            return found[0]
        if found:
            return Lost(f"{spell(name)} may be {' or '.join(r.path for r in found)}; give a path")
        if "\0" not in name and any(map(os.path.isfile, files)):
            return Lost(f"the map {spell(name)} is not among the config's levels")
        close = nearest(Path(name).stem, [file.stem for file in self._files])
        if not (meant := self._names[close[0]][0] if close else None) or not meant.file:
            return Lost(f"there is no map {spell(name)}")
        is_path = Path(name).suffix or "/" in name
        better = Path(os.path.relpath(meant.file, folder)).as_posix() if is_path else close[0]
        return Lost(f"there is no map {spell(name)}; did you mean {spell(better)}?", meant)

    def _arrival(self, room: Room, door: Door, origin: Room | None) -> Spot | Lost:
        if room.is_hub and not door.to:
            left, top, right, bottom = room.plan.level.bounds
            return Spot(room, ((left + right) / 2, (top + bottom) / 2))
        if isinstance(door.to, tuple):
            return Spot(room, door.to)
        if not door.to:
            return self._spawn(room, origin)
        found = arrivals(door.to, door.among, room.plan.landmarks)
        if len(found) == 1 or (found and room.is_hub):
            return Spot(room, found[0].feet)
        if found:
            names = " and ".join(map(str, found))
            return Lost(
                f"in {room.name}, {spell(door.to)} names {names}; narrow it with among", room
            )
        known = [each.name for each in candidates(door.among, room.plan.landmarks)]
        advice = "".join(f"; did you mean {spell(name)}?" for name in nearest(door.to, known))
        return Lost(f"{room.name} has no object {spell(door.to)}{advice}", room)

    def _spawn(self, room: Room, origin: Room | None) -> Spot | Lost:
        """Where to arrive: at the only spawn, else the one that is no door, else the door back."""
        spawns = room.plan.spawns
        if not origin:  # only at the start is it known which flags are held
            spawns = [spawn for spawn in spawns if spawn.is_there(self._assumed)] or spawns
        doors = {t.object_id: t.door for t in room.things if t.door and t.object_id}
        folder = room.file.parent if room.file else self._root
        back = [
            spawn
            for spawn in spawns
            if (door := doors.get(spawn.object_id or 0)) and self._room(door.map, folder) is origin
        ]
        plain = [spawn for spawn in spawns if spawn.object_id not in doors]
        for some in (spawns, plain, back):
            if len(some) == 1:
                return Spot(room, _feet(some[0]))
        if not spawns:
            return Lost(f"{room.name} has no spawn, and no object is named to arrive at", room)
        names = ", ".join(map(spawn_label, spawns))
        return Lost(f"{room.name} has {len(spawns)} spawns; name one of {names}", room)


def _feet(spawn: Thing) -> Point:
    x, y = spawn.shapes[0].bounds[:2]
    return x, y
