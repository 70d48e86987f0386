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
        relays = _relays(world, physics)
        if not (physics.has_momentum and hops):
            self._add_chains(relays, wanted)
            return
        short, long = _runways(world, physics)
        relays = self._add_chains(np.concatenate([relays, short]), wanted)
        # Speed carried onto a long ledge serves its first stretch, where no run-up has it.
        # Chains of long ledges would put the whole level in sight, so only the last one counts.
        ends = long[self._lead_to(long, self._boxes), :4]
        self._boxes = np.concatenate([self._boxes, ends])
        self._add_chains(relays, ends)

    def _add_chains(self, relays: Floats, boxes: Floats) -> Floats:
        """Take in the relays that lead to the boxes, or to others that do; give the rest."""
        while len(boxes) and len(relays):
            useful = self._lead_to(relays, boxes)
            boxes, relays = relays[useful, :4], relays[~useful]
            self._boxes = np.concatenate([self._boxes, boxes])
        return relays

    def _lead_to(self, relays: Floats, boxes: Floats) -> Mask:
        physics, (left, top, right, _, speed) = self._physics, relays.T
        push = physics.wall_jump.push if physics.wall_jump else 0
        start = Spans.at_rest(left, right, top).but(vx=push, vy=-speed)
        return self._depths(start, Mode("relay", physics.jump), boxes) > -np.inf

    def depths(self, spans: Spans, mode: Mode, floor: Floats) -> Floats:
        """The y below which each span is of no more interest; minus infinity if it is of none."""
        if mode.climbing or mode.carries_speed:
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
        dashing = "dash" in mode.press
        dashes = physics.dashes - mode.dashes + dashing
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
        carried = 0 if dashing else np.abs(spans.vx).max(initial=0)
        speed = max(physics.air.speed, physics.ground.speed, carried)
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


def _relays(world: World, physics: Physics) -> Floats:
    """Boxes from which a flight starts afresh without coming to rest, and its upward speed."""
    jump, springs = physics.jump.speed, world.springs.pieces
    spring_speeds = np.array([world.level.things[owner].speed for owner in springs.owner.tolist()])
    groups: list[tuple[tuple[Floats, ...], Floats | float]] = [
        (world.ladders.pieces.bounds, jump),
        (springs.bounds, spring_speeds),
        (world.faces[world.faces.steep].boxes, jump),
    ]
    if physics.wall_jump:
        groups.append((world.walls[world.walls.grips].boxes, physics.wall_jump.speed))
    return np.concatenate([np.column_stack(np.broadcast_arrays(*box, up)) for box, up in groups])


def _runways(world: World, physics: Physics) -> tuple[Floats, Floats]:
    """The ledges as relays: those too short to run up and stop on, and the rest."""
    grip, boxes = physics.ground, world.ledge_boxes
    fastest = max(grip.speed, physics.air.speed)
    room = fastest**2 / 2 * (1 / grip.accelerate + 1 / grip.brake) * physics.dt
    relays = np.column_stack([boxes, np.full(len(boxes), physics.jump.speed)])
    short = boxes[:, 2] - boxes[:, 0] < room
    return relays[short], relays[~short]
