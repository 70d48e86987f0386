"""The keys of reach.toml, with their units and ranges. The JSON Schema is generated from these."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

Role = Literal[
    "solid", "one-way", "hazard", "spawn", "goal", "pickup", "forbidden",
    "ladder", "spring", "mover", "link", "unmodelled", "ignore",
]  # fmt: skip
Integrator = Literal["exact", "verlet", "semi-implicit", "godot"]
EdgeKind = Literal["wall", "open", "kill"]
Side = Literal["left", "right", "top", "bottom"]
Severity = Literal["error", "warning", "off"]

Pixels = Annotated[float, Meta(gt=0, le=1e6, description="pixels")]
Seconds = Annotated[float, Meta(gt=0, le=60, description="seconds")]
Speed = Annotated[float, Meta(gt=0, le=1e6, description="pixels per second")]
Acceleration = Annotated[float, Meta(gt=0, le=1e9, description="pixels per second²")]
SpeedOrZero = Annotated[float, Meta(ge=0, le=1e6, description="pixels per second")]
SecondsOrZero = Annotated[float, Meta(ge=0, le=60, description="seconds")]


class Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class Body(Table):
    """The player's collision box."""

    width: Pixels
    height: Pixels
    max_slope: Annotated[float, Meta(ge=0, le=89, description="degrees, inclusive")] = 45
    step_height: Annotated[float, Meta(ge=0, le=1e6, description="pixels")] = 0


class Run(Table):
    """Horizontal motion. Without an acceleration, speed changes at once."""

    speed: Speed
    air_speed: Speed | None = None
    acceleration: Acceleration | None = None
    deceleration: Acceleration | None = None
    turn_acceleration: Acceleration | None = None
    air_acceleration: Acceleration | None = None
    air_deceleration: Acceleration | None = None


class Jump(Table):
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


class WallJump(Table):
    speed: Speed
    push: SpeedOrZero
    lock_time: SecondsOrZero = 0
    slide_speed: Speed | None = None


class Dash(Table):
    speed: Speed
    time: Seconds
    count: Annotated[int, Meta(ge=0, le=7)] = 1


class Climb(Table):
    speed: Speed


class Edges(Table):
    left: EdgeKind = "wall"
    right: EdgeKind = "wall"
    top: EdgeKind = "open"
    bottom: EdgeKind = "kill"


class Rules(Table, rename="kebab"):
    goal_unreachable: Severity = "error"
    pickup_unreachable: Severity = "error"
    forbidden_reachable: Severity = "error"
    softlock: Severity = "error"
    spawn_blocked: Severity = "error"
    dead_end: Severity = "warning"
    tight_jump: Severity = "warning"
    damage_required: Severity = "warning"
    ledge_unreachable: Severity = "off"
    min_window: SecondsOrZero = field(default=0.05, name="min_window")


class Search(Table):
    budget: Annotated[int, Meta(ge=1, description="spans flown for one level")] = 60_000_000


class Match(Table):
    role: Role


class Place(Table):
    role: Role


class Settings(Table):
    """All that applies to one level, once overrides, the profile and --set are merged."""

    body: Body
    run: Run
    jump: Jump
    tick_rate: Annotated[float, Meta(ge=1, le=1000, description="ticks per second")] = 60
    integrator: Integrator = "exact"
    air_jump: tuple[Jump, ...] = ()  # each complete: left-out keys are filled in from `jump`
    wall_jump: WallJump | None = None
    dash: Dash | None = None
    climb: Climb | None = None
    edges: Edges = Edges()
    rules: Rules = Rules()
    search: Search = Search()
    match: tuple[Match, ...] = ()
    place: tuple[Place, ...] = ()
