"""Findings that a team knows of and accepts for now, so that only new ones fail the gate."""

import json
import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from reach.errors import InputError
from reach.files import read_file, write_atomically
from reach.results import Finding, LevelResult
from reach.text import count

VERSION = 1
DRIFT = 2  # tiles by which a trap, ledge or jump may move when the tiles around it are edited
_ABOUT_GROUND = ("softlock", "dead-end", "ledge-unreachable")


class Known(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    level: str  # relative to the baseline's folder
    rule: str
    severity: Literal["error", "warning"] = "error"
    name: str = ""
    object_id: int | None = None
    tile: tuple[int, int]
    reason: str = ""


class _Header(msgspec.Struct):
    version: int


class _File(_Header):
    findings: tuple[Known, ...]


@dataclass(frozen=True)
class Baseline:
    path: Path
    entries: tuple[Known, ...] = ()

    def applied(self, result: LevelResult) -> LevelResult:
        """Without the findings that are known."""
        known = self._known(result)
        if not known:
            return result
        new = tuple(finding for index, finding in enumerate(result.findings) if index not in known)
        mended = result.status == "fail" and not any(each.severity == "error" for each in new)
        notes = (*result.notes, f"{count(len(known), 'known finding')} in the baseline")
        return replace(
            result, status="pass" if mended else result.status, findings=new, notes=notes
        )

    def stale(self, results: Sequence[LevelResult]) -> list[str]:
        """A warning for each entry whose finding, or whose whole level, is gone."""
        live = self._undecided(results)
        live += [entry for result in results for entry in self._known(result).values()]
        used = set(map(id, live))
        return [
            f"{self.path}: {_described(entry)} no longer applies; --write-baseline drops it"
            for entry in self.entries
            if id(entry) not in used
        ]

    def updated(self, results: Sequence[LevelResult]) -> "Baseline":
        """With today's findings. Reasons stay, as do the entries of levels with no verdict."""
        entries = self._undecided(results)
        for result in filter(_has_verdict, results):
            reasons = {index: entry.reason for index, entry in self._paired(result)}
            entries += [
                Known(
                    level=self._level(result),
                    rule=finding.rule,
                    severity=finding.severity,
                    name=finding.name,
                    object_id=finding.object_id,
                    tile=finding.tile,
                    reason=reasons.get(index, ""),
                )
                for index, finding in enumerate(result.findings)
            ]
        entries.sort(key=lambda e: (e.level, e.rule, e.object_id or 0, e.tile, e.name))
        return Baseline(self.path, tuple(entries))

    def write(self) -> None:
        """One entry to a line, so that diffs and merges stay small."""
        rows = [json.dumps(msgspec.to_builtins(each), ensure_ascii=False) for each in self.entries]
        listed = ",".join(f"\n    {row}" for row in rows)
        text = f'{{\n  "version": {VERSION},\n  "findings": [{listed}\n  ]\n}}\n'
        write_atomically(self.path, text.encode(errors="backslashreplace"))

    def _level(self, result: LevelResult) -> str:
        level = Path(result.path)
        folder = level.parent.resolve()
        return Path(os.path.relpath(folder / level.name, self.path.parent.resolve())).as_posix()

    def _undecided(self, results: Sequence[LevelResult]) -> list[Known]:
        decided = {self._level(result) for result in results if _has_verdict(result)}
        others = {entry.level for entry in self.entries} - decided
        present = {level for level in others if os.path.exists(self.path.parent / level)}  # noqa: PTH110
        return [entry for entry in self.entries if entry.level in present]

    def _known(self, result: LevelResult) -> dict[int, Known]:
        """A warning that has become an error is new."""
        return {
            index: entry
            for index, entry in self._paired(result)
            if entry.severity in ("error", result.findings[index].severity)
        }

    def _paired(self, result: LevelResult) -> Iterator[tuple[int, Known]]:
        """Indices of findings with their entries: one to one, the nearest first."""
        level = self._level(result)
        free = dict(enumerate(entry for entry in self.entries if entry.level == level))
        leeways = [_leeway(finding, result) for finding in result.findings]
        candidates = sorted(
            (distance, index, key)
            for index, finding in enumerate(result.findings)
            for key, entry in free.items()
            if _identity(entry) == _identity(finding)
            and (distance := math.dist(entry.tile, finding.tile)) <= leeways[index]
        )
        paired = set()
        for _, index, key in candidates:
            if index not in paired and key in free:
                paired.add(index)
                yield index, free.pop(key)


def read_baseline(path: Path) -> Baseline:
    try:
        document = json.loads(read_file(path))
        if (version := msgspec.convert(document, _Header).version) != VERSION:
            raise InputError(f"the baseline is of version {version}; this reads {VERSION}", path)
        return Baseline(path, msgspec.convert(document, _File).findings)
    except OSError as error:
        raise InputError(f"cannot read the baseline: {error.strerror}", path) from None
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InputError(f"not a baseline: {error}", path, getattr(error, "lineno", None)) from None


def _has_verdict(result: LevelResult) -> bool:
    return result.status in ("pass", "fail")


def _identity(item: Known | Finding) -> tuple[str, int | str]:
    return item.rule, item.name if item.object_id is None else item.object_id


def _leeway(finding: Finding, result: LevelResult) -> float:
    """How many tiles from its entry a finding may be, and still be the same one."""
    if finding.object_id is not None:
        return math.inf
    if finding.rule in _ABOUT_GROUND:
        return DRIFT
    namesakes = sum(target.name == finding.name for target in result.targets)
    return {0: DRIFT, 1: math.inf}.get(namesakes, 0)


def _described(entry: Known) -> str:
    object_id = "" if entry.object_id is None else f"(object {entry.object_id})"
    words = [entry.rule, entry.name, object_id, "at tile {}, {}".format(*entry.tile)]
    return f"{' '.join(filter(None, words))} of {entry.level}"
