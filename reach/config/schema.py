"""The keys of reach.toml, with their units and ranges. The JSON Schema is generated from these."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, field, structs

from reach.config.engines import Arcade, EngineName, EngineTable, Godot, Phaser
from reach.config.roles import Match, Name, Names, Place
from reach.moves.arc import Integrator
from reach.moves.climb import Climb
from reach.moves.crouch import Crouch
from reach.moves.dash import Dash
from reach.moves.glide import Glide
from reach.moves.jump import AirJump, Jump
from reach.moves.ledge_grab import LedgeGrab
from reach.moves.run import Run
from reach.moves.swim import Swim
from reach.moves.tick import Move
from reach.moves.wall_jump import WallJump
from reach.units import Pixels, SecondsOrZero, Table

EdgeKind = Literal["wall", "open", "kill"]
Severity = Literal["error", "warning", "off"]


class Body(Table, frozen=True):
    """The player's collision box."""

    width: Pixels
    height: Pixels
    max_slope: Annotated[float, Meta(ge=0, le=89, description="degrees, inclusive")] = 45
    step_height: Annotated[float, Meta(ge=0, le=1e6, description="pixels")] = 0
    corner_correction: Annotated[float, Meta(ge=0, le=1e6, description="pixels")] = 0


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
    room_unreachable: Severity = "error"
    link_broken: Severity = "error"
    dead_end: Severity = "warning"
    endless_fall: Severity = "warning"
    tight_jump: Severity = "warning"
    damage_required: Severity = "warning"
    nothing_to_reach: Severity = "warning"
    ledge_unreachable: Severity = "off"
    min_window: SecondsOrZero = field(default=0.05, name="min_window")


class Search(Table, frozen=True):
    resolution: Annotated[
        float, Meta(gt=0, le=1, description="seconds of leeway in each input of a route")
    ] = 0.05
    budget: Annotated[int, Meta(ge=1, description="spans flown for one level")] = 60_000_000


class Settings(Table, frozen=True):
    """All that applies to one level, once overrides, the profile and --set are merged."""

    body: Body
    # The moves. Where a button could begin two of them, the earlier one wins.
    run: Run
    jump: Jump
    wall_jump: WallJump | None = None
    air_jump: Annotated[tuple[AirJump, ...], Meta(max_length=7)] = ()
    dash: Dash | None = None
    crouch: Crouch | None = None
    climb: Climb | None = None
    swim: Swim | None = None
    ledge_grab: LedgeGrab | None = None
    glide: Glide | None = None

    tick_rate: Annotated[float, Meta(ge=1, le=1000, description="ticks per second")] = 60
    integrator: Integrator = "exact"
    engine: EngineName | None = None
    godot: Godot | None = None
    phaser: Phaser | None = None
    arcade: Arcade | None = None
    # Written relative to the config's folder; `Config.settings` joins it to that folder's path.
    project: Annotated[str, Meta(min_length=1, description="a .tiled-project file")] | None = None
    edges: Edges = Edges()
    rules: Rules = Rules()
    search: Search = Search()
    match: tuple[Match, ...] = ()
    place: tuple[Place, ...] = ()

    def moves(self) -> Iterator[tuple[tuple[str] | tuple[str, int], Move]]:
        """Each move with its key, in the order in which they act."""
        for name, value in structs.asdict(self).items():
            if isinstance(value, Move):
                yield (name,), value
            elif isinstance(value, tuple):
                yield from (((name, i), v) for i, v in enumerate(value) if isinstance(v, Move))

    @property
    def engine_table(self) -> EngineTable | None:
        return {
            None: None,
            "godot-4": self.godot or Godot(),
            "phaser-arcade": self.phaser or Phaser(),
            "python-arcade": self.arcade or Arcade(),
        }[self.engine]


class Override(Settings, frozen=True, kw_only=True):
    """Keys that replace the file's own for some levels."""

    levels: Names


class Game(Table, frozen=True):
    """Makes the levels the rooms of one game. Paths start at the config's folder."""

    start: Annotated[str, Meta(min_length=1, description='a map, or "map#object"')]
    world: Annotated[str, Meta(min_length=1, description="a Tiled .world file")] | None = None
    assume: Name | tuple[Name, ...] = ()
    hubs: Name | tuple[Name, ...] = ()


class File(Settings, frozen=True):
    """A whole reach.toml. Here, and in its overrides and profiles, any setting may be left out."""

    levels: Names = ()
    exclude: str | tuple[str, ...] = ()
    override: tuple[Override, ...] = ()
    profile: dict[str, Settings] = field(default_factory=dict)
    game: Game | None = None
    flag: dict[str, Settings] = field(default_factory=dict)
