"""What a change does to a level. These are the JSON fields of `reach diff`."""

from typing import Literal

from msgspec import Struct

from reach.results import Finding, Jump, Ledge, Point, Status, Target

Change = Literal["breaks", "fixed", "degrades", "opens", "same"]


class Cause(Struct, frozen=True):
    """The first step of a route that works on only one side of the change."""

    kind: Literal["lost", "opened"]
    text: str
    start: Point
    end: Point
    old_path: tuple[Point, ...]  # the feet on each tick, with the same inputs on both sides
    new_path: tuple[Point, ...]
    findings: tuple[int, ...] = ()  # the indices of the new findings that it explains
    room: str | None = None  # if the step is in another room of a game: the map that has the points


class Tightened(Struct, frozen=True):
    """A required jump whose window has fallen under `min_window`."""

    before: Jump | None  # None if it was not required, or needed no timing
    after: Jump
    tile: tuple[int, int]  # of the take-off


class LevelChange(Struct, frozen=True):
    path: str
    change: Change
    lost: tuple[Ledge, ...] = ()  # ledges from before, cut down to the stretch that is lost
    gained: tuple[Ledge, ...] = ()
    new_findings: tuple[Finding, ...] = ()
    fixed_findings: tuple[Finding, ...] = ()
    lost_targets: tuple[Target, ...] = ()  # on both sides, and reachable on only one
    gained_targets: tuple[Target, ...] = ()
    deleted_goals: tuple[Target, ...] = ()  # no finding is left to speak of them
    tightened: tuple[Tightened, ...] = ()
    causes: tuple[Cause, ...] = ()
    presence: Literal["kept", "added", "deleted"] = "kept"
    status: Status | None = None  # as `check` gives it after the change; None if deleted
    error: str | None = None
    old_status: Status | None = None
    old_error: str | None = None
    notes: tuple[str, ...] = ()
    access: tuple[str, ...] = ()  # in a game, what now needs other flags

    @property
    def is_notable(self) -> bool:
        differs = self.change != "same" or self.presence != "kept"
        return differs or bool(self.tightened or self.deleted_goals or self.access)

    @property
    def own_causes(self) -> tuple[Cause, ...]:
        """The causes that lie in this level, and so can be drawn on its map."""
        return tuple(cause for cause in self.causes if not cause.room)

    def cause_of(self, index: int) -> str | None:
        """The text of the cause of `new_findings[index]`, if one is known."""
        return next((cause.text for cause in self.causes if index in cause.findings), None)

    @property
    def is_unchecked(self) -> bool:
        return self.status in ("error", "inconclusive")
