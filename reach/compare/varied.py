"""A key to vary: what it is today, and over which range it is tried."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from reach.config.formulas import NumberType, tidy
from reach.config.load import Config
from reach.config.mistake import Mistake
from reach.config.numeric import NumericKey, numeric_key
from reach.config.patch import relative_factor
from reach.errors import InputError
from reach.text import plain

FARTHEST = 1e9  # how far from zero an end of a range may lie


@dataclass(frozen=True)
class RangeEnd:
    amount: float
    is_factor: bool = False  # of today's value

    def at(self, today: float) -> float:
        return tidy(today + abs(today) * (self.amount - 1)) if self.is_factor else self.amount


@dataclass(frozen=True)
class Interval:
    """The values that one level is tried over."""

    low: float
    today: float
    high: float
    whole: bool


@dataclass(frozen=True)
class Varied:
    key: NumericKey
    low: RangeEnd | None = None
    high: RangeEnd | None = None

    def span(self, config: Config, level: Path, factor: float) -> Interval | None:
        """A level's values to try, or None if it has none. A default end is `factor` times away."""
        today = config.number(self.key, level)
        if today is None:
            return None
        kind = self._type(config, level)
        if kind.whole and kind.most - kind.least < 10:
            low, high = kind.least, kind.most
        elif today:
            low, high = sorted((today / factor, today * factor))
        else:
            low, high = 0, _scale(kind, config, level) * factor
        low = max(self.low.at(today) if self.low else low, kind.least)
        high = min(self.high.at(today) if self.high else high, kind.most)
        if kind.whole:
            low, high = math.ceil(low), math.floor(high)
        return Interval(min(low, today), today, max(high, today), kind.whole)

    def refuse_outside(self, today: float) -> None:
        if (self.low and self.low.at(today) > today) or (self.high and self.high.at(today) < today):
            cause = f"the scan starts from today's value, so the range must hold {today:.12g}"
            raise InputError(f"{cause}; --set gives another start", f"--vary {self.key}")

    def _type(self, config: Config, level: Path) -> NumberType:
        """The key's type and limits. A var takes the limits of the keys that simply equal it."""
        kind, var = self.key.type, self.key.var
        for formula in config.followers(var, level).values() if var else ():
            other = formula.type
            kind = replace(kind, whole=kind.whole or other.whole, unit=kind.unit or other.unit)
            if (formula.scale, formula.powers) == (1, ((var, 1),)):
                least, most = max(kind.least, other.least), min(kind.most, other.most)
                kind = replace(kind, least=least, most=most)
        return kind


def parse_varied(argument: str) -> Varied:
    """KEY or KEY=LOW..HIGH. Each end is a number, a change in percent, or left out.

    >>> varied = parse_varied("jump.height=-25%..120")
    >>> str(varied.key), varied.low.at(96), varied.high.at(96)
    ('jump.height', 72.0, 120.0)
    """
    key, has_range, ends = argument.partition("=")
    low, has_dots, high = ends.partition("..")
    try:
        if has_range and (not has_dots or high.startswith(".")):
            raise Mistake((), "expected a range, as 60..120 or -25%..+25%")
        return Varied(numeric_key(key), _end(low), _end(high))
    except Mistake as mistake:
        raise InputError(mistake.cause, f"--vary {plain(argument)}") from None


def _end(text: str) -> RangeEnd | None:
    if not text.strip():
        return None
    if (factor := relative_factor(text)) is not None:
        return RangeEnd(factor, is_factor=True)
    with suppress(ValueError):
        if abs(float(text)) <= FARTHEST:
            return RangeEnd(float(text))
    cause = f"an end of a range is a number up to {FARTHEST:,.0f}, or a change as -25%"
    raise Mistake((), f"{cause}, not {plain(text)}")


def _scale(kind: NumberType, config: Config, level: Path) -> float:
    """A typical amount in the key's unit, to size the range of a value that is zero."""
    settings = config.settings(level)
    scales = {
        "seconds": 0.125,
        "pixels": settings.body.height / 4,
        "pixels per second": settings.run.speed,
    }
    return scales.get(kind.unit, kind.most if kind.most <= 1000 else 1)
