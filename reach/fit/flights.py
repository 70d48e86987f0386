"""Finds the jumps and falls in a recording.

With y down, a flight is convex: gravity, a release and a ceiling all add to the downward speed.
A take-off, a landing or an air jump takes from it, and so ends the piece.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from msgspec import Struct

from reach.errors import InputError
from reach.fit.recording import Flags, Floats, Recording
from reach.fit.shape import bend, convex_pieces, level_rows, runs
from reach.fit.stretch import MOST_TICKS, Stretch

LONGEST_GAP = 0.2  # seconds of dropped frames within a flight
LEAST_ROWS = 5


class Jumped(Struct, frozen=True):
    """The name of a jump's curve, by when the button is let go."""

    release: int | None  # ticks into the jump; None if the button is held throughout


class Fell(Struct, frozen=True):
    """The name of the curve of a fall from rest."""

    released: bool  # under the gravity of a jump that was cut short


FALLS = (Fell(False), Fell(True))


@dataclass(frozen=True, eq=False)
class Flight:
    """A jump from the ground, or a fall off a ledge."""

    whole: Stretch
    top: int  # the index of its highest row
    halves: tuple[Stretch, ...] = ()  # the rise and the fall, in case a ceiling parts them
    held_for: int | None = None  # ticks, if the button is seen to be let go on the way up

    @property
    def is_jump(self) -> bool:
        return self.whole.names[0] not in FALLS

    @property
    def height(self) -> float:
        return float(self.whole.values[0] - self.whole.values[self.top])

    @property
    def held(self) -> "Flight":
        """The same jump, taken to have the button down throughout."""
        if not self.is_jump:
            return self
        whole, rise = (replace(each, names=[Jumped(None)]) for each in (self.whole, self.halves[0]))
        return Flight(whole, self.top, (rise, self.halves[1]))

    @cached_property
    def free_fall(self) -> Floats:
        """Orthonormal columns that span any error in the position and speed after the apex."""
        since = self.whole.ticks - self.whole.ticks[self.top]
        columns = [np.ones(len(since)), since > 0, np.maximum(since, 0)]
        basis: Floats = np.linalg.qr(
            np.column_stack(columns[: 3 if (since > 0).sum() > 2 else 1])
        ).Q
        return basis


def find_flights(recording: Recording) -> tuple[list[Flight], Flags]:
    """The flights, and for each row whether it is in the air. There is at least one jump."""
    flights, in_air = _flights(recording)
    if any(flight.is_jump for flight in flights):
        return flights, in_air
    advice = "stand on the ground for a moment, then jump"
    if any(flight.is_jump for flight in _flights(replace(recording, y=-recording.y))[0]):
        advice = "it has some if y runs the other way, so add or remove --y-up"
    elif 0 < np.ptp(recording.y) < 20 * recording.band:
        advice += "; if the positions are not in pixels, give --scale"
    raise InputError(f"no jump in the recording: {advice}", recording.file)


