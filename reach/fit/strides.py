"""Finds a recording's runs, or strides: at full speed, setting off, stopping and turning."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct
from numpy.lib.stride_tricks import sliding_window_view

from reach.fit.recording import Flags, Floats, Recording
from reach.fit.shape import convex_pieces, runs
from reach.fit.stretch import Stretch

STEADY = 0.2  # seconds for which a speed must last
LONGEST = 1.5  # seconds of one stride
LEAST_ROWS = 5
AIR, GROUND, SLOPE = range(3)
UNSTEADY = 2  # in place of a stick's -1, 0 or 1


class Steered(Struct, frozen=True):
    """The name of a run's curve: the stick before and after a change, with 1 as ahead."""

    on_floor: bool
    before: int
    after: int


def find_strides(recording: Recording, in_air: Flags) -> list[Stretch]:
    """Every run, each with one curve's name. A change of speed is measured as the distance gained
    on the speed before.
    """
    return list(_Finder(recording, in_air).strides())


class _Finder:
    def __init__(self, recording: Recording, in_air: Flags) -> None:
        self.recording, self.window = recording, recording.span(STEADY)
        # An engine may run slower on a slope.
        climbs = np.abs(np.diff(recording.y, prepend=recording.y[0])) > 0.9 * recording.band
        self.footing = np.where(in_air, AIR, np.where(climbs, SLOPE, GROUND))
        self.leeway = recording.band / self.window  # of a steady speed, in pixels a tick

    def strides(self) -> Iterator[Stretch]:
        if len(self.footing) <= self.window:
            return
        speeds, footing = self._steady_speeds(), self.footing[self.window :]
        tops = {each: self._top_speed(speeds[footing == each]) for each in (AIR, GROUND)}
        top = np.where(footing == AIR, tops[AIR], tops[GROUND])
        is_full = np.abs(np.abs(speeds) - top) <= 1.5 * self.leeway
        is_still = np.abs(speeds) < self.leeway / 2
        sticks = np.where(is_still, 0, np.where(is_full, np.sign(speeds), UNSTEADY)).astype(int)
        for first, stop in runs(sticks):
            stick, last = int(sticks[first]), stop - 1 + self.window
            if stick in (-1, 1):
                yield from self._cruises(first, last, stick)
            if stick != UNSTEADY:
                yield from self._change(first, last, stick, stick and stick * float(top[stop - 1]))

    def _steady_speeds(self) -> Floats:
        """The speed in each window of rows, in pixels a tick; NaN where it changes."""
        recording = self.recording
        ticks, x = (sliding_window_view(v, self.window + 1) for v in (recording.ticks, recording.x))
        duration = ticks[:, -1] - ticks[:, 0]
        speeds = (x[:, -1] - x[:, 0]) / duration
        is_steady = duration <= 2 * self.window
        for row in range(1, self.window):
            on_line = x[:, 0] + speeds * (ticks[:, row] - ticks[:, 0])
            is_steady &= np.abs(x[:, row] - on_line) <= recording.band
        if recording.move is not None:
            held = np.abs(recording.move[self.window // 2 :][: len(speeds)]) > 0.98
            is_steady &= held | (np.abs(speeds) < self.leeway / 2)
        return np.where(is_steady, speeds, np.nan)

    def _top_speed(self, speeds: Floats) -> float:
        """The speed that is kept for longest; NaN if the player hardly moves."""
        moving = np.sort(np.abs(speeds[np.abs(speeds) > 3 * self.leeway]))
        if len(moving) < self.window / 2:
            return np.nan
        ends = moving.searchsorted(moving + 2 * self.leeway)
        first = int((ends - np.arange(len(moving))).argmax())
        return float(moving[first : ends[first]].mean())

    def _cruises(self, first: int, last: int, stick: int) -> Iterator[Stretch]:
        ticks, x = self.recording.ticks, self.recording.x
        first, last = first + self.window // 3, last - self.window // 3  # its ends may be unsteady
        longest = self.recording.span(LONGEST)
        for start, stop in runs(self.footing[first : last + 1]):
            footing = self.footing[first + start]
            for at in range(first + start, first + stop, longest) if footing != SLOPE else ():
                rows = slice(at, min(at + longest, first + stop))
                name = Steered(bool(footing == GROUND), 1, 1)
                starts = range(ticks[at], ticks[at] + 1)
                if rows.stop - at >= LEAST_ROWS:
                    yield Stretch(rows, ticks[rows], x[rows] * stick, starts, [name])

    def _change(self, first: int, last: int, before: int, speed: float) -> Iterator[Stretch]:
        """The change of speed that follows the steady rows from `first` to `last`, if any."""
        recording = self.recording
        ticks, x, band = recording.ticks, recording.x, recording.band
        lead = max(first, last - self.window * 3 // 2)
        stop = recording.row_at(ticks[last] + recording.span(LONGEST))
        if stop - last < LEAST_ROWS:
            return
        gain = x[lead:stop] - speed * (ticks[lead:stop] - ticks[lead])
        away = gain[last - lead :] - gain[0]
        side = int(np.sign(away[(np.abs(away) > 2 * band).argmax()]))
        if side in (0, before):
            return
        end = lead + next(convex_pieces(ticks[lead:stop], gain * side, band, self.window))[1] - 1
        end = min(end, last + runs(self.footing[last:stop])[0][1] - 2)
        if end - last < 3 or self.footing[last] == SLOPE:
            return
        found = self._stick(lead, last, end, before, side)
        if found is None:
            return
        after, starts, end = found
        since = recording.row_at(starts[0])
        moved = since + int((gain[since - lead :] != gain[max(since - lead - 1, 0)]).argmax())
        if end - last >= 3 and (self.footing[min(moved, last) : last] == self.footing[last]).all():
            ahead = before or after
            name = Steered(bool(self.footing[last] == GROUND), before * ahead, after * ahead)
            rows = slice(lead, end + 1)
            yield Stretch(rows, ticks[rows], gain[: end + 1 - lead] * ahead, starts, [name])

    def _stick(
        self, lead: int, last: int, end: int, before: int, side: int
    ) -> tuple[int, range, int] | None:
        """The stick's new value, the ticks on which it may have changed, and its last row there."""
        ticks, x, move = self.recording.ticks, self.recording.x, self.recording.move
        if move is None:
            starts = range(ticks[last] - self.window, ticks[last + 1] + 1)
            ahead = x[last : end + 1] * before
            rests = np.flatnonzero(ahead >= ahead.max() - self.recording.band / 2)
            if before and ticks[last + rests[-1]] - ticks[last + rests[0]] >= self.window:
                return 0, starts, last + int(rests[0]) + self.window // 2
            is_plain = not before or ahead[-1] < ahead.max() - 4 * self.recording.band
            return (side, starts, end) if is_plain else None
        sticks = np.where(
            np.abs(move[lead : end + 1]) > 0.98, np.sign(move[lead : end + 1]), UNSTEADY
        )
        sticks = np.where(move[lead : end + 1] == 0, 0, sticks).astype(int)
        for start, stop in runs(sticks)[1:]:
            after = int(sticks[start])
            if sticks[start - 1] == before and after != UNSTEADY and lead + stop > last + 1:
                starts = range(ticks[lead + start - 1] - 1, ticks[lead + start] + 1)
                return (after, starts, lead + stop - 2) if lead + start <= last + 2 else None
        return None
