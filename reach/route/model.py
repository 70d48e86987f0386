"""A way through a level, as the simulator played it."""

from dataclasses import dataclass

from reach.results import Jump, Point
from reach.simulator.player import Input, Player


@dataclass(frozen=True)
class Leg:
    """From one place of rest to the next: a walk along a ledge, then one flight."""

    from_ledge: int | None  # ledge ids; None for the spawn, a link, a mover or the destination
    to_ledge: int | None
    inputs: tuple[Input, ...]  # one for each tick
    states: tuple[Player, ...]  # before the first tick, and after each
    take_off: int  # the index of the input with which the flight begins
    jump: Jump | None = None  # if it needs timing

    @property
    def flight(self) -> list[Point]:
        return [(state.x, state.y) for state in self.states[self.take_off :]]


@dataclass(frozen=True)
class Route:
    legs: tuple[Leg, ...]

    @property
    def inputs(self) -> list[Input]:
        return [given for leg in self.legs for given in leg.inputs]

    @property
    def states(self) -> list[Player]:
        return [self.legs[0].states[0], *(state for leg in self.legs for state in leg.states[1:])]

    @property
    def path(self) -> list[Point]:
        return [(state.x, state.y) for state in self.states]
