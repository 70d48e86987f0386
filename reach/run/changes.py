"""Compares one level across a change, from its files to its picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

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

Comparison = tuple[Side, Side, Versions]  # before, after, and the level


@dataclass(frozen=True)
class Compared:
    change: LevelChange
    picture: bytes | None = None
    used: tuple[Settings, Usage] | None = None  # the settings and usage after the change


@dataclass(frozen=True)
class _Loaded:
    path: Path
    tiled_map: Map
    files: dict[Path, bytes]
    settings: Settings
    level: Level
    judged: Judged | None = None  # set on loading, for a level with flags or several spawns

    def is_played_like(self, other: "_Loaded") -> bool:
        return not self.judged and self.level is other.level and self.settings == other.settings


# A level on one side: loaded, or a result with the reason why it cannot be, or None if absent.
_Version = _Loaded | LevelResult | None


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
        if not isinstance(new, _Loaded):
            before = self._result(old, name) if isinstance(old, _Loaded) else old
            return Compared(compare(before, new, sift=self.sift))
        used = new.settings, usage(new.tiled_map, new.settings)
        if isinstance(old, _Loaded) and old.is_played_like(new):
            result = self._result(old, name)
            return Compared(compare(result, result, sift=self.sift), None, used)
        was, now = None, _judged(new, name)
        if isinstance(old, _Loaded):
            change = self._change(was := self._before(old, name), now)
        else:
            change = compare(old, now.result, sift=self.sift)
        picture = _picture(new.tiled_map, was, now, change) if self.has_picture(change) else None
        return Compared(change, picture, used)

    def _change(self, was: Judged, now: Judged) -> LevelChange:
        match was.plays, now.plays:
            case [Analysis() as before], [Analysis() as after]:
                return explained(Pair(before, after, self.sift))
        from reach.compare.played import played, with_causes

        old, new = (played(each.result, each.plays, Path(each.result.path)) for each in (was, now))
        return with_causes(Sides(old, new, self.sift).change, old, new)

    def _before(self, side: _Loaded, name: str) -> Judged:
        if side.judged or self.draws:  # a picture needs the graph, which is not cached
            return _judged(side, name)
        result = self._result(side, name)
        return Judged(result, [unsearched(side.level, side.settings, result)])

    def _result(self, side: _Loaded, name: str) -> LevelResult:
        """A level's result, cached if a `check` or `diff` saw the same files, committed or not."""
        if side.judged:
            return side.judged.result
        digests = {path: sha256(content).hexdigest() for path, content in side.files.items()}

        def are_these(inputs: Inputs) -> bool:
            return {absolute(Path(path)): digest for path, digest in inputs.files} == digests

        # `diff` writes a separate entry, so that an old map does not displace today's.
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


def _judged(side: _Loaded, name: str) -> Judged:
    if side.judged:
        return side.judged
    analysis = analyse(side.level, side.settings, name)
    return Judged(analysis.result, [analysis])


def _picture(tiled_map: Map, was: Judged | None, now: Judged, change: LevelChange) -> bytes:
    from reach.draw.changes import change_png

    after, entrances = _shown(now)
    pair = Pair(_shown(was)[0], after) if was and not change.old_error else None
    return change_png(tiled_map, after, pair, change, entrances)


def _shown(judged: Judged) -> tuple[Analysis, Sequence[Point] | None]:
    """The analysis to draw and, for a level with flags, the points at which it is entered."""
    seen = shown(judged.result, judged.plays)
    return (seen, None) if isinstance(seen, Analysis) else (seen.analysis(), seen.entrances)


def _attempt(side: Side, path: Path | None, name: str, other: _Loaded | None = None) -> _Version:
    try:
        return _load(side, path, name, other) if path else None
    except InputError as error:
        return LevelResult(name, "error", str(error))


def _load(side: Side, path: Path, name: str, other: _Loaded | None) -> _Loaded:
    """Load a level, reusing what is the same on the `other` side, so that it is analysed once."""
    settings = side.settings(path)
    files: dict[Path, bytes] = {}
    if other and not side.revision and other.settings.project == settings.project:
        tiled_map, files = other.tiled_map, other.files
    else:
        tiled_map = side.load(path, files)
    if not is_plain(plan := plan_alone(tiled_map, side.players(path))):
        judged = judge_level(tiled_map, side.players(path), name)
        return _Loaded(path, tiled_map, files, settings, plan.level, judged)
    if (
        other
        and not other.judged
        and files == other.files
        and level_key(other.settings) == level_key(settings)
    ):
        return _Loaded(path, tiled_map, files, settings, other.level)
    return _Loaded(path, tiled_map, files, settings, plan.level_from(plan.spawns[0], settings))
