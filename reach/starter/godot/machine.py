"""Steps through a script's arithmetic and branches. It has no way to touch anything outside."""

import ast
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from reach.starter.godot.syntax import Statement, expression, split
from reach.starter.godot.values import (
    CONSTANTS,
    DEFAULTS,
    FUNCTIONS,
    VECTOR_METHODS,
    Unknown,
    Vector,
    attempt,
    calculate,
    divide,
    first_unknown,
)

MAX_STEPS = 300_000  # statements, for one instance of a script

Scope = dict[str, Any]
_ARITHMETIC: dict[object, Callable[[Any, Any], Any]] = {
    **dict.fromkeys((ast.Add, "+"), operator.add),
    **dict.fromkeys((ast.Sub, "-"), operator.sub),
    **dict.fromkeys((ast.Mult, "*"), operator.mul),
    **dict.fromkeys((ast.Div, "/"), divide),
    ast.Mod: operator.mod,
    ast.Pow: FUNCTIONS["pow"],
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda a, b: a in b,
    ast.NotIn: lambda a, b: a not in b,
}


class Lost(Exception):
    """The script cannot be followed any further. The message says why."""


class Machine:
    """One instance of a script. `engine` holds the calls that it may make, by dotted name."""

    def __init__(self, script: Sequence[Statement], engine: Mapping[str, Callable[..., Any]]):
        self.members: Scope = {}
        self.functions = {each.name: each for each in script if each.kind == "func"}
        self.read: set[str] = set()  # the members that the script has read
        self.stored: set[float] = set()  # each y that the script has put in a vector
        self.assumed: dict[str, int] = {}  # each unknown that may steer the body, with its line
        self._script, self._engine = script, engine
        self._types: dict[str, str] = {}
        self._outside: dict[str, Unknown] = {}
        self._tested: list[Unknown] = []
        self._steps = 0

    def declare(self, adjust: Callable[[str, Any], Any]) -> None:
        """Gives each member its first value, as `adjust` leaves it."""
        for each in self._script:
            if each.kind == "enum":
                self._enumerate(each)
            elif each.kind == "var":
                self._types[each.name] = each.detail
                self.members[each.name] = adjust(each.name, self._initial(each, {}))

    def call(self, name: str, *arguments: Any) -> Any:
        function, scope = self.functions[name], dict[str, Any]()
        for index, text in enumerate(filter(str.strip, split(function.text, ","))):
            parameter = _parameter(text)
            given = index < len(arguments)
            scope[parameter.name] = arguments[index] if given else self._initial(parameter, scope)
        self._run(function.body, scope)
        return scope.get("return")

    def outside(self, name: str) -> Unknown:
        if name not in self._outside:
            self._outside[name] = Unknown(name)
        return self._outside[name]

    def _enumerate(self, statement: Statement) -> None:
        values, value = {}, 0
        for entry in filter(str.strip, split(statement.text, ",")):
            name, _, given = entry.partition("=")
            values[name.strip()] = value = self._value(given, {}) if given else value
            value = calculate(operator.add, value, 1)
        self.members |= {statement.name: values} if statement.name else values

    def _initial(self, variable: Statement, scope: Scope) -> Any:
        if variable.text:
            return _typed(variable.detail, self._value(variable.text, scope))
        return DEFAULTS.get(variable.detail, self.outside(variable.name))

    def _run(self, block: Sequence[Statement], scope: Scope) -> bool:
        """Run a block, and say if it returned. Loops, and what follows a wait, are skipped."""
        settled = False
        for each in block:
            self._steps += 1
            if self._steps > MAX_STEPS:
                raise Lost(f"it takes over {MAX_STEPS:,} steps")
            match each.kind:
                case "if" | "elif" | "else" if each.kind == "if" or not settled:
                    settled = each.kind == "else" or self._holds(each, scope)
                    if settled and self._run(each.body, scope):
                        return True
                case "match" if self._run(self._case(each, scope), scope):
                    return True
                case "await" | "yield":
                    self.assumed.setdefault("a wait", each.line)
                    return True
                case "for" | "while" if any(map(self._may_steer, each.walk())):
                    self.assumed.setdefault("a loop", each.line)
                case "return":
                    scope["return"] = self._value(each.text, scope) if each.text else None
                    return True
                case "var":
                    scope[each.name] = self._initial(each, scope)
                case "assign":
                    value = self._value(each.text, scope)
                    if each.detail:
                        before = self._value(each.name, scope)
                        value = calculate(_ARITHMETIC[each.detail], before, value)
                    self._store(expression(each.name), value, scope)
                case "do":
                    self._value(each.text, scope)
        return False

    def _holds(self, branch: Statement, scope: Scope) -> bool:
        self._tested = []
        holds = self._truth(self._value(branch.text, scope))
        if self._tested and any(map(self._may_steer, branch.walk())):
            self.assumed.setdefault(self._tested[0].name, branch.line)
        return holds

    def _may_steer(self, statement: Statement) -> bool:
        if statement.kind == "do":
            return statement.text.partition("(")[0] in self.functions
        target = self.members.get(statement.name.partition(".")[0])
        return statement.kind == "return" or isinstance(target, Vector | int | float)

    def _truth(self, value: Any) -> bool:
        if isinstance(value, Unknown):
            self._tested.append(value)
        return bool(value)

    def _case(self, statement: Statement, scope: Scope) -> list[Statement]:
        value = self._value(statement.text, scope)
        for case in statement.body:
            patterns = [each.strip() for each in split(case.text, ",")]
            if any(each == "_" or self._value(each, scope) == value for each in patterns):
                return case.body
        return []

    def _store(self, target: ast.expr | None, value: Any, scope: Scope) -> None:
        if isinstance(value, Vector) and isinstance(value.y, int | float):
            self.stored.add(value.y)
        match target:
            case ast.Name(id=name) if name in scope:
                scope[name] = value
            case ast.Name(id=name) | ast.Attribute(value=ast.Name(id="self"), attr=name):
                self.members[name] = _typed(self._types.get(name, ""), value)
            case ast.Attribute(value=inner, attr=name):
                owner = self._evaluate(inner, scope)
                if isinstance(owner, Vector) and name in ("x", "y"):
                    self._store(inner, replace(owner, **{name: _typed("float", value)}), scope)
                elif isinstance(owner, Unknown):
                    owner.members[name] = value

    def _value(self, text: str, scope: Scope) -> Any:
        return self._evaluate(expression(text), scope)

    def _evaluate(self, node: ast.expr | None, scope: Scope) -> Any:
        match node:
            case ast.Name(id=name) if name in scope:
                return scope[name]
            case ast.Name(id=name) | ast.Attribute(value=ast.Name(id="self"), attr=name):
                if name in self.members:
                    self.read.add(name)
                    return self.members[name]
                return CONSTANTS[name] if name in CONSTANTS else self.outside(name)
            case ast.Constant(value=value):
                return value
            case ast.Attribute(value=inner, attr=name):
                return self._member(self._evaluate(inner, scope), name)
            case ast.Call(func=function, args=given):
                return self._call(function, [self._evaluate(each, scope) for each in given], scope)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
                a, b = self._evaluate(left, scope), self._evaluate(right, scope)
                return calculate(_ARITHMETIC[type(op)], a, b)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return not self._truth(self._evaluate(operand, scope))
            case ast.UnaryOp(op=op, operand=operand):
                sign = -1 if isinstance(op, ast.USub) else 1
                return calculate(operator.mul, sign, self._evaluate(operand, scope))
            case ast.BoolOp(op=op, values=values):
                truths = (self._truth(self._evaluate(each, scope)) for each in values)
                return all(truths) if isinstance(op, ast.And) else any(truths)
            case ast.Compare(left=left, ops=[op], comparators=[right]) if type(op) in _COMPARISONS:
                a, b = self._evaluate(left, scope), self._evaluate(right, scope)
                self._tested += [each for each in (a, b) if isinstance(each, Unknown)]
                return bool(attempt(_COMPARISONS[type(op)], a, b))
            case ast.IfExp(test=test, body=body, orelse=other):
                holds = self._truth(self._evaluate(test, scope))
                return self._evaluate(body if holds else other, scope)
            case ast.List(elts=elements):
                return [self._evaluate(each, scope) for each in elements]
            case ast.Dict(keys=keys, values=values):
                pairs = [
                    [self._evaluate(n, scope) for n in p] for p in zip(keys, values, strict=True)
                ]
                return attempt(dict, pairs)
            case ast.Subscript(value=inner, slice=index):
                owner = self._evaluate(inner, scope)
                return attempt(operator.getitem, owner, self._evaluate(index, scope))
        return first_unknown()

    def _member(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Unknown):
            dotted = f"{owner.name}.{name}"
            if name == "time_left":
                return self._engine[".time_left"](owner)
            known = owner.members.get(name, CONSTANTS.get(dotted))
            return self.outside(dotted[-200:]) if known is None else known
        members = vars(owner) if isinstance(owner, Vector) else owner
        return attempt(operator.getitem, members, name)

    def _call(self, function: ast.expr, arguments: list[Any], scope: Scope) -> Any:
        match function:
            case ast.Name(id=name) | ast.Attribute(value=ast.Name(id="self"), attr=name):
                if name in self.functions:
                    return self.call(name, *arguments)
                if name == "get_node" and arguments and isinstance(arguments[0], str):
                    return self.outside(f"${arguments[0]}")
                known = self._engine.get(name) or FUNCTIONS.get(name)
                return attempt(known, *arguments) if known else self.outside(f"{name}()")
            case ast.Attribute(value=inner, attr=name):
                owner = self._evaluate(inner, scope)
                if isinstance(owner, Vector) and name in VECTOR_METHODS:
                    return attempt(VECTOR_METHODS[name], owner, *arguments)
                if isinstance(owner, Unknown):
                    if known := self._engine.get(f"{owner.name}.{name}"):
                        return attempt(known, *arguments)
                    if known := self._engine.get(f".{name}"):
                        return attempt(known, owner, *arguments)
                    return self.outside(f"{owner.name}.{name}()"[-200:])
        return first_unknown()


def _parameter(text: str) -> Statement:
    name = re.sub(r"\W.*", "", text.strip())
    return Statement("var", 0, text.partition("=")[2].strip(), name)


def _typed(kind: str, value: Any) -> Any:
    is_number = isinstance(value, int | float)
    return attempt(FUNCTIONS[kind], value) if is_number and kind in ("int", "float") else value
