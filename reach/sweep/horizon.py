"""A bound on where a flight can get to with nothing in its way. It spares hopeless launches."""

import numpy as np

from reach.motion.physics import Physics
from reach.space.intervals import Floats, Mask
from reach.space.world import World
from reach.sweep.launches import Mode
from reach.sweep.moves import resting
from reach.sweep.spans import Spans

PAIRS_AT_ONCE = 500_000


class Horizon:
    """Boxes of interest, as rows of left, top, right, bottom, and the relays that lead to them."""

    def __init__(self, world: World, physics: Physics, wanted: Floats, hops: bool = False) -> None:
        self._physics = physics
        self._boxes = wanted
        relays, speed = _relays(world, physics, hops)
        mode = Mode("relay", physics.jump)
        fresh = wanted
        while len(fresh) and len(relays):
            start = Spans.at_rest(relays[:, 0], relays[:, 2], relays[:, 1]).but(vy=-speed)
            useful = self._depths(start, mode, fresh) > -np.inf
            fresh, relays, speed = relays[useful], relays[~useful], speed[~useful]
            self._boxes = np.concatenate([self._boxes, fresh])

    def depths(self, spans: Spans, mode: Mode, floor: Floats) -> Floats:
        """The y below which each span is of no more interest; minus infinity if it is of none."""
        if mode.climbing or mode.name == "run on":
            return floor
        return np.minimum(self._depths(spans, mode, self._boxes, floor), floor)

    def sees_from(self, boxes: Floats, drop: float) -> Mask:
        """Whether a start in each box may reach anything of interest, at most `drop` down."""
        start = Spans.at_rest(boxes[:, 0], boxes[:, 2], boxes[:, 1])
        return (
            self._depths(start, resting(self._physics), self._boxes, boxes[:, 3] + drop) > -np.inf
        )

    def _depths(
        self, spans: Spans, mode: Mode, boxes: Floats, floor: Floats | None = None
    ) -> Floats:
        physics, dt = self._physics, self._physics.dt
        jumps = [*physics.air_jumps[mode.air_jumps :]]
        jumps += [physics.jump] if mode.grounded or mode.coyote else []
        dashes = physics.dashes - mode.dashes + (mode.name == "dash")
        arcs = [mode.arc, *jumps]
        overshoot = dt if physics.integrator == "godot" else 0.0
        later_rise = physics.step_height * (1 + len(jumps))
        later_rise += sum(arc.height + arc.speed * overshoot for arc in jumps)
        upward = np.maximum(-spans.vy, 0)
        peak = (
            spans.y - later_rise - upward * (upward / (2 * mode.arc.rise_gravity) + overshoot) - 0.5
        )
        falls = len(arcs) + dashes - mode.grounded + (mode.grounded and physics.coyote_ticks > 0)
        rise_time = upward / mode.arc.rise_gravity + sum(arc.rise_time for arc in jumps)
        rise_time += (falls + 1) * dt
        gravity = min(min(arc.fall_gravity, arc.released_fall_gravity) for arc in arcs)
        top_fall = min(min(arc.max_fall_speed for arc in arcs), 1e9)
        speed = max(
            physics.air.speed,
            physics.ground.speed,
            np.abs(spans.vx).max(initial=0) * (mode.name != "dash"),
        )
        speed = (
            max(speed, physics.wall_jump.push)
            if mode.name == "relay" and physics.wall_jump
            else speed
        )
        dashed = dashes * physics.dash.speed * (physics.dash.time + dt) if physics.dash else 0.0

        depths = np.full(len(spans), -np.inf)
        left, top, right, bottom = boxes.T
        size = max(1, PAIRS_AT_ONCE // max(1, len(boxes)))
        for first in range(0, len(spans), size):
            some = slice(first, first + size)
            # Time in the air is longest when the whole drop is shared evenly between the falls.
            drop = (bottom - peak[some, None]) / falls
            free = np.clip(drop, 0, top_fall**2 / (2 * gravity))
            fall_time = np.sqrt(2 * free / gravity) + (drop - free) / top_fall
            reach = (rise_time[some, None] + falls * fall_time) * speed + dashed
            apart = np.maximum(left - spans.hi[some, None], spans.lo[some, None] - right)
            in_range = (drop >= 0) & (apart <= reach)
            if floor is not None:
                in_range &= top <= floor[some, None]
            depths[some] = np.where(in_range, bottom, -np.inf).max(axis=1, initial=-np.inf)
        depths += later_rise + 1
        return depths


def _relays(world: World, physics: Physics, hops: bool) -> tuple[Floats, Floats]:
    """Boxes from which a flight starts afresh without coming to rest, and its upward speed."""
    jump, springs = physics.jump.speed, world.springs.pieces
    spring_speeds = np.array([world.level.things[owner].speed for owner in springs.owner.tolist()])
    groups: list[tuple[Floats, Floats | float]] = [
        (np.column_stack(world.ladders.pieces.bounds), jump),
        (np.column_stack(springs.bounds), spring_speeds),
        (np.column_stack(world.faces[world.faces.steep].boxes), jump),
    ]
    if physics.wall_jump:
        groups.append(
            (np.column_stack(world.walls[world.walls.grips].boxes), physics.wall_jump.speed)
        )
    if physics.has_momentum and hops:
        grip, ledges = physics.ground, world.ledge_boxes
        fastest = max(grip.speed, physics.air.speed)
        room = fastest**2 / 2 * (1 / grip.accelerate + 1 / grip.brake) * physics.dt
        groups.append((ledges[ledges[:, 2] - ledges[:, 0] < room], jump))
    speeds = [np.broadcast_to(speed, len(boxes)) for boxes, speed in groups]
    return np.concatenate([boxes for boxes, _ in groups]), np.concatenate(speeds)
