"""A jump's derived numbers and the gaps that it clears, for `reach arc`."""

import math
from typing import Any

from msgspec.structs import asdict

from reach.motion.figures import flight, measure, running_speed, widest_gap
from reach.motion.physics import Physics
from reach.text import count, number

TILES_DOWN = 4
MOST_ROWS = 24


def arc_json(physics: Physics, body_width: float, tile_size: tuple[int, int]) -> dict[str, Any]:
    figures = {name: round(value, 6) for name, value in asdict(measure(physics)).items()}
    width, height = tile_size
    gaps = [
        {
            "rise": tiles * height,
            "rise_tiles": tiles,
            "gap": round(gap, 6),
            "gap_tiles": round(gap / width, 6),
        }
        for tiles in _rises(_running_apex(physics) + physics.step_height, height)
        if (gap := widest_gap(physics, body_width, tiles * height)) is not None
    ]
    return {"version": 1, **figures, "tile_size": tile_size, "gaps": gaps}


def arc_text(physics: Physics, body_width: float, tile_size: tuple[int, int]) -> str:
    arc, running = arc_json(physics, body_width, tile_size), _running_apex(physics)
    width, height = tile_size

    def length(pixels: float, tile: int) -> str:
        whole, is_short = whole_pixels(pixels)
        tiles = number(_rounded_down(whole / tile), 2)
        text = f"{whole} px ({tiles} {'tile' if tiles == '1' else 'tiles'})"
        return f"just under {text}" if is_short else text

    def duration(ticks: int) -> str:
        return f"{number(ticks * physics.dt, 3)} s ({count(ticks, 'tick')})"

    rows = {
        "Jump speed": f"{number(arc['jump_speed'])} px/s",
        "Gravity, rising": f"{number(arc['rise_gravity'])} px/s²",
        "Gravity, released": f"{number(arc['release_gravity'])} px/s²",
        "Gravity, falling": f"{number(arc['fall_gravity'])} px/s²",
        "Height, held": length(arc["apex"], height),
        **({"Height, running": length(running, height)} if running > arc["apex"] else {}),
        "Height, tapped": length(arc["min_apex"], height),
        "Time to the apex": duration(arc["rise_ticks"]),
        "Time in the air": duration(arc["air_ticks"]),
        "Distance": length(arc["distance"], width),
    }
    lines = [
        f"{number(physics.tick_rate)} ticks a second, {physics.integrator} integrator, "
        f"tiles of {width}x{height} px",
        "",
        *(f"{label:19}{value}" for label, value in rows.items()),
        "",
        f"One running jump clears any gap narrower than this, with a {number(body_width)} px body:",
        "",
        f"{'Far ledge is higher by':>22}{'Gap':>20}",
        f"{'tiles':>12}{'px':>10}{'tiles':>12}{'px':>8}",
    ]
    lines += [
        f"{gap['rise_tiles']:>12}{gap['rise']:>10}"
        f"{_rounded_down(gap['gap_tiles']):>12.2f}{math.floor(gap['gap']):>8}"
        for gap in arc["gaps"]
    ]
    return "\n".join(lines)


def whole_pixels(pixels: float) -> tuple[int, bool]:
    """The nearest whole length, and whether the true one falls short of it.

    That must be said, as a jump of 95.98 px does not get onto a ledge 96 px up.

    >>> whole_pixels(95.98), whole_pixels(95.99999999), whole_pixels(100.24)
    ((96, True), (96, False), (100, False))
    """
    return round(pixels), round(pixels, 6) < round(pixels)


def _running_apex(physics: Physics) -> float:
    return round(max(flight(physics, speed=running_speed(physics))), 6)


def _rounded_down(tiles: float) -> float:
    return math.floor(tiles * 100 + 1e-6) / 100


def _rises(highest: float, tile_height: int) -> list[int]:
    """The height differences to list, in tiles, highest first. A very high jump skips some."""
    top = math.floor(highest / tile_height + 1e-6)
    step = max(math.ceil(top / MOST_ROWS), 1)
    return sorted({top, *range(-TILES_DOWN * step, top, step)}, reverse=True)
