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

Coordinate = Annotated[float, Meta(ge=-1e9, le=1e9)]
Extent = Annotated[float, Meta(ge=0, le=1e9)]
Pair = Annotated[tuple[Coordinate, Coordinate], Meta(description="[x, y]")]
Box = Annotated[tuple[Coordinate, Coordinate, Extent, Extent], Meta(description="[x, y, w, h]")]
Corners = Annotated[tuple[Pair, ...], Meta(min_length=3, description="three or more [x, y]")]
Offsets = Annotated[tuple[Pair, ...], Meta(min_length=1, description="[[dx, dy], ...]")]
PropertyName = Annotated[str, Meta(pattern=r"^\$.", description='"$property"')]
TrackName = Annotated[str, Meta(pattern=r"^(\$.|self$)", description='"$property" or "self"')]

Names = str | Annotated[tuple[str, ...], Meta(min_length=1)]
Id = Annotated[int, Meta(ge=0, le=2**32)]
IdRange = Annotated[
    str, Meta(pattern=r"^ *[0-9]{1,10} *(- *[0-9]{1,10} *)?$", description='a range as "26-51"')
]
TileIds = Id | IdRange
Value = bool | Annotated[float, Meta(ge=-1e18, le=1e18)] | str
Wanted = Annotated[
    dict[str, Value | Annotated[tuple[Value, ...], Meta(min_length=1)]],
    Meta(min_length=1, description='a table of values, as { solid = true, "body.kind" = [1, 2] }'),
]


class Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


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
    ledge_unreachable: Severity = "off"
    min_window: SecondsOrZero = field(default=0.05, name="min_window")


class Search(Table, frozen=True):
    budget: Annotated[int, Meta(ge=1, description="spans flown for one level")] = 60_000_000


class Assignment(Table, frozen=True):
    """A role with its options."""

    role: Role
    drop: Annotated[bool, Meta(description="one-way: the player can drop through")] = False
    lethal: Annotated[bool, Meta(description="hazard: false if it only hurts")] = True
    solid: Annotated[bool, Meta(description="unmodelled: it also blocks")] = False
    speed: Speed | PropertyName | None = None
    path: Offsets | TrackName | None = None
    to: Pair | PropertyName | None = None


class Match(Assignment, frozen=True, kw_only=True):
    """Gives a role to each tile and object for which every selector holds. The first match wins."""

    layer: Names | None = None
    id: Id | Annotated[tuple[Id, ...], Meta(min_length=1)] | None = None
    name: Names | None = None
    cls: Names | None = field(default=None, name="class")
    tileset: Names | None = None
    tiles: TileIds | Annotated[tuple[TileIds, ...], Meta(min_length=1)] | None = None
    property: Wanted | None = None
    layer_property: Wanted | None = None
    collider: Names | None = None
    collider_property: Wanted | None = None
    shape: Literal["bounds"] | None = None
    box: Box | None = None
    polygon: Corners | None = None
    offset: Pair | None = None
    grow: Pair | None = None
    size: Annotated[tuple[Pixels, Pixels], Meta(description="[w, h]")] | None = None
    optional: Annotated[bool, Meta(description="no warning if it matches nothing")] = False

    def __eq__(self, other: object) -> bool:
        # To Python, true equals 1. As the value of a property they select different things.
        return repr(self) == repr(other)

    def __hash__(self) -> int:
        # The property tables are dicts, which have no hash.
        return hash((self.role, self.layer, self.name, self.cls, self.tiles))


class Place(Assignment, frozen=True):
    """Something that exists only in the game's code: give one of at, box and edge."""

    name: str = ""
    at: Pair | None = None
    box: Box | None = None
    edge: Side | None = None


class Settings(Table, frozen=True):
    """All that applies to one level, once overrides, the profile and --set are merged."""

    body: Body
    run: Run
    jump: Jump
    tick_rate: Annotated[float, Meta(ge=1, le=1000, description="ticks per second")] = 60
    integrator: Integrator = "exact"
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
