"""Finds the jumps that still work but have become tight."""

from collections.abc import Iterator

from reach.compare.model import Tightened
from reach.compare.pair import Pair
from reach.results import Jump, Point


def tightened(pair: Pair) -> Iterator[Tightened]:
    rules = pair.after.settings.rules
    least = round(rules.min_window * 1000, 1)
    if rules.tight_jump == "off":
        return
    for now in pair.after.result.jumps:
        if now.window_ms < least and _was_reachable(pair, now.start, now.end):
            alike = (jump for jump in pair.old.jumps if _is_same(pair, jump, now))
            was = min(alike, key=lambda jump: jump.window_ms, default=None)
            if was is None or was.window_ms >= least:
                yield Tightened(was, now, pair.after.nodes.tile(now.start))


def _was_reachable(pair: Pair, *points: Point) -> bool:
    ledges = filter(None, map(pair.new_ground.at, points))
    return bool(pair.old.ledges) and all(
        any(old.reachable for old in pair.old_ground.along(ledge)) for ledge in ledges
    )


def _is_same(pair: Pair, was: Jump, now: Jump) -> bool:
    """Two points in the air count as the same, as each is where a flight meets its target."""

    def same_ledge(old: Point, new: Point) -> bool:
        before, after = pair.old_ground.at(old), pair.new_ground.at(new)
        return before in pair.old_ground.along(after) if after else before is None

    return same_ledge(was.start, now.start) and same_ledge(was.end, now.end)
