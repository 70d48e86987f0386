"""Python Arcade 3.3: `PhysicsEnginePlatformer`. It moves in y and then in x, by trial and error.

Points are complex, x + yj with y down. Arcade's distances are in game pixels, not the map's.
"""

import math
from collections.abc import Callable, Sequence
from itertools import count

from reach.config.engines import Arcade
from reach.engines.engine import Body
from reach.engines.shapes import Shape, shapes_of
from reach.space.world import World

FLOOR_STEP, CEILING_STEP = 0.25, 1.0  # the steps in which a body backs out of each
WIGGLES = (-1j, 1j, 1, -1, 1 - 1j, 1 + 1j, -1 - 1j, -1 + 1j)  # tried in turn, to get out of a wall
TOUCH = 1e-8  # shapes that only touch do not collide

IsBlocked = Callable[[complex], bool]


class PhysicsEnginePlatformer:
    safe_fall, noise = math.inf, 10 * TOUCH

    def __init__(self, world: World, table: Arcade) -> None:
        self._shapes, self._scaling = shapes_of(world), table.scaling
        self._probe = table.y_distance
        # The engine rounds the height of the sprite's centre above the map's bottom.
        self._datum = (world.level.bounds[3] + round(world.body.height, 3) / 2) * table.scaling
        self.gap, self.early_jump = 1.25 / table.scaling, table.y_distance / table.scaling

    def gain(self, stride: float, onto_one_way: bool) -> float:
        return stride + self.early_jump + self.gap

    def lookalikes(self) -> Sequence[Arcade]:
        return []

    def move(self, body: Body, meets_one_ways: bool) -> Body:
        scaling, dy = self._scaling, body.dy
        start = complex(body.x, body.y) * scaling
        is_blocked = self._obstacles(body, meets_one_ways)
        if is_blocked(start):
            start = _wiggled(start, is_blocked)
        at, has_landed = start + 1j * dy * scaling, False
        if is_blocked(at):
            while dy and is_blocked(at):
                at += 1j * (CEILING_STEP if dy < 0 else -FLOOR_STEP)
            has_landed, dy = dy > 0, 0.0
        at = complex(at.real, self._datum - round(self._datum - at.imag, 2))
        if body.dx:
            at = _ramped(at, start.imag, round(body.dx * scaling, 13), is_blocked)
        on_floor = has_landed and is_blocked(at + 1j * self.gap * scaling)
        can_jump = is_blocked(at + 1j * self._probe)
        return Body(at.real / scaling, at.imag / scaling, body.dx, dy, -1j * on_floor, can_jump)

    def _obstacles(self, body: Body, meets_one_ways: bool) -> IsBlocked:
        """A test for blocked points. Ladders' tops and springs block only a body above them.

        That is the game's own doing, as Arcade has no one-ways.
        """
        radius = max(abs(body.dx), abs(body.dy) + self.early_jump) + self.gap
        scaling = self._scaling

        def around(x: float, y: float) -> list[Shape]:
            shapes = self._shapes.near(x, y, radius, meets_one_ways and body.dy > 0)
            return [s for s in shapes if not s.is_one_way or body.y <= s.bounds[1] + TOUCH]

        near = around(body.x, body.y)

        def is_blocked(point: complex) -> bool:
            x, y = point.real / scaling, point.imag / scaling
            is_near = abs(x - body.x) < radius and abs(y - body.y) < radius
            for shape in near if is_near else around(x, y):
                left, top, right, bottom = shape.bounds
                is_in_box = left < x < right and top < y < bottom
                if is_in_box and shape.nearest_side(complex(x, y))[0] < -TOUCH:
                    return True
            return False

        return is_blocked


def _wiggled(at: complex, is_blocked: IsBlocked) -> complex:
    tries = (at + way * (1 << doubling) for doubling in count() for way in WIGGLES)
    return next(point for point in tries if not is_blocked(point))


def _ramped(at: complex, old_y: float, dx: float, is_blocked: IsBlocked) -> complex:
    """The move in x, bisected in whole pixels. What blocks it is climbed at up to 45°.

    As in the engine, a try that was blocked leaves the next one at its own, raised, height.
    """
    side, y = math.copysign(1, dx), at.imag
    least, most, step, rise = 0.0, abs(dx), abs(dx), 0.0
    while True:
        x = at.real + side * step
        if not is_blocked(complex(x, y)):
            least = step
            if most <= least:
                break
            step = (most + least) // 2 + (most + least) % 2
            continue
        y, rise = old_y - step, 0.0
        if not is_blocked(complex(x, y)):
            rise = step - 1 if step else 0.0
            while rise > 0 and not is_blocked(complex(x, at.imag - rise)):
                rise -= 1
            rise += 1
            break
        most = step - 1
        if most <= least:
            step = least
            break
        step = (most + least) // 2
    return complex(at.real + side * step, at.imag - rise)
