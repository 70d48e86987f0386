"""reach.toml with unsaved numbers. Each is kept by the place where Save will write it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from reach.config.arcs import ALTERNATIVES, FALL, LAUNCH, RISE, every_spelling, inherited
from reach.config.formulas import Formula, NumberType
from reach.config.keys import fields_of, number_type
from reach.config.load import Config
from reach.config.merge import merged, with_numbers
from reach.config.mistake import Key, Mistake, Values, dotted
from reach.config.numeric import ARCS, NumericKey, numeric_key, numeric_keys
from reach.config.patch import Patch, make_patch
from reach.config.roles import Assignment
from reach.config.schema import Settings
from reach.errors import InputError

Edits = Mapping[Key, float]  # by place, as ("override", 2, "jump", "height")

# The jump as a designer thinks of it. Moving one of these leaves the others as they are.
TERMS = ("height", "time_to_apex", "time_to_fall")
DIGITS = 6  # significant digits of a number that is worked out from another
_THINGS = ("match", "place")


@dataclass(frozen=True, eq=False)
class Draft:
    saved: Config
    edits: Edits = field(default_factory=dict)
    # Each level's layers as saved. Drafts share it, as globs are too slow to match on every move.
    _matched: dict[Path, tuple[Patch, ...]] = field(default_factory=dict)
    _values: dict[Path, Values] = field(default_factory=dict, init=False)

    @cached_property
    def config(self) -> Config:
        """What the file would load as, once saved."""
        changed = {f.name: self._edited(getattr(self.saved, f.name)) for f in fields(self.saved)}
        return replace(self.saved, **changed)

    @property
    def blank(self) -> "Draft":
        return replace(self, edits={}) if self.edits else self

    def layers(self, level: Path) -> list[Patch]:
        if level not in self._matched:
            self._matched[level] = tuple(self.saved.layers(level))
        return list(self._edited(self._matched[level]))

    def settings(self, level: Path) -> Settings:
        top, *others = self.layers(level)
        return replace(self.saved, top=top, overrides=(), chosen=tuple(others)).settings()

    def values(self, level: Path) -> Values:
        if level not in self._values:
            self._values[level] = merged(with_numbers(self.layers(level)))
        return self._values[level]

    def number(self, key: NumericKey, level: Path) -> float | None:
        if not is_option(key):
            return key.number_in(self.values(level))
        written = self.written(key.parts)
        if isinstance(written, Formula):
            written = written.value(self.values(level)["vars"], key.parts)
        return written if type(written) in (int, float) else None

    def keys(self, level: Path) -> Iterator[NumericKey]:
        """Every key that could hold a number. A role's option is keyed by its place in the file."""
        yield from numeric_keys(self.values(level) | dict.fromkeys(_THINGS, ()))
        for layer in (each for each in self.layers(level) if each.origin.file == self.saved.path):
            for name in _THINGS:
                for index, entry in enumerate(layer.values.get(name, ())):
                    at = (*layer.origin.table, name, index)
                    for option, about in fields_of(Assignment).items():
                        if option in entry and (kind := number_type(about)):
                            yield NumericKey((*at, option), kind)
                    for key in numeric_keys(entry.get("set") or {}):
                        yield replace(key, parts=(*at, "set", *key.parts))

    def arc_keys(self, table: Key, level: Path) -> Values:
        """The keys that spell a jump, or an air jump with what it inherits."""
        values = self.values(level)
        arc = values["jump"]
        if table[0] != "jump":
            arc = inherited(values[str(table[0])][table[1]], arc, self._air_speed(level))
        return {name: value for name, value in arc.items() if value is not None}

    def place(self, key: NumericKey, level: Path) -> Key:
        """Where a move of this key is written."""
        if is_option(key):
            return key.parts
        return *self.home(key, level).origin.table, *key.parts

    def home(self, key: NumericKey, level: Path) -> Patch:
        """The layer that gives a level this number, or else the last that has its table."""
        layers, (*table, name) = self.layers(level), key.parts
        if is_option(key):
            return self._layer_at(key.parts)
        if isinstance(table[-1] if table else None, int):  # a list replaces all those below it
            first = max(i for i, layer in enumerate(layers) if table[0] in layer.values)
            layers = layers[first:]
        rivals = next((g for g in ALTERNATIVES if name in g and table[0] in ARCS), (name,))
        setting = [p for p in layers if any(_sets(p, (*table, rival)) for rival in rivals)]
        having = [p for p in layers if _sets(p, tuple(table)) and p.origin.file == self.saved.path]
        return (setting or having or layers[:1])[-1]

    def written(self, place: Key) -> Any:
        """A number, a Formula, or None where the file has nothing."""
        layer = self._layer_at(place)
        value: Any = layer.values
        for part in place[len(layer.origin.table) :]:
            value = (dict(enumerate(value)) if isinstance(value, list) else value or {}).get(part)
        return value

    def moved(self, key: NumericKey, value: float, level: Path) -> "Draft":
        """The draft with a key moved, in the file's spelling: a height may be speed and gravity."""
        _refuse_outside(key.type, value, str(key))
        *table, name = key.parts
        if table[0] not in ARCS or name not in TERMS:
            return self._with(key, value, level, [key])
        stated = [n for n in self.arc_keys(tuple(table), level) if n in (*LAUNCH, *RISE, *FALL)]
        if name in FALL and not set(stated) & set(FALL):
            stated.append(str(name))
        held = TERMS if set(stated) & set(FALL) else TERMS[:2]  # else one gravity serves for both
        terms = {term: self._exact(_sibling(key, term), level) for term in held}
        spelt, draft = every_spelling(terms | {str(name): value}, self._air_speed(level)), self
        for each in (_sibling(key, name) for name in stated):
            wanted = spelt[str(each.parts[-1])]
            if each == key or not _is_close(self.number(each, level), wanted):
                draft = draft._with(
                    each, value if each == key else _short(wanted), level, [key, each]
                )
        return draft

    def restored(self, edits: Edits) -> "Draft":
        """The draft with the edits that a page kept, which may predate the file's last change."""
        blank, kept = self.blank, {}
        sets = [patch for patch in self.saved.chosen if patch.origin.file != self.saved.path]
        for place, value in edits.items():
            layer = blank._layer_at(place)
            parts = place[len(layer.origin.table) :]
            try:
                kind = numeric_key(dotted(parts[3:] if parts[2:3] == ("set",) else parts)).type
            except Mistake as mistake:
                raise InputError(f"{dotted(place)}: {mistake.cause}") from None
            if not any(_sets(each, parts[:-1]) for each in (layer, *sets)):
                raise InputError(f"{dotted(place[:-1])}: the file has no such table")
            _refuse_outside(kind, value, dotted(place))
            if blank.written(place) != value:
                kept[place] = int(value) if kind.whole else value
        draft = replace(self, edits=kept)
        draft.config  # noqa: B018 (it refuses a key beside a rival that the file has gained)
        return draft

    def salvaged(self, edits: Edits) -> tuple["Draft", list[Key]]:
        """The draft with those of a page's edits that still fit, and the places of the rest."""
        with suppress(InputError):
            return self.restored(edits), []
        draft, dropped = self.blank, []
        for place, value in edits.items():
            try:
                draft = self.restored({**draft.edits, place: value})
            except InputError:
                dropped.append(place)
        return draft, dropped

    def _with(
        self, key: NumericKey, value: float, level: Path, peers: Sequence[NumericKey]
    ) -> "Draft":
        """Set a key in its peers' highest layer, so that a level's slider moves no other level."""
        layers = self.layers(level)
        layer = max((self.home(peer, level) for peer in peers), key=layers.index)
        if layer.origin.file != self.saved.path:
            raise InputError(f"{key} is held by {layer.origin.file}; start without that to move it")
        place = key.parts if is_option(key) else (*layer.origin.table, *key.parts)
        if isinstance(formula := self.written(place), Formula):
            return self._through_var(formula, value, level)
        _refuse_outside(key.type, value, str(key))
        without = replace(self, edits={at: v for at, v in self.edits.items() if at != place})
        if _is_close(without.number(key, level), value):
            return without
        return replace(self, edits={**self.edits, place: int(value) if key.type.whole else value})

    def _through_var(self, formula: Formula, value: float, level: Path) -> "Draft":
        """Move a formula's first var to give `value`. All else that follows that var moves too."""
        numbers, name = self.values(level)["vars"], formula.names[0]
        power = sum(exponent for var, exponent in formula.powers if var == name)
        rest = math.prod(numbers[var] ** e for var, e in formula.powers if var != name)
        factor = formula.scale * rest
        if not (power and factor) or (power != 1 and value / factor <= 0):
            raise InputError(f'no value of {name} makes "{formula}" {value:g}')
        var = numeric_key(f"vars.{name}")
        return self._with(var, _short((value / factor) ** (1 / power)), level, [var])

    def _exact(self, key: NumericKey, level: Path) -> float | None:
        """A key's number in the draft, or the saved one if they differ only by rounding."""
        now, saved = (draft.number(key, level) for draft in (self, self.blank))
        is_same = now and saved and math.isclose(now, saved, rel_tol=2 * 10 ** (1 - DIGITS))
        return saved if is_same else now

    def _air_speed(self, level: Path) -> float | None:
        return self.number(numeric_key("run.air_speed"), level)

    def _layer_at(self, place: Key) -> Patch:
        layers = (p for p in self.config.file_layers() if p.origin.file == self.saved.path)
        return [p for p in layers if place[: len(p.origin.table)] == p.origin.table][-1]

    def _edited(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(self._edited, value))
        if not isinstance(value, Patch) or value.origin.file != self.saved.path:
            return value
        values, table = value.values, value.origin.table
        for place, number in self.edits.items():
            if place[: len(table)] == table and (table or place[0] in fields_of(Settings)):
                values = _put(values, place[len(table) :], number)
        return value if values is value.values else make_patch(values, value.origin)


def _put(values: Any, parts: Key, number: float) -> Any:
    if not parts:
        return number
    if isinstance(values, list):
        return [_put(v, parts[1:], number) if i == parts[0] else v for i, v in enumerate(values)]
    values = values or {}
    return values | {parts[0]: _put(values.get(parts[0]), parts[1:], number)}


def is_option(key: NumericKey) -> bool:
    """Whether a key is an option of a [[match]] or a [[place]]."""
    return any(name in _THINGS and isinstance(at, int) for name, at in pairwise(key.parts))


def _sets(layer: Patch, parts: Key) -> bool:
    return layer.depth(parts) == len(parts)


def _sibling(key: NumericKey, name: str) -> NumericKey:
    return numeric_key(dotted((*key.parts[:-1], name)))


def _short(value: float) -> float:
    return float(f"{value:.{DIGITS}g}")


def _is_close(one: float | None, other: float) -> bool:
    return one is not None and (one == other or _short(one) == _short(other))


def _refuse_outside(kind: NumberType, value: float, name: str) -> None:
    if not kind.holds(value):
        raise InputError(f"{name}: expected {kind}, got {value:g}")
