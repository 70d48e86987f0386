"""Finding inputs in an engine's simulator, by trying all that stay near a rehearsed flight."""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count, pairwise, product
from typing import NamedTuple

from reach.moves.tick import PRESS, STICK, Contacts, Keys, Motion
from reach.route.margins import replay
from reach.route.walk import Played
from reach.search.budget import checkpoint
from reach.simulator.player import Input, Player, Simulator
from reach.space.faces import FIXED, NONE

JUMP = frozenset({"jump"})
LINGER = 4  # ticks for which a body may stay in what counts as one state
CELLS = 3  # across the tube's radius
SPEEDS = 8  # cells of vy in the jump speed; the tube holds the guide's cell and those beside it
# The ticks of progress that one more change of input has to gain, for its trial to go first.
COST_OF_A_CHANGE = 6


class Waypoint(NamedTuple):
    x: float
    y: float
    vy: float


class TubeState(NamedTuple):
    before: "TubeState | None"
    given: Input
    player: Player

    def played(self) -> Played:
        played, step = Played(), self
        while step.before:
            played.append((step.given, step.player))
            step = step.before
        return played[::-1]


class Tube:
    """A best-first search of the inputs that keep the body near `guide`, a point for each tick.

    `station` is where a mover waits at the end. At most `ticks` ticks are played in all. Only with
    `taps` is a button let go on the tick of its press, as that costs many more trials.
    """

    def __init__(
        self, simulator: Simulator, guide: Sequence[Waypoint], station: int, taps: bool, ticks: int
    ) -> None:
        assert simulator.engine
        self._taps, self._ticks_left = taps, ticks
        self._simulator, self._station, self._last = simulator, station, len(guide) - 1
        physics, engine = simulator.physics, simulator.engine.engine
        self._stride = physics.stride
        self.radius = engine.gain(self._stride, onto_one_way=True) + 2 * self._stride
        self._cell = self.radius / CELLS
        self._choices = lru_cache(maxsize=None)(self._buttons)
        self._speed_cell = physics.jump.speed / SPEEDS
        self._progress: dict[tuple[int, int, int | None], int] = {}
        for tick, (start, end) in enumerate(pairwise(guide), 1):
            self._cover(start, end, tick)
        self._rise_ticks = math.ceil(physics.jump.rise_time * physics.tick_rate)
        # Short hops land at enough different heights.
        holds = min(self._rise_ticks, 8) if physics.jump.is_variable else 1
        self._hop_holds = [*range(1, holds + 1)] if engine.early_jump else []
        self._seen: set[object] = set()
        # With momentum there are far more states, and one tick of input changes far less.
        self._period = 3 if physics.has_momentum else 1

    @property
    def is_cut_short(self) -> bool:
        return self._ticks_left < 0

    def flights(self, player: Player, has_arrived: Callable[[Player], bool]) -> Iterator[Played]:
        """Yield flights that arrive, few changes of input first. No state is ever tried twice."""
        order = count()
        queue = [(0, next(order), 0, TubeState(None, Input(), player))]
        while queue and not self.is_cut_short:
            checkpoint.get()()
            _, _, changes, start = heapq.heappop(queue)
            for given in self._inputs(start):
                for step, progress in self._held(start, given):
                    if has_arrived(step.player):
                        yield step.played()
                        break
                    if progress is not None:
                        rank = (changes + 1) * COST_OF_A_CHANGE - progress
                        heapq.heappush(queue, (rank, next(order), changes + 1, step))

    def hop(self, player: Player) -> Played:
        """Where the engine allows a jump above the floor: the hop that lets one begin highest."""
        hops = {held: hop for held in self._hop_holds if (hop := self._hop(player, held))}
        self._hop_holds = sorted(hops, key=lambda held: hops[held][-1][1].y)[:1]
        return hops[self._hop_holds[0]] if hops else []

    def _hop(self, player: Player, held: int) -> Played:
        inputs = [Input(press=JUMP), *[Input()] * (held - 1), Input(release=JUMP)]
        inputs += [Input()] * (4 * self._rise_ticks)
        played = Played()
        for given, state in zip(inputs, replay(self._simulator, player, inputs), strict=False):
            played.append((given, state))
            if state.motion.coyote and state.motion.vy >= 0:
                return played if state.floor == NONE else []
        return []

    def _held(self, step: TubeState, given: Input) -> Iterator[tuple[TubeState, int | None]]:
        """Hold an input while it stays in the tube and finds new states, and yield each step.

        With each comes its progress along the guide, or None if the input may not change there. Out
        of the tube's far end the body goes on until it lands and stops.
        """
        progress, state = self._progress_at(step.player) or 0, self._state(step.player)
        lingered = 0
        for tick in range(4 * self._last + 120):
            self._ticks_left -= 1
            is_near_end = progress >= self._last - 1
            given = given._replace(station=self._station if is_near_end else FIXED)
            before, player = step.player, self._simulator.tick(step.player, given)
            step, given = TubeState(step, given, player), Input(given.move)
            here = self._progress_at(player)
            if here is None and not is_near_end:
                return
            was, state = state, self._state(player)
            is_new = state not in self._seen
            self._seen.add(state)
            has_ended = player.dead or player.finished
            is_due = tick % self._period == self._period - 1 or player.floor != before.floor
            yield step, here if is_new and is_due and not has_ended else None
            lingered = lingered + 1 if tick and state == was else 0
            # A slow acceleration takes many ticks to get out of one state.
            is_on_its_way = 0 < lingered <= LINGER or (state == was and player.vx != before.vx)
            if has_ended or not (is_new or is_on_its_way):
                return
            if here is None and player.floor != NONE:
                given = Input()
            progress = progress if here is None else here

    def _inputs(self, step: TubeState) -> Iterable[Input]:
        player, last = step.player, step.given.move
        buttons = self._choices(player.motion, self._simulator.contacts(player), player.held)
        inputs = (Input(move, *keys) for keys in buttons for move in (0, 1, -1))
        return sorted(
            (given for given in inputs if given != Input(last) or not step.before),
            key=lambda given: given.move != last,
        )

    def _buttons(self, motion: Motion, contacts: Contacts, held: Keys) -> list[tuple[Keys, Keys]]:
        """What to press and what to release: nothing, or one key that the moves ask about."""
        nothing: Keys = frozenset()
        choices = {(nothing, nothing): None}
        for key in self._simulator.physics.step(motion, contacts, held).asked:
            button = frozenset({key.removeprefix(PRESS)}).difference(STICK.values())
            choices[(nothing, button) if button <= held else (button, nothing)] = None
            if self._taps and key.startswith(PRESS):
                choices[button, button] = None
        return list(choices)

    def _state(self, player: Player) -> object:
        physics, motion = self._simulator.physics, player.motion
        return (
            round(2 * player.x / self._stride),
            round(2 * player.y / self._stride),
            round(8 * player.vx / physics.ground.speed),
            round(motion.vy / (physics.jump.rise_gravity * physics.dt / 2)),
            motion[1:],
            player.held,
        )

    def _progress_at(self, player: Player) -> int | None:
        is_flying = player.floor == NONE and not player.motion.coyote
        speed = round(player.motion.vy / self._speed_cell) if is_flying else None
        return self._progress.get(
            (round(player.x / self._cell), round(player.y / self._cell), speed)
        )

    def _cover(self, start: Waypoint, end: Waypoint, tick: int) -> None:
        steps = math.ceil(math.dist(start[:2], end[:2]) / self._cell / CELLS) or 1
        speed = round(end.vy / self._speed_cell)
        for step in range(steps + 1):
            x, y = (
                round((a + (b - a) * step / steps) / self._cell)
                for a, b in zip(start[:2], end[:2], strict=True)
            )
            around = range(x - CELLS, x + CELLS + 1), range(y - CELLS, y + CELLS + 1)
            speeds = None, speed - 1, speed, speed + 1
            self._progress.update(dict.fromkeys(product(*around, speeds), tick))
