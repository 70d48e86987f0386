"""Moving platforms in play. The simulator knows only their stations, so these are set close."""

import math
from collections import defaultdict
from dataclasses import replace

import shapely

from reach.level.geometry import bounds_of
from reach.level.model import Level, Point, Thing
from reach.simulator.player import Player, Simulator
from reach.space.faces import CEILINGS, FIXED, FLOORS, NONE
from reach.space.world import World

TILES_A_SECOND = 2  # the pace of a mover
STATIONS_TO_A_TILE, MOST_STATIONS = 30, 6000
REST = 0.5  # seconds at each end


def with_fine_paths(level: Level) -> tuple[Thing, ...]:
    lines = {t: shapely.LineString(t.path) for t in level.things if len(set(t.path)) > 1}
    length = sum(line.length for line in lines.values())
    spacing = max(level.tile_size[0] / STATIONS_TO_A_TILE, length / MOST_STATIONS)
    paths = {thing: tuple(line.segmentize(spacing).coords) for thing, line in lines.items()}
    return tuple(replace(t, path=paths[t]) if t in paths else t for t in level.things)  # type: ignore[arg-type]


class Movers:
    """Each goes to and fro along its path."""

    def __init__(self, world: World) -> None:
        self._world = world
        stations = defaultdict(list)
        for index, station in enumerate(world.stations):
            stations[station.thing].append(index)
        self._stations = list(stations.values())
        self._boxes = [bounds_of(world.level.things[thing].shapes) for thing in stations]
        pace = TILES_A_SECOND * world.level.tile_size[0]
        paths = (world.level.things[thing].path for thing in stations)
        self._trips = [sum(map(math.dist, path, path[1:])) / pace or 1 for path in paths]
        self._now = [each[0] for each in self._stations]

    @property
    def offsets(self) -> list[Point]:
        return [self._world.stations[station].offset for station in self._now]

    def nearest(self, player: Player) -> int:
        """The station of the mover that the player could land on next."""

        def distance(mover: int) -> float:
            (left, top, right, _), (dx, dy) = self._boxes[mover], offsets[mover]
            across = max(left + dx - player.x, 0, player.x - right - dx)
            return math.hypot(across, top + dy - player.y)

        offsets = self.offsets
        return self._now[min(range(len(offsets)), key=distance)] if offsets else FIXED

    def advance(self, seconds: float, simulator: Simulator, player: Player) -> Player:
        """To that time from the start of play, taking along a player who stands on one."""
        for mover, (stations, trip) in enumerate(zip(self._stations, self._trips, strict=True)):
            time = seconds % (2 * (trip + REST))
            share = (min(time, 2 * trip + 3 * REST - time) - REST) / trip
            now = stations[round(min(max(share, 0), 1) * (len(stations) - 1))]
            if now != self._now[mover]:
                player = self._carried(simulator, player, self._now[mover], now)
            self._now[mover] = now
        return player

    def _carried(self, simulator: Simulator, player: Player, before: int, now: int) -> Player:
        world, collider = self._world, simulator.collider
        (x0, y0), (x1, y1) = (world.stations[station].offset for station in (before, now))
        if player.floor != NONE and collider.faces[player.floor].station == before:
            x, y, _ = collider.move_x(player.x, player.y, x1 - x0)
            if y1 < y0:
                x, y, _ = collider.move_y(x, y, y + y1 - y0, CEILINGS)
                return player._replace(x=x, y=y, floor=world.floor_at(x, y, now))
            x, y, floor = collider.move_y(x, y, y + y1 - y0, FLOORS, [now])
            return player._replace(x=x, y=y, floor=floor)
        if y1 < y0 and player.motion.vy >= 0:  # it may have risen through the feet
            x, y, floor = collider.move_y(player.x, player.y + y1 - y0, player.y, FLOORS, [now])
            if floor != NONE and collider.faces[floor].station == now:
                motion = simulator.physics.landed(player.motion)
                return player._replace(x=x, y=y, floor=floor, motion=motion)
        return player
