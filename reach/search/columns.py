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
        return len(self.ints.T)

    def __getitem__(self, rows: Ints | Mask) -> Self:
        if rows.dtype == bool:
            rows = rows.nonzero()[0]
        ints, floats = self._room  # to take from a mere view of these would copy all of it first
        return type(self)(ints.take(rows, axis=1), floats.take(rows, axis=1))

    def set(self, **columns: Floats | Ints | Mask | float) -> Self:
        """In place."""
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
    """A function of two whole numbers, for arrays of them. Each pair is worked out once.

    >>> Lookup(lambda a, b: 10 * a + b)(np.array([1, 2, 1]), np.array([7, 0, 7])).tolist()
    [17, 20, 17]
    """

    def __init__(self, function: Callable[[int, int], int]) -> None:
        self._function = function
        self._results = np.full((1, 1), -1, np.int32)
        # The second numbers are few but may be large, so each has a column. Column 0 stays empty.
        self._columns = np.zeros(1, np.int64)

    def __call__(self, first: Ints, second: Ints) -> Ints:
        try:
            results = self._results[first, self._columns[second]]
        except IndexError:
            self._make_room(int(first.max()) + 1, 1, int(second.max()) + 1)
            return self(first, second)
        missing = (results < 0).nonzero()[0]
        if len(missing):
            first, second = first[missing], second[missing]
            for pair in sorted(set((first << 32 | second).tolist())):
                a, b = divmod(pair, 2**32)
                if not self._columns[b]:
                    self._columns[b] = self._columns.max() + 1
                    self._make_room(1, self._columns[b] + 1, 1)
                self._results[a, self._columns[b]] = self._function(a, b)
            results[missing] = self._results[first, self._columns[second]]
        return results.astype(np.int64)

    def _make_room(self, rows: int, columns: int, seconds: int) -> None:
        shape = self._results.shape
        if rows > shape[0] or columns > shape[1]:
            grown = (max(shape[0], 2 * rows), max(shape[1], 2 * columns))
            results, self._results = self._results, np.full(grown, -1, np.int32)
            self._results[: shape[0], : shape[1]] = results
        if seconds > len(self._columns):
            self._columns = np.append(self._columns, np.zeros(seconds, np.int64))
