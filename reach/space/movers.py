"""Moving platforms, as rows of stations: the places at which they can be found.

A timed mover has a station for each tick. Any other is wherever the player waits for it.
"""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from reach.config.schema import Body
from reach.errors import InputError
from reach.level.geometry import bounds_of
from reach.level.model import Level, Point, Thing
from reach.space.faces import Faces
from reach.space.intervals import Floats
from reach.space.timetable import Station

# The speed of a `once` mover that has no period, in pixels a second.
USUAL_SPEED = 60
POINTS_TO_A_BEND = 16
# Limits for all a level's movers together. An untimed one's stations are ledges, which cost more.
MOST_TIMED_STATIONS, MOST_OTHER_STATIONS = 500_000, 50_000
SMALLEST_RIDER = 0.5  # pixels; for a smaller body, each deck overlaps too many of its neighbours


def find_stations(
    level: Level, body: Body, tick_rate: float, floors: Callable[[], Faces]
) -> tuple[Station, ...]:
    refuse_too_many_stations(level, body, tick_rate)
    stations: list[Station] = []
    for index, thing in enumerate(level.things):
        if thing.role == "mover":
            timed = is_timed(thing)
            stations += (
                _timed(index, thing, tick_rate) if timed else _any(index, thing, body, floors)
            )
    return tuple(stations)


def is_timed(thing: Thing) -> bool:
    return bool(thing.options.period or thing.options.once) and len(set(thing.path)) > 1


def track(thing: Thing) -> Floats:
    """The offsets through which a mover travels."""
    points = np.array(thing.path or ((0.0, 0.0),), float)
    return _b_spline(points) if thing.options.smooth and len(points) > 2 else points


def refuse_too_many_stations(level: Level, body: Body, tick_rate: float) -> None:
    movers = [thing for thing in level.things if thing.role == "mover"]
    ticks = sum(_ticks(thing, tick_rate) for thing in movers if is_timed(thing))
    if ticks > MOST_TIMED_STATIONS:
        raise InputError(
            f"its timed movers take {ticks:,} ticks in all, and the limit is "
            f"{MOST_TIMED_STATIONS:,}; periods are in seconds, and paths in pixels"
        )
    tracks = [track(thing) for thing in movers if not is_timed(thing)]
    if tracks and min(body.width, body.height) < SMALLEST_RIDER:
        raise InputError(
            f"a body under {SMALLEST_RIDER} px is too small for a mover; the units are map pixels"
        )
    steps = sum(_steps(*leg, body) for points in tracks for leg in pairwise(points.tolist()))
    if steps > MOST_OTHER_STATIONS:
        raise InputError(
            f"its movers' tracks are {steps:,} bodies long in all, and the limit is "
            f"{MOST_OTHER_STATIONS:,}; paths are in pixels"
        )


def _steps(start: Point, end: Point, body: Body) -> int:
    """The steps on a leg of a track, each under a body long so that no wall or hazard fits in."""
    dx, dy = abs(end[0] - start[0]), abs(end[1] - start[1])
    return math.floor(max(dx / body.width, 2 * dy / body.height)) + 1


def _any(index: int, thing: Thing, body: Body, floors: Callable[[], Faces]) -> Iterator[Station]:
    points = track(thing)
    if thing.options.smooth:
        points = _along(points, np.linspace(0, 1, 2 + int(_lengths(points)[-1] / body.width)))
    offsets = [points[0].tolist()]
    for (x0, y0), (x1, y1) in pairwise(points.tolist()):
        stops = np.linspace((x0, y0), (x1, y1), _steps((x0, y0), (x1, y1), body) + 1)
        if y0 != y1:
            stops = _with_landings(stops, thing, body, floors())
        offsets += stops[1:].tolist()
    return (Station(index, (x, y)) for x, y in offsets)


def _with_landings(stops: Floats, thing: Thing, body: Body, floors: Faces) -> Floats:
    """Add a stop level with each floor that a lift passes: a low doorway has no other way in."""
    (x0, y0), (x1, y1) = stops[[0, -1]]
    left, top, right, _ = bounds_of(thing.shapes)
    y = floors.y0 - top
    share = (y - y0) / (y1 - y0)
    x, half = x0 + share * (x1 - x0), body.width / 2
    is_beside = (floors.x0 <= x + right + half) & (x + left - half <= floors.x1)
    is_met = is_beside & (floors.slope == 0) & (share > 0) & (share < 1)
    stops = np.concatenate([np.column_stack([x, y])[is_met], stops])
    _, order = np.unique((stops[:, 1] * np.sign(y1 - y0)).round(6), return_index=True)
    return stops[order]


def _passes(thing: Thing) -> int:
    """How often a mover covers its path in a period: once if it is closed, else there and back."""
    return 1 if thing.path[0] == thing.path[-1] else 2


def _ticks(thing: Thing, tick_rate: float) -> int:
    period = thing.options.period
    assert not isinstance(period, str)
    seconds = period or float(_lengths(track(thing))[-1]) / USUAL_SPEED * _passes(thing)
    return max(2, round(seconds * tick_rate))


def _timed(index: int, thing: Thing, tick_rate: float) -> Iterator[Station]:
    """A timed mover's stations, one for each tick, at an even speed along its track."""
    points, options, ticks = track(thing), thing.options, _ticks(thing, tick_rate)
    assert not isinstance(options.phase, str)
    if options.once:
        # Its end is there twice: on arriving it still scoops up a body, but not once it is parked.
        share = np.append(np.linspace(0, 1, ticks // _passes(thing) + 1), 1)
    else:
        share = (np.arange(ticks) / ticks + options.phase) % 1
        share = share if _passes(thing) == 1 else 1 - np.abs(1 - 2 * share)
    for tick, (x, y) in enumerate(_along(points, share).round(4).tolist()):
        yield Station(index, (x, y), tick, 0 if options.once else ticks)


def _lengths(points: Floats) -> Floats:
    return np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum())


def _along(points: Floats, share: Floats) -> Floats:
    lengths = _lengths(points)
    return np.column_stack([np.interp(share * lengths[-1], lengths, axis) for axis in points.T])


def _b_spline(points: Floats) -> Floats:
    """A uniform cubic B-spline. An open path keeps its ends; a closed one is smooth all round."""
    if (points[0] == points[-1]).all():
        points = points[np.arange(-1, len(points) + 1) % (len(points) - 1)]
    else:
        points = points[np.clip(np.arange(-2, len(points) + 2), 0, len(points) - 1)]
    t = np.linspace(0, 1, POINTS_TO_A_BEND + 1)[:, None]
    weights = (
        np.hstack([(1 - t) ** 3, 3 * t**3 - 6 * t**2 + 4, 3 * (t + t**2 - t**3) + 1, t**3]) / 6
    )
    bends = [weights @ points[first : first + 4] for first in range(len(points) - 3)]
    return np.concatenate([bends[0][:1], *(bend[1:] for bend in bends)])
