"""The keys of reach.toml, with their units and ranges. The JSON Schema is generated from these."""

from typing import Annotated, Literal

from msgspec import Meta, field

from reach.config.roles import Match, Names, Place
from reach.units import Acceleration, Pixels, Seconds, SecondsOrZero, Speed, SpeedOrZero, Table

Integrator = Literal["exact", "verlet", "semi-implicit", "godot"]
EdgeKind = Literal["wall", "open", "kill"]
Severity = Literal["error", "warning", "off"]


class Body(Table, frozen=True):
    """The player's collision box."""

    width: Pixels
    height: Pixels
    max_slope: Annotated[float, Meta(ge=0, le=89, description="degrees, inclusive")] = 45
    step_height: Annotated[float, Meta(ge=0, le=1e6, description="pixels")] = 0


class Run(Table, frozen=True):
    """Horizontal motion. Without an acceleration, speed changes at once."""

    speed: Speed
    air_speed: Speed | None = None
    acceleration: Acceleration | None = None
    deceleration: Acceleration | None = None
    turn_acceleration: Acceleration | None = None
    air_acceleration: Acceleration | None = None
    air_deceleration: Acceleration | None = None


class Jump(Table, frozen=True):
    """An arc: one of height and speed, with one of time_to_apex, distance_to_apex and gravity."""

    height: Pixels | None = None
    speed: Speed | None = None
    time_to_apex: Seconds | None = None
    distance_to_apex: Pixels | None = None
    gravity: Acceleration | None = None
    time_to_fall: Seconds | None = None
    distance_to_fall: Pixels | None = None
    fall_gravity: Acceleration | None = None
    fall_multiplier: Annotated[float, Meta(gt=0, le=1000)] | None = None
    release_cut: Annotated[float, Meta(ge=0, le=1)] | None = None
    min_height: Pixels | None = None
    release_speed: SpeedOrZero | None = None
    after_release: Literal["fall", "rise", "release"] = "fall"
    max_fall_speed: Speed | None = None
    coyote_time: Annotated[float, Meta(ge=0, description="seconds, or inf")] = 0


class WallJump(Table, frozen=True):
    speed: Speed
    push: SpeedOrZero
    lock_time: SecondsOrZero = 0
    slide_speed: Speed | None = None


class Dash(Table, frozen=True):
    speed: Speed
    time: Seconds
    count: Annotated[int, Meta(ge=0, le=7)] = 1


class Climb(Table, frozen=True):
    speed: Speed


class Edges(Table, frozen=True):
    left: EdgeKind = "wall"
    right: EdgeKind = "wall"
    top: EdgeKind = "open"
    bottom: EdgeKind = "kill"


class Rules(Table, frozen=True, rename="kebab"):
    goal_unreachable: Severity = "error"
    pickup_unreachable: Severity = "error"
    forbidden_reachable: Severity = "error"
    softlock: Severity = "error"
    spawn_blocked: Severity = "error"
    dead_end: Severity = "warning"
    tight_jump: Severity = "warning"
    damage_required: Severity = "warning"
    nothing_to_reach: Severity = "warning"
    ledge_unreachable: Severity = "off"
    min_window: SecondsOrZero = field(default=0.05, name="min_window")


class Search(Table, frozen=True):
    budget: Annotated[int, Meta(ge=1, description="spans flown for one level")] = 60_000_000


class Settings(Table, frozen=True):
    """All that applies to one level, once overrides, the profile and --set are merged."""

    body: Body
    run: Run
    jump: Jump
    tick_rate: Annotated[float, Meta(ge=1, le=1000, description="ticks per second")] = 60
    integrator: Integrator = "exact"
    # Written from the config's folder; by now it starts where the config's own path does.
    project: Annotated[str, Meta(min_length=1, description="a .tiled-project file")] | None = None
    # Each is complete: left-out keys are filled in from `jump`.
    air_jump: Annotated[tuple[Jump, ...], Meta(max_length=7)] = ()
    wall_jump: WallJump | None = None
    dash: Dash | None = None
    climb: Climb | None = None
    edges: Edges = Edges()
    rules: Rules = Rules()
    search: Search = Search()
    match: tuple[Match, ...] = ()
    place: tuple[Place, ...] = ()


class Override(Settings, frozen=True, kw_only=True):
    """Keys that replace the file's own for some levels."""

    levels: Names


class File(Settings, frozen=True):
    """A whole reach.toml. Here, and in its overrides and profiles, any setting may be left out."""

    levels: Names = ()
    exclude: str | tuple[str, ...] = ()
    override: tuple[Override, ...] = ()
    profile: dict[str, Settings] = field(default_factory=dict)
