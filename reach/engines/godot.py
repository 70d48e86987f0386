"""Godot 4.6: `CharacterBody2D.move_and_slide` in grounded mode, on the default 2D physics server.

The properties that are not in [godot] have their defaults. Vectors are complex: x + yj.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from reach.config.engines import ONE_WAY_MARGIN, Godot
from reach.engines.engine import Body
from reach.engines.shapes import Shape, dot, shapes_of
from reach.space.world import World

UP = -1j
TINY = 1e-5
MAX_SLIDES, RECOVERIES, BISECTIONS = 4, 4, 8
RECOVERY_SHARE = 0.4  # the share of its depth by which each contact point pushes back
IGNORED_DEPTH = 0.05  # as a share of the safe margin
ANGLE_ALLOWANCE = 0.01  # radians, added to floor_max_angle
ONE_WAY_PROBE = 0.3  # the share of a motion by which it is extended, to see which side it meets


class Collision(NamedTuple):
    travel: complex
    remainder: complex = 0
    normal: complex = 0  # 0 if nothing was met
    depth: float = 0
    doubt: float = 0  # the length of the motion between its last free and first blocked point


class CharacterBody2D:
    early_jump, safe_fall, noise = 0.0, math.inf, 0.2

    def __init__(self, world: World, table: Godot) -> None:
        self._shapes, self._table, self._margin = shapes_of(world), table, table.safe_margin
        self._snap_length = max(table.floor_snap_length, table.safe_margin)
        self._upright = math.cos(math.radians(world.body.max_slope) + ANGLE_ALLOWANCE)
        self.gap = 1.5 * table.safe_margin

    def gain(self, stride: float, onto_one_way: bool) -> float:
        return stride + self._margin + ONE_WAY_MARGIN * onto_one_way

    def lookalikes(self) -> Sequence[Godot]:
        """Other safe margins, as resting gaps vary with how tiles merge and float32 rounding."""
        table = self._table
        return [
            replace(table, safe_margin=table.safe_margin * 0.7),
            replace(table, safe_margin=table.safe_margin * 1.4),
        ]

    def move(self, body: Body, meets_one_ways: bool) -> Body:
        at, velocity = complex(body.x, body.y), complex(body.dx, body.dy)
        if body.floor and body.dy > 0 and not self._table.gravity_on_floor:
            velocity = complex(body.dx, 0)
        radius = 1.5 * abs(velocity) + self._snap_length + ONE_WAY_MARGIN + 2 * self._margin
        shapes, floor = self._shapes.near(body.x, body.y, radius, meets_one_ways), 0j
        if shapes:
            at, velocity, floor = self._slide(shapes, at, velocity, body.floor)
        else:
            at += velocity
        return Body(at.real, at.imag, velocity.real, velocity.imag, floor, bool(floor))

    def _slide(
        self, shapes: list[Shape], at: complex, velocity: complex, old_floor: complex
    ) -> tuple[complex, complex, complex]:
        motion, run, rises = velocity, velocity.real, velocity.imag < 0
        sticks = bool(old_floor) and not rises
        keeps_speed = self._table.floor_constant_speed
        floor = first_normal = last_travel = 0j
        on_wall = on_ceiling = may_keep_speed = False
        for slide in range(MAX_SLIDES):
            start, hit = at, self._collide(shapes, at, motion)
            hit = hit if slide else self._straightened(hit, motion)
            at, normal = at + hit.travel, hit.normal
            if not normal:
                if slide or not (keeps_speed and sticks and self._snap(shapes, at)[1]):
                    break
                at, motion = start, _unit(_along(motion, old_floor)) * abs(run)  # downhill
                continue
            first_normal = first_normal or normal
            floor = normal if -normal.imag >= self._upright else floor
            on_ceiling |= normal.imag >= self._upright
            on_wall |= abs(normal.imag) < self._upright
            barely_moved = abs(hit.travel) <= self._margin + TINY
            if floor and abs(_unit(velocity) + UP) < 0.01:  # floor_stop_on_slope
                at, velocity = start if barely_moved else at, 0j
                break
            if abs(hit.remainder) < TINY:
                break
            if on_wall and run * normal.real <= 0:  # floor_block_on_wall
                if sticks and not floor:
                    at, floor = self._snap(shapes, start if barely_moved else at, on_walls=True)
                    velocity = 0j
                    break
                motion = hit.remainder if floor else _along(1j * hit.remainder.imag, normal)
            elif (
                (keeps_speed and may_keep_speed and old_floor and floor)
                and not (on_wall or on_ceiling)
                and dot(motion, normal) < 0
            ):
                left = abs(run) - abs(hit.travel.real) - abs(last_travel.real)
                motion = _unit(_along(hit.remainder, normal)) * left
            elif slide or not floor:
                motion = _along(hit.remainder, normal)
                motion = motion if dot(motion, velocity) > 0 else 0j
                if on_ceiling:
                    velocity = _along(velocity, normal) if rises else 1j * velocity.imag
            else:
                motion = hit.remainder
            last_travel, may_keep_speed = hit.travel, not slide
            if abs(motion) < TINY:
                break
        if sticks and not floor:
            at, floor = self._snap(shapes, at)
        if on_wall and not (floor or on_ceiling) and run * first_normal.real < 0:
            sideways = _along(velocity, first_normal).real
            velocity = complex(sideways if run * sideways > 0 else 0, velocity.imag)
        return at, complex(velocity.real, 0) if floor and not rises else velocity, floor

    def _snap(
        self, shapes: list[Shape], at: complex, on_walls: bool = False
    ) -> tuple[complex, complex]:
        """Snap down to a floor within the snap length: the position, and its normal or 0."""
        hit = self._collide(shapes, at, -UP * self._snap_length)
        holds = hit.normal.imag < self._upright if on_walls else -hit.normal.imag >= self._upright
        if not (hit.normal and holds):
            return at, 0j
        return at + 1j * hit.travel.imag * (abs(hit.travel) > self._margin), hit.normal

    def _straightened(self, hit: Collision, motion: complex) -> Collision:
        """The hit without a small recovery across the motion, which would creep down a slope."""
        limit = self._margin + 0.001 + hit.doubt
        travel = _unit(motion) * dot(hit.travel, _unit(motion))
        if hit.depth > limit or abs(hit.travel - travel) >= limit:
            return hit
        return Collision(travel, motion - travel, hit.normal)

    def _collide(self, shapes: list[Shape], start: complex, motion: complex) -> Collision:
        """The server's `body_test_motion`: get free, cast, and look at the first blocked point."""
        at, shapes, has_recovered = self._recover(shapes, start)
        safe = unsafe = 1.0
        for shape in shapes:
            if (entry := shape.entry(at, motion)) > 1:
                continue
            if not entry and not (shape.is_one_way and motion.imag < 0):
                safe = unsafe = 0.0
                break
            low, high = _bisected(entry)
            if entry and low < safe:
                probe = motion * (high + ONE_WAY_PROBE)
                if not shape.is_one_way or _meets_the_top(shape, at, probe):
                    safe, unsafe = low, high
        normal, deepest = 0j, min(abs(motion), self._margin * IGNORED_DEPTH)
        for shape in shapes if has_recovered or safe < 1 else ():
            depth, outward = self._contact(shape, at + motion * unsafe)
            if depth > deepest and self._holds(shape, depth, outward):
                normal, deepest = outward, depth
        if not normal:
            return Collision(at - start + motion)
        doubt = abs(motion) * (unsafe - safe)
        return Collision(at - start + motion * safe, motion * (1 - safe), normal, deepest, doubt)

    def _recover(self, shapes: list[Shape], at: complex) -> tuple[complex, list[Shape], bool]:
        """Push the body out toward the safe margin.

        Returns its position, the shapes less the one-ways that it is in, and whether it met any.
        """
        ignored, has_recovered = self._margin * IGNORED_DEPTH, False
        for _ in range(RECOVERIES):
            push, kept = 0j, []
            for shape in shapes:
                depth, outward = self._contact(shape, at)
                if depth > 0 and not self._holds(shape, depth, outward):
                    continue
                kept.append(shape)
                if depth > 0:
                    has_recovered = True
                    # Where a side of the body lies flat on the shape, both its ends push.
                    for _ in range(1 if outward.real and outward.imag else 2):
                        if (excess := depth - dot(push, outward) - ignored) > TINY:
                            push += outward * excess * RECOVERY_SHARE
            if not push:
                break
            at += push
        return at, kept, has_recovered

    def _contact(self, shape: Shape, at: complex) -> tuple[float, complex]:
        """How far a point is within the safe margin of a shape, and the way out."""
        outside, (normal_x, normal_y, _, start, end) = shape.nearest_side(at)
        if 0 < outside < self._margin:
            for corner, other in ((start, end), (end, start)):
                if dot(at - corner, other - corner) < 0:
                    return self._margin - abs(at - corner), _unit(at - corner)
        return self._margin - outside, complex(normal_x, normal_y)

    def _holds(self, shape: Shape, depth: float, outward: complex) -> bool:
        is_on_top = outward.imag < -TINY and depth <= max(ONE_WAY_MARGIN, self._margin)
        return is_on_top or not shape.is_one_way


def _bisected(entry: float) -> tuple[float, float]:
    """The last free and the first blocked share of a motion. A run of like answers speeds up."""
    low, high, cut = 0.0, 1.0, 0.5
    for step in range(BISECTIONS):
        share = low + (high - low) * cut
        if share >= entry:
            high, cut = share, 0.25 if step and not low else 0.5
        else:
            low, cut = share, 0.75 if step and high == 1 else 0.5
    return low, high


def _meets_the_top(shape: Shape, at: complex, motion: complex) -> bool:
    """Whether the shortest way to lift a swept body out of a one-way leads up.

    A fast fall onto the last pixels of a platform is nearer to its side, and passes through.
    """
    ahead = _unit(motion)
    ways = [ahead, -ahead, ahead * 1j, ahead * -1j, *(complex(*side[:2]) for side in shape.sides)]

    def depth(way: complex) -> float:
        furthest = max(dot(side.start, way) for side in shape.sides)
        return furthest - min(dot(at, way), dot(at + motion, way))

    return min(ways, key=depth).imag < -TINY


def _along(vector: complex, normal: complex) -> complex:
    return vector - normal * dot(vector, normal)


def _unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 0j