def _flights(recording: Recording) -> tuple[list[Flight], Flags]:
    ticks, y, band = recording.ticks, recording.y, recording.band
    flights: list[Flight] = []
    in_air = np.zeros(len(y), bool)
    ground, floor_y = range(0), np.inf  # the rows since the last flight; the last take-off
    for first, last in _pieces(recording):
        piece = y[first : last + 1]
        top = first + int(piece.argmin())
        leaves = top + level_rows(y[top : last + 1], band) - 1
        end = min(
            _last_in_flight(recording, top, last), recording.row_at(ticks[top] + MOST_TICKS // 2)
        )
        rises = y[first] - y[top] > 2 * band and ticks[top] - ticks[first] < MOST_TICKS // 2
        halves = (first + 1, max(top - 1, 0)), (leaves + 1, end)  # without a slope's two corners
        bends = [bend(ticks[a : b + 1], y[a : b + 1]) for a, b in halves]
        begin = first if rises else leaves
        walked = recording.on_floor is not None and recording.on_floor[begin:end].sum() * 2 > (
            end - begin
        )
        if walked or max(bends[0] * rises, bends[1]) <= band:
            ground = range(ground.start if ground and ground.stop > first else first, last + 1)
            continue
        in_air[begin + 1 : last] = True
        if first == 0:  # a recording may open with a take-off, from the floor that it lands on
            floor_y = y[last] if last < len(y) - 1 else y[0]
        if not rises:
            if leaves - top >= 2:  # else it was falling already
                flights.append(Flight(_fall(recording, top, leaves, end, FALLS[:1]), 0))
        elif _is_grounded(recording, ground, first) or abs(y[first] - floor_y) <= band:
            flights.append(_jump(recording, _lead_in(recording, ground, first), first, top, end))
            floor_y = y[first]
        ground = range(0)
    flights = [flight for flight in flights if len(flight.whole.ticks) >= LEAST_ROWS]
    in_air = in_air if recording.on_floor is None else ~recording.on_floor
    return _without_springs(recording, flights), in_air


def _pieces(recording: Recording) -> Iterator[tuple[int, int]]:
    """The convex pieces of y, split where one stays at its top for longer than an apex lasts."""
    ticks, y, band = recording.ticks, recording.y, recording.band
    for first, last in convex_pieces(ticks, y, band, recording.span(LONGEST_GAP)):
        piece = y[first : last + 1]
        high = first + np.flatnonzero(piece <= piece.min() + band)
        stays = ticks[high[-1]] - ticks[high[0]] > recording.span(0.3 * band**0.5)
        stands = recording.on_floor is not None and recording.on_floor[high].any()
        if high[0] > first and (stays or stands):
            yield first, int(high[0])
            first = int(high[0])
        yield first, last


def _last_in_flight(recording: Recording, top: int, corner: int) -> int:
    """The last row before the landing, which cuts a tick's move short. `corner` ends the piece."""
    y, band = recording.y, recording.band
    floor = y[corner + 1 : corner + 4]
    if len(floor) == 3 and np.ptp(floor) <= band / 2 and floor[0] > y[corner] + band:
        return corner
    return max(corner - level_rows(y[top : corner + 1][::-1], band), top)


def _is_grounded(recording: Recording, ground: range, row: int) -> bool:
    if recording.on_floor is not None:
        return bool(recording.on_floor[max(row - 2, 0) : row + 1].any())
    rows = slice(max(ground.start, row - 3), row + 1)
    if len(ground) < 3:
        return False
    # A wall slide is as straight as the ground, but steeper.
    return bool(np.ptp(recording.y[rows]) <= 2 * np.ptp(recording.x[rows]) + recording.band)


def _lead_in(recording: Recording, ground: range, row: int) -> int:
    """The first of a few rows on level ground, which fix the height of the take-off."""
    before = recording.y[max(ground.start, row - 3) if ground else row : row]
    is_level = len(before) > 1 and np.ptp(before) <= recording.band / 2
    return row - len(before) if is_level else row


def _jump(recording: Recording, lead_in: int, corner: int, top: int, end: int) -> Flight:
    ticks, y = recording.ticks, recording.y
    latest = int(ticks[corner + 1])
    earliest = max(int(ticks[max(corner - 1, 0)]), int(ticks[corner]) - recording.span(LONGEST_GAP))
    starts = range(earliest, latest + 1)
    arrives = top - level_rows(y[corner : top + 1][::-1], recording.band) + 1
    leaves = top + level_rows(y[top : end + 1], recording.band) - 1
    releases, held_for = _releases(recording, corner, leaves, starts)
    names = [Jumped(release) for release in releases]

    def rise(stop: int) -> Stretch:
        return Stretch(slice(lead_in, stop), ticks[lead_in:stop], y[lead_in:stop], starts, names)

    halves = rise(arrives), _fall(recording, arrives, leaves, end, FALLS)
    return Flight(rise(end + 1), top - lead_in, halves, held_for)


def _releases(
    recording: Recording, corner: int, top: int, starts: range
) -> tuple[list[int | None], int | None]:
    """The ticks on which the button may have been let go, and the one that the recording says.

    A recorder may see it a tick early or late.
    """
    ticks, rise = recording.ticks, int(recording.ticks[top]) - starts[0]
    if recording.jump is None:
        return [None, *range(rise + 1)], None
    first = max(corner - 1, 0)
    held = recording.jump[first : top + 2]
    holds = [run for run in runs(held.astype(int)) if held[run[0]] and run[0] < 4]
    if not holds:
        return list(range(len(starts))), None
    start, stop = holds[-1]
    if stop == len(held):
        return [None], None
    pressed, last_held, let_go = (
        ticks[first + row] - ticks[corner] for row in (start, stop - 1, stop)
    )
    return list(range(max(last_held - 2, 0), min(let_go + 2, rise + 3))), int(let_go - pressed)


def _fall(
    recording: Recording, arrives: int, leaves: int, end: int, names: tuple[Fell, ...]
) -> Stretch:
    """The stretch of a fall from rest, from the height of the rows `arrives` to `leaves`."""
    ticks = recording.ticks
    slowest = int(ticks[leaves]) - recording.span(0.15 * recording.band**0.5)
    earliest = max(slowest, int(ticks[max(arrives - 1, 0)]))
    rows = slice(max(arrives, recording.row_at(slowest) - 2), end + 1)
    starts = range(earliest, int(ticks[min(leaves + 1, end)]) + 1)
    return Stretch(rows, ticks[rows], recording.y[rows], starts, names)


def _without_springs(recording: Recording, flights: list[Flight]) -> list[Flight]:
    """The flights, less those with the button up that rise higher than any with it down."""
    if (jump := recording.jump) is None:
        return flights
    pressed = [flight.height for flight in flights if jump[flight.whole.rows][:7].any()]
    highest = max(pressed, default=np.inf) + recording.band
    return [flight for flight in flights if flight.height <= highest]
