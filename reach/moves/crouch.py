"""Crouching and crawling, while `down` is held on a floor or there is no room to stand."""

from collections.abc import Iterator

from reach.moves.tick import PLAIN, Form, Move, Tick
from reach.units import Pixels, Speed


class Crouch(Move, frozen=True):
    """The body's height while crouched, and its speed on the ground."""

    height: Pixels
    speed: Speed

    @property
    def form(self) -> Form:
        return Form(self.height)

    def mistakes(self, body_height: float) -> Iterator[tuple[str, str]]:
        if self.height >= body_height:
            yield "height", f"a crouch has to be lower than the body's height of {body_height:g}"

    def press(self, tick: Tick) -> bool:
        """With the stick to a side, `down` crawls where alone it would climb, drop or stomp."""
        if not (tick.on_floor and tick.held("down") and tick.stick()):
            return False
        tick.form = self.form
        tick.take("down")
        return True

    def act(self, tick: Tick) -> None:
        # Blocks overhead give way only to a body that is among them already.
        is_clear = tick.fits(Form(tick.last_form.height))
        has_room = tick.fits(PLAIN if is_clear else tick.last_form._replace(height=0))
        if has_room and not (tick.form.height or (tick.on_floor and tick.held("down"))):
            return
        tick.form = tick.form._replace(height=self.height)
        tick.also("" if tick.last_form.height else "crouch")
        if tick.on_floor and tick.steering.speed:
            tick.steering = tick.steering._replace(speed=self.speed)
