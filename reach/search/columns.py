"""Tables of typed columns, laid out so that picking rows takes just two numpy calls."""

from collections.abc import Callable, Hashable, Sequence
from typing import ClassVar, Generic, Self, TypeVar

import numpy as np

from reach.space.intervals import Floats, Ints, Mask

Value = TypeVar("Value", bound=Hashable)


class IntColumn:
    def __set_name__(self, owner: type["Columns"], name: str) -> None:
        self._index, owner.int_count = owner.int_count, owner.int_count + 1

    def __get__(self, table: "Columns", owner: type) -> Ints:
        return table.ints[self._index]  # type: ignore[no-any-return]

    def __set__(self, table: "Columns", value: Ints | Mask | int) -> None:
        table.ints[self._index] = value


class FloatColumn:
    def __set_name__(self, owner: type["Columns"], name: str) -> None:
        self._index, owner.float_count = owner.float_count, owner.float_count + 1

    def __get__(self, table: "Columns", owner: type) -> Floats:
        return table.floats[self._index]  # type: ignore[no-any-return]

    def __set__(self, table: "Columns", value: Floats | float) -> None:
        table.floats[self._index] = value


class Columns:
    int_count: ClassVar[int] = 0
    float_count: ClassVar[int] = 0

    def __init__(self, ints: Ints, floats: Floats) -> None:
        self.ints, self.floats = self._room = ints, floats

    @classmethod
    def zeros(cls, rows: int = 0) -> Self:
        return cls(np.zeros((cls.int_count, rows), np.int64), np.zeros((cls.float_count, rows)))

    @classmethod
    def join(cls, tables: Sequence[Self]) -> Self:
        tables = [table for table in tables if len(table)]
        if len(tables) < 2:
            return tables[0] if tables else cls.zeros()
        ints, floats = [table.ints for table in tables], [table.floats for table in tables]
        return cls(np.concatenate(ints, axis=1), np.concatenate(floats, axis=1))

    def __len__(self) -> int:
        rows: int = self.ints.shape[1]
        return rows

    def __getitem__(self, rows: Ints | Mask) -> Self:
        if rows.dtype == bool:
            rows = rows.nonzero()[0]
        ints, floats = self._room  # `take` on a view would first copy the whole view
        return type(self)(ints.take(rows, axis=1), floats.take(rows, axis=1))

    def only(self, mask: Mask) -> Self:
        """The rows of a mask. Unlike indexing, this makes no copy if it keeps them all."""
        rows = mask.nonzero()[0]
        return self if len(rows) == len(mask) else self[rows]

    def set(self, **columns: Floats | Ints | Mask | float) -> Self:
        """Assign columns in place."""
        for name, value in columns.items():
            setattr(self, name, value)
        return self

    def extend(self, more: Self) -> Ints:
        """Add rows in place, and give their numbers. Spare room costs nothing until used."""
        first, end = len(self), len(self) + len(more)
        if end > self._room[0].shape[1]:
            bigger = self.zeros(4 * end)
            bigger.ints[:, :first], bigger.floats[:, :first] = self.ints, self.floats
            self._room = bigger.ints, bigger.floats
        self.ints, self.floats = self._room[0][:, :end], self._room[1][:, :end]
        self.ints[:, first:], self.floats[:, first:] = more.ints, more.floats
        return np.arange(first, end)


class Numbering(Generic[Value]):
    """Gives each value a number when it is first met, so that arrays can hold it."""

    def __init__(self, *values: Value) -> None:
        self.values: list[Value] = []
        self._numbers: dict[Value, int] = {}
        for value in values:
            self.number(value)

    def number(self, value: Value) -> int:
        number = self._numbers.setdefault(value, len(self.values))
        if number == len(self.values):
            self.values.append(value)
        return number


class Lookup:
    """A function of a whole number, for arrays of them. Each result is worked out once.

    >>> Lookup(lambda a: 10 * a)(np.array([1, 2, 1])).tolist()
    [10, 20, 10]
    """

    def __init__(self, function: Callable[[int], int]) -> None:
        self._function, self._results = function, np.full(1, -1)  # the last is never filled

    def __call__(self, numbers: Ints) -> Ints:
        results: Ints = self._results.take(numbers, mode="clip")
        if len(missing := (results < 0).nonzero()[0]):
            new = sorted(set(numbers[missing].tolist()))
            if new[-1] + 1 >= len(self._results):
                self._results = np.append(self._results, np.full(new[-1] + 1, -1))
            self._results[new] = [self._function(number) for number in new]
            results[missing] = self._results[numbers[missing]]
        return results


class PairLookup:
    """As `Lookup`, for two numbers. The second ones are few, but may be large.

    >>> PairLookup(lambda a, b: 10 * a + b)(np.array([1, 2, 1]), np.array([7, 0, 7])).tolist()
    [17, 20, 17]
    """

    def __init__(self, function: Callable[[int, int], int]) -> None:
        self._function, self._seconds = function, Numbering[int]()
        self._column, self._results = Lookup(self._seconds.number), np.full((1, 1), -1)

    def __call__(self, first: Ints, second: Ints) -> Ints:
        column = self._column(second)
        try:
            results: Ints = self._results[first, column]
        except IndexError:
            rows, columns = self._results.shape
            more = (2 * first.max() + 1 - rows).clip(0), (2 * column.max() + 1 - columns).clip(0)
            self._results = np.pad(self._results, [(0, each) for each in more], constant_values=-1)
            results = self._results[first, column]
        if len(missing := (results < 0).nonzero()[0]):
            first, column = first[missing], column[missing]
            for pair in sorted(set((first << 32 | column).tolist())):
                a, b = divmod(pair, 2**32)
                self._results[a, b] = self._function(a, self._seconds.values[b])
            results[missing] = self._results[first, column]
        return results
