"""Settles each group's role over all the maps, and writes that as few [[match]] entries."""

import glob
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import msgspec

from reach.config.mistake import Values
from reach.config.roles import Match
from reach.config.toml import spell
from reach.level.selectors import selects
from reach.starter.actors import choose_exits, choose_spawn, climbed_through, judge_actors
from reach.starter.ground import GROUND, Scene, Verdict, choose_ground
from reach.starter.groups import PROP, REST, SHAPED, Group, Key, Tag, groups_of
from reach.starter.props import judge_props, split_props
from reach.starter.rooms import outline_selectors, with_rooms_hollow
from reach.starter.slopes import slope_options
from reach.tiled.model import Item, Map

ENOUGH_MAPS = 5  # to judge a group by
_SCENERY = Verdict("ignore", "")


@dataclass(frozen=True)
class Guess:
    entry: Values
    evidence: str

    @cached_property
    def match(self) -> Match:
        return msgspec.convert(self.entry, Match)


@dataclass
class Roles:
    guesses: list[Guess]
    exceptions: dict[Map, list[Guess]] = field(default_factory=dict)  # a map's own, which go first
    refusals: list[str] = field(default_factory=list)  # why a likely name got no role

    def matches(self, tiled_map: Map) -> list[Match]:
        return [guess.match for guess in (*self.exceptions.get(tiled_map, ()), *self.guesses)]


def guess_roles(maps: Sequence[Map], has_one_ways: bool = True) -> Roles:
    scenes = [Scene(each, with_rooms_hollow(each, groups_of(each))) for each in maps]
    wholes = _voted(scenes, _judge)
    scenes = split_props(scenes, wholes)
    verdicts = wholes | _voted(scenes, lambda scene: judge_props(scene, wholes))
    verdicts |= _voted(scenes, lambda scene: climbed_through(scene, verdicts))
    choose_spawn(scenes, verdicts)
    choose_exits(scenes, verdicts, {each.path.stem.casefold() for each in maps})
    groups = [group for scene in scenes for group in scene.groups]
    roles = Roles(_guesses(groups, verdicts))
    for scene in scenes:
        roles.exceptions[scene.map] = _own_ground(scene, verdicts)
        roles.exceptions[scene.map][:0] = _room_outlines(scene, roles.matches(scene.map))
        roles.exceptions[scene.map] += _without_text(scene.map, roles.matches(scene.map))
    for guesses in () if has_one_ways else (roles.guesses, *roles.exceptions.values()):
        guesses[:] = map(_as_solid, guesses)
    for group in {
        group.key: group for group in groups if group.hint not in (None, "ignore")
    }.values():
        verdict = verdicts.get(group.key, _SCENERY)
        if verdict.role == "ignore" and verdict.evidence and group.hint != "enemy":
            tag = group.tag.selectors if group.tag.rank < SHAPED else {}
            roles.refusals.append(f"{spell({'layer': group.layer.name} | tag)}: {verdict.evidence}")
    return roles


def _as_solid(guess: Guess) -> Guess:
    if guess.entry["role"] != "one-way":
        return guess
    entry = {key: value for key, value in guess.entry.items() if key != "drop"}
    return Guess(entry | {"role": "solid"}, f"{guess.evidence}; the engine has no one-ways")


def _judge(scene: Scene) -> dict[Group, Verdict]:
    ground = choose_ground(scene)
    return ground | judge_actors(scene, ground)


def _voted(
    scenes: Sequence[Scene], judge: Callable[[Scene], Mapping[Group, Verdict]]
) -> dict[Key, Verdict]:
    """The role that each group earns in most maps. Against no evidence, a third of them do."""
    votes: dict[Key, list[Verdict]] = defaultdict(list)
    for scene in scenes:
        if any(len(votes[group.key]) < ENOUGH_MAPS for group in scene.groups):
            found = judge(scene)
            for group in scene.groups:
                verdict = found.get(group, _SCENERY)
                if verdict.evidence and len(scenes) > 1 and verdict.evidence != group.said:
                    verdict = Verdict(verdict.role, f"{verdict.evidence} ({scene.map.path.name})")
                votes[group.key].append(verdict)
    verdicts = {}
    for key, cast in votes.items():
        weights: dict[str, float] = defaultdict(float)
        for verdict in cast:
            weights[verdict.role] += (
                2.01 if verdict.role != "ignore" else 1 + bool(verdict.evidence)
            )
        if "solid" in weights:  # platforms that are the only ground somewhere are solid everywhere
            weights["solid"] += weights.pop("one-way", 0)
        role = max(weights, key=lambda role: weights[role])
        if winner := next((each for each in cast if each.role == role and each.evidence), None):
            verdicts[key] = winner
    return verdicts


def _own_ground(scene: Scene, verdicts: Mapping[Key, Verdict]) -> list[Guess]:
    """Matches for a map in which none of the usual ground is found, from its own geometry."""
    if any(verdicts.get(group.key, _SCENERY).role in GROUND for group in scene.groups):
        return []
    own = {group.key: verdict for group, verdict in choose_ground(scene).items()}
    return _guesses(scene.groups, {**verdicts, **own}) if own else []


