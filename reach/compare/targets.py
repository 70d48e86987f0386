"""Tells which goal, pickup or forbidden area is which, across an edit of the map."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Sequence

from reach.results import Target


def pair_targets(before: Sequence[Target], after: Sequence[Target]) -> list[tuple[Target, Target]]:
    """Each target that is on both sides, as it was and as it is."""
    namesakes = Counter((t.role, t.name) for t in before) | Counter((t.role, t.name) for t in after)
    likenesses: list[Callable[[Target], object]] = [  # the surest first; None tells nothing
        lambda t: (t.object_id, t.name, _place(t)),
        lambda t: (t.name, _place(t)),  # renumbered
        lambda t: t.object_id and (t.object_id, t.name),  # moved
        _place,  # renamed
        lambda t: t.name if namesakes[t.role, t.name] == 1 else None,  # deleted and drawn again
        lambda t: t.object_id,  # moved and renamed
    ]
    old, new = dict(enumerate(before)), dict(enumerate(after))
    pairs = {}
    for likeness in likenesses:
        waiting: dict[object, deque[int]] = defaultdict(deque)
        for index, target in old.items():
            if (mark := likeness(target)) is not None:
                waiting[target.role, mark].append(index)
        for index, target in list(new.items()):
            if alike := waiting[target.role, likeness(target)]:
                pairs[index] = old.pop(alike.popleft()), new.pop(index)
    return [pairs[index] for index in sorted(pairs)]


def _place(target: Target) -> tuple[float, ...]:
    return tuple(round(side, 2) for side in target.bounds)
