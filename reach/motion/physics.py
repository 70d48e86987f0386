"""A player's moves, taken together: the order of a tick. The simulator and the search share it."""

import json
import math
from collections.abc import Hashable
from functools import cached_property, lru_cache, reduce
from typing import Any, NamedTuple

from msgspec import structs

from reach.config.engines import EngineTable
from reach.config.layers import with_layer
from reach.config.mistake import Mistake, dotted
from reach.config.schema import Settings
from reach.errors import InputError
from reach.level.model import Level
from reach.moves.arc import Arc
from reach.moves.tick import PLAIN, Constants, Contacts, Keys, Motion, Move, Steering, Tick
from reach.text import plain
from reach.units import EPSILON

# Moves see the speed rounded down to this many steps of the top speed, so their results are few.
SPEED_STEPS = 32
ENDLESS = 1e6  # seconds that stand for an endless coyote time, where ticks are counted


class Step(NamedTuple):
    """What the moves make of a tick, before anything is in the way."""

    motion: Motion  # afterwards, unless the body lands or meets a ceiling
    vx: float | None
    steering: Steering
    push: float  # pixels to the right, on top of what the speed gives
    dy: float
    on_floor: bool
    passes: str
    step_height: float
    can_wait: bool
    did: str
    asked: tuple[str, ...]  # the keys that the moves asked about, in order


class Physics(Constants, frozen=True):
    settings: Settings
    moves: tuple[Move, ...]
    feels_walls: bool  # some move needs `Contacts.walls`, here or in any region
    feels_speed: bool
    longest_coyote_time: float  # here or in any region
    engine: EngineTable | None

    @property
    def has_momentum(self) -> bool:
        return not self.ground.is_direct

    @property
    def top_speed(self) -> float:
        """The highest speed that the stick alone can give."""
        return max(self.ground.speed, self.air.speed)

    @property
    def stride(self) -> float:
        """The pixels that a tick of running covers."""
        return self.ground.speed * self.dt

    @property
    def run_up(self) -> float:
        """The length of floor that it takes to reach running speed."""
        return self.ground.speed**2 / (2 * self.ground.accelerate) * self.dt

    @property
    def turning_room(self) -> float:
        """The length of floor that it takes to stop, and to run up again."""
        return 2 * self.run_up

    @property
    def air_jumps(self) -> tuple[Arc, ...]:
        return self.arcs[1:]

    @cached_property
    def coyote_ticks(self) -> int:
        """The most ticks by which a jump may be late, anywhere in the level."""
        return self.ticks(min(self.longest_coyote_time, ENDLESS))

    @cached_property
    def falling(self) -> Motion:
        """The motion of a player who is set down in the air."""
        return Motion(self.rest_speed())

    @cached_property
    def standing(self) -> Motion:
        late = math.inf if math.isinf(self.coyote_time) else self.ticks(self.coyote_time)
        return Motion(self.rest_speed(), coyote=late + 1)

    @cached_property
    def learnt(self) -> dict[Hashable, Any]:
        """A cache for what is worked out from these rules, such as the search's motion table."""
        return {}

    def speed_steps(self, vx: Any) -> Any:
        """How many whole steps of `Contacts.speed` a speed, or each of an array, comes to."""
        return (abs(vx) + EPSILON) * SPEED_STEPS // self.top_speed

    def felt_speed(self, steps: float) -> float:
        return steps * self.top_speed / SPEED_STEPS

    def step(self, motion: Motion, contacts: Contacts, keys: Keys) -> Step:
        game = self._in_force(contacts) if contacts.areas else self
        tick, moves = Tick(game, motion, contacts, keys), game.moves + contacts.areas
        if contacts.floor and motion.coyote == self.standing.coyote:  # `landed` knows no place
            tick.coyote = game.standing.coyote
        if tick.mode:
            tick.mode.begin(tick)
        for move in moves:
            move.begin(tick)
        for move in () if tick.busy else moves:
            if move.press(tick):
                break
        for move in game.moves:
            move.act(tick)
        if tick.mode:
            tick.mode.act(tick)
        for move in contacts.areas:
            move.act(tick)
        dy, vy = tick.fall() if tick.dy is None else (tick.dy, tick.vy)
        dy += tick.push_y
        if abs(dy) <= EPSILON:  # at an apex, rounding must not decide between a rise and a fall
            dy = 0.0
        coyote, used = max(0, tick.coyote - 1), tuple(sorted(tick.used))
        form = tick.form if tick.fits(tick.form) else motion.form
        mode = tick.mode.after() if tick.mode else None
        return Step(
            Motion(vy, tick.arc, tick.holding, tick.released, coyote, used, mode, form),
            tick.vx,
            tick.steering,
            tick.push_x if math.copysign(1, tick.push_x) in tick.push_sides else 0.0,
            dy,
            tick.on_floor and dy >= 0,
            "nothing" if tick.passes == "floors" and dy else tick.passes,  # pushed off its level
            tick.step_height,
            tick.can_wait,
            tick.did,
            tuple(tick.asked),
        )

    def landed(self, motion: Motion) -> Motion:
        """The motion after a tick that ends on a floor. All that was used up is restored."""
        mode = motion.mode if motion.mode and not motion.mode.ends_on_landing else None
        is_plain = mode is None and motion.form == PLAIN
        return self.standing if is_plain else self.standing._replace(mode=mode, form=motion.form)

    def bumped(self, motion: Motion) -> Motion:
        """The motion after meeting a ceiling."""
        if motion.vy >= 0:
            return motion
        return motion._replace(vy=self.rest_speed(motion.arc, motion.released))

    def _in_force(self, contacts: Contacts) -> "Physics":
        """The physics under each `set` that holds.

        A floor's ends at take-off, so its jump reaches its `height` under the gravity of the air.
        """
        here = self._within(_layers(contacts))
        gravity = self._within(_layers(contacts._replace(floor=False))).jump.rise_gravity
        if gravity == here.jump.rise_gravity or not (height := here.settings.jump.height):
            return here
        speed = math.sqrt(2 * gravity * height)
        jump = structs.replace(here.jump, speed=speed, rise_gravity=gravity)
        return structs.replace(here, arcs=(jump, *here.air_jumps))

    def _within(self, layers: tuple[str, ...]) -> "Physics":
        if layers and layers not in self.learnt:
            try:
                settings = reduce(with_layer, map(json.loads, layers), self.settings)
            except Mistake as mistake:
                raise InputError(
                    f"the sets {plain(' and '.join(layers))} overlap, and do not go together: "
                    f"{dotted(mistake.key)}: {mistake.cause}"
                ) from None
            self.learnt[layers] = _physics(settings, self.has_momentum, False, False, 0)
        physics: Physics = self.learnt.get(layers, self)
        return physics


