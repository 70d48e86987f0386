"""Sets the scene that a player with certain flags meets in a room."""

from collections import Counter
from collections.abc import Collection
from functools import cache

from msgspec import structs

from reach.analysis.blocks import Blocks
from reach.config.schema import Settings
from reach.game.rooms.model import Game, Room, Spot
from reach.game.rooms.views import Outlook, outlook
from reach.game.scenes.holes import blocks_of
from reach.game.scenes.scene import Scene, is_in, modest
from reach.game.states.pages import Entry, feet_at
from reach.level.model import Flags, Point, Thing
from reach.level.players import subsets
from reach.space.timetable import Parked


class Staging:
    """Makes outlooks and scenes, and returns the same object for the same arguments."""

    def __init__(self, game: Game, hurt_kills: bool, exact: Collection[Room]) -> None:
        self._game, self._hurt_kills = game, hurt_kills
        self._widths = Counter[Room]()
        self.set_off: set[Thing] = set()  # the `once` movers that some player gets onto
        # The rooms whose checkpoints are mere marks: see `checkpoints`.
        self.passing = frozenset(room for room, _ in game.things("checkpoint")).difference(exact)
        self._outlook, self._scene = cache(self._make_outlook), cache(self._make_scene)
        self._starts: dict[Room, set[Point]] = {room: set() for room in game.rooms}
        for end in (game.start, *game.ends.values()):
            if isinstance(end, Spot):
                self._starts[end.room].add(end.point)

    def outlook(self, room: Room) -> Outlook:
        return self._outlook(room, self._widths[room], False, self.passing)

    def modest_outlook(self, room: Room) -> Outlook:
        """A room's outlook, only as wide as a player with no optional move may fly."""
        return self._outlook(room, 0, bool(room.corner), self.passing)

    def widen(self, look: Outlook) -> None:
        room = look.rooms[0]
        self._widths[room] += look is self.outlook(room)

    def scene(self, look: Outlook, held: Flags, entry: Entry | None = None) -> Scene:
        movers = tuple(index for index in look.movers if look.things[index] in self.set_off)
        if not entry:
            return self._scene(look, held, movers, None, frozenset(), None, ())
        spared = _spared(look, held, entry)
        put_at = entry.spot.point if spared and entry.is_put else None
        broken = blocks_of(entry.holes)
        return self._scene(look, held, movers, entry.checkpoint, spared, put_at, broken)

    def _make_outlook(
        self, room: Room, width: int, is_modest: bool, passing: frozenset[Room]
    ) -> Outlook:
        player = modest(room.players(frozenset(self._game.flags)), room.players())
        return outlook(self._game, room, width, player if is_modest else None, passing)

    def _make_scene(
        self,
        look: Outlook,
        held: Flags,
        movers: Parked,
        checkpoint: Thing | None,
        spared: frozenset[int],
        put_at: Point | None,
        broken: Blocks,
    ) -> Scene:
        room, view = look.rooms[0], look.view
        abilities = room.players.abilities
        here = abilities & frozenset(flag for thing in view.level.things for flag in thing.gives)
        cases = (held & abilities | more for more in subsets(sorted(here - held)))
        players = {case: _bare(room, case) for case in cases}
        if spared:
            starts = [put_at] if put_at else []
        else:
            starts = [feet_at(checkpoint)] if checkpoint else sorted(self._starts[room])
        respawns = [feet_at(each) for each, at in look.passed.items() if at is room and not spared]
        index = look.things.index(checkpoint) if checkpoint else None
        return Scene(
            view,
            players,
            held,
            index,
            spared,
            tuple(starts),
            tuple(respawns),
            hurt_kills=self._hurt_kills and _hurts(look),
            broken=broken,
            may_be_parked=movers,
        )


def _spared(look: Outlook, held: Flags, entry: Entry) -> frozenset[int]:
    """The indices of the things that the player resumes inside of, and would set off again."""
    spared, room = [], entry.spot.room
    for index in look.may_trigger if entry.is_put or entry.touched or entry.spared else ():
        thing, own = look.view.level.things[index], look.things[index]
        again = thing.gives - held or (thing.role == "checkpoint" and own is not entry.checkpoint)
        waits = thing.forced and (entry.is_put or own in entry.spared)
        if waits or (again and own in (*entry.touched, *entry.spared)):
            is_inside = is_in(thing, entry.spot.point, room.players(held))
            spared += [index] * (thing.is_there(held) and is_inside)
    return frozenset(spared)


def _hurts(look: Outlook) -> bool:
    return any(thing.role == "hazard" and not thing.lethal for thing in look.view.level.things)


def _bare(room: Room, held: Flags) -> Settings:
    """The player's settings without the roles, which the view has applied."""
    return structs.replace(room.players(held), match=(), place=(), project=None)
