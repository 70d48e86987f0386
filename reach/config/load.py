"""Finds and reads reach.toml."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from reach.config import globs
from reach.config.entries import members
from reach.config.keys import checked_table
from reach.config.merge import merged, resolve, traced
from reach.config.mistake import Mistake, suggestion
from reach.config.patch import Origin, Patch, make_patch, parse_set, setting_patch
from reach.config.roles import Match, Place
from reach.config.schema import File, Settings
from reach.config.toml import read_toml, spell
from reach.errors import InputError
from reach.files import Reader, read_file
from reach.text import count
from reach.tiled.discover import is_map

CONFIG_NAME = "reach.toml"
NO_CONFIG = f"no {CONFIG_NAME} found (`reach init` drafts one)"


@dataclass(frozen=True)
class Config:
    path: Path | None
    root: Path  # absolute; globs start here
    levels: tuple[str, ...]
    exclude: tuple[str, ...]
    top: Patch
    overrides: tuple[tuple[tuple[str, ...], Patch], ...]  # each with its globs
    chosen: tuple[Patch, ...] = ()  # the profile, then each --set

    def settings(self, level: Path | None = None) -> Settings:
        """What applies to a level. With none, no override applies."""
        patches = self._patches(level)
        try:
            return msgspec.structs.replace(resolve(patches), project=self.project(level))
        except Mistake as mistake:
            raise traced(mistake, patches) from None

    def project(self, level: Path | None = None) -> str | None:
        """The Tiled project that is named for a level, as a path to open."""
        name = merged(self._patches(level)).get("project")
        folder = self.path.parent if self.path else Path()
        return os.path.normpath(folder / name.replace("\\", "/")) if name else None

    def roles(self, level: Path | None = None) -> tuple[tuple[Match, ...], tuple[Place, ...]]:
        """The matches and places alone, which need no body or jump."""
        values = merged(self._patches(level))
        return (
            msgspec.convert(values["match"], tuple[Match, ...]),
            msgspec.convert(values["place"], tuple[Place, ...]),
        )

    def with_value(self, dotted_key: str, value: object) -> "Config":
        """As with one more --set."""
        patch = setting_patch(dotted_key, value)
        if patch.entry:
            name, index = patch.entry
            overrides = [[each] for _, each in self.overrides] if name == "air_jump" else []
            chosen = self.chosen if name == "air_jump" else ()
            most = max(len(merged([self.top, *o, *chosen])[name]) for o in [[], *overrides])
            if index >= most:
                cause = f"no such entry; the config has {count(most, f'[[{name}]] table')}"
                raise patch.origin.error(Mistake(patch.entry, cause))
        return replace(self, chosen=(*self.chosen, patch))

    def lists(self, level: Path) -> bool:
        """Whether `levels` takes in this path, be there a file or not."""
        return self._any_matches(self.levels, level) and not self.excludes(level)

    def excludes(self, level: Path) -> bool:
        return self._any_matches(self.exclude, level)

    def level_paths(self) -> list[Path]:
        """The maps that `levels` names, as absolute paths."""
        if not self.levels:
            raise InputError("no levels: name a map or a folder, or set levels", self.path)
        found: set[Path] = set()
        for pattern in self.levels:
            maps = list(filter(is_map, globs.files_matching(pattern, self.root, self._unlisted)))
            if not maps:
                cause = f"{spell(pattern)} matches no map under {self.root}"
                raise self.top.origin.error(Mistake(("levels",), cause))
            found.update(path for path in maps if not self.excludes(path))
        if not found:
            raise self.top.origin.error(Mistake(("exclude",), "it leaves no level to check"))
        return sorted(found)

    def warnings(self) -> list[str]:
        return [
            str(patch.origin.error(Mistake(("levels",), f"{spell(pattern)} matches no file")))
            for patterns, patch in self.overrides
            for pattern in patterns
            if not any(globs.files_matching(pattern, self.root))
        ]

    def _unlisted(self, error: OSError) -> None:
        if not self.excludes(Path(error.filename, "*")):  # that is, whatever is in it
            raise InputError(f"cannot list the folder: {error.strerror}", error.filename)

    def _patches(self, level: Path | None) -> list[Patch]:
        overrides = [p for names, p in self.overrides if level and self._any_matches(names, level)]
        return [self.top, *overrides, *self.chosen]

    def _any_matches(self, patterns: Sequence[str], level: Path) -> bool:
        return any(globs.matches(pattern, self.root, level) for pattern in patterns)


def find_config(start: Path) -> Path | None:
    """The nearest reach.toml at or above a file or folder."""
    start = globs.absolute(start)
    candidates = (folder / CONFIG_NAME for folder in (start, *start.parents))
    return next((path for path in candidates if path.is_file()), None)


def load_config(
    path: Path | None,
    sets: Sequence[str] = (),
    profile: str | None = None,
    read: Reader = read_file,
) -> Config:
    """With no path, the config is `sets` alone, and only `settings` minds that keys are missing."""
    text, written = read_toml(path, read) if path else ("", {})
    origin = Origin(path or NO_CONFIG, text)
    with origin.blamed():
        values = checked_table(written, File)
        overrides = []
        for index, table in enumerate(values.pop("override", ())):
            if "levels" not in table:
                raise Mistake(("override", index), "it needs levels = [globs]")
            patterns = members(table.pop("levels"))
            patch = make_patch(table, replace(origin, table=("override", index)))
            overrides.append((patterns, patch))
    profiles = {
        name: make_patch(table, replace(origin, table=("profile", name)))
        for name, table in values.pop("profile", {}).items()
    }
    if profile is not None and profile not in profiles:
        raise InputError(f"unknown profile {spell(profile)}; {suggestion(profile, profiles)}", path)
    config = Config(
        path=path,
        root=globs.absolute(path).parent if path else Path.cwd(),
        levels=members(values.pop("levels", None)),
        exclude=members(values.pop("exclude", None)),
        top=make_patch(values, origin),
        overrides=tuple(overrides),
        chosen=() if profile is None else (profiles[profile],),
    )
    for argument in sets:
        config = config.with_value(*parse_set(argument))
    if path:
        _check_every_layer(config, list(profiles.values()))
    return config


def _check_every_layer(config: Config, profiles: Sequence[Patch]) -> None:
    overrides = [patch for _, patch in config.overrides]
    _check([config.top, *config.chosen], overrides)
    for patch in (*overrides, *profiles):
        others = [other for other in (*overrides, *config.chosen) if other is not patch]
        _check([config.top, patch], others)


def _check(patches: Sequence[Patch], others: Sequence[Patch]) -> None:
    """A fault that one of the other layers may mend waits until a level shows it."""
    try:
        resolve(patches)
    except Mistake as mistake:
        if not any(other.depth(key) == len(key) for key in mistake.remedies for other in others):
            raise traced(mistake, patches) from None
