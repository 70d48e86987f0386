"""One attempt at playing a leg: inputs tried in the simulator, which can be taken back."""

import math

from reach.motion.arc import EPSILON
from reach.route.trace import NOISE, Interval
from reach.simulator.player import NO_BUTTONS, Button, Input, Player, Simulator
from reach.space.faces import FIXED

# A stick value that aims at a standstill, yet still counts as pushed.
FEATHER = 1e-12


class Take:
    def __init__(self, simulator: Simulator, player: Player) -> None:
        self.simulator = simulator
        self.inputs: list[Input] = []
        self.states = [player]
        self.take_off = 0

    @property
    def player(self) -> Player:
        return self.states[-1]

    def play(self, given: Input) -> Player:
        self.inputs.append(given)
        self.states.append(self.simulator.tick(self.player, given))
        return self.player

    def hold(
        self,
        move: float,
        press: frozenset[Button] = NO_BUTTONS,
        keep: frozenset[Button] = NO_BUTTONS,
        cut_jump: bool = False,
        station: int = FIXED,
    ) -> Player:
        """Play a tick, letting go of all buttons but `keep`, and of jump once that is harmless."""
        player = self.player
        rising = "jump" in press or (not player.released and player.vy < -EPSILON)
        if rising and not cut_jump:
            keep |= {"jump"}
        return self.play(Input(move, press, (player.held | press) - keep, station))

    def pause(self, ticks: int) -> None:
        """Stand still, if that is something the player can do here."""
        if self.simulator.ledge_under(self.player) >= 0 and not self._is_sliding():
            for _ in range(ticks):
                self.hold(0)

    def rewind(self, ticks: int) -> None:
        """Keep only the first `ticks` inputs."""
        del self.inputs[ticks:], self.states[ticks + 1 :]

    def walk(self, to: Interval, analog: bool) -> bool:
        """Go along the ledge and stop within an interval, a little way in where there is room."""
        physics = self.simulator.physics
        lo, hi = to[0] - NOISE, to[1] + NOISE
        inset = min((hi - lo) / 2, 4 * physics.ground.speed * physics.dt)
        ledge = self.simulator.ledge_under(self.player)
        while not lo <= (x := self.player.x) <= hi:
            aim = min(max(x, lo + inset), hi - inset)
            side, start = (1 if aim > x else -1), len(self.inputs)
            ticks = self._ticks_to_run(abs(aim - x), hi - x if side > 0 else x - lo)
            for _ in range(ticks):
                self.hold(side)
            self._coast()
            if not ticks and analog:
                self._nudge(aim - x)
            if self.simulator.ledge_under(self.player) != ledge or self.player.x == x:
                self.rewind(start)
                if not (ticks and analog):
                    return False
                self._nudge(aim - x)
                return lo <= self.player.x <= hi
        return True

    def stop(self) -> bool:
        """Come to rest on the ledge underfoot: by letting go if there is room, else by braking."""
        ledge, start = self.simulator.ledge_under(self.player), len(self.inputs)
        for slow_down in (self._coast, self._brake):
            slow_down()
            if all(self.simulator.ledge_under(state) == ledge for state in self.states[start:]):
                return True
            self.rewind(start)
        return False

    def _ticks_to_run(self, distance: float, at_most: float) -> int:
        """The run that, once it has coasted to rest, ends nearest to `distance`."""
        physics = self.simulator.physics
        grip, ticks, speed, run, best = physics.ground, 0, 0.0, 0.0, 0.0
        while True:
            speed = grip.steer(speed, 1)
            run += speed * physics.dt
            coasting = math.floor(speed / grip.decelerate)
            total = run + (speed - grip.decelerate * (coasting + 1) / 2) * coasting * physics.dt
            if total > at_most or (ticks and total - distance > distance - best):
                return ticks
            ticks, best = ticks + 1, total

    def _nudge(self, distance: float) -> None:
        physics = self.simulator.physics
        grip = physics.ground
        fastest = min(grip.speed, grip.accelerate, grip.decelerate, grip.turn)
        ticks = math.ceil(abs(distance) / (fastest * physics.dt))
        for _ in range(ticks):
            self.hold(distance / (ticks * grip.speed * physics.dt))
        self._coast()

    def _coast(self) -> None:
        while self._is_sliding():
            self.hold(0)

    def _brake(self) -> None:
        grip = self.simulator.physics.ground
        while self._is_sliding() and abs(self.player.vx) > EPSILON and grip.brake > grip.decelerate:
            side, fast = math.copysign(1, self.player.vx), abs(self.player.vx) > grip.turn
            self.hold(
                -side * (1 if fast else FEATHER) if grip.turn == grip.brake else side * FEATHER
            )
        self._coast()

    def _is_sliding(self) -> bool:
        on_ledge = self.simulator.ledge_under(self.player) >= 0
        return self.simulator.physics.has_momentum and self.player.vx != 0 and on_ledge
