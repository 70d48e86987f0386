"""What a move is: a rule that reads the keys and the contacts, and changes the player's motion.

A move never sees a position, so one result serves every place with the same contacts. It asks about
a key only when the answer matters: that is how the search learns which inputs are worth trying.
"""

import math
import re
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple, Protocol

from msgspec import Struct

from reach.moves.arc import Arc, Integrator, integrate
from reach.units import EPSILON, Table

# The buttons that are down, "left" or "right" for the stick, and "+jump" for a press on this tick.
Keys = frozenset[str]
PRESS = "+"
STICK = {-1: "left", 1: "right"}

# What has to be in an area: any of the body, one point of it, or feet that stand on its top.
Feeler = Literal["body", "centre", "head", "feet"]

# Stands for a speed that changes at once. It is finite so that it can be multiplied by zero.
AT_ONCE = 1e15


class Steering(NamedTuple):
    """How the stick changes the horizontal speed. Rates are in pixels per second, each tick."""

    speed: float
    accelerate: float = AT_ONCE
    decelerate: float = AT_ONCE
    turn: float = AT_ONCE
    carry: float = 0.0  # the share of the speed with which the next tick begins
    undragged: float = 1.0  # the share of the speed that drag leaves on this tick

    @property
    def is_direct(self) -> bool:
        """Whether the stick alone sets this tick's move, and leaves no speed behind."""
        return not self.carry and min(self.accelerate, self.decelerate, self.turn) == AT_ONCE


NO_STEERING = Steering(0, 0, 0, 0, carry=1)


class Mode(Struct, frozen=True):
    """What the player is in the middle of, such as a dash. There is one at a time.

    It has its own rule, as a region may take away the move that began it.
    """

    ends_on_landing: ClassVar[bool] = True

    def begin(self, tick: "Tick") -> None:
        """Open a tick, before the player's moves do."""

    def act(self, tick: "Tick") -> None:
        """Shape this tick's motion, after the player's moves and before the areas."""

    def after(self) -> "Mode | None":
        """What is left of it once the tick is over."""
        return self


class Form(NamedTuple):
    """A way in which the body meets the level. Each one has a geometry of its own."""

    height: float = 0  # of the body, if that is not its full height
    through: str = ""  # a way of breaking: blocks whose `by` has this word are gone
    floors: Literal["all", "outer", "none"] = "all"  # which of those blocks' tops still hold
    allows_rest: bool = True  # the player can stay in it

    @property
    def unbroken(self) -> "Form":
        """The same body, with all blocks whole."""
        return Form(self.height)

    @property
    def fuller(self) -> list["Form"]:
        """The forms that this one becomes when the body stands up, or stops breaking blocks."""
        return [form for form in (self._replace(height=0), self.unbroken) if form != self]


PLAIN = Form()


class Motion(NamedTuple):
    """All that the moves remember from one tick to the next."""

    vy: float
    arc: int = 0  # whose gravities apply: the jump's, or the nth air jump's
    holding: int = 0  # 1 while the launch's button is down and matters; more while gravity waits
    released: bool = False  # the gravities are those of a jump that was cut short
    coyote: float = 0  # the ticks for which a jump from the ground is still allowed
    used: tuple[str, ...] = ()  # the moves that have been spent since the last landing
    mode: Mode | None = None
    form: Form = PLAIN


class Contacts(NamedTuple):
    floor: bool = False
    walls: tuple[int, ...] = ()  # the sides, -1 and 1, on which there is a wall to jump off
    areas: tuple["Area", ...] = ()
    speed: float = 0  # the horizontal speed, without its sign


class Constants(Struct, frozen=True, eq=False, dict=True):
    """The numbers that moves share, with every default filled in."""

    tick_rate: float
    integrator: Integrator
    ground: Steering
    air: Steering
    arcs: tuple[Arc, ...]  # the jump's, then each air jump's
    coyote_time: float
    body_height: float
    step_height: float

    @cached_property
    def dt(self) -> float:
        return 1 / self.tick_rate

    @property
    def jump(self) -> Arc:
        return self.arcs[0]

    def ticks(self, seconds: float) -> int:
        return math.floor(seconds * self.tick_rate + 0.5 + EPSILON)

    def rest_speed(self, arc: int = 0, released: bool = False) -> float:
        """The vertical speed with which the tick after a stop begins.

        `godot` adds gravity before it reads input, so its speeds are kept with that gravity added.
        """
        if self.integrator != "godot":
            return 0.0
        return min(self.arcs[arc].gravities(released)[1] * self.dt, self.arcs[arc].max_fall_speed)