def _layers(contacts: Contacts) -> tuple[str, ...]:
    return tuple(filter(None, (area.settings(contacts) for area in contacts.areas)))


def derive_physics(settings: Settings, level: Level | None = None) -> Physics:
    """The player's physics. The same moves give the same object, so that its cache is shared.

    Ice needs to know the speed at which it is entered, so one icy floor gives the player momentum
    everywhere. Given the `level`, only its own floors and regions count.
    """
    entries = [t.options for t in level.things] if level else [*settings.match, *settings.place]
    layers = {repr(entry.set): entry.set for entry in entries if entry.set}
    players = [settings, *(with_layer(settings, layer) for layer in layers.values())]
    moves = [move for player in players for _, move in player.moves()]
    feels_speed = any(move.feels_speed for move in moves)
    return _physics(
        structs.replace(settings, match=(), place=()),
        feels_speed or any(player.run.has_momentum for player in players),
        any(move.feels_walls for move in moves),
        feels_speed,
        max(player.jump.coyote_time for player in players),
    )


@lru_cache(maxsize=16)
def _physics(
    settings: Settings,
    momentum: bool,
    feels_walls: bool,
    feels_speed: bool,
    longest_coyote_time: float,
) -> Physics:
    ground, air = settings.run.steerings(settings.tick_rate, momentum)
    engine = settings.engine_table
    return Physics(
        settings.tick_rate,
        engine.integrator(settings.integrator) if engine else settings.integrator,
        ground,
        air,
        tuple(jump.arc(air.speed) for jump in (settings.jump, *settings.air_jump)),
        settings.jump.coyote_time,
        settings.body.height,
        0 if engine else settings.body.step_height,  # an engine climbs steps by its own rules
        settings,
        tuple({key[0]: move for key, move in settings.moves()}.values()),
        feels_walls,
        feels_speed,
        longest_coyote_time,
        engine,
    )
