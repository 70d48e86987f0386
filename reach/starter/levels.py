"""Which of a folder's maps are levels, and the globs that name them."""

import glob
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from reach.errors import InputError
from reach.level.roles import refuse_gaps
from reach.tiled.discover import find_maps
from reach.tiled.load import load_map
from reach.tiled.model import Map


@dataclass
class Levels:
    folder: Path
    maps: list[Map]
    failures: dict[Path, InputError]
    left_out: dict[Path, str]  # with the reason

    def leave_out(self, tiled_map: Map, reason: str) -> None:
        self.maps.remove(tiled_map)
        self.left_out[tiled_map.path] = reason

    def globs(self) -> tuple[list[str], list[str]]:
        """The values of `levels` and `exclude`."""
        listed = set(map(self._wildcard, [*(each.path for each in self.maps), *self.failures]))
        return sorted(listed), self.names(p for p in self.left_out if self._wildcard(p) in listed)

    def names(self, paths: Iterable[Path]) -> list[str]:
        return sorted(glob.escape(path.relative_to(self.folder).as_posix()) for path in paths)

    def _wildcard(self, path: Path) -> str:
        return (Path(self.names([path.parent])[0]) / f"*{path.suffix}").as_posix()


def find_levels(folder: Path) -> Levels:
    levels = Levels(folder, [], {}, {})
    for path in find_maps(folder):
        try:
            tiled_map = load_map(path)
            refuse_gaps(tiled_map, ())
            levels.maps.append(tiled_map)
        except InputError as error:
            levels.failures[path] = error
    if not levels.maps:
        raise next(
            iter(levels.failures.values()), InputError("no Tiled map in this folder", folder)
        )
    kept: dict[str, list[Map]] = {}
    for each in sorted(levels.maps, key=lambda each: each.path.suffix.lower() != ".tmx"):
        namesakes = kept.setdefault(each.path.name.casefold().partition(".")[0], [])
        if source := next((other for other in namesakes if _is_export(each, other)), None):
            levels.leave_out(each, f"a copy of {levels.names([source.path])[0]}")
        elif _holds_rules(each) and len(levels.maps) > 1:
            levels.leave_out(each, "it holds Automapping rules")
        else:
            namesakes.append(each)
    return levels


def _is_export(copy: Map, source: Map) -> bool:
    """Whether a map is a copy of its namesake: identical, or an export, which may be stale."""
    if copy.path.suffix.lower() == source.path.suffix.lower():
        return _content(copy) == _content(source)
    is_beside = copy.path.parent == source.path.parent
    return is_beside or (copy.bounds, _layer_names(copy)) == (source.bounds, _layer_names(source))


def _content(tiled_map: Map) -> Sequence[object]:
    return [(i.layer.name, i.tile_id, i.transform, i.offsets.tobytes()) for i in tiled_map.items]


def _layer_names(tiled_map: Map) -> list[str]:
    return [layer.name for layer in tiled_map.layers]


def _holds_rules(tiled_map: Map) -> bool:
    names = [name.casefold() for name in _layer_names(tiled_map) if "_" in name]
    return all(any(name.startswith(start) for name in names) for start in ("input", "output"))
