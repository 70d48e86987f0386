"""One layer of settings: the file's top level, an override, a profile or a --set."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reach.config.arcs import refuse_over_determined
from reach.config.entries import check_match, check_place
from reach.config.keys import checked_table, field_of, table_of
from reach.config.mistake import Key, Mistake, Values, dotted
from reach.config.numeric import NumericKey, numeric_key
from reach.config.schema import Settings
from reach.config.toml import line_of, spell
from reach.errors import InputError
from reach.text import plain

ENTRY_CHECKS = {"air_jump": refuse_over_determined, "match": check_match, "place": check_place}
LISTS = tuple(ENTRY_CHECKS)  # the settings that are lists of tables
_PERCENT = re.compile(r"([-+]?) *([0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+) *%")


@dataclass(frozen=True)
class Origin:
    """Where a layer was written, so that its errors can name the file and line, or the --set."""

    file: Path | str | None
    text: str = ""
    table: Key = ()  # where in the file the layer stands

    def error(self, mistake: Mistake) -> InputError:
        key = (*self.table, *mistake.key)
        cause = f"{dotted(key)}: {mistake.cause}" if key else mistake.cause
        return InputError(cause, self.file, line_of(key, self.text))

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except Mistake as mistake:
            raise self.error(mistake) from None


@dataclass(frozen=True)
class Patch:
    """One layer's values, checked against the schema, with where they were written."""

    values: Values
    origin: Origin
    entry: tuple[str, int] | None = None  # `values` go into this entry of a list
    scales: tuple[NumericKey, float] | None = None  # multiplies what the layers below give a key
    spared: tuple[Path, ...] = ()  # the levels that a --set does not apply to

    def depth(self, key: Key) -> int:
        """How many leading parts of `key` this layer sets."""
        inner: Any = _nested(self.entry or (), self.values)
        if self.scales:
            inner = _nested(self.scales[0].parts, None)
        for depth, part in enumerate(key):
            inner = dict(enumerate(inner)) if isinstance(inner, list) else inner
            if not isinstance(inner, dict) or part not in inner:
                return depth
            inner = inner[part]
        return len(key)


def make_patch(values: Values, origin: Origin) -> Patch:
    """A layer of well-typed values. Refuses mistakes that no other layer could put right."""
    with origin.blamed():
        refuse_over_determined(values.get("jump", {}), ("jump",))
        for name, check in ENTRY_CHECKS.items():
            for index, entry in enumerate(values.get(name, ())):
                check(entry, (name, index))
    return Patch(values, origin)


def parse_set(argument: str) -> tuple[str, object]:
    """
    >>> parse_set("jump.height = 80"), parse_set("integrator=godot")
    (('jump.height', 80), ('integrator', 'godot'))
    >>> parse_set("jump.speed=-10%"), parse_set("jump.speed=0.8 * $jump")
    (('jump.speed', '-10%'), ('jump.speed', '0.8 * $jump'))
    """
    key, _, text = (part.strip() for part in argument.partition("="))
    place = f"--set {plain(argument)}"
    if not key or not text or text.endswith("*"):
        advice = "; put a $var in single quotes, or the shell takes it" if "=" in argument else ""
        raise InputError(f"expected KEY=VALUE, as jump.height=80{advice}", place)
    try:
        [value] = tomllib.loads(f"value = {text}").values()
    except (ValueError, RecursionError) as error:
        # Shells strip the quotes from a word.
        if not re.fullmatch(r"[A-Za-z][\w -]*|[^\[{\"']*[$%][^\"']*", text):
            raise InputError('expected a TOML value, as 0.5, "text" or [1, 2]', place) from error
        value = text
    return key, value


def relative_factor(text: str) -> float | None:
    """The factor of a percentage, or else None. It needs a sign, as "10%" may mean "of" or "more".

    >>> relative_factor("-10%"), relative_factor("+2.5 %"), relative_factor("-10")
    (0.9, 1.025, None)
    """
    if not (found := _PERCENT.fullmatch(text.strip())):
        return None
    if not found[1]:
        raise Mistake((), f"a change needs its sign: +{found[2]}% or -{found[2]}%")
    return (100 + float(found[1] + found[2])) / 100


def setting_patch(dotted_key: str, value: object) -> Patch:
    shown = plain(value) if isinstance(value, str) and _PERCENT.fullmatch(value) else spell(value)
    origin = Origin(f"--set {plain(dotted_key)}={shown}")
    with origin.blamed():
        if isinstance(value, str) and _PERCENT.fullmatch(value) and not _takes(dotted_key, value):
            factor = relative_factor(value) or 0.0
            return Patch({}, origin, scales=(numeric_key(dotted_key), factor))
    return value_patch(dotted_key, value, origin)


def _takes(dotted_key: str, text: str) -> bool:
    """Whether the key accepts this text as its value: a layer or a place may be called "50%"."""
    try:
        return bool(value_patch(dotted_key, text, Origin(None)))
    except InputError:
        return False


def value_patch(dotted_key: str, value: object, origin: Origin) -> Patch:
    parts = [part.strip() for part in dotted_key.split(".")]
    with origin.blamed():
        table = table_of(field_of(Settings, (parts[0],)))
        if parts[0] not in LISTS or len(parts) == 1 or table is None:
            return make_patch(checked_table(_nested(parts, value), Settings), origin)
        if not re.fullmatch(r"[0-9]{1,9}", parts[1]):
            example = dotted((parts[0], 0, *parts[1:]))
            raise Mistake((parts[0],), f"it is a list, so name an entry, as {example}")
        entry = (parts[0], int(parts[1]))
        values = checked_table(_nested(parts[2:], value), table, entry)
        if parts[0] == "air_jump":
            refuse_over_determined(values, entry)
        return Patch(values, origin, entry)


def _nested(parts: Sequence[str | int], value: object) -> object:
    for part in reversed(parts):
        value = {part: value}
    return value
