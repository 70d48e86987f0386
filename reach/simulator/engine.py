"""Puts a real engine in the place of the simulator's own collisions.

An engine leaves a body a little off its floor or wall. The player is set on it, where the moves and
the ledges expect it, and keeps the difference for the engine's next tick.
"""

import math
from typing import NamedTuple

from reach.engines import engine_for
from reach.engines.engine import Body
from reach.motion.physics import Physics, Step
from reach.moves.arc import integrate
from reach.moves.tick import STICK, Motion
from reach.simulator.collide import Collider
from reach.space.faces import CEILINGS, FIXED, FLOORS, NONE
from reach.space.world import World
from reach.units import EPSILON


class Drift(NamedTuple):
    """The offset of the engine's body from the player, and the engine's floor normal."""

    x: float = 0.0
    y: float = 0.0
    floor: complex = 0
    dropped_to: float = -math.inf  # above this y, a body that drops through a one-way is not caught


NO_DRIFT = Drift()


class EngineCollider:
    def __init__(self, world: World, physics: Physics, collider: Collider) -> None:
        assert physics.engine
        self._world, self._physics, self._collider = world, physics, collider
        self.engine = engine_for(world, physics.engine)
        self._renews_while_rising = physics.engine.renews_coyote_while_rising

    def decides(self, floor: int, station: int) -> bool:
        """Whether no mover is involved. No engine can play one assumed to be where it is needed."""
        return station == FIXED and (floor == NONE or self._collider.faces[floor].station == FIXED)

    def move(
        self, x: float, y: float, drift: Drift, step: Step, vx: float
    ) -> tuple[float, float, Motion, float, int, Drift]:
        physics, motion, dx = self._physics, step.motion, vx * self._physics.dt
        dropped_to = drift.dropped_to if step.dy > 0 else -math.inf
        if step.passes == "one-ways" and step.dy > 0:
            dropped_to = y + self.engine.gain(0, onto_one_way=True)
        meets_all = step.passes == "nothing" and y > dropped_to
        drift = drift._replace(x=drift.x + self._round_corner(x + dx, y, step.dy))
        wanted = Body(x + drift.x, y + drift.y, dx, step.dy, drift.floor * meets_all)
        body = self.engine.move(wanted, meets_all)
        if body.dy != step.dy:
            motion = motion._replace(vy=self._speed_after(motion, body.dy / physics.dt))
        x, y, floor = body.x, body.y, NONE
        if body.can_jump and step.passes != "floors":
            if body.floor:
                x, y, floor = self._on_floor(x, y)
            landed = physics.landed(motion)
            is_at_rest = body.floor and body.dy >= 0
            is_renewed = body.dy >= 0 or self._renews_while_rising
            coyote = landed.coyote if is_renewed else max(motion.coyote, 1)
            motion = landed if is_at_rest else motion._replace(coyote=coyote, used=())
        if physics.feels_walls and floor == NONE:
            x = self._on_wall(x, y)
        vx = (vx if body.dx == dx else body.dx / physics.dt) * step.steering.carry + 0.0
        dropped_to = -math.inf if body.floor else dropped_to
        return x, y, motion, vx, floor, Drift(body.x - x, body.y - y, body.floor, dropped_to)

    def _round_corner(self, x: float, y: float, dy: float) -> float:
        """How far a game that corrects corners moves the body aside, before the engine moves it."""
        most = self._world.body.corner_correction
        if not most or dy >= 0:
            return 0.0
        shift = self._collider.move_y(x, y, y + dy, CEILINGS)[0] - x
        return math.copysign(abs(shift) + self.engine.gap, shift) if 0 < abs(shift) <= most else 0.0

    def _speed_after(self, motion: Motion, vy: float) -> float:
        """The `Motion.vy` for an engine's speed. For why they differ, see `rest_speed`."""
        physics = self._physics
        if physics.integrator != "godot":
            return vy
        arc = physics.arcs[motion.arc]
        gravities = arc.gravities(motion.released)
        return integrate("godot", physics.dt, vy, *gravities, arc.max_fall_speed)[1]

    def _on_floor(self, x: float, y: float) -> tuple[float, float, int]:
        """The nearest point of a floor, and its face."""
        limit = 2 * self.engine.gap + 1
        least, nearest = limit, (x, y, NONE)
        for index in self._world.face_grid.near(x - limit, x + limit, y - limit, y + limit, FLOORS):
            face = self._collider.faces[index]
            on_x = min(max(x, face.lo + EPSILON / 2), face.hi - EPSILON / 2)
            distance = math.hypot(on_x - x, (face.y_at(on_x) - y) / 2)
            if distance < least and face.station == FIXED and not face.steep:
                least, nearest = distance, (on_x, face.y_at(on_x), index)
        return nearest

    def _on_wall(self, x: float, y: float) -> float:
        for side in STICK:
            wall_x, wall = self._collider.wall_ahead(x, y, side, self.engine.gap)
            if wall:
                return wall_x
        return x
