"""Findings that a team knows of and accepts for now, so that only new ones fail the gate."""

import json
import math
import os
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from reach.errors import InputError
from reach.files import read_file, write_atomically
from reach.report.extent import HIDING, Extent, extent_of, hidden_findings
from reach.report.rules import ABOUT_GROUND
from reach.results import Finding, LevelResult
from reach.text import count, tile_words

VERSION = 1
DRIFT = 2  # tiles by which a trap, ledge or jump may move when the tiles around it are edited
_NEAREST_FIRST = sorted(product(range(-DRIFT, DRIFT + 1), repeat=2), key=lambda by: math.hypot(*by))


class Known(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    level: str  # relative to the baseline's folder
    rule: str
    severity: Literal["error", "warning"] = "error"
    name: str = ""
    object_id: int | None = None
    tile: tuple[int, int]
    spawns_spared: int | UnsetType = UNSET  # as in `Finding`; left out for none
    reason: str = ""


class _Header(msgspec.Struct):
    version: int


class _File(_Header):
    findings: tuple[Known, ...]
    extents: tuple[Extent, ...] = ()


class Baseline(Struct, frozen=True, dict=True):
    path: Path
    entries: tuple[Known, ...] = ()
    extents: tuple[Extent, ...] = ()

    def of_level(self, path: Path) -> "Baseline":
        """The part of the baseline that concerns one level."""
        level = self._name(path)
        extents = (self._extents[level],) if level in self._extents else ()
        return Baseline(self.path, tuple(self._entries.get(level, ())), extents)

    def excused(self, result: LevelResult) -> set[Finding]:
        """The findings that the baseline knows, or none if the level has got worse behind them."""
        found, left = set(result.findings), set(self.applied(result).findings)
        return found - left if left <= found else set()

    def applied(self, result: LevelResult) -> LevelResult:
        """The result less its known findings, plus any for what has got worse behind them."""
        known = self._known(result)
        if not known:
            return result
        new = [finding for index, finding in enumerate(result.findings) if index not in known]
        notes = [*result.notes, f"{count(len(known), 'known finding')} in the baseline"]
        if hiding := [result.findings[at] for at in sorted(known) if known[at].rule in HIDING]:
            if extent := self._extents.get(self._level(result)):
                new += hidden_findings(hiding, extent, result)
            else:
                notes.append("run --write-baseline to catch new faults behind them")
        return replace(
            result,
            status="fail" if any(each.severity == "error" for each in new) else "pass",
            findings=tuple(new),
            notes=tuple(notes),
        )

    def stale(self, results: Sequence[LevelResult]) -> list[str]:
        """A warning for each entry whose finding, or whose whole level, is gone."""
        undecided = self._undecided(results)
        used = {id(entry) for result in results for entry in self._known(result).values()}
        return [
            f"{self.path}: {_described(entry)} no longer applies; --write-baseline drops it"
            for entry in self.entries
            if entry.level not in undecided and id(entry) not in used
        ]

    def updated(self, results: Sequence[LevelResult]) -> "Baseline":
        """A baseline of today's findings. Reasons stay, as do entries of levels with no verdict."""
        undecided = self._undecided(results)
        entries = [entry for entry in self.entries if entry.level in undecided]
        extents = [extent for extent in self.extents if extent.level in undecided]
        for result in filter(_has_verdict, results):
            level = self._level(result)
            paired = _paired(self._entries.get(level, ()), result)
            entries += [
                Known(
                    level=level,
                    rule=finding.rule,
                    severity=finding.severity,
                    name=finding.name,
                    object_id=finding.object_id,
                    tile=finding.tile,
                    spawns_spared=finding.spawns_spared or UNSET,
                    reason=paired[index].reason if index in paired else "",
                )
                for index, finding in enumerate(result.findings)
            ]
            if any(finding.rule in HIDING for finding in result.findings):
                extents.append(extent_of(result, level))
        entries.sort(key=lambda e: (e.level, e.rule, e.object_id or 0, e.tile, e.name))
        extents.sort(key=lambda extent: extent.level)
        return Baseline(self.path, tuple(entries), tuple(extents))

    def write(self) -> None:
        parts = [f'"version": {VERSION}', _listed("findings", self.entries)]
        parts += [_listed("extents", self.extents)] if self.extents else []
        text = "{\n  " + ",\n  ".join(parts) + "\n}\n"
        write_atomically(self.path, text.encode(errors="backslashreplace"))

    @cached_property
    def _entries(self) -> dict[str, list[Known]]:
        by_level: dict[str, list[Known]] = {}
        for entry in self.entries:
            by_level.setdefault(entry.level, []).append(entry)
        return by_level

    @cached_property
    def _extents(self) -> dict[str, Extent]:
        return {extent.level: extent for extent in self.extents}

    def _level(self, result: LevelResult) -> str:
        return self._name(Path(result.path))

    def _name(self, level: Path) -> str:
        folder = level.parent.resolve()
        return Path(os.path.relpath(folder / level.name, self.path.parent.resolve())).as_posix()

    def _undecided(self, results: Sequence[LevelResult]) -> set[str]:
        """The levels that still exist, but of which these results say nothing."""
        others = self._entries.keys() - set(map(self._level, filter(_has_verdict, results)))
        return {level for level in others if os.path.exists(self.path.parent / level)}  # noqa: PTH110

    def _known(self, result: LevelResult) -> dict[int, Known]:
        """The entry of each known finding, by index."""
        entries = self._entries.get(self._level(result), ()) if _has_verdict(result) else ()
        return {
            index: entry
            for index, entry in _paired(entries, result).items()
            if not _is_worse(result.findings[index], entry)
        }


def read_baseline(path: Path) -> Baseline:
    try:
        document = json.loads(read_file(path))
        if (version := msgspec.convert(document, _Header).version) != VERSION:
            raise InputError(f"the baseline is of version {version}; this reads {VERSION}", path)
        file = msgspec.convert(document, _File)
        return Baseline(path, file.findings, file.extents)
    except OSError as error:
        raise InputError(f"cannot read the baseline: {error.strerror}", path) from None
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(f"not a baseline: {error}", path, getattr(error, "lineno", None)) from None


def _paired(entries: Iterable[Known], result: LevelResult) -> dict[int, Known]:
    """Pair findings, by index, with baseline entries: one to one, the nearest first."""
    free: defaultdict[object, deque[Known]] = defaultdict(deque)
    for entry in entries:
        free[_kind(entry), entry.tile].append(entry)
    namesakes = Counter(target.name for target in result.targets)
    waiting = {at: (f, _leeway(f, namesakes[f.name])) for at, f in enumerate(result.findings)}
    paired = {}
    for dx, dy in _NEAREST_FIRST:
        for index, (finding, leeway) in list(waiting.items()):
            there = free.get((_kind(finding), (finding.tile[0] + dx, finding.tile[1] + dy)))
            if there and math.hypot(dx, dy) <= leeway:
                own = (entry for entry in there if _identity(entry) == _identity(finding))
                there.remove(entry := next(own, there[0]))
                paired[index] = entry
                del waiting[index]
    anywhere: defaultdict[object, deque[Known]] = defaultdict(deque)
    for entry in (entry for left in free.values() for entry in left):
        anywhere[_identity(entry)].append(entry)
    for index, (finding, leeway) in waiting.items():
        if leeway == math.inf and (there := anywhere.get(_identity(finding))):
            paired[index] = there.popleft()
    return paired


def _is_worse(finding: Finding, entry: Known) -> bool:
    """Whether a known warning has become an error, or a known fault spares fewer spawns."""
    has_spread = finding.spawns_spared < (entry.spawns_spared or 0)
    return has_spread or entry.severity not in ("error", finding.severity)


def _identity(item: Known | Finding) -> tuple[str, int | str]:
    return item.rule, item.name if item.object_id is None else item.object_id


def _kind(item: Known | Finding) -> object:
    """A key on which nearby findings count as the same. A tight jump's ignores its target."""
    return item.rule if item.rule == "tight-jump" else _identity(item)


def _leeway(finding: Finding, namesakes: int) -> float:
    """How many tiles from its entry a finding may be, and still be the same one."""
    if finding.object_id is not None:
        return math.inf
    if finding.rule in ABOUT_GROUND:
        return DRIFT
    return {0: DRIFT, 1: math.inf}.get(namesakes, DRIFT * (finding.rule == "tight-jump"))


def _has_verdict(result: LevelResult) -> bool:
    return result.status in ("pass", "fail")


def _listed(key: str, items: Iterable[msgspec.Struct]) -> str:
    """A JSON key and its array, with one item to a line, so that diffs and merges stay small."""
    rows = (json.dumps(msgspec.to_builtins(item), ensure_ascii=False) for item in items)
    return f'"{key}": [' + ",".join(f"\n    {row}" for row in rows) + "\n  ]"


def _described(entry: Known) -> str:
    object_id = "" if entry.object_id is None else f"(object {entry.object_id})"
    words = [entry.rule, entry.name, object_id, f"at {tile_words(entry.tile)}"]
    return f"{' '.join(filter(None, words))} of {entry.level}"
