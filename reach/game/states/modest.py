"""Rooms in which a dash, a glide or an air jump makes no difference.

A player may leave such moves unused. So where a modest player, who lacks them, already gets from
everywhere to everything, that one cheap chart stands for all who have them.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from reach.game.holdings import Holdings, Set
from reach.game.rooms.model import Game, Room
from reach.game.rooms.seams import Seam, has_shaft
from reach.game.rooms.views import Outlook, shaping_flags
from reach.game.scenes.scene import OPTIONAL, Scene, modest
from reach.game.states.pages import Entry, Page
from reach.game.states.staging import Staging
from reach.level.geometry import bounds_of
from reach.level.model import Flags
from reach.level.players import NO_FLAGS
from reach.motion.physics import derive_physics
from reach.search.steps.open_air import open_air_range

CARRYING = ("spring", "refill", "region", "water", "ladder", "mover")  # they draw a flight out


class ModestScenes:
    def __init__(
        self,
        game: Game,
        staging: Staging,
        doorways: Mapping[Room, Sequence[Seam]],
        exact: Collection[Room],
    ) -> None:
        self._staging, self._exact, self._tested = staging, exact, frozenset(game.flags)
        self._doorways = doorways
        self._needs, self._modest_scene = cache(self._find_needs), cache(_modest_scene)

    def cases(self, room: Room, some: Set, sets: Holdings) -> list[tuple[Flags, Set]]:
        """The holdings for which a modest search might do, split by the flags of the view."""
        if (needs := self._needs(room)) is None:
            return []
        able, flags = sets.where(needs), self._staging.modest_outlook(room).view.flags
        cases = sets.cases(sets.both(some, able), flags)
        return [(held | needs, sets.both(case, able)) for held, case in cases]

    def at(
        self, room: Room, held: Flags, entry: Entry | None = None
    ) -> list[tuple[Outlook, Scene]]:
        """The modest scenes of a room and then its neighbours. Empty if a touch rules them out."""
        staging = self._staging
        looks = list(map(staging.modest_outlook, self._with_neighbours(room)))
        own = staging.scene(looks[0], held, entry)
        if own.triggers or own.spared:  # what follows a touch depends on the player
            return []
        scenes = own, *(staging.scene(look, held) for look in looks[1:])
        return [
            (look, self._modest_scene(scene, look.rooms[0]))
            for look, scene in zip(looks, scenes, strict=True)
        ]

    def _with_neighbours(self, room: Room) -> list[Room]:
        return [room, *dict.fromkeys(seam.other for seam in self._doorways[room])]

    def _find_needs(self, room: Room) -> Flags | None:
        """The flags within one flight in the next rooms. None if no modest search can do here."""
        player, rooms = room.players(self._tested), self._with_neighbours(room)
        if modest(player, room.players()) == player or not all(map(self._is_ordinary, rooms)):
            return None
        needs = NO_FLAGS
        for doorway in self._doorways[room]:
            other, far = doorway.other, self._furthest(doorway)
            x = doorway.box[0] + other.offset_of(room)[0]
            onward = (seam.box[0] for seam in self._doorways[other] if seam.other is not room)
            if any(abs(each - x) < far for each in onward):
                return None
            if shaping_flags(self._staging.modest_outlook(other).view.level.things):
                return None
            for thing in (t for t in other.things if t.gives or t.role == "checkpoint"):
                left, _, right, _ = bounds_of(thing.shapes)
                if left - far < x < right + far:
                    if thing.role == "checkpoint":
                        return None
                    needs |= thing.gives & self._tested
        return needs

    def _is_ordinary(self, room: Room) -> bool:
        layers = (thing.options.set or () for thing in room.things)
        changes_moves = any(move in layer for layer in layers for move in OPTIONAL)
        return not (room in self._exact or changes_moves or (room.corner and has_shaft(room)))

    def _furthest(self, doorway: Seam) -> float:
        """How far past a doorway a flight may end."""
        room, other, player = doorway.room, doorway.other, doorway.room.players(self._tested)
        physics = derive_physics(player)
        if physics.feels_walls or any(t.role in CARRYING for t in (*room.things, *other.things)):
            return math.inf
        drop = np.array(other.bounds_from(room)[3] - doorway.box[1])
        return 1.1 * float(open_air_range(physics).distance(drop)) + 2 * player.body.width


def suffices(pages: Sequence[Page]) -> bool:
    """Whether the modest player gets from the first of these rooms to all that lies in them."""
    if not (pages and all(page.chart.is_whole for page in pages)):
        return False
    own, *beside = pages
    steps = (each for part in own.chart.parts for each in part.exits if each.kind == "step")
    return {own.spot(step.end).room for step in steps} >= {page.room for page in beside}


def _modest_scene(scene: Scene, room: Room) -> Scene:
    """The scene for a modest player. Holdings that differ only in optional moves share its key."""
    felt = shaping_flags(scene.things).union(*(thing.gives for thing in scene.things))
    players = {NO_FLAGS: modest(scene.settings, room.players())}
    return replace(scene, players=players, held=scene.held & felt, is_modest=True)
