"""Blocks that are solid until the player chooses to break through them.

Which blocks are broken is not kept: they give way while the body is among them. So only a player
who attacks may steer there, and the others only out of the last block before an open side.
"""

from collections.abc import Iterator
from typing import ClassVar

from reach.moves.dash import Dashing
from reach.moves.swim import Water
from reach.moves.tick import STICK, Area, Form, Steering, Thing, Tick


class Breakable(Area, frozen=True):
    by: str

    @classmethod
    def of(cls, thing: Thing) -> Iterator[Area]:
        return map(cls, thing.options.ways if thing.role == "breakable" else ())

    @property
    def form(self) -> Form:
        if self.by == "head":
            return Form(0, self.by, "outer", allows_rest=False)
        return Form(0, self.by, "none" if self.by == "stomp" else "all", self.by == "attack")

    @property
    def margins(self) -> tuple[int, int, int, int]:
        """A tile on each side that it breaks from, as a break begins before the body is stopped."""
        return {"head": (0, 0, 0, 1), "stomp": (0, 1, 0, 0)}.get(self.by, (1, 1, 1, 1))

    def act(self, tick: Tick) -> None:
        last = tick.last_form
        if not tick.fits(last.unbroken):
            if last.through != self.by:
                return
        elif tick.form.through or not self._begins(tick):
            return
        tick.form = self.form._replace(height=tick.form.height)
        tick.also("" if last.through else f"break through ({self.by})")
        if self.by == "dash" and _dashes(tick):
            tick.passes = "floors" if tick.passes == "floors" else "one-ways"
        elif self.by != "attack":
            _keep_in_line(tick)
        if self.by == "dash" and tick.vy < 0 and not _dashes(tick):
            tick.vy, tick.holding, tick.dy = 0.0, 0, None

    def _begins(self, tick: Tick) -> bool:
        match self.by:
            case "attack":
                return tick.held("attack")
            case "head":
                return (tick.vy < 0 or tick.touches(Water)) and tick.held("up")
            case "stomp":
                # A climber stomps only from the ladder's foot.
                is_free = not tick.mode or (tick.contacts.floor and not _dashes(tick))
                return tick.vy >= 0 and is_free and tick.held("down")
        return _dashes(tick)


class Opening(Area, frozen=True):
    """Where no further block lies between the body and free space, to one side."""

    side: int

    leads_on: ClassVar[bool] = False


def _keep_in_line(tick: Tick) -> None:
    """Stop the stick and pushes from moving the body sideways, except toward an opening."""
    tick.push_sides = sides = [side for side in STICK if Opening(side) in tick.contacts.areas]
    if not (sides and tick.stick() in sides):
        tick.vx, tick.steering = 0.0, Steering(0)


def _dashes(tick: Tick) -> bool:
    return isinstance(tick.mode, Dashing)
