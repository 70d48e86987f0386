"""Lines up the two sides of a map that was enlarged at its top or left, which moves all of it."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from reach.results import Finding, Jump, Ledge, LevelResult, Point, Target

NO_SHIFT = 0.0, 0.0


def common_shift(before: Sequence[Ledge], after: Sequence[Ledge]) -> Point:
    """How far most of the ledges have moved."""
    staying = len({ledge.points for ledge in before} & {ledge.points for ledge in after})
    if 2 * staying >= len(before):
        return NO_SHIFT
    starts = defaultdict(list)
    for ledge in after:
        starts[_form(ledge)].append(ledge.points[0])
    votes = Counter(
        moved(start, opposite(ledge.points[0]))
        for ledge in before
        for start in starts[_form(ledge)]
    )
    shift, agreeing = max(votes.items(), key=lambda vote: vote[1], default=(NO_SHIFT, 0))
    return shift if agreeing > max(len(before) / 2, 1) else NO_SHIFT


def moved(point: Point, shift: Point) -> Point:
    return round(point[0] + shift[0], 3), round(point[1] + shift[1], 3)


def opposite(shift: Point) -> Point:
    return -shift[0], -shift[1]


def shifted(result: LevelResult, shift: Point) -> LevelResult:
    """With the places that a comparison reads moved."""

    def ledge(old: Ledge) -> Ledge:
        return replace(old, points=tuple(moved(point, shift) for point in old.points))

    def jump(old: Jump) -> Jump:
        return replace(old, start=moved(old.start, shift), end=moved(old.end, shift))

    def target(old: Target) -> Target:
        bounds = *moved(old.bounds[:2], shift), *moved(old.bounds[2:], shift)
        tightest = old.tightest_jump and jump(old.tightest_jump)
        return replace(old, bounds=bounds, tightest_jump=tightest)

    def finding(old: Finding) -> Finding:
        x, y = moved((old.x, old.y), shift)
        return replace(old, x=x, y=y)

    return replace(
        result,
        ledges=tuple(map(ledge, result.ledges)),
        targets=tuple(map(target, result.targets)),
        findings=tuple(map(finding, result.findings)),
        jumps=tuple(map(jump, result.jumps)),
    )


def _form(ledge: Ledge) -> tuple[Point, ...]:
    return tuple(moved(point, opposite(ledge.points[0])) for point in ledge.points)
