"""Finds and reads reach.toml."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from reach.config import globs
from reach.config.config import Config, game_of
from reach.config.entries import members
from reach.config.keys import checked_table
from reach.config.layers import unfilled_keys
from reach.config.merge import resolve, traced
from reach.config.mistake import Mistake, suggestion
from reach.config.patch import Origin, Patch, make_patch, parse_set
from reach.config.schema import File, Settings
from reach.config.toml import read_toml, spell
from reach.errors import InputError
from reach.files import Reader, read_file

__all__ = ["CONFIG_NAME", "NO_CONFIG", "Config", "find_config", "load_config"]

CONFIG_NAME = "reach.toml"
NO_CONFIG = f"no {CONFIG_NAME} found (`reach init` drafts one)"


def find_config(start: Path) -> Path | None:
    """The nearest reach.toml at or above a file or folder."""
    start = globs.absolute(start)
    candidates = (folder / CONFIG_NAME for folder in (start, *start.parents))
    return next(filter(os.path.isfile, candidates), None)  # Path.is_file raises without access


def load_config(
    path: Path | None,
    sets: Sequence[str] = (),
    profile: str | None = None,
    read: Reader = read_file,
    parsed: Iterable[tuple[str, object]] = (),  # more `sets`, as keys and values
) -> Config:
    """Read a config. With no path it is `sets` alone, and missing keys fail only in `settings`."""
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
        game = game_of(values.pop("game", None))
    profiles, flags = (
        {
            name: make_patch(table, replace(origin, table=(kind, name)))
            for name, table in values.pop(kind, {}).items()
        }
        for kind in ("profile", "flag")
    )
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
        profiles=tuple(profiles.values()),
        game=game,
        flags=tuple(flags.items()),
    )
    for key, value in chain(map(parse_set, sets), parsed):
        config = config.with_value(key, value)
    if path:
        _check_every_layer(config)
    return config


def _check_every_layer(config: Config) -> None:
    for patch in () if config.game else config.file_layers():
        for name in ("match", "place"):
            for index, entry in enumerate(patch.values.get(name, ())):
                if "map" in entry:
                    cause = "a link to another map needs a [game] with a start"
                    raise patch.origin.error(Mistake((name, index, "map"), cause))
    overrides = [patch for _, patch in (*config.overrides, *config.flags)]
    layers = (*config.file_layers(), *config.chosen)
    given = {name for patch in layers for name, value in patch.values.items() if value}
    _check([config.top, *config.chosen], overrides, given)
    for patch in (*overrides, *config.profiles):
        others = [other for other in (*overrides, *config.chosen) if other is not patch]
        _check([config.top, patch], others, given)


def _check(patches: Sequence[Patch], others: Sequence[Patch], given: set[str]) -> None:
    """Raise a fault in these layers, unless one of `others` may mend it for some level."""
    try:
        _refuse_idle_sets(resolve(patches), given)
    except Mistake as mistake:
        if not any(other.depth(key) == len(key) for key in mistake.remedies for other in others):
            raise traced(mistake, patches) from None


def _refuse_idle_sets(settings: Settings, given: set[str]) -> None:
    """Refuse a `set` that changes a move which is not among the tables that any layer gives."""
    for name in ("match", "place"):
        for index, entry in enumerate(getattr(settings, name)):
            for move, key in unfilled_keys(settings, entry.set or {}):
                if move not in given:
                    raise Mistake((name, index, "set", move, key), "this key is required")
