"""The few affine transforms that place tiles and objects."""

import math

from reach.tiled.model import Affine, Bounds

Pair = tuple[float, float]
Flips = tuple[bool, bool, bool]  # horizontal, vertical, diagonal

# Where a tile object's position lies on it, as fractions of its size.
ANCHORS = {
    "unspecified": (0, 1),
    "topleft": (0, 0),
    "top": (0.5, 0),
    "topright": (1, 0),
    "left": (0, 0.5),
    "center": (0.5, 0.5),
    "right": (1, 0.5),
    "bottomleft": (0, 1),
    "bottom": (0.5, 1),
    "bottomright": (1, 1),
}


def translation(x: float, y: float) -> Affine:
    return 1.0, 0.0, 0.0, 1.0, x, y


def rotation(degrees: float) -> Affine:
    """A turn clockwise on screen, exact at right angles so that a turned floor stays level."""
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


def fitted(size: Pair, box: Pair, flips: Flips, offset: Pair, keeps_aspect: bool) -> Affine:
    """The transform from a tile's frame to a box at the origin, as Tiled draws the tile in it."""
    (width, height), (box_width, box_height) = size, box
    scale_x, scale_y = box_width / width, box_height / height
    if keeps_aspect:
        scale_x = scale_y = min(scale_x, scale_y)
    x = box_width / 2 + offset[0] * scale_x
    y = box_height / 2 + offset[1] * scale_y
    mirror_x, mirror_y = (-1 if flipped else 1 for flipped in flips[:2])
    linear = (mirror_x * scale_x, 0.0, 0.0, mirror_y * scale_y)
    if flips[2]:
        linear = (0.0, mirror_x * scale_y, mirror_y * scale_x, 0.0)
        shift = (box_height - box_width) / 2  # keeps the bottom left corner in place
        x, y = x + shift, y + shift
    return chain(translation(-width / 2, -height / 2), (*linear, x, y))


def frame_bounds(size: Pair, transform: Affine) -> Bounds:
    """The bounds of the rectangle from the origin to `size`, once transformed."""
    a, b, d, e, x, y = transform
    corners = [(u, v) for u in (0, size[0]) for v in (0, size[1])]
    xs = [a * u + b * v + x for u, v in corners]
    ys = [d * u + e * v + y for u, v in corners]
    return min(xs), min(ys), max(xs), max(ys)