def _room_outlines(scene: Scene, matches: Sequence[Match]) -> list[Guess]:
    evidence = "it is drawn around the level, so the player is inside it"
    return [
        Guess({"role": "solid", **outline_selectors(room), "shape": "outline"}, evidence)
        for group in scene.groups
        for room in group.rooms
        if _role(room, matches) in GROUND
    ]


def _without_text(tiled_map: Map, matches: Sequence[Match]) -> list[Guess]:
    texts = [item for item in tiled_map.items if item.kind == "text" and item.object_id]
    ids = [item.object_id for item in texts if _role(item, matches) != "ignore"]
    return [Guess({"role": "ignore", "id": ids}, "these objects are text")] if ids else []


def _guesses(groups: Sequence[Group], verdicts: Mapping[Key, Verdict]) -> list[Guess]:
    by_tag: dict[Tag, dict[str, list[Group]]] = defaultdict(lambda: defaultdict(list))
    for group in groups:
        verdict = verdicts.get(group.key, _SCENERY)
        by_tag[group.tag][verdict.role].append(group)
    for group in _main_groups(groups):
        by_tag[Tag(REST)][verdicts.get(group.key, _SCENERY).role].append(group)
    guesses = []
    for tag in sorted(by_tag, key=lambda tag: (tag.rank, str(tag))):
        for role, members in by_tag[tag].items():
            by_layer = {group.key[0]: group for group in members}
            if tag.rank < SHAPED:
                layers = sorted(glob.escape(group.layer.name) for group in by_layer.values())
                where = (
                    {"layer": layers if layers[1:] else layers[0]}
                    if by_tag[tag].keys() != {role} or tag.rank == PROP
                    else {}
                )
                guesses.append(_guess(role, where | tag.selectors, members[0], verdicts))
            else:
                for group in by_layer.values():
                    where = {"layer": glob.escape(group.layer.name)}
                    guesses.append(_guess(role, where | tag.selectors, group, verdicts))
    items = [item for group in groups for item in group.items]
    guesses = _joined(_needed(guesses, items))
    return [each for guess in guesses for each in _with_slopes(guess, guesses, items)]


def _main_groups(groups: Sequence[Group]) -> list[Group]:
    """For each layer with no untagged group, the group with its most general tag."""
    last: dict[str, Group] = {}
    for group in sorted(groups, key=lambda group: group.tag.rank):
        if group.tag.rank >= SHAPED:
            last[group.key[0]] = group
    return [group for group in last.values() if group.tag.rank != REST]


def _guess(role: str, selectors: Values, group: Group, verdicts: Mapping[Key, Verdict]) -> Guess:
    evidence = verdicts.get(group.key, _SCENERY).evidence or "an exception to a later match"
    return Guess({"role": role, **selectors}, evidence)


def _needed(guesses: Sequence[Guess], items: Sequence[Item]) -> list[Guess]:
    """The guesses, less each one whose items would get the same role from those after it."""
    kinds = {
        (i.layer.name, i.layer.groups, i.name, i.cls, i.tileset, i.tile_id, str(i.properties)): i
        for i in items
    }
    takers = [
        [n for n, guess in enumerate(guesses) if selects(guess.match, i)] for i in kinds.values()
    ]
    roles = [guess.entry["role"] for guess in guesses]
    needed = []
    for index, guess in enumerate(guesses):
        own = [each for each in takers if each[:1] == [index]]
        if any(roles[index] != (roles[each[1]] if each[1:] else "ignore") for each in own):
            needed.append(guess)
        else:
            takers = [[n for n in each if n != index] for each in takers]
    return needed


def _joined(guesses: Sequence[Guess]) -> list[Guess]:
    """The guesses, with those that differ only in their tiles joined into one."""
    joined: dict[str, Guess] = {}
    for guess in guesses:
        key = repr((guess.entry | {"tiles": "tiles" in guess.entry}, guess.evidence))
        if first := joined.get(key):
            tiles = [*first.entry["tiles"], *guess.entry["tiles"]]
            guess = Guess(guess.entry | {"tiles": tiles}, guess.evidence)
        joined[key] = guess
    return list(joined.values())


def _with_slopes(guess: Guess, guesses: Sequence[Guess], items: Sequence[Item]) -> list[Guess]:
    if guess.match.role not in GROUND:
        return [guess]
    matches = [each.match for each in guesses]
    ground = [item for item in items if not item.is_object and _role(item, matches) in GROUND]
    own = [item for item in ground if _first(item, matches) is guess.match]
    slopes = []
    for keys, evidence in slope_options(own, ground):
        if "property" in keys:
            keys["property"] = guess.entry.get("property", {}) | keys["property"]
        slopes.append(Guess(guess.entry | keys, evidence))
    return [*slopes, guess]


def _first(item: Item, matches: Sequence[Match]) -> Match | None:
    return next((match for match in matches if selects(match, item)), None)


def _role(item: Item, matches: Sequence[Match]) -> str:
    return match.role if (match := _first(item, matches)) else "ignore"
