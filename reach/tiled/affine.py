"""The few affine transforms that place tiles and objects."""

import math

from reach.tiled.model import Affine, Bounds


def translation(x: float, y: float) -> Affine:
    return 1.0, 0.0, 0.0, 1.0, x, y


def rotation(degrees: float) -> Affine:
    """Clockwise on screen, and exact at right angles, so that a turned floor stays level."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    if degrees % 90 == 0:
        cos, sin = round(cos), round(sin)
    return cos, -sin, sin, cos, 0.0, 0.0


def chain(first: Affine, *later: Affine) -> Affine:
    """
    >>> chain(translation(1, 0), rotation(90))[4:]
    (0.0, 1.0)
    """
    a, b, d, e, x, y = first
    for p, q, r, s, u, v in later:
        a, b, d, e = p * a + q * d, p * b + q * e, r * a + s * d, r * b + s * e
        x, y = p * x + q * y + u, r * x + s * y + v
    return a, b, d, e, x, y


def frame_bounds(size: tuple[float, float], transform: Affine) -> Bounds:
    """The bounds of the rectangle from the origin to `size`, once transformed."""
    a, b, d, e, x, y = transform
    corners = [(u, v) for u in (0, size[0]) for v in (0, size[1])]
    xs = [a * u + b * v + x for u, v in corners]
    ys = [d * u + e * v + y for u, v in corners]
    return min(xs), min(ys), max(xs), max(ys)
