"""The causes of a change in a room of a game, or in a level with flags or checkpoints.

The room is taken for a plain level, with the parts of its neighbours that are in view. Both sides
have the flags that the player now brings: a jump that needs more has not failed by itself.
"""

from dataclasses import dataclass
from dataclasses import replace as with_fields
from functools import cached_property, lru_cache
from typing import NamedTuple, get_args

import shapely
from msgspec.structs import replace

from reach.analysis.analyse import Analysis
from reach.compare.causes import MOST_CAUSES, adopted, cause_words, each_once, explained
from reach.compare.crossings import Routes
from reach.compare.ledges import Ground
from reach.compare.model import Cause, LevelChange
from reach.compare.pair import Pair
from reach.compare.room_routes import RoomRoutes
from reach.compare.shift import NO_SHIFT, opposite
from reach.compare.shortcuts import Shortcut, Shortcuts, ways_in
from reach.config.schema import Settings
from reach.game.rooms.model import Room
from reach.game.rooms.views import NEXT
from reach.game.states.pages import Page
from reach.game.states.states import States
from reach.game.stories.story import Story
from reach.game.verdict import Verdict
from reach.level.model import Flags, Level, Point, Thing, moved
from reach.results import Finding, Ledge, LevelResult, TrapRule
from reach.search.nodes import nodes_of, tile_of

TRAP_RULES: dict[str, TrapRule] = {rule: rule for rule in get_args(TrapRule)}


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

    @property
    def states(self) -> States:
        assert self.verdict.states
        return self.verdict.states

    def page(self, held: Flags) -> Page:
        return self.states.atlas.blank_page(self.room, held)


@dataclass(frozen=True, eq=False, kw_only=True)
class _RoomPair(Pair):
    page: Page

    def routes(self) -> tuple[Routes, Routes]:
        old = RoomRoutes(self.before, self.shift, self.new_ground)
        return old, RoomRoutes(self.after, NO_SHIFT, self.old_ground)

    def tile_name(self, point: Point) -> str:
        return self.page.tile_name(self.after.nodes.tile(point), self.page.room)


@dataclass(frozen=True, eq=False, kw_only=True)
class _LossPair(_RoomPair):
    """A room's two sides with the most flags that the player now brings. It explains no trap."""

    own: LevelChange  # of the room, as the game is judged
    has_flags: bool

    def is_told(self, what: Finding | Ledge, /) -> bool:
        """Whether a jump may be blamed for a finding, or for a lost ledge.

        A finding with no miss may be due to a flag. A neighbour's ledge explains only a miss.
        """
        if isinstance(what, Finding):
            is_own = what in self.own.new_findings and what.rule not in TRAP_RULES
            return is_own and bool(what.miss or not self.has_flags)
        if self.own.lost:
            return bool(self._own_lost.along(what))
        return any(finding.miss for finding in self.own.new_findings)

    def old_door(self, finding: Finding, /) -> Thing | None:
        """The door that led into the shut rooms; at a seam, the mark that fills the next room."""
        if finding.object_id:
            doors = (thing for thing in self.before.level.things if thing.door)
            return next((door for door in doors if door.object_id == finding.object_id), None)
        marks = (t for t in self.before.world.level.things if t.name == NEXT and not t.object_id)
        seam = shapely.Point(moved((finding.x, finding.y), opposite(self.shift)))
        return min(marks, key=lambda mark: seam.distance(mark.shapes[0]), default=None)

    @cached_property
    def _own_lost(self) -> Ground:
        return Ground(self.own.lost, self.slack)


@dataclass(frozen=True, eq=False, kw_only=True)
class _TrapPair(_RoomPair):
    """A room's two sides with the flags that the player has in one trap."""

    finding: Finding

    def is_told(self, what: Finding | Ledge, /) -> bool:
        return what == self.finding