class Tick:
    """One tick, while the moves work on it. It begins as the fields of a `Motion`."""

    def __init__(self, game: Constants, motion: Motion, contacts: Contacts, keys: Keys) -> None:
        self.game, self.contacts, self._keys = game, contacts, keys
        self.vy, arc, self.holding, self.released, self.coyote, self.used, self.mode, _ = motion
        self.arc = min(arc, len(game.arcs) - 1)  # a region may have taken an air jump away
        self.last_mode, self.last_form, self.form = motion.mode, motion.form, PLAIN
        self.asked: list[str] = []
        self.on_floor = contacts.floor  # the move in x follows the floor
        self.busy = False  # if set, `Move.press` is skipped
        self.takes_presses = True  # if not, presses are ignored and only held keys act
        self.vx: float | None = None  # replaces the horizontal speed, before the stick acts
        self.steering = NO_STEERING
        self.dy: float | None = None  # replaces the fall
        self.gravity = 1.0  # multiplies the arc's gravity
        self.fall_cap = math.inf  # a fall that would be faster goes at this speed
        self.push_x = self.push_y = 0.0  # pixels that are added to the move
        self.push_sides: Collection[int] = STICK  # a push to any other side is ignored
        self.step_height = 0.0  # replaces the body's step height, if it is greater
        self.passes: Literal["nothing", "one-ways", "floors"] = "nothing"
        self.can_wait = False  # the player could stay as they are, so a press needs no timing
        self.did = ""  # what the player did, in a route's words

    def held(self, key: str) -> bool:
        self.asked.append(key)
        return key in self._keys

    def pressed(self, button: str) -> bool:
        return self.takes_presses and self.held(PRESS + button)

    def take(self, key: str) -> None:
        """Hide a key from the moves that come later."""
        self._keys -= {key}

    def stick(self) -> int:
        return 1 if self.held("right") else -1 if self.held("left") else 0

    def up_or_down(self) -> int:
        """-1 while `up` is held, as y runs down; 1 for `down`; else 0."""
        return -1 if self.held("up") else 1 if self.held("down") else 0

    def touches(self, kind: type["Area"]) -> bool:
        return any(isinstance(area, kind) for area in self.contacts.areas)

    def also(self, did: str) -> None:
        self.did = " and ".join(filter(None, (self.did, did)))

    def fits(self, form: Form) -> bool:
        return NoRoom(form) not in self.contacts.areas

    def launch(self, vy: float, arc: int = 0, holding: bool = False) -> None:
        self.vy, self.arc, self.released = vy, arc, False
        self.holding = holding * (1 + self.game.ticks(self.game.arcs[arc].hold_time))
        self.on_floor, self.coyote = False, 0

    def fall(self) -> tuple[float, float]:
        """What gravity would make of this tick: the move downward, and the speed after it."""
        game = self.game
        arc = game.arcs[self.arc]
        rise, fall = (gravity * self.gravity for gravity in arc.gravities(self.released))
        dy, vy = integrate(game.integrator, game.dt, self.vy, rise, fall, arc.max_fall_speed)
        return (self.fall_cap * game.dt, self.fall_cap) if vy > self.fall_cap else (dy, vy)

    def falls_faster_than(self, speed: float) -> bool:
        return not self.on_floor and self.dy is None and self.vy >= 0 and self.fall()[1] > speed


class Move(Table, frozen=True):
    """A table of reach.toml with its rule. A tick takes all moves through each method in turn."""

    feels_walls: ClassVar[bool] = False  # it reads `Contacts.walls`, otherwise not worked out
    survives: ClassVar[str] = ""  # a role that kills whoever lacks this move

    @property
    def feels_speed(self) -> bool:
        """Whether the move reads `Contacts.speed`, which is otherwise not worked out."""
        return False

    @property
    def form(self) -> Form:
        """The form that this move may give the body."""
        return PLAIN

    def mistakes(self, body_height: float) -> Iterator[tuple[str, str]]:
        """The keys whose values make no sense, and why."""
        return iter(())

    def describe(self, game: Constants) -> str:
        """What to call it in a list of the player's abilities."""
        return re.sub("(?<=.)(?=[A-Z])", " ", type(self).__name__).lower()

    def begin(self, tick: Tick) -> None:
        """React to the contacts."""

    def press(self, tick: Tick) -> bool:
        """React to a button, and return whether it did. The first move that does ends the stage."""
        return False

    def act(self, tick: Tick) -> None:
        """Shape this tick's motion."""


class Thing(Protocol):
    """What an area reads of a part of the level."""

    @property
    def role(self) -> str: ...
    @property
    def options(self) -> Any: ...  # its [[match]] or [[place]]
    @property
    def drop(self) -> bool: ...
    @property
    def speed(self) -> float: ...


class Area(Move, frozen=True):
    """A move that a part of the level brings, for as long as the body is in it."""

    felt_by: ClassVar[Feeler] = "body"
    allows_rest: ClassVar[bool] = True  # else the player cannot keep still in it
    is_hold: ClassVar[bool] = False  # the player can wait anywhere in it
    leads_on: ClassVar[bool] = True  # else it only tells a move where the body is
    foothold: ClassVar[str] = ""  # what to call it, if a flight begins anew from it

    @classmethod
    def of(cls, thing: Thing) -> Iterator["Area"]:
        """The areas of this kind that a thing brings."""
        return iter(())

    @property
    def aloft(self) -> str:
        """Words such as "on a spring", if the area may keep the player in the air for ever."""
        return ""

    def settings(self, contacts: Contacts) -> str:
        """The layer of settings that applies inside the area, as JSON; or "" for none."""
        return ""

    @property
    def margins(self) -> tuple[int, int, int, int]:
        """The tiles by which the area extends past its thing's left, top, right and bottom."""
        return 0, 0, 0, 0


class NoRoom(Area, frozen=True):
    """Where the body cannot take a form."""

    lacking: Form

    leads_on: ClassVar[bool] = False
