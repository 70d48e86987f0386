"""Numbers that follow [vars], as "$jump" and "0.8 * $jump" do."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from reach.config.mistake import Key, Mistake, suggestion
from reach.text import plain
from reach.units import Table

NAME = r"[A-Za-z_][A-Za-z0-9_-]*"
_FACTOR = rf"([-+]?) *(?:\$({NAME})|((?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?))"
PRODUCT = rf"^ *{_FACTOR}(?: *[*/] *{_FACTOR})* *$"
LONGEST = 200  # characters
SMALLEST = 1e-6  # dividing by a positive number below this would overflow the physics


class Vars(Table, frozen=True):
    """What a layer holds besides settings. Settings never see it: they get plain numbers."""

    vars: dict[str, Annotated[float, Meta(ge=-1e9, le=1e9)]] = msgspec.field(default_factory=dict)


@dataclass(frozen=True)
class NumberType:
    """The numbers that the schema allows for one key."""

    whole: bool
    least: float
    most: float
    is_least_allowed: bool
    unit: str

    def holds(self, value: float) -> bool:
        if self.whole and not float(value).is_integer():
            return False
        is_above = value >= self.least if self.is_least_allowed else value > self.least
        return is_above and value <= self.most and not 0 < value < SMALLEST

    def __str__(self) -> str:
        noun = "a whole number" if self.whole else "a number"
        low = f" {'from' if self.is_least_allowed else 'above'} {self.least:g}"
        high = f" up to {self.most:,.0f}"
        return noun + low * math.isfinite(self.least) + high * math.isfinite(self.most)


@dataclass(frozen=True)
class Formula:
    """A product of numbers and vars, standing where a number of `type` belongs."""

    text: str
    scale: float = field(repr=False)
    powers: tuple[tuple[str, int], ...] = field(repr=False)  # -1 for a var that divides
    type: NumberType = field(repr=False)
    may_be_property: bool = False  # a lone "$name" in a key that can read the map instead

    def __str__(self) -> str:
        return self.text

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for name, _ in self.powers))

    def __mul__(self, factor: float) -> "Formula":
        return replace(self, text=f"{factor:.12g} * {self.text}", scale=self.scale * factor)

    def value(self, numbers: Mapping[str, float], key: Key) -> float | str:
        """The formula's number, or its text if that turns out to name a property of the map."""
        remedies = [("vars", name) for name in self.names]
        result = self.scale
        for name, power in self.powers:
            if name not in numbers:
                if self.may_be_property:
                    return self.text
                raise Mistake(key, f"[vars] has no {name}; {suggestion(name, numbers)}", remedies)
            if power < 0 and not numbers[name]:
                raise Mistake(key, f'"{self}" divides by zero', remedies)
            result = result * numbers[name] if power > 0 else result / numbers[name]
        result = tidy(result)
        if not self.type.holds(result):
            given = ", ".join(f"{name} = {numbers[name]:.12g}" for name in self.names)
            cause = f'expected {self.type}, but "{self}" is {result:.12g} with {given}'
            raise Mistake(key, cause, remedies)
        return int(result) if self.type.whole else result


def tidy(value: float) -> float:
    """Round away the noise of binary fractions, so that a product equals the number typed out.

    >>> 1.1 * 900, tidy(1.1 * 900)
    (990.0000000000001, 990.0)
    """
    return float(f"{value:.15g}")


def parse_formula(text: str, kind: NumberType, takes_property: bool, key: Key) -> Formula | str:
    """Parse a formula. A text that can only be a property's name is returned as it is."""
    spaced = " ".join(text.split())  # a pasted formula may hold no-break spaces
    if len(text) > LONGEST or not re.fullmatch(PRODUCT, spaced):
        if takes_property and text.startswith("$"):
            return text
        cause = 'expected a number, "$name", or a product as "0.8 * $name / 2"'
        raise Mistake(key, f'{cause} (at most {LONGEST} characters), got "{plain(text[:60])}"')
    scale, powers = 1.0, []
    for operator, sign, name, digits in re.findall(rf"([*/]?) *{_FACTOR}", spaced):
        factor = float(f"{sign}{digits or 1}")
        if operator == "/" and not factor:
            raise Mistake(key, f'"{text}" divides by zero')
        scale = scale / factor if operator == "/" else scale * factor
        if name:
            powers.append((name, -1 if operator == "/" else 1))
    is_lone = re.fullmatch(rf"\${NAME}", text) is not None
    return Formula(text, scale, tuple(powers), kind, takes_property and is_lone)


def formulas_in(value: Any, key: Key = ()) -> Iterator[tuple[Key, Formula]]:
    if isinstance(value, Formula):
        yield key, value
    elif isinstance(value, dict | list | tuple):
        for part, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from formulas_in(inner, (*key, part))


def evaluated(value: Any, numbers: Mapping[str, float], key: Key = ()) -> Any:
    """The same tables and lists, with a number for each formula."""
    if isinstance(value, dict):
        return {name: evaluated(inner, numbers, (*key, name)) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(evaluated(inner, numbers, (*key, i)) for i, inner in enumerate(value))
    return value.value(numbers, key) if isinstance(value, Formula) else value


def var_numbers(written: Mapping[str, float | Formula]) -> dict[str, float]:
    """The number of each var. A var may follow others, whatever order they are written in."""
    needs = {name: v.names if isinstance(v, Formula) else () for name, v in written.items()}
    try:
        order = [name for name in TopologicalSorter(needs).static_order() if name in written]
    except CycleError as error:
        circle = error.args[1][::-1]
        cause = f"it follows itself: {' -> '.join(circle)}"
        raise Mistake(("vars", circle[0]), cause, [("vars", name) for name in circle]) from None
    numbers = dict.fromkeys(written, 0.0)  # each is filled in before it is read
    for name in order:
        numbers[name] = evaluated(written[name], numbers, ("vars", name))
    return numbers
