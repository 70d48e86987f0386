"""Columns of equal length, as the fields of a struct."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from msgspec import Struct, structs

from reach.space.intervals import Ints, Mask


class Table(Struct, frozen=True, eq=False):
    def __len__(self) -> int:
        return len(getattr(self, self.__struct_fields__[0]))

    def __getitem__(self, rows: Ints | Mask) -> Self:
        rows = rows.nonzero()[0] if rows.dtype == bool else rows
        return type(self)(*(column[rows] for column in structs.astuple(self)))

    @classmethod
    def join(cls, tables: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*map(structs.astuple, tables), strict=True)))
