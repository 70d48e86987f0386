"""A config as it was read: its layers, and what they give each level."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from hashlib import sha256
from pathlib import Path

import msgspec

from reach.config import globs
from reach.config.entries import members
from reach.config.followers import followers, formulas_in_force, var_warnings
from reach.config.formulas import Formula
from reach.config.keys import checked_table
from reach.config.merge import merged, numbered, resolve, traced, with_numbers, written_vars
from reach.config.mistake import Key, Mistake, Values, dotted, suggestion
from reach.config.numeric import NumericKey, numeric_keys, split_flag
from reach.config.patch import Origin, Patch, setting_patch
from reach.config.roles import Match, Place
from reach.config.schema import Game, Settings
from reach.config.toml import spell
from reach.errors import InputError
from reach.text import count, plain
from reach.tiled.discover import is_map


@dataclass(frozen=True)
class Config:
    path: Path | None
    root: Path  # absolute; globs start here
    levels: tuple[str, ...]
    exclude: tuple[str, ...]
    top: Patch
    overrides: tuple[tuple[tuple[str, ...], Patch], ...]  # each with its globs
    chosen: tuple[Patch, ...] = ()  # the profile, then each --set
    profiles: tuple[Patch, ...] = ()  # every profile, chosen or not
    game: Game | None = None
    flags: tuple[tuple[str, Patch], ...] = ()  # each [flag.NAME], in the file's order
    start_origin: Origin | None = None  # where game.start was given, if by a --set

    def holding(self, flags: Collection[str]) -> "Config":
        """A copy with these flags' layers in force, after the profile and before each --set."""
        split = sum(patch in self.profiles for patch in self.chosen[:1])
        layers = (patch for name, patch in self.flags if name in flags)
        return replace(self, chosen=(*self.chosen[:split], *layers, *self.chosen[split:]))

    def settings(self, level: Path | None = None) -> Settings:
        """The settings of a level. Without a level, no override applies."""
        with self._traced(level) as patches:
            key = tuple(patch.origin.table for patch in patches)  # which overrides apply
            if key not in self._settings:
                settings = resolve(patches, self.learns_to_climb)
                self._settings[key] = msgspec.structs.replace(settings, project=self.project(level))
        return self._settings[key]

    @cached_property
    def _settings(self) -> dict[object, Settings]:
        return {}

    @property
    def learns_to_climb(self) -> bool:
        """Whether a flag brings [climb]. Until it is held, ladders are scenery."""
        return any(patch.values.get("climb") for _, patch in self.flags)

    def file(self, name: str) -> Path:
        """A path written in the config, joined to the config's folder so that it can be opened."""
        folder = self.path.parent if self.path else Path()
        return Path(os.path.normpath(folder / name.replace("\\", "/")))

    def project(self, level: Path | None = None) -> str | None:
        """The Tiled project that is named for a level, as a path to open."""
        name = merged(self.layers(level)).get("project")
        return str(self.file(name)) if name else None

    def roles(self, level: Path | None = None) -> tuple[tuple[Match, ...], tuple[Place, ...]]:
        """The matches and places alone, which need no body or jump."""
        with self._traced(level) as patches:
            values = merged(with_numbers(patches))
        return (
            msgspec.convert(values["match"], tuple[Match, ...]),
            msgspec.convert(values["place"], tuple[Place, ...]),
        )

    def number(self, key: NumericKey, level: Path | None = None) -> float | None:
        """A key's value, be it written, a default or implied. None if it has no finite one."""
        return key.number_in(self.holding([key.flag] if key.flag else ())._numbers(level))

    def numbers(self, level: Path | None = None) -> dict[NumericKey, float]:
        """Each var and key that has a value, be it written, a default, or implied by the arc."""
        values = self._numbers(level)
        found = {key: key.number_in(values) for key in numeric_keys(values)}
        return {key: value for key, value in found.items() if value is not None}

    def formulas(self, level: Path | None = None) -> dict[str, Formula]:
        """By dotted key, each formula in force. Its `names` are the vars that the key follows."""
        return formulas_in_force(self.layers(level))

    def followers(self, var: str, level: Path | None = None) -> dict[str, Formula]:
        """The settings that move with a var, directly or through other vars."""
        return followers(var, self.formulas(level))

    def with_value(self, dotted_key: str, value: object, spared: Sequence[Path] = ()) -> "Config":
        """A copy of the config with one more --set, which the `spared` levels do not get."""
        origin = Origin(f"--set {plain(dotted_key)}={spell(value)}")
        with origin.blamed():
            if dotted_key.startswith("game."):
                written = msgspec.to_builtins(self.game) or {}
                table = written | {dotted_key.removeprefix("game."): value}
                game = game_of(checked_table(table, Game, ("game",)))
                start = origin if dotted_key == "game.start" else self.start_origin
                return replace(self, game=game, start_origin=start)
            flag, inner = split_flag(dotted_key)
            if flag is not None:
                return self._with_flag_value(flag, inner, value, origin)
        patch = setting_patch(dotted_key, value)
        if patch.entry:
            name, index = patch.entry
            layers = (*self.overrides, *self.flags)
            overrides = [[each] for _, each in layers] if name == "air_jump" else []
            chosen = self.chosen if name == "air_jump" else ()
            most = max(len(merged([self.top, *o, *chosen])[name]) for o in [[], *overrides])
            if index >= most:
                cause = f"no such entry; the config has {count(most, f'[[{name}]] table')}"
                raise patch.origin.error(Mistake(patch.entry, cause))
        scaled = patch.scales[0] if patch.scales else None
        if names := [scaled.var] if scaled and scaled.var else patch.values.get("vars"):
            known = written_vars(self.file_layers())
            for name in (name for name in names if name not in known):
                cause = f"[vars] has no such name; {suggestion(name, known)}"
                raise patch.origin.error(Mistake(("vars", name), cause))
        elif scaled and not self._has_number(scaled):
            raise patch.origin.error(Mistake(scaled.parts, "it has no finite value to change"))
        return replace(self, chosen=(*self.chosen, replace(patch, spared=tuple(spared))))

    def _with_flag_value(self, flag: str, key: str, value: object, origin: Origin) -> "Config":
        names = [name for name, _ in self.flags]
        if flag not in names:
            raise Mistake((), f"there is no [flag.{plain(flag)}]; {suggestion(flag, names)}")
        try:
            patch = replace(self.holding([flag]).with_value(key, value).chosen[-1], origin=origin)
        except InputError as error:
            raise Mistake((), error.cause) from None
        end = len(names) - names[::-1].index(flag)
        return replace(self, flags=(*self.flags[:end], (flag, patch), *self.flags[end:]))

    def flags_setting(self, key: Key) -> list[str]:
        return [*{name: None for name, patch in self.flags if patch.depth(key) == len(key)}]

    def undone_flags(self, key: Key) -> Iterator[str]:
        """A warning for each flag whose own value of this key a --set would replace."""
        for flag in self.flags_setting(key):
            name, layer = dotted(key), f"flag.{plain(flag)}"
            yield f"{name} replaces the value in [{layer}] too; {layer}.{name} names that alone"

    def lists(self, level: Path) -> bool:
        """Whether `levels` or the hubs match a path and `exclude` does not. It need not exist."""
        return self._any_matches([*self.levels, *self.hubs], level) and not self.excludes(level)

    def has_room(self, level: Path) -> bool:
        """Whether a map is part of [game]."""
        return bool(self.game) and (not self.levels or self.lists(level) or self.is_hub(level))

    def is_hub(self, level: Path) -> bool:
        is_named = any(fnmatchcase(level.stem, hub) for hub in self.hubs)
        return is_named or self._any_matches(self.hubs, level)

    @property
    def hubs(self) -> Sequence[str]:
        return members(self.game.hubs) if self.game else ()

    def hub_paths(self) -> list[Path]:
        """The hubs that are maps, as absolute paths."""
        files = (path for hub in self.hubs for path in globs.files_matching(hub, self.root))
        return list(filter(is_map, files))

    @property
    def traces_art(self) -> bool:
        """Whether any match takes a shape from a picture."""
        matches = (match for layer in self.file_layers() for match in layer.values.get("match", ()))
        return any(match.get("shape") == "art" for match in matches)

    @cached_property
    def digest(self) -> str:
        return sha256(ascii(self).encode()).hexdigest()

    def excludes(self, level: Path) -> bool:
        return self._any_matches(self.exclude, level)

    def level_paths(self) -> list[Path]:
        """The maps that `levels` names, and the hubs, as absolute paths."""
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
        return sorted(found.union(filter(self.lists, self.hub_paths())))

    def warnings(self) -> list[str]:
        sets = (patch for patch in self.chosen if patch not in self.profiles)
        keys = (key for patch in sets for key in _leaves(patch.values, patch.entry or ()))
        undone = (warning for key in keys for warning in self.undone_flags(key))
        return [
            str(patch.origin.error(Mistake(("levels",), f"{spell(pattern)} matches no file")))
            for patterns, patch in self.overrides
            for pattern in patterns
            if not any(globs.files_matching(pattern, self.root))
        ] + [*var_warnings(self.file_layers(), self.chosen), *undone]

    def layers(self, level: Path | None) -> list[Patch]:
        """The layers in force for a level, the lowest first."""
        overrides = [p for names, p in self.overrides if level and self._any_matches(names, level)]
        chosen = (patch for patch in self.chosen if level not in patch.spared)
        return [self.top, *overrides, *chosen]

    def file_layers(self) -> list[Patch]:
        return [self.top, *(patch for _, patch in (*self.overrides, *self.flags)), *self.profiles]

    def _has_number(self, key: NumericKey) -> bool:
        """Whether the key has a finite value at the top level, or under any override or flag."""
        for override in [[], *([patch] for _, patch in (*self.overrides, *self.flags))]:
            with suppress(Mistake):  # which is reported once the settings are asked for
                patches = with_numbers([self.top, *override, *self.chosen])
                if key.number_in(numbered(patches)) is None:
                    continue
            return True
        return False

    def _numbers(self, level: Path | None) -> Values:
        with self._traced(level) as patches:
            return numbered(with_numbers(patches))

    @contextmanager
    def _traced(self, level: Path | None) -> Iterator[list[Patch]]:
        patches = self.layers(level)
        try:
            yield patches
        except Mistake as mistake:
            raise traced(mistake, patches) from None

    def _unlisted(self, error: OSError) -> None:
        if not self.excludes(Path(error.filename, "*")):  # unless all that it holds is excluded
            raise InputError(f"cannot list the folder: {error.strerror}", error.filename)

    def _any_matches(self, patterns: Sequence[str], level: Path) -> bool:
        return any(globs.matches(pattern, self.root, level) for pattern in patterns)


def _leaves(values: object, key: Key) -> Iterator[Key]:
    if not isinstance(values, dict):
        yield key
        return
    for name, inner in values.items():
        yield from _leaves(inner, (*key, name))


def game_of(table: Values | None) -> Game | None:
    if table is not None and "start" not in table:
        raise Mistake(("game",), 'it needs start = "the first map"')
    return None if table is None else msgspec.convert(table, Game)
