"""The causes of a change in a room of a game, or in a level with flags or checkpoints.

The room is taken for a plain level, with the parts of its neighbours that are in view. Both sides
have the most flags that the player now brings: a jump that needs more has not failed by itself.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from reach.analysis.analyse import Analysis
from reach.compare.causes import adopted, cause_words, each_once, explained
from reach.compare.crossings import RoomRoutes, Routes
from reach.compare.ledges import Ground
from reach.compare.model import Cause, LevelChange
from reach.compare.pair import Pair
from reach.compare.shift import NO_SHIFT
from reach.compare.shortcuts import Shortcut, Shortcuts, ways_in
from reach.config.schema import Settings
from reach.game.pages import Page
from reach.game.rooms import Room
from reach.game.verdict import Verdict
from reach.level.model import Flags, Level, Point
from reach.results import Finding, Ledge, LevelResult
from reach.search.nodes import nodes_of, tile_of


class Stay(NamedTuple):
    """A room on one side of a change."""

    verdict: Verdict
    room: Room

    @property
    def result(self) -> LevelResult:
        return self.verdict.results[self.room]

    @property
    def level(self) -> Level:
        return self.room.plan.level

    @property
    def settings(self) -> Settings:
        return self.room.players()


@dataclass(frozen=True, eq=False, kw_only=True)
class _RoomPair(Pair):
    page: Page
    own: LevelChange  # of the room, as the game is judged
    has_flags: bool

    def routes(self) -> tuple[Routes, Routes]:
        old = RoomRoutes(self.before, self.shift, self.new_ground)
        return old, RoomRoutes(self.after, NO_SHIFT, self.old_ground)

    def is_told(self, what: Finding | Ledge, /) -> bool:
        """What has no miss may have come of a flag. A neighbour's ledge explains only a miss."""
        if isinstance(what, Finding):
            return what in self.own.new_findings and bool(what.miss or not self.has_flags)
        if self.own.lost:
            return bool(self._own_lost.along(what))
        return any(finding.miss for finding in self.own.new_findings)

    @cached_property
    def _own_lost(self) -> Ground:
        return Ground(self.own.lost, self.slack)

    def tile_name(self, point: Point) -> str:
        return self.page.tile_name(self.after.nodes.tile(point), self.page.room)


def may_have_cause(change: LevelChange, now: LevelResult) -> bool:
    """A target that had a tight jump may have gained another, which is no new finding."""
    is_tight = any(finding.rule == "tight-jump" for finding in now.findings)
    return bool(change.lost or change.new_findings or is_tight)


def explained_room(change: LevelChange, before: Stay, after: Stay) -> LevelChange:
    return _with_shortcuts(_with_own_causes(change, before, after), before, after)


def _with_shortcuts(change: LevelChange, before: Stay, after: Stay) -> LevelChange:
    """For the findings that have a story and no cause yet, and for what needs other flags."""
    old, new = before.verdict.states, after.verdict.states
    if not (old and new):
        return change
    shortcuts, causes = _shortcuts(old, new), list(change.causes)
    done = {index for cause in change.causes for index in cause.findings}
    left = (each for each in enumerate(change.new_findings) if each[0] not in done)
    tales = [(tale, [at]) for at, finding in left if (tale := after.verdict.told.get(finding))]
    tales += [(tale, []) for tale in (ways_in(new, after.room) if change.access else ())]
    for tale, findings in tales:
        if shortcut := shortcuts.on(tale):
            causes.append(replace(_opened(shortcut, after.room), findings=tuple(findings)))
    return replace(change, causes=each_once(causes))


_shortcuts = lru_cache(maxsize=1)(Shortcuts)  # the rooms of a game share their first legs


def _opened(shortcut: Shortcut, home: Room) -> Cause:
    page, noun, path = shortcut
    first, last = (tile_of(page.room.plan.level, path[at]) for at in (0, -1))
    # A room that has both ends is named once.
    start, end = page.tile_name(first, page.spot(path[-1]).room), page.tile_name(last, home)
    text = cause_words("opened", noun, start, end)
    room = None if page.room is home else page.room.path
    return Cause("opened", text, path[0], path[-1], (), path, room=room)


def _with_own_causes(change: LevelChange, before: Stay, after: Stay) -> LevelChange:
    if not may_have_cause(change, after.result):
        return change
    old, new = before.verdict.states, after.verdict.states
    if not (old and new and old.meets(before.room) and new.meets(after.room)):
        return change
    if before.room.is_hub or after.room.is_hub:
        return change
    held, has_flags = new.fullest(after.room), bool(old.game.flags or new.game.flags)
    was, now = old.atlas.blank_page(before.room, held), new.atlas.blank_page(after.room, held)
    sides = _as_level(before.verdict, was, None), _as_level(after.verdict, now, held)
    found = explained(_RoomPair(*sides, page=now, own=change, has_flags=has_flags))
    return adopted(change, found)


def _as_level(verdict: Verdict, page: Page, held: Flags | None) -> Analysis:
    """Its ledges are reachable if they are with the flags that are `held`, or else with any."""
    assert verdict.states
    scene, result = page.scene, verdict.results[page.room]
    nodes, own = nodes_of(scene.world), Ground(result.ledges, (0, 0))
    points = (tuple(nodes.world.ledges.points[node]) for node in nodes.listed)
    ledges = [Ledge(id_, each, False, None) for id_, each in enumerate(points)]
    stood_on = set(map(Ground(ledges, (0, 0)).at, verdict.states.stood_at(page, held)))
    for id_, ledge in enumerate(ledges):
        like = next(iter(own.along(ledge)), ledge)
        ledges[id_] = replace(like, id=id_, points=ledge.points, reachable=ledge in stood_on)
    result = replace(result, ledges=tuple(ledges))
    return Analysis(page.room.plan.level, scene.settings, scene.physics, scene.world, result)
