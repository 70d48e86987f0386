"""Columns of equal length, as a dataclass."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from reach.space.intervals import Ints, Mask


@dataclass(frozen=True, eq=False)
class Table:
    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def __getitem__(self, rows: Ints | Mask) -> Self:
        rows = rows.nonzero()[0] if rows.dtype == bool else rows
        return type(self)(*(getattr(self, column.name)[rows] for column in fields(self)))

    @classmethod
    def join(cls, tables: Sequence[Self]) -> Self:
        names = [column.name for column in fields(cls)]
        return cls(*(np.concatenate([getattr(table, name) for table in tables]) for name in names))
