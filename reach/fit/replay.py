"""How near a player's curves come to each flight and stride of a recording."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reach.fit.flights import Flight, Jumped
from reach.fit.recording import Floats, Recording
from reach.fit.stretch import SIGNIFICANT, Curves, Match, Stretch, rms, score
from reach.fit.strides import Steered


@dataclass(frozen=True)
class Replay:
    """A stretch set against its nearest curve: one match, or two if a ceiling splits a flight."""

    matches: tuple[Match, ...]
    is_blocked: bool = False  # by a ceiling or a wall

    @cached_property
    def errors(self) -> Floats:
        return np.concatenate([match.errors for match in self.matches])

    @property
    def worst(self) -> float:
        return float(np.abs(self.errors).max())

    @property
    def release(self) -> int | None:
        name = self.matches[0].name
        return name.release if isinstance(name, Jumped) else None

    def score(self, noise: float, cap: float = np.inf) -> float:
        return self.length * score(self.errors, noise, cap) + self.is_blocked * SIGNIFICANT

    @property
    def length(self) -> int:
        """The number of rows, counting any at a ceiling that belong to neither half."""
        return int(self.rows.stop - self.rows.start)

    @property
    def rows(self) -> slice:
        return slice(self.matches[0].stretch.rows.start, self.matches[-1].stretch.rows.stop)


def replay_flight(flight: Flight, curves: Curves, noise: float, is_loose: bool = False) -> Replay:
    free = Replay((flight.whole.nearest(curves, flight.free_fall if is_loose else None),))
    if not flight.halves or rms(free.errors) <= noise:
        return free
    bumped = Replay(tuple(half.nearest(curves) for half in flight.halves), is_blocked=True)
    # Two halves always fit a little better than one.
    is_bumped = rms(bumped.errors) < 0.8 * rms(free.errors) and bumped.score(noise) < free.score(
        noise
    )
    return bumped if is_bumped else free


def stray_limit(recording: Recording, replays: list[Replay]) -> float:
    """The error past which a stretch is put down to something else, such as a spring or a dash."""
    usual = float(np.quantile([rms(replay.errors) for replay in replays], 0.4))
    return max(3 * usual, 2 * recording.noise, 0.4)


def replay_stride(stride: Stretch, curves: Curves, recording: Recording) -> Replay:
    """A stride's nearest curve. Without the stick's column, a dead stop at a wall is tried too."""
    name = stride.names[0]
    # The speed before a stop or a turn is known only roughly.
    leeway = stride.any_line if name.before not in (0, name.after) else None
    free = Replay((stride.nearest(curves, leeway),))
    if recording.move is not None or name.after:
        return free

    speed = curves(Steered(name.on_floor, 1, 1), 1)[1]

    def dead_stop(share_of_a_tick: float, length: int) -> Floats:
        lost: Floats = speed * np.maximum(np.arange(length) - share_of_a_tick, 0)
        return -lost

    at_any_time = replace(stride, names=np.linspace(0, 1, 20, endpoint=False).tolist())
    blocked = Replay((at_any_time.nearest(dead_stop, leeway),), is_blocked=True)
    return min(free, blocked, key=lambda replay: replay.score(recording.noise))
