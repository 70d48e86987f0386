"""A launch is a set of spans that begin one move together, and are flown together."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reach.motion.arc import Arc
from reach.simulator.player import NO_BUTTONS, Button
from reach.space.intervals import Floats, Ints
from reach.sweep.spans import Spans

NO_PARENT = -1


@dataclass(frozen=True)
class Mode:
    """What holds for the whole of a launch."""

    name: str
    arc: Arc
    press: frozenset[Button] = NO_BUTTONS  # on the first tick
    stick: int = 0  # on the first tick, where the move depends on it
    air_jumps: int = 0  # used so far
    dashes: int = 0
    coyote: float = 0  # ticks for which the ground jump is still there
    weightless: float = 0  # ticks for which the vertical speed is kept
    through_one_ways: float = 0  # ticks
    grounded: bool = False
    carries_speed: bool = False  # on the ground since a landing, with no stop between
    climbing: bool = False
    slides: bool = False  # down a wall, on the first tick
    releasable: bool = False
    first_jump: bool = False  # its take-off and its release make the timing window
    timed: bool = False  # the flight began with a jump that needs timing
    final: bool = False  # no further move is tried from it

    @property
    def from_rest(self) -> bool:
        return self.grounded and not self.carries_speed


@dataclass(frozen=True, eq=False)
class Launches:
    """One generation. The `launch` of each of its spans is an index into these arrays."""

    spans: Spans
    modes: list[Mode]
    mode: Ints  # index into `modes`
    source: Ints  # the node that the flight began at
    parent: Ints  # a launch of the generation before
    depth: Floats  # nothing of interest lies below this y
    before: "Launches | None" = None

    def __len__(self) -> int:
        return len(self.mode)

    def mode_of(self, launch: int) -> Mode:
        return self.modes[int(self.mode[launch])]

    def each(self, value: Callable[[Mode], float]) -> Floats:
        return np.array([value(mode) for mode in self.modes], float)[self.mode]
