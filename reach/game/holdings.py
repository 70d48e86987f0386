"""Sets of holdings, where a holding is the set of flags that a player has.

Forty switches give 2⁴⁰ holdings, so a set is a reduced ordered binary decision diagram (Bryant,
1986). It is known by a number, and equal sets have the same one.
"""

from collections.abc import Iterator, Sequence
from functools import cache

from reach.level.model import Flags
from reach.search.budget import OutOfBudget

Set = int
NONE, ALL = 0, 1
MOST_FLAGS = 400  # the operations recurse once for each
MOST_STEPS = 5_000_000  # remembered results of operations: about 1 GB

# For two sets, the truth table of an operation: a bit each for neither, second, first and both.
_BOTH, _EITHER, _FIRST_ONLY = 0b1000, 0b1110, 0b0100


class Holdings:
    """
    >>> sets = Holdings(["key", "boots"])
    >>> some = sets.either(sets.exactly(frozenset()), sets.exactly(frozenset({"key"})))
    >>> [sorted(held) for held in sets.smallest(sets.gaining(some, frozenset({"boots"})), 9)]
    [['boots'], ['boots', 'key']]
    """

    def __init__(self, flags: Sequence[str]) -> None:
        """Diagrams stay small if flags that depend on each other stand near each other."""
        self.flags = list(flags)
        self._rank = {flag: rank for rank, flag in enumerate(flags)}
        # Each node is a flag's rank, then the sets without that flag and with it.
        self._nodes = [(len(flags), NONE, NONE), (len(flags), ALL, ALL)]
        self._numbers: dict[tuple[int, Set, Set], Set] = {}
        self._done: dict[tuple[int | str, int, int], Set] = {}
        self.where, self.cases = cache(self._where), cache(self._cases)

    def _where(self, held: Flags, lacked: Flags = frozenset()) -> Set:
        """All holdings that have the first flags and none of the second."""
        found = NONE if held & lacked else ALL
        for flag in sorted(held | lacked, key=self._rank.__getitem__, reverse=True):
            found = self._node(
                self._rank[flag], *((NONE, found) if flag in held else (found, NONE))
            )
        return found

    def exactly(self, held: Flags) -> Set:
        return self.where(held, frozenset(self.flags) - held)

    def within(self, flags: Flags) -> Set:
        return self.where(frozenset(), frozenset(self.flags) - flags)

    def both(self, one: Set, other: Set) -> Set:
        return one if other == ALL else self._apply(_BOTH, one, other)

    def either(self, one: Set, other: Set) -> Set:
        return one if one == other else self._apply(_EITHER, one, other)

    def without(self, one: Set, other: Set) -> Set:
        return self._apply(_FIRST_ONLY, one, other)

    def gaining(self, some: Set, gains: Flags) -> Set:
        """What these holdings become once they gain some flags."""
        for flag in gains:
            lacking, having = (self._given(some, self._rank[flag], side) for side in (1, 2))
            some = self.both(self.either(lacking, having), self.where(frozenset([flag])))
        return some

    def before_gaining(self, some: Set, gains: Flags) -> Set:
        """The holdings that become one of these once they gain some flags."""
        for flag in gains:
            some = self._given(some, self._rank[flag], 2)
        return some

    def supersets(self, some: Set) -> Set:
        rank, lacking, having = self._nodes[some]
        if some > ALL and ("up", some, 0) not in self._done:
            fewer = self.supersets(lacking)
            more = self.either(fewer, self.supersets(having))
            self._done["up", some, 0] = self._node(rank, fewer, more)
        return self._done.get(("up", some, 0), some)

    def has(self, some: Set, held: Flags) -> bool:
        while some > ALL:
            rank, lacking, having = self._nodes[some]
            some = having if self.flags[rank] in held else lacking
        return some == ALL

    def _cases(self, some: Set, flags: Flags) -> list[tuple[Flags, Set]]:
        """Each subset of `flags` that a holding in `some` has, with all that agree on it."""
        cases = []
        while some != NONE:
            held = self.one(some) & flags
            cases.append((held, self.where(held, flags - held)))
            some = self.without(some, cases[-1][1])
        return cases

    def smallest(self, some: Set, most: int) -> Iterator[Flags]:
        for _ in range(most):
            if some != NONE:
                yield (held := self.one(some))
                some = self.without(some, self.exactly(held))

    def one(self, some: Set, fullest: bool = False) -> Flags:
        """A holding with the fewest flags, or with the most."""
        side, counted = 2 - fullest, set[str]()
        while some > ALL:
            node = self._nodes[some]
            takes = self._fewest(node[side], side) + 1 < self._fewest(node[3 - side], side)
            counted |= {self.flags[node[0]]} if takes else set()
            some = node[side if takes else 3 - side]
        return frozenset(set(self.flags) - counted if fullest else counted)

    def _fewest(self, some: Set, side: int) -> int:
        """How often a holding in the set must take this side of a node."""
        if some <= ALL:
            return 0 if some else len(self.flags) + 2
        if (key := ("fewest", some, side)) not in self._done:
            node = self._nodes[some]
            taking, avoiding = (self._fewest(node[each], side) for each in (side, 3 - side))
            self._done[key] = min(taking + 1, avoiding)
        return self._done[key]

    def _given(self, some: Set, rank: int, side: int) -> Set:
        node = self._nodes[some]
        if node[0] >= rank:
            return node[side] if node[0] == rank else some
        if (key := (-side, some, rank)) not in self._done:
            lacking, having = self._given(node[1], rank, side), self._given(node[2], rank, side)
            self._done[key] = self._node(node[0], lacking, having)
        return self._done[key]

    def _apply(self, table: int, one: Set, other: Set) -> Set:
        if (found := self._done.get((table, one, other))) is not None:
            return found
        if one <= ALL and other <= ALL:
            return table >> (2 * one + other) & 1
        if len(self._done) > MOST_STEPS:
            raise OutOfBudget
        first, second = self._nodes[one], self._nodes[other]
        rank = min(first[0], second[0])
        first = first if first[0] == rank else (rank, one, one)
        second = second if second[0] == rank else (rank, other, other)
        lacking = self._apply(table, first[1], second[1])
        found = self._node(rank, lacking, self._apply(table, first[2], second[2]))
        self._done[table, one, other] = found
        return found

    def _node(self, rank: int, lacking: Set, having: Set) -> Set:
        if lacking == having:
            return lacking
        if (node := (rank, lacking, having)) not in self._numbers:
            self._numbers[node] = len(self._nodes)
            self._nodes.append(node)
        return self._numbers[node]
