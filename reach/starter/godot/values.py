"""GDScript's values, and those of its built-in functions that movement code uses."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self


class Unknown:
    """Whatever lies outside the script. It counts as false, and arithmetic on it is unknown."""

    def __init__(self, name: str):
        self.name = name
        self.members: dict[str, Any] = {}

    def __bool__(self) -> bool:
        return False


@dataclass(frozen=True)
class Vector:
    x: Any = 0.0
    y: Any = 0.0

    def __bool__(self) -> bool:
        return bool(self.x or self.y)

    def length(self) -> float:
        return math.hypot(self.x, self.y)

    def normalized(self) -> "Vector":
        return self.scaled(1 / (self.length() or 1))

    def limit_length(self, most: float = 1) -> "Vector":
        return self.normalized().scaled(min(self.length(), most))

    def lerp(self, to: Self, weight: float) -> "Vector":
        return Vector(_lerp(self.x, to.x, weight), _lerp(self.y, to.y, weight))

    def move_toward(self, to: Self, step: float) -> "Vector":
        way = Vector(to.x - self.x, to.y - self.y).limit_length(step)
        return Vector(self.x + way.x, self.y + way.y)

    def scaled(self, factor: float) -> "Vector":
        return Vector(self.x * factor, self.y * factor)


def calculate(operator: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    """
    >>> [isinstance(calculate(pow, a, 3), Unknown) for a in (-2, 2**22, -(2**22))]
    [False, True, True]
    """
    if isinstance(a, Vector) or isinstance(b, Vector):
        a, b = (each if isinstance(each, Vector) else Vector(each, each) for each in (a, b))
        return Vector(calculate(operator, a.x, b.x), calculate(operator, a.y, b.y))
    if isinstance(a, int | float) and isinstance(b, int | float):
        result = attempt(operator, a, b)
        is_huge = isinstance(result, int) and result.bit_length() > 64  # more than Godot has
        return Unknown("a huge number") if is_huge else result
    if isinstance(a, str) and isinstance(b, str):
        return (a + b)[:200]
    return first_unknown(a, b)


def attempt(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except (TypeError, ValueError, ArithmeticError, AttributeError, LookupError):
        return first_unknown(*arguments)


def first_unknown(*values: Any) -> Unknown:
    return next((each for each in values if isinstance(each, Unknown)), Unknown("an expression"))


def divide(a: float, b: float) -> float:
    return int(a / b) if isinstance(a, int) and isinstance(b, int) else a / b


def _lerp(a: Any, b: Any, weight: float) -> Any:
    return a.lerp(b, weight) if isinstance(a, Vector) else a + (b - a) * weight


def _move_toward(a: float, b: float, step: float) -> float:
    return b if abs(b - a) <= step else a + math.copysign(1, b - a) * step


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "min": min,
    "max": max,
    "floor": math.floor,
    "ceil": math.ceil,
    "round": round,
    "sign": lambda value: (value > 0) - (value < 0),
    "clamp": lambda value, low, high: min(max(value, low), high),
    "lerp": _lerp,
}
FUNCTIONS |= {name + suffix: function for name, function in FUNCTIONS.items() for suffix in "fi"}
FUNCTIONS |= {
    "int": int,
    "float": float,
    "bool": bool,
    "sqrt": math.sqrt,
    "pow": math.pow,
    "exp": math.exp,
    "move_toward": _move_toward,
    "is_zero_approx": lambda value: abs(value) < 1e-5,
    "is_equal_approx": lambda a, b: abs(a - b) < 1e-5,
    "Vector2": Vector,
    "Vector2i": Vector,
}
VECTOR_METHODS: dict[str, Callable[..., Any]] = {
    "length": Vector.length,
    "normalized": Vector.normalized,
    "limit_length": Vector.limit_length,
    "clamped": Vector.limit_length,
    "lerp": Vector.lerp,
    "linear_interpolate": Vector.lerp,
    "move_toward": Vector.move_toward,
}
CONSTANTS: dict[str, Any] = {
    "true": True,
    "false": False,
    "null": None,
    "PI": math.pi,
    "INF": math.inf,
    "Vector2.ZERO": Vector(),
    "Vector2.ONE": Vector(1.0, 1.0),
    "Vector2.UP": Vector(0.0, -1.0),
    "Vector2.DOWN": Vector(0.0, 1.0),
    "Vector2.LEFT": Vector(-1.0, 0.0),
    "Vector2.RIGHT": Vector(1.0, 0.0),
}
DEFAULTS: dict[str, Any] = {"int": 0, "float": 0.0, "bool": False, "Vector2": Vector()}
