"""Second jumps, for a game whose coyote time starts anew when a rising body is near a floor.

That is just after a slow take-off, and at a ledge's corner. The search knows no such jump.
"""

import math
from collections.abc import Callable, Iterator
from itertools import product

from reach.level.model import Bounds
from reach.motion.physics import Physics
from reach.route.tube import JUMP
from reach.route.walk import Played, end_of, walk
from reach.simulator.player import Input, Player, Simulator
from reach.space.faces import NONE


def most_lift(physics: Physics) -> float:
    """How far a body may rise between the renewal of its coyote time and the end of it."""
    if not (physics.engine and physics.engine.renews_coyote_while_rising):
        return 0
    return min(physics.coyote_ticks * physics.jump.speed * physics.dt, physics.jump.height)


class Boosts:
    """Tries flights with a second jump. `aim` is the box around where the feet arrive."""

    def __init__(
        self, simulator: Simulator, aim: Bounds, has_arrived: Callable[[Player], bool]
    ) -> None:
        self._simulator, self._aim, self._has_arrived = simulator, aim, has_arrived
        physics = simulator.physics
        self._stride = physics.stride
        self._rise_ticks = math.ceil(physics.jump.rise_time * physics.tick_rate)

    def flights(self, player: Player) -> Iterator[tuple[Played, int]]:
        """Yield flights and their take-off ticks, from the ledge's ends and from beside the aim."""
        simulator, stride = self._simulator, self._stride
        if not most_lift(simulator.physics) or (ledge := simulator.ledge_under(player)) == NONE:
            return
        left, _, right, _ = simulator.world.ledge_boxes[ledge].tolist()
        beside = (x for x in (self._aim[0] - stride, self._aim[2]) if left < x < right - stride)
        for x, edge in [*((x, 0) for x in beside), (left, -1), (right - stride, 1)]:
            if (walked := walk(simulator, player, (x, x + stride), analog=False)) is None:
                continue
            rises = self._rises(end_of(walked, player), edge)
            if rise := min(filter(None, rises), key=lambda rise: rise[-1][1].y, default=None):
                for flight in self._second_jumps(rise[-1][1]):
                    yield walked + rise + flight, len(walked)

    def _rises(self, player: Player, edge: int) -> Iterator[Played]:
        """The first jumps to try: tapped or held on the spot, or after a fall off the edge."""
        yield self._rise(player, [Input(press=JUMP, release=JUMP)])
        yield self._rise(player, [Input(press=JUMP)])
        falls = min(self._simulator.physics.coyote_ticks, self._rise_ticks) if edge else 0
        for ticks in range(int(falls)):
            back = [Input(-edge, press=JUMP), Input(-edge)]
            yield self._rise(player, [Input(edge), *[Input()] * ticks, *back])

    def _rise(self, player: Player, inputs: list[Input]) -> Played:
        """Play `inputs` to the last tick after which a jump may begin, and release jump on it."""
        played, tick = Played(), self._simulator.tick
        for given in [*inputs, *[Input()] * self._rise_ticks]:
            played.append((given, tick(end_of(played, player), given)))
        for index in reversed(range(len(inputs), len(played))):
            given, before = Input(release=JUMP), played[index - 1][1]
            if before.motion.coyote and before.motion.vy < 0:
                after = tick(before, given)
                if after.motion.coyote and not (after.dead or after.finished):
                    return [*played[:index], (given, after)]
        return []

    def _second_jumps(self, start: Player) -> Iterator[Played]:
        """The second jumps that arrive. Each waits or swerves a while, then makes for the aim."""
        left, _, right, bottom = self._aim
        if start.y - self._simulator.physics.jump.height - self._stride > bottom:
            return
        inset = min(self._stride, (right - left) / 2)
        for ticks, swerve in [(0, 0), *product(range(3, self._rise_ticks, 3), (0, 1, -1))]:
            played, player = Played(), start
            for tick in range(4 * self._rise_ticks):
                toward = (player.x < left + inset) - (player.x > right - inset)
                given = Input(swerve if tick < ticks else toward, frozenset() if tick else JUMP)
                played.append((given, player := self._simulator.tick(player, given)))
                if self._has_arrived(player):
                    yield played
                    break
                has_missed = player.motion.vy > 0 and player.y > bottom + self._stride
                if has_missed or player.dead or player.finished:
                    break
