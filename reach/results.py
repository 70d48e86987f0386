"""What a check says of a level. These are the JSON fields, and they are what the cache stores."""

from collections.abc import Iterable
from typing import Literal, get_args

from msgspec import UNSET, Struct, UnsetType

Point = tuple[float, float]
Bounds = tuple[float, float, float, float]
TargetRole = Literal["goal", "pickup", "forbidden"]
TARGET_ROLES: tuple[TargetRole, ...] = get_args(TargetRole)
MissKind = Literal["short", "blocked", "too-tight", "sealed", "buried"]
TrapRule = Literal["softlock", "dead-end"]
Status = Literal["pass", "fail", "error", "inconclusive"]


class Ledge(Struct, frozen=True):
    id: int
    points: tuple[Point, ...]
    reachable: bool
    finishes: bool | None
    trap: TrapRule | None = None


class Jump(Struct, frozen=True):
    """A jump that needs timing."""

    start: Point
    end: Point
    window_ticks: float
    window_ms: float


class Miss(Struct, frozen=True):
    """The first missing step on the cheapest way to a target."""

    kind: MissKind
    text: str  # as "7 px too high from the ledge at tile 41, 12"; the same for one cause
    take_off: Point | None = None  # the three points are None for "sealed" and "buried"
    closest: Point | None = None
    needed: Point | None = None
    shortfall: float = 0.0
    is_last: bool = True  # false when a later jump on the way fails too
    brief: str = ""  # the text without its places, as "7 px too high"


class Target(Struct, frozen=True):
    role: TargetRole
    name: str
    object_id: int | None
    bounds: Bounds
    reachable: bool
    assumes: tuple[str, ...] = ()  # "mover" if it is reached only by waiting for one
    tightest_jump: Jump | None = None  # on the most forgiving way to it
    replayed: bool = (
        False  # a route to it was played in the simulator: every goal and forbidden place
    )


class Cause(Struct, frozen=True):
    """The finding, perhaps of another level, from which one follows."""

    path: str
    rule: str
    object_id: int | None
    tile: tuple[int, int]


class Finding(Struct, frozen=True):
    rule: str
    severity: Literal["error", "warning"]
    message: str  # whole, with its cause; names from the map stand in it unescaped
    x: float
    y: float
    object_id: int | None
    tile: tuple[int, int]
    name: str = ""  # of the goal, pickup or area that it is about
    line: int | None = None  # of that object in the map file
    miss: Miss | None = None
    cause: Cause | None = None
    story: tuple[str, ...] = ()  # in a game, what the player does to get there
    spawn: str | None = None  # where the level has several
    spawns_spared: int = 0  # how many of the others do not have this fault


class LevelResult(Struct, frozen=True):
    path: str
    status: Status  # "fail" if a finding is an error
    error: str | None = None  # why it is "error" or "inconclusive"
    ledges: tuple[Ledge, ...] = ()
    targets: tuple[Target, ...] = ()
    findings: tuple[Finding, ...] = ()
    jumps: tuple[Jump, ...] = ()  # those on the most forgiving ways to the goals and pickups
    tightest_jump: Jump | None = None
    notes: tuple[str, ...] = ()  # as "nothing to reach: the level has no goal and no pickup"


class GameResult(Struct, frozen=True):
    finishable: bool | None  # None if the game could not be judged
    order: tuple[tuple[str, ...], ...] = ()  # flags, in rounds: each opens the way to the next
    lacks_goal: bool | UnsetType = UNSET  # then it is not finishable, and that is no fault


def held_up(problem: str) -> str:
    """The error of a room, when that of another leaves the game with no verdict."""
    return f"the game has no verdict: {problem}"


def as_cause(path: str, finding: Finding) -> Cause:
    return Cause(path, finding.rule, finding.object_id, finding.tile)


def fault(finding: Finding) -> object:
    """The same for findings on one map that differ only in their words, as from two spawns."""
    return finding.rule, finding.severity, finding.object_id, finding.tile, finding.name


def tightest(jumps: Iterable[Jump]) -> Jump | None:
    return min(jumps, key=lambda jump: jump.window_ticks, default=None)
