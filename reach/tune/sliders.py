"""Which numbers get a slider, and what it is called. They come from the config's types."""

import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from msgspec import Struct

from reach.compare.varied import Varied
from reach.config.arcs import ALTERNATIVES, RELEASE
from reach.config.formulas import Formula
from reach.config.keys import fields_of, table_of
from reach.config.load import Config
from reach.config.mistake import dotted
from reach.config.numeric import ARCS, NumericKey
from reach.config.schema import Body, Settings
from reach.moves.tick import Move
from reach.text import plain
from reach.tune.draft import TERMS, Draft, is_option

FEEL, VARS, SPELLING = "Feel", "Vars", "Jump, as written"
FEEL_KEYS = (*(f"jump.{name}" for name in (*TERMS, *RELEASE)), "run.speed")
TRACK_FACTOR = 2  # a track runs from the saved value / this to the saved value * this
UNITS = {
    "pixels": "px",
    "seconds": "s",
    "pixels per second": "px/s",
    "pixels per second²": "px/s²",
    "degrees": "°",
}
_LABELS = {"time_to_apex": "time up", "time_to_fall": "time down"}


class Slider(Struct, frozen=True):
    key: str
    label: str
    group: str
    unit: str
    value: float
    saved: float
    low: float
    high: float
    step: float
    is_whole: bool
    remark: str  # what the slider changes, where that is not obvious


class Panel:
    """The sliders for one level. Their tracks come from the saved config, and so hold still."""

    def __init__(self, saved: Config, level: Path) -> None:
        self.saved, self.level = saved, level
        self.draft = Draft(saved)
        self._saved_numbers = {k: self.draft.number(k, level) for k in self.draft.keys(level)}
        self._track = cache(self._find_track)
        self._followers = cache(lambda var: saved.followers(var, level))

    def sliders(self, draft: Draft) -> dict[NumericKey, Slider]:
        """A draft's sliders: designers' terms, then the vars, then tables in the schema's order."""
        self.draft, self._arc_keys = draft, cache(lambda table: draft.arc_keys(table, self.level))
        found = {key: draft.number(key, self.level) for key in self._saved_numbers}
        now = {key: value for key, value in found.items() if value is not None}
        groups = {key: group for key in now if (group := self._group(key))}
        order = [FEEL, VARS, *(g for g in groups.values() if g != "Body"), "Body"]

        def rank(key: NumericKey) -> tuple[int, int]:
            return order.index(groups[key]), groups[key] == FEEL and FEEL_KEYS.index(str(key))

        return {key: self._slider(key, groups[key], now[key]) for key in sorted(groups, key=rank)}

    def _group(self, key: NumericKey) -> str | None:
        """A key's slider group. None for a number that moves nothing, or only restates others."""
        *table, name = key.parts
        if key.var:
            return VARS if self._followers(key.var) else None
        if is_option(key):
            return "In the level"
        kind = table_of(fields_of(Settings)[str(table[0])]) if table else None
        if not (kind and issubclass(kind, Move | Body)):
            return None
        group = " ".join(str(p + 1 if isinstance(p, int) else p) for p in table)
        if table[0] in ARCS and any(name in names for names in ALTERNATIVES):
            stated = self._arc_keys(tuple(table))
            is_the_release = name == RELEASE[0] and not stated.keys() & RELEASE
            if not (name in TERMS or name in stated or is_the_release):
                return None
            if table == ["jump"] and str(key) not in FEEL_KEYS:
                return SPELLING
        return FEEL if str(key) in FEEL_KEYS else _words(group)

    def _slider(self, key: NumericKey, group: str, value: float) -> Slider:
        saved = value if (before := self._saved_numbers[key]) is None else before
        low, high, whole = self._track(key, saved)
        step = 1 if whole else 10.0 ** math.floor(math.log10((high - low or 1) / 100))
        low = math.floor(low / step + 1e-9) * step
        low = low if key.type.holds(low) else low + step
        return Slider(
            str(key),
            self._label(key, group),
            group,
            UNITS.get(key.type.unit, ""),
            value,
            saved,
            float(f"{low:.9g}"),
            float(f"{min(math.ceil(high / step - 1e-9) * step, key.type.most):.9g}"),
            step,
            whole,
            plain("; ".join(self._remarks(key))),
        )

    def _find_track(self, key: NumericKey, saved: float) -> tuple[float, float, bool]:
        kind, config = key.type, self.saved
        if kind.most - kind.least <= 1:  # a share
            return kind.least, kind.most, kind.whole
        if not (saved or kind.unit or kind.whole or key.var):
            return 0, 1, False
        span = None if is_option(key) else Varied(key).span(config, self.level, TRACK_FACTOR)
        if span:
            return span.low, span.high, span.whole
        low, high = sorted((saved / TRACK_FACTOR, saved * TRACK_FACTOR or 1))
        low, high = max(low, kind.least), min(high, kind.most)
        return low, high, kind.whole

    def _label(self, key: NumericKey, group: str) -> str:
        *table, name = key.parts
        if key.var:
            return f"${key.var}"
        if is_option(key):
            entry = key.parts[: key.parts.index("set")] if "set" in table else tuple(table)
            rest = (part for part in key.parts[len(entry) :] if part != "set")
            return _words(dotted((self.draft.written((*entry, "role")), *rest)))
        is_bare = group == FEEL and name in ("height", "speed")
        return _words(dotted(key.parts) if is_bare else _LABELS.get(str(name), str(name)))

    def _remarks(self, key: NumericKey) -> Iterator[str]:
        draft, level = self.draft, self.level
        layer = draft.home(key, level)
        if layer.origin.file != draft.saved.path:
            yield f"held by {layer.origin.file}"
            return
        if key.var:
            yield f"moves {', '.join(self._followers(key.var))}"
        if isinstance(formula := draft.written(draft.place(key, level)), Formula):
            yield f"follows {formula}"
        for patterns, override in draft.saved.overrides:
            if override.origin.table == layer.origin.table:
                yield f"only for {', '.join(patterns)}"
        if layer.origin.table[:1] in (("profile",), ("flag",)):
            yield "with the {} {}".format(*layer.origin.table)


def _words(name: str) -> str:
    return name.replace("_", " ").replace(".", " ").capitalize()
