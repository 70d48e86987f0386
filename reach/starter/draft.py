"""Drafts a first reach.toml for the maps under a folder."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from reach.config.load import CONFIG_NAME, Config, load_config
from reach.config.mistake import Values
from reach.config.toml import Section, spell, write_toml
from reach.errors import InputError
from reach.level.model import Point
from reach.level.roles import assign_by
from reach.motion.figures import measure
from reach.motion.physics import derive_physics
from reach.starter import edges
from reach.starter.engine import find_engine
from reach.starter.game import guess_game
from reach.starter.godot.read import Player, read_godot
from reach.starter.ground import GROUND
from reach.starter.levels import Levels, find_levels
from reach.starter.matches import Guess, guess_roles
from reach.starter.player import Reading, guess_player
from reach.starter.spawns import mend_spawn
from reach.starter.trials import Trial, try_draft
from reach.text import count, number
from reach.tiled.model import Map

HEADING = (
    "Units are map pixels and seconds. Check each line marked GUESS against the game:",
    "a verdict is only as good as these numbers. `reach inspect LEVEL` shows the roles.",
)
HIGHER_JUMPS = (1.3, 1.6, 2)  # times the usual one
MOST_LISTED = 30


@dataclass(frozen=True)
class Draft:
    text: str
    remarks: list[str]  # for the terminal


def draft_config(folder: Path, godot_script: Path | None = None) -> str:
    """The text for `folder`/reach.toml. Nothing is written."""
    return make_draft(folder, godot_script).text


def make_draft(folder: Path, godot_script: Path | None = None) -> Draft:
    player = read_godot(godot_script) if godot_script else Player({}, [], [])
    levels = find_levels(folder)
    engine = find_engine([*(each.path.parent for each in levels.maps), folder], godot_script)
    drafter = _Drafter(levels, player, engine)
    try:
        text = drafter.text()
        config = drafter.load(text)
    except InputError as error:
        raise InputError(f"its numbers give {error.cause}", godot_script or folder) from error
    # A room alone says little of a jump: what seems out of reach may wait for a door or a flag.
    trial = try_draft(config, [] if config.game else drafter.samples)
    if raised := None if godot_script or config.game else _better_jump(drafter, trial):
        text, trial = drafter.text(raised[0]), raised[1]
        config = drafter.load(text)
    apex = measure(derive_physics(config.settings())).apex
    tile = drafter.tile_sizes[0][1]
    remarks = [
        f"The jump is {number(apex, 0)} px high, or {count(apex / tile, 'tile')} of {tile} px."
    ]
    remarks += _left_over(player)
    if config.game:
        remarks.append(f"The maps are taken for the rooms of one game, from {config.game.start}.")
    if raised:
        remarks.append(
            "It was raised to fit the levels, so give the game's own before trusting a pass."
        )
    if trial.targets:
        found = f"{trial.reached} of the {trial.targets} goals and pickups"
        remarks.append(
            f"With this draft the player reaches {found} in {count(trial.levels, 'level')} tried."
        )
    return Draft(text, remarks)


def _better_jump(drafter: "_Drafter", usual: Trial) -> tuple[Reading, Trial] | None:
    """A higher jump and its trial, if it reaches more: levels were made to be finished."""
    best, found = usual, None
    for factor in HIGHER_JUMPS:
        if best.is_complete:
            break
        config = drafter.load(drafter.text(Reading(factor, "")))
        trial = try_draft(config, drafter.samples)
        if trial.gain_over(best):
            reason = (
                f"raised to reach {trial.gain_over(usual)}; if a level is broken, this hides it"
            )
            best, found = trial, (Reading(factor, reason), trial)
    return found


class _Drafter:
    def __init__(self, levels: Levels, player: Player, engine: Mapping[str, Reading]):
        self.levels, self._player, self._engine = levels, player, engine
        has_one_ways = not engine or engine["engine"].value != "python-arcade"
        self._roles = guess_roles(levels.maps, has_one_ways)
        self._assigned = {each: assign_by(each, self._roles.matches(each)) for each in levels.maps}
        for each, assigned in self._assigned.items():
            if len(levels.maps) > 1 and not any(one.role in GROUND for one in assigned):
                levels.leave_out(each, "it has nothing to stand on")
        kept = {each: self._assigned[each] for each in levels.maps}
        self.game = guess_game(levels.folder, kept, [m for m in self._assigned if m not in kept])
        if self.game.links:
            self._roles.guesses[:0] = self.game.links
            self._assigned = {each: assign_by(each, self._roles.matches(each)) for each in kept}
        self._by_size: dict[Point, list[Map]] = defaultdict(list)
        for each in levels.maps:
            self._by_size[each.tile_size].append(each)
        self.tile_sizes = sorted(self._by_size, key=lambda size: -len(self._by_size[size]))
        self._mends = [section for each in levels.maps if (section := self._mend(each))]
        self._open_ended = [] if self.game.table else edges.ending_at_the_right(kept)
        if self._open_ended:
            goal = _section(Guess({"role": "goal", "edge": "right"}, edges.EVIDENCE))
            self._mends.append(self._override(self._open_ended, Section({"place": [goal]})))

    @property
    def samples(self) -> list[Map]:
        """The levels, those with something to reach first."""
        roles = {each: {one.role for one in self._assigned[each]} for each in self.levels.maps}
        return sorted(roles, key=lambda each: roles[each].isdisjoint(("goal", "pickup")))

    def load(self, text: str) -> Config:
        return load_config(self.levels.folder / CONFIG_NAME, read=lambda _: text.encode())

    def text(self, leap: Reading | None = None) -> str:
        usual, *others = (self._numbers(size, leap) for size in self.tile_sizes)
        overrides = [
            self._override(self._by_size[size], _nested(own), f"tiles of {size[0]}×{size[1]} px")
            for size, numbers in zip(self.tile_sizes[1:], others, strict=True)
            if (own := {key: each for key, each in numbers.items() if each != usual.get(key)})
        ]
        listed, excluded = self.levels.globs()
        numbers = _nested(usual)
        values = {"levels": listed, "exclude": excluded, **numbers.values}
        values["game"] = self.game.table or []
        values["match"] = list(map(_section, self._roles.guesses))
        values["override"] = overrides + self._mends
        given = {key: value for key, value in values.items() if value != []}
        top = Section(given, numbers.remarks, list(self._footnotes()))
        return write_toml([*HEADING, *self._notes()], top)

    def _numbers(self, size: Point, leap: Reading | None = None) -> dict[str, Reading]:
        levels = [self._assigned[each] for each in self._by_size[size]]
        numbers = guess_player(size, levels, self._player.readings, leap)
        if self._engine:
            numbers.pop("body.step_height", None)  # the engine's own rules say what is stepped over
            if not self._player.readings:
                del numbers["integrator"]
            numbers = {**self._engine, **numbers}
        if any(guess.match.role == "ladder" for guess in self._roles.guesses):
            numbers.setdefault("climb.speed", Reading(4 * size[1], "GUESS: ladders need one"))
        return numbers

    def _mend(self, tiled_map: Map) -> Section | None:
        numbers = self._numbers(tiled_map.tile_size)
        body = float(numbers["body.width"].value), float(numbers["body.height"].value)
        assigned, own = self._assigned[tiled_map], self._roles.exceptions[tiled_map]
        spawn = next((each.match for each in assigned if each.role == "spawn"), None)
        entry = next((g.entry for g in (*own, *self._roles.guesses) if g.match is spawn), {})
        values: Values = {"match": list(map(_section, own))} if own else {}
        needs_spawn = spawn or self.game.start in (None, tiled_map)  # a room is entered otherwise
        if needs_spawn and (mend := mend_spawn(tiled_map, assigned, body, entry)):
            values.setdefault("place" if "at" in mend.entry else "match", []).insert(
                0, _section(mend)
            )
        return self._override([tiled_map], Section(values)) if values else None

    def _override(self, maps: Sequence[Map], inner: Section, remark: str = "") -> Section:
        names = self.levels.names(each.path for each in maps)
        return Section({"levels": names, **inner.values}, {"": remark} if remark else {})

    def _notes(self) -> Iterator[str]:
        yield from (f"Could not be read: {error}" for error in self.levels.failures.values())
        for path, reason in self.levels.left_out.items():
            yield f"Left out: {self.levels.names([path])[0]}: {reason}"
        yield from _left_over(self._player)

    def _footnotes(self) -> Iterator[str]:
        assigned = [each for tiled_map in self.levels.maps for each in self._assigned[tiled_map]]
        if items := [each.item for each in assigned if each.match is None]:
            yield "With no role, and so scenery until a [[match]] takes them:"
        for selector, names in (
            ("layer", {item.layer.name for item in items}),
            ("class", {item.cls for item in items}),
            ("name", {item.name for item in items}),
        ):
            if listed := sorted(names - {""}):
                more = f" and {len(listed) - MOST_LISTED} more" if listed[MOST_LISTED:] else ""
                yield f"  {selector} = {spell(listed[:MOST_LISTED])}{more}"
        yield from (f"Turned down: {refusal}" for refusal in self._roles.refusals)
        yield from self.game.footnotes
        if not self._open_ended and not any(each.role == "goal" for each in assigned):
            yield "No goal was found. If a level ends at its right edge, add:"
            yield from ("  [[place]]", '  role = "goal"', '  edge = "right"')


def _left_over(player: Player) -> Iterator[str]:
    if player.unused:
        yield f"Numbers in the script that the draft does not use: {', '.join(player.unused)}."
    if player.undrafted:
        yield f"The script seems to need {' and '.join(player.undrafted)} too, which are not read."


def _section(guess: Guess) -> Section:
    return Section(guess.entry, {"": f"GUESS: {guess.evidence}"})


def _nested(numbers: Mapping[str, Reading]) -> Section:
    """Dotted keys as tables. A number in a key, as in air_jump.0.speed, makes a list of them."""
    own = {key: reading for key, reading in numbers.items() if "." not in key}
    tables: dict[str, dict[str, Reading]] = defaultdict(dict)
    for key in (key for key in numbers if key not in own):
        name, _, rest = key.partition(".")
        tables[name][rest] = numbers[key]
    values: Values = {key: reading.value for key, reading in own.items()}
    for name, inner in tables.items():
        table = _nested(inner)
        values[name] = list(table.values.values()) if "0" in table.values else table
    return Section(values, {key: reading.source for key, reading in own.items()})
