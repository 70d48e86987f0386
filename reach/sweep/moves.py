"""Every move, in one shape: a function from spans in a mode to the spans and modes it can begin.

A move changes speeds and never x. Its rule is stated once more, for one player, in the simulator.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from reach.motion.arc import Arc
from reach.motion.physics import Physics
from reach.simulator.player import Button
from reach.space.ledges import MARGIN
from reach.sweep.launches import Mode
from reach.sweep.moment import Moment
from reach.sweep.spans import Spans

Offers = Iterator[tuple[Spans, Mode]]
JUMP: frozenset[Button] = frozenset({"jump"})


def resting(physics: Physics) -> Mode:
    return Mode("rest", physics.jump, grounded=True)


def jump(now: Moment) -> Offers:
    """From the ground, from a ladder, or in coyote time."""
    mode, arc = now.mode, now.physics.jump
    if mode.grounded or mode.climbing:
        spans = now.in_control
    elif mode.coyote:
        spans = now.airborne[now.airborne.age <= mode.coyote]
    else:
        return
    timed = not mode.climbing
    launched = spans.but(vy=-arc.speed).restart()
    first = timed and not mode.carries_speed
    yield launched, Mode("jump", arc, JUMP, releasable=True, first_jump=first, timed=timed)


def standing_jump(now: Moment) -> Offers:
    """Straight up, then steer. `jump` covers it, but only this shows that no timing is needed."""
    if now.mode.from_rest:
        arc, still = now.physics.jump, now.footing[now.footing.age == 0]
        rise = math.floor(arc.rise_time * now.physics.tick_rate)
        yield still.but(vy=-arc.speed, lock=rise), Mode("standing jump", arc, JUMP, final=True)


def walk_off(now: Moment) -> Offers:
    if not now.mode.grounded:
        return
    physics = now.physics
    for side in (-1, 1):
        for stick in (side, 0) if physics.has_momentum else (side,):
            spans = now.ground.step_off(now.stances, side, stick)
            mode = Mode("walk off", physics.jump, stick=stick, coyote=physics.coyote_ticks)
            yield spans.but(vy=physics.rest_speed(physics.jump)), mode


def drop(now: Moment) -> Offers:
    if now.mode.grounded and now.world.hatches:
        arc, coyote = now.physics.jump, now.physics.coyote_ticks
        spans = now.footing.within(now.world.hatches).outside(now.world.ladders)
        mode = Mode("drop", arc, frozenset({"down"}), coyote=coyote, through_one_ways=1)
        yield spans.but(vy=now.physics.rest_speed(arc)), mode


def air_jump(now: Moment) -> Offers:
    used = now.mode.air_jumps
    if now.mode.grounded or used == len(now.physics.air_jumps):
        return
    spans = now.past_ground_jump
    if now.physics.wall_jump:
        spans = now.clear_of_wall(now.clear_of_wall(spans, -1), 1)
    arc = now.physics.air_jumps[used]
    mode = _after(now.mode, "air jump", arc, press=JUMP, releasable=True, air_jumps=used + 1)
    yield spans.but(vy=-arc.speed, cut_short=0), mode


def wall_jump(now: Moment) -> Offers:
    physics, rule = now.physics, now.physics.wall_jump
    if not rule or now.mode.grounded:
        return
    arc, spans = physics.launch_arc(rule.speed), now.past_ground_jump
    mode = _after(now.mode, "wall jump", arc, press=JUMP, releasable=True)
    for side in (-1, 1):
        index, x = now.gripping(spans, side)
        lock = physics.ticks(rule.lock_time)
        launched = spans.parts(index, x, x).but(vy=-arc.speed, cut_short=0, lock=lock)
        yield launched.but(vx=-side * rule.push), mode
        # Between two walls, the left one is jumped off.
        spans = now.clear_of_wall(spans, side)


def wall_slide(now: Moment) -> Offers:
    cap = now.physics.wall_jump and now.physics.wall_jump.slide_speed
    if not cap or now.mode.climbing:
        return
    spans = now.past_ground_jump
    spans = spans[(spans.vy >= cap) & (spans.lock == 0) & (cap < now.mode.arc.max_fall_speed)]
    for side in (-1, 1):
        # Near its top, to push at a wall is to step onto it.
        index, x = now.gripping(spans, side, depth=now.physics.step_height)
        into_wall = side * spans.vx[index] >= 0
        sliding = spans.parts(index, x, x)[into_wall].but(vy=cap, vx=0, lock=1)
        mode = _after(now.mode, "wall slide", now.mode.arc, slides=True, weightless=1)
        yield sliding, replace(mode, stick=side)


def dash(now: Moment) -> Offers:
    rule, used = now.physics.dash, now.mode.dashes
    if not rule or used == rule.count:
        return
    ticks = max(1, now.physics.ticks(rule.time))
    mode = _after(now.mode, "dash", now.mode.arc, press=frozenset({"dash"}), dashes=used + 1)
    for side in (-1, 1):
        spans = now.in_control.but(vx=side * rule.speed, vy=0, cut_short=0, lock=ticks)
        yield spans, replace(mode, stick=side, weightless=ticks)


def climb(now: Moment) -> Offers:
    """Grab a ladder going up or down; once on it, turn round or hang still."""
    if not now.world.ladders:
        return
    spans = now.in_control.within(now.world.ladders)
    ways: list[tuple[str, frozenset[Button], int]] = [
        ("climb up", frozenset({"up"}), -1),
        ("climb down", frozenset({"down"}), 1),
        *([("hang", frozenset[Button](), 0)] if now.mode.climbing else []),
    ]
    for name, press, way in ways:
        held = spans.but(vx=0, vy=way * now.physics.climb_speed, cut_short=0, lock=0)
        mode = Mode(name, now.physics.jump, press, weightless=math.inf, through_one_ways=math.inf)
        yield held, replace(mode, climbing=True)


def bounce(now: Moment) -> Offers:
    if not now.world.springs:
        return
    things, landed = now.world.level.things, now.landed
    spans = landed[~now.world.faces.safe[landed.at.astype(np.int64)]]
    # Where two springs overlap, the stronger one acts.
    for speed in sorted({thing.speed for thing in things if thing.role == "spring"}, reverse=True):
        index, owner, lo, hi = now.world.springs.crossed(spans.lo, spans.hi, spans.y)
        its = np.array([things[spring].speed == speed for spring in owner.tolist()], bool)
        index, lo, hi = index[its], lo[its], hi[its]
        launched = (
            spans[index].clipped(lo + MARGIN, hi - MARGIN).but(vy=-speed, cut_short=0, lock=0)
        )
        yield launched, Mode("bounce", now.physics.launch_arc(speed))
        spans = spans.without(index, lo, hi)


def keep_running(now: Moment) -> Offers:
    """A landing that keeps its speed, to jump again at once or because it cannot stop."""
    if now.physics.has_momentum and now.resolution.hops:
        landed = now.landed[now.world.faces.safe[now.landed.at.astype(np.int64)]]
        spans = now.ground.worth_following(landed).but(vy=0, cut_short=0, lock=0)
        mode = Mode("run on", now.physics.jump, grounded=True, carries_speed=True)
        yield spans, replace(mode, timed=now.mode.timed)


def fall_on(now: Moment) -> Offers:
    """The rest of a long fall, or the fall from a ladder."""
    mode, spans = now.mode, now.handed_over
    if mode.climbing:
        spans = spans.but(vy=now.physics.rest_speed(mode.arc))
    yield (
        spans,
        _after(mode, "fall", mode.arc, coyote=mode.coyote if mode.coyote == math.inf else 0),
    )


def _after(before: Mode, name: str, arc: Arc, **changes: object) -> Mode:
    """A mode later in the same flight: what has been used up stays used up."""
    carried = Mode(name, arc, air_jumps=before.air_jumps, dashes=before.dashes, timed=before.timed)
    return replace(carried, **changes)  # type: ignore[arg-type]


MOVES: tuple[Callable[[Moment], Offers], ...] = (
    jump, standing_jump, walk_off, drop, air_jump, wall_jump, wall_slide, dash, climb, bounce,
    keep_running, fall_on,
)  # fmt: skip


def offers(now: Moment) -> Offers:
    for move in () if now.mode.final else MOVES:
        yield from ((spans, mode) for spans, mode in move(now) if len(spans))
