"""A player's moves, taken together: the order of a tick. The simulator and the search share it."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from msgspec import structs

from reach.config.engines import EngineTable
from reach.config.schema import Settings
from reach.moves.arc import Arc
from reach.moves.tick import Constants, Contacts, Keys, Motion, Move, Steering, Tick


class Step(NamedTuple):
    """What the moves make of a tick, before anything is in the way."""

    motion: Motion  # afterwards, unless the body lands or meets a ceiling
    vx: float | None
    steering: Steering
    dy: float
    on_floor: bool
    passes: str
    can_wait: bool
    did: str
    asked: tuple[str, ...]  # the keys on which all this depended, in order


@dataclass(frozen=True, eq=False)
class Physics(Constants):
    moves: tuple[Move, ...]
    step_height: float
    engine: EngineTable | None

    @property
    def has_momentum(self) -> bool:
        return not self.ground.is_direct

    @property
    def top_speed(self) -> float:
        """That the stick alone can give."""
        return max(self.ground.speed, self.air.speed)

    @property
    def air_jumps(self) -> tuple[Arc, ...]:
        return self.arcs[1:]

    @cached_property
    def feels_walls(self) -> bool:
        return any(move.feels_walls for move in self.moves)

    @cached_property
    def coyote_ticks(self) -> float:
        return math.inf if math.isinf(self.coyote_time) else self.ticks(self.coyote_time)

    @cached_property
    def falling(self) -> Motion:
        """The motion of a player who is set down in the air."""
        return Motion(self.rest_speed())

    @cached_property
    def standing(self) -> Motion:
        return Motion(self.rest_speed(), coyote=self.coyote_ticks + 1)

    @cached_property
    def learnt(self) -> dict[str, Any]:
        """For what a search has worked out from these rules."""
        return {}

    def step(self, motion: Motion, contacts: Contacts, keys: Keys) -> Step:
        tick, moves = Tick(self, motion, contacts, keys), self.moves + contacts.areas
        for move in moves:
            move.begin(tick)
        for move in () if tick.busy else moves:
            if move.press(tick):
                break
        for move in moves:
            move.act(tick)
        dy, vy = tick.fall() if tick.dy is None else (tick.dy, tick.vy)
        coyote, used = max(0, tick.coyote - 1), tuple(sorted(tick.used))
        return Step(
            Motion(vy, tick.arc, tick.holding, tick.released, coyote, used, tick.mode),
            tick.vx,
            tick.steering,
            dy,
            tick.on_floor,
            tick.passes,
            tick.can_wait,
            tick.did,
            tuple(tick.asked),
        )

    def landed(self, motion: Motion) -> Motion:
        """After each tick that ends on a floor. All that was used up is restored."""
        if motion.mode and not motion.mode.ends_on_landing:
            return self.standing._replace(mode=motion.mode)
        return self.standing

    def bumped(self, motion: Motion) -> Motion:
        """After meeting a ceiling."""
        if motion.vy == 0:
            return motion
        return motion._replace(vy=self.rest_speed(motion.arc, motion.released))


def derive_physics(settings: Settings) -> Physics:
    """Players with the same moves are the same object, so that what is learnt of them is shared."""
    tables = [
        value[0] if isinstance(value, tuple) and value else value
        for value in structs.astuple(settings)
    ]
    moves = tuple(table for table in tables if isinstance(table, Move))
    return _physics(structs.replace(settings, match=(), place=()), moves)


@lru_cache(maxsize=16)
def _physics(settings: Settings, moves: tuple[Move, ...]) -> Physics:
    ground, air = settings.run.steerings(settings.tick_rate, settings.run.has_momentum)
    engine = settings.engine_table
    return Physics(
        settings.tick_rate,
        engine.integrator(settings.integrator) if engine else settings.integrator,
        ground,
        air,
        tuple(jump.arc(air.speed) for jump in (settings.jump, *settings.air_jump)),
        settings.jump.coyote_time,
        moves,
        settings.body.step_height,
        engine,
    )
