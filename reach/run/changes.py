"""Compares one level across a change, from its files to its picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from reach.analysis.analyse import Analysis, analyse, unsearched
from reach.compare.causes import explained
from reach.compare.change import Sift, compare
from reach.compare.model import LevelChange
from reach.compare.pair import Pair, Sides
from reach.config.globs import absolute
from reach.config.schema import Settings
from reach.errors import InputError
from reach.game.alone import Judged, is_plain, judge_level, plan_alone, shown
from reach.level.build import level_key
from reach.level.model import Level, Point
from reach.level.unmatched import Usage
from reach.level.usage import usage
from reach.results import LevelResult
from reach.run import cache
from reach.run.job import Checked, Inputs, Job
from reach.run.levels import failure
from reach.run.sides import Side, Versions
from reach.tiled.model import Map

if TYPE_CHECKING:
    from reach.compare.played import Played

Comparison = tuple[Side, Side, Versions]  # before, after, and the level


@dataclass(frozen=True)
class Compared:
    change: LevelChange
    picture: bytes | None = None
    used: tuple[Settings, Usage] | None = None  # after the change


@dataclass(frozen=True)
class _Loaded:
    path: Path
    tiled_map: Map
    files: dict[Path, bytes]
    settings: Settings
    level: Level


@dataclass(frozen=True)
class _Played:
    """A level with flags or several spawns. It is judged at once."""

    tiled_map: Map
    settings: Settings
    judged: Judged

    def analysis(self) -> tuple[Analysis, Sequence[Point] | None]:
        """With flags, it has entrances."""
        seen = shown(self.judged.result, self.judged.plays)
        return (seen, None) if isinstance(seen, Analysis) else (seen.analysis(), seen.entrances)


_Version = _Loaded | _Played | LevelResult | None


@dataclass(frozen=True)
class Comparer:
    draws: bool = False
    use_cache: bool = True
    sift: Sift | None = None

    def __call__(self, comparison: Comparison) -> Compared:
        before, after, versions = comparison
        name = versions.path.as_posix()
        try:
            new = _attempt(after, versions.after, name)
            old = _attempt(before, versions.before, name, new if isinstance(new, _Loaded) else None)
            return self._compare(old, new, name)
        except Exception as error:  # one level must not stop the rest
            return Compared(LevelChange(name, "breaks", status="error", error=failure(error)))

    def has_picture(self, change: LevelChange) -> bool:
        return self.draws and change.is_notable and not change.is_unchecked

    def _compare(self, old: _Version, new: _Version, name: str) -> Compared:
        if not isinstance(new, _Loaded | _Played):
            return Compared(compare(self._result(old, name), new, sift=self.sift))
        used, pair = (new.settings, usage(new.tiled_map, new.settings)), None
        if isinstance(new, _Played):
            change = self._change(old, new, name)
            picture = self._picture(old, new, change) if self.has_picture(change) else None
            return Compared(change, picture, used)
        if isinstance(old, _Loaded) and old.level is new.level and old.settings == new.settings:
            result = self._result(old, name)
            return Compared(compare(result, result, sift=self.sift), None, used)
        now = analyse(new.level, new.settings, name)
        if isinstance(old, _Loaded):
            change = explained(pair := Pair(self._old(old, name), now, self.sift))
        elif isinstance(old, _Played):
            change = Sides(self._side(old, name), now, self.sift).change
        else:
            change = compare(old, now.result, sift=self.sift)
        if not self.has_picture(change):
            return Compared(change, None, used)
        from reach.draw.changes import change_png

        picture = change_png(new.tiled_map, now, None if change.old_error else pair, change)
        return Compared(change, picture, used)

    def _change(self, old: _Version, new: _Played, name: str) -> LevelChange:
        from reach.compare.played import with_causes

        if not isinstance(old, _Loaded | _Played):
            return compare(old, self._result(new, name), sift=self.sift)
        was, now = self._side(old, name), self._side(new, name)
        return with_causes(Sides(was, now, self.sift).change, was, now)

    def _side(self, side: _Loaded | _Played, name: str) -> "Played":
        from reach.compare.played import Played, played

        if isinstance(side, _Loaded):
            return Played(self._recalled(side, name), side.level, side.settings)
        result = side.judged.result
        return played(replace(result, path=name), side.judged.plays, Path(result.path))

    def _picture(self, old: _Version, new: _Played, change: LevelChange) -> bytes:
        from reach.draw.changes import change_png

        (now, entrances), pair = new.analysis(), None
        if isinstance(old, _Loaded | _Played) and not change.old_error:
            was = old.analysis()[0] if isinstance(old, _Played) else self._old(old, change.path)
            pair = Pair(was, now)
        return change_png(new.tiled_map, now, pair, change, entrances)

    def _old(self, side: _Loaded, name: str) -> Analysis:
        if self.draws:  # a picture needs the graph, which is not cached
            return analyse(side.level, side.settings, name)
        return unsearched(side.level, side.settings, self._recalled(side, name))

    def _result(self, side: _Version, name: str) -> LevelResult | None:
        if isinstance(side, _Played):
            return replace(side.judged.result, path=name)
        return self._recalled(side, name) if isinstance(side, _Loaded) else side

    def _recalled(self, side: _Loaded, name: str) -> LevelResult:
        """From an earlier `check` or `diff` of the same files, be they in a commit or not."""
        digests = {path: sha256(content).hexdigest() for path, content in side.files.items()}

        def are_these(inputs: Inputs) -> bool:
            return {absolute(Path(path)): digest for path, digest in inputs.files} == digests

        # An entry of its own, as an old map must not displace today's.
        checks, own = (Job(p, p, side.settings) for p in (side.path, side.path / "before"))
        for job in (checks, own) if self.use_cache else ():
            if checked := cache.recall(job, are_these):
                return replace(checked.result, path=name)
        result = analyse(side.level, side.settings, name).result
        if self.use_cache:
            inputs = Inputs([(str(path), digest) for path, digest in digests.items()])
            cache.remember(own, Checked(result, None, inputs))
        return result


def is_room(comparison: Comparison) -> bool:
    before, after, versions = comparison
    return before.has_room(versions.before) or after.has_room(versions.after)


def _attempt(side: Side, path: Path | None, name: str, other: _Loaded | None = None) -> _Version:
    try:
        return _load(side, path, other) if path else None
    except InputError as error:
        return LevelResult(name, "error", str(error))


def _load(side: Side, path: Path, other: _Loaded | None) -> _Loaded | _Played:
    """What is the same as on the `other` side is shared with it, and so is analysed once."""
    settings = side.settings(path)
    files: dict[Path, bytes] = {}
    if other and not side.revision and other.settings.project == settings.project:
        tiled_map, files = other.tiled_map, other.files
    else:
        tiled_map = side.load(path, files)
    if not is_plain(plan := plan_alone(tiled_map, side.players(path))):
        return _Played(
            tiled_map, settings, judge_level(tiled_map, side.players(path), path.as_posix())
        )
    if other and files == other.files and level_key(other.settings) == level_key(settings):
        return _Loaded(path, tiled_map, files, settings, other.level)
    return _Loaded(path, tiled_map, files, settings, plan.level_from(plan.spawns[0], settings))
