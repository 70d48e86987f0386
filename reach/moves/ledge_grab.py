"""Pulling up onto a wall's top, by holding `up` and pushing toward it during a fall."""

from typing import Annotated, ClassVar

from msgspec import Meta

from reach.moves.tick import STICK, Move, Steering, Tick


class LedgeGrab(Move, frozen=True):
    """The head may be up to `reach` below the top, and the body has to fit there."""

    reach: Annotated[float, Meta(ge=0, le=1e6, description="pixels")] = 0

    feels_walls: ClassVar[bool] = True

    def act(self, tick: Tick) -> None:
        walls = tick.contacts.walls
        if tick.mode or tick.vy < 0 or not (walls and tick.held("up")):
            return
        if any(tick.held(STICK[side]) for side in walls):
            # The pull-up is modelled as a very high step.
            tick.step_height = tick.game.body_height + self.reach
            tick.steering, tick.did = Steering(tick.game.air.speed), "pull up"
