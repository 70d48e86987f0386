"""Lines up the two sides of a map that was enlarged at its top or left, which moves all of it."""

from collections import Counter, defaultdict

from msgspec.structs import replace

from reach.level.model import moved
from reach.results import Finding, Jump, Ledge, LevelResult, Point, Target

NO_SHIFT = 0.0, 0.0


def common_shift(before: LevelResult, after: LevelResult, growth: Point) -> Point:
    """How far most ledges and objects have moved, in a map that has grown by so much."""
    old, new = _marks(before), _marks(after)
    staying = len({*old} & {*new})
    if 2 * staying >= len(old):
        return NO_SHIFT
    places = defaultdict(list)
    for form, place in new:
        places[form].append(place)
    votes = Counter(moved(now, opposite(was)) for form, was in old for now in places[form])

    def is_likely(shift: Point) -> bool:
        """Whether enough marks moved so. Fewer will do if the growth accounts for the shift."""
        fits = all(min(by, 0) <= at <= max(by, 0) for at, by in zip(shift, growth, strict=True))
        return votes[shift] > (staying if fits else max(len(old) / 2, 1))

    return max(filter(is_likely, votes), key=votes.__getitem__, default=NO_SHIFT)


def moved_ledge(ledge: Ledge, shift: Point) -> Ledge:
    return replace(ledge, points=tuple(moved(point, shift) for point in ledge.points))


def opposite(shift: Point) -> Point:
    return -shift[0], -shift[1]


def shifted(result: LevelResult, shift: Point) -> LevelResult:
    """The result with each place that a comparison reads moved by `shift`."""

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
        ledges=tuple(moved_ledge(ledge, shift) for ledge in result.ledges),
        targets=tuple(map(target, result.targets)),
        findings=tuple(map(finding, result.findings)),
        jumps=tuple(map(jump, result.jumps)),
    )


def _marks(result: LevelResult) -> list[tuple[object, Point]]:
    """What each ledge and object can be known by wherever it lies, and where that is."""
    marks: list[tuple[object, Point]] = [
        (moved_ledge(ledge, opposite(ledge.points[0])).points, ledge.points[0])
        for ledge in result.ledges
    ]
    return marks + [(each.object_id, each.bounds[:2]) for each in result.targets if each.object_id]