def may_have_cause(change: LevelChange, now: LevelResult) -> bool:
    """Whether to look for causes. Any tight jump counts: a target's second is no new finding."""
    is_tight = any(finding.rule == "tight-jump" for finding in now.findings)
    return bool(change.lost or change.new_findings or is_tight)


def explained_room(change: LevelChange, before: Stay, after: Stay) -> LevelChange:
    old, new = before.verdict.states, after.verdict.states
    if not (old and new):
        return change
    is_hub = before.room.is_hub or after.room.is_hub
    is_entered = old.meets(before.room) and new.meets(after.room)
    if is_entered and not is_hub and may_have_cause(change, after.result):
        change = adopted(change, explained(_loss_pair(change, before, after)))
        for finding, tale in _unexplained(change, after)[:MOST_CAUSES]:
            if finding.rule in TRAP_RULES:
                change = adopted(change, explained(_trap_pair(before, after, finding, tale.held)))
    return _with_shortcuts(change, _shortcuts(old, new), after)


def _unexplained(change: LevelChange, after: Stay) -> list[tuple[Finding, Story]]:
    """The new findings that have a story and no cause yet."""
    left = (each for index, each in enumerate(change.new_findings) if not change.cause_of(index))
    return [(each, after.verdict.told[each]) for each in left if each in after.verdict.told]


def _with_shortcuts(change: LevelChange, shortcuts: Shortcuts, after: Stay) -> LevelChange:
    """The change with shortcuts as causes of unexplained findings, and of changes of `access`."""
    causes, number = list(change.causes), change.new_findings.index
    tales = [(tale, [number(finding)]) for finding, tale in _unexplained(change, after)]
    tales += [(tale, []) for tale in (ways_in(after.states, after.room) if change.access else ())]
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


def _loss_pair(change: LevelChange, before: Stay, after: Stay) -> Pair:
    """The pair that explains losses. No flag ends a flight, or a lost one would end old routes."""
    held = after.states.fullest(after.room)
    pages = before.page(held), after.page(held)
    was, now = (with_fields(each, scene=each.scene.sparing(each.scene.triggers)) for each in pages)
    sides = _as_level(before, was, None), _as_level(after, now, held)
    has_flags = bool(before.verdict.game.flags or after.verdict.game.flags)
    return _LossPair(*sides, page=now, own=change, has_flags=has_flags)


def _trap_pair(before: Stay, after: Stay, finding: Finding, held: Flags) -> Pair:
    """The pair that explains a trap: all ledges in view on which `held` leaves the player stuck."""
    page, rule = after.page(held), TRAP_RULES[finding.rule]
    now = _as_level(after, page, held)
    points = after.states.stood_at(page, held, unless=after.states.free_of(rule))
    stuck = set(map(Ground(now.result.ledges, (0, 0)).at, points))
    ledges = (replace(each, trap=rule if each in stuck else None) for each in now.result.ledges)
    now = with_fields(now, result=replace(now.result, ledges=tuple(ledges)))
    return _TrapPair(_as_level(before, before.page(held), None), now, page=page, finding=finding)


def _as_level(stay: Stay, page: Page, held: Flags | None) -> Analysis:
    """A page as a plain level's analysis, with the ledges reached with `held` (None: any flags)."""
    scene, result = page.scene, stay.result
    nodes, own = nodes_of(scene.world), Ground(result.ledges, (0, 0))
    points = (tuple(nodes.world.ledges.points[node]) for node in nodes.listed)
    ledges = [Ledge(id_, each, False, None) for id_, each in enumerate(points)]
    stood_on = set(map(Ground(ledges, (0, 0)).at, stay.states.stood_at(page, held)))
    for id_, ledge in enumerate(ledges):
        like = next(iter(own.along(ledge)), ledge)
        ledges[id_] = replace(like, id=id_, points=ledge.points, reachable=ledge in stood_on)
    result = replace(result, ledges=tuple(ledges))
    return Analysis(page.room.plan.level, scene.settings, scene.physics, scene.world, result)
