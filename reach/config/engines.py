"""The engines that `engine` can name, and the table of settings that each one has."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from reach.moves.arc import Integrator
from reach.units import Pixels, Table

EngineName = Literal["godot-4", "phaser-arcade", "python-arcade"]
PixelsOrZero = Annotated[float, Meta(ge=0, le=1000, description="pixels")]

ONE_WAY_MARGIN = 1.0  # in Godot, a body no deeper than this in a one-way is still on top of it


class EngineTable(Table, frozen=True):
    title: ClassVar[str]
    has_one_ways: ClassVar[bool] = True
    has_only_rectangles: ClassVar[bool] = False

    def integrator(self, chosen: Integrator) -> Integrator:
        """The integrator to use. By default the engine applies gravity, just before it moves."""
        return "semi-implicit"

    def jams(self, pull: float) -> tuple[bool, bool]:
        """Whether a gap just the body's width, or height, stops it. `pull`: gravity in px/tick²."""
        return False, False

    @property
    def pinch(self) -> float:
        """The px by which a gap over a one-way may be too low, and still hold a body that rises."""
        return 0

    @property
    def renews_coyote_while_rising(self) -> bool:
        return False


class Godot(EngineTable, frozen=True):
    """For engine = "godot-4": properties of the player's CharacterBody2D, and of its script."""

    safe_margin: Annotated[float, Meta(ge=0.001, le=8, description="pixels")] = 0.08
    floor_snap_length: PixelsOrZero = 1
    floor_constant_speed: bool = False
    gravity_on_floor: bool = True

    title: ClassVar[str] = "Godot 4"

    def integrator(self, chosen: Integrator) -> Integrator:
        """Never "exact", as `move_and_slide` keeps one speed for a whole tick."""
        return "godot" if chosen == "exact" else chosen

    def jams(self, pull: float) -> tuple[bool, bool]:
        """Both gaps stop the body, as Godot counts a touch as a collision."""
        return True, True

    @property
    def pinch(self) -> float:
        return max(ONE_WAY_MARGIN - self.safe_margin, 0)


class Phaser(EngineTable, frozen=True):
    """For engine = "phaser-arcade": the Arcade Physics config."""

    tile_bias: Pixels = 16

    title: ClassVar[str] = "Phaser"
    has_only_rectangles: ClassVar[bool] = True


class Arcade(EngineTable, frozen=True):
    """For engine = "python-arcade": the map's scaling, and how the game uses can_jump."""

    scaling: Annotated[float, Meta(ge=0.01, le=100, description="game pixels per map pixel")] = 1
    y_distance: Annotated[float, Meta(gt=0, le=1000, description="game pixels")] = 5
    coyote_while_rising: bool = False

    title: ClassVar[str] = "Arcade"
    has_one_ways: ClassVar[bool] = False

    def jams(self, pull: float) -> tuple[bool, bool]:
        """Arcade backs out of a floor in quarter pixels, so any other depth leaves it raised."""
        return False, round(pull * self.scaling, 6) % 0.25 != 0

    @property
    def renews_coyote_while_rising(self) -> bool:
        return self.coyote_while_rising
