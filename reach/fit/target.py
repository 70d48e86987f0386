"""A recording's highest jump, as an arc to aim for."""

from reach.fit.flights import find_flights
from reach.fit.recording import Recording


def target_arc(recording: Recording) -> list[tuple[float, float, float]]:
    """The highest jump, as seconds, x and y since the take-off, with x made positive and y down.

    Of the jumps that are as high as any, it is the one that goes farthest.
    """
    jumps = [flight for flight in find_flights(recording)[0] if flight.is_jump]
    highest = max(jump.height for jump in jumps) - 2 * recording.band
    arcs = []
    for jump in (jump for jump in jumps if jump.height >= highest):
        rows = jump.whole.rows
        first = max(recording.row_at(jump.whole.starts[-1]) - 1, rows.start)
        last = rows.stop + int(recording.y[rows.stop - 1 : rows.stop + 2].argmax()) - 1
        t, x, y = (
            values[first : last + 1] - values[first]
            for values in (recording.ticks / recording.tick_rate, recording.x, recording.y)
        )
        landed = int(((y >= 0) & (t > t[y.argmin()])).argmax()) or len(y)
        arcs.append(list(zip(t.tolist(), abs(x).tolist(), y.tolist(), strict=True))[: landed + 1])
    return max(arcs, key=lambda arc: arc[-1][1])
