"""Gives roles to what is not ground: by name where geometry agrees, and else by geometry alone."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

import numpy as np

from reach.config.entries import REQUIRED_OPTIONS
from reach.config.toml import spell
from reach.level.geometry import footprint
from reach.starter.footing import Boxes, Footing, Reach
from reach.starter.gates import GATE, is_gate, is_worked
from reach.starter.ground import GROUND, Scene, Verdict
from reach.starter.groups import LABEL, PROP, Group, Key
from reach.starter.loose import is_sprite
from reach.starter.words import words_of

_DESTINATIONS = {"to", "next", "level", "map", "destination", "dest", "target", "room", "scene"}
_MAP_SUFFIXES = (".tmx", ".tmj", ".json", ".lua")


def judge_actors(scene: Scene, ground: Mapping[Group, Verdict]) -> dict[Group, Verdict]:
    solids = [group for group, verdict in ground.items() if verdict.role in GROUND]
    footing, reach = scene.footing(*solids), scene.reach(*solids)
    found = {}
    for group in scene.groups:
        if group.hint == "trigger" and is_gate(group, footing):
            found[group] = GATE
        elif group not in solids and group.hint not in GROUND:
            judge = _named if group.hint else as_pickup
            if verdict := judge(group, footing, reach):
                found[group] = verdict
    return found


def _named(group: Group, footing: Footing, reach: Reach) -> Verdict | None:
    hint, near = group.hint, reach.touches(group.boxes)
    if hint is None or hint == "ignore" or hint == "enemy" or hint == "trigger":
        return None
    if hint in REQUIRED_OPTIONS:
        advice = f'to model it, set role = "{hint}" and give its {REQUIRED_OPTIONS[hint]}'
        return Verdict("unmodelled", f"{group.said}; {advice}")
    if hint in ("pickup", "goal", "spawn") and group.is_cells:
        cells = sum(len(item.offsets) for item in group.items)
        is_portal = (
            hint == "goal" and len(near) <= 2 and np.ptp(group.boxes[:, ::2]) < footing.width / 4
        )
        is_sprawling = cells > 12 * len(near) and not is_portal
        if is_sprawling or (hint == "pickup" and len(near) > 5 and near.mean() < 0.25):
            return Verdict("ignore", f"despite {group.said}, it lies as scenery does")
    if hint == "pickup" and not group.is_cells and (share := _built_in(group, footing)) >= 0.4:
        return Verdict(
            "solid", f"despite {group.said}, {share:.0%} are blocks set in a row of ground"
        )
    if hint == "spawn" and footing.carries(group.boxes, footing.scale.jump).all():
        return Verdict(hint, f"{group.said}; it is on the ground")
    return Verdict(hint, group.said)


def _built_in(group: Group, footing: Footing) -> float:
    """The share of a group that is whole tiles in the air, inside the ground or right beside it."""
    boxes, tile = group.boxes, footing.scale.tile
    is_block = np.isclose(boxes[:, 2:] - boxes[:, :2], tile).all(axis=1) & group.is_unseen
    beside = [footing.buries(np.add(boxes, (dx, 0, dx, 0)), 0) for dx in (-tile, 0, tile)]
    is_aloft = ~footing.buries(np.add(boxes, (0, tile, 0, tile)), 0)
    return float((is_block & is_aloft & np.any(beside, axis=0)).mean())


def as_pickup(group: Group, footing: Footing, reach: Reach) -> Verdict | None:
    """A pickup verdict for things that are many, small, alike, within a jump and mostly aloft."""
    boxes, tile = group.boxes, footing.scale.tile
    if group.is_cells and all(map(is_sprite, group.items)):  # coins may lie in a row
        boxes = np.vstack([np.tile(item.offsets, 2) + footprint(item) for item in group.items])
    heights = boxes[:, 3] - boxes[:, 1]
    looks = {(item.tileset, item.tile_id) for item in group.items}
    is_small = 0 < np.median(heights) <= footing.scale.jump / 3.5  # points are mostly enemies
    is_small &= np.median(boxes[:, 2] - boxes[:, 0]) <= 1.5 * tile
    if len(boxes) < 3 or len(looks) > 3 or not is_small or footing.buries(boxes).mean() > 0.1:
        return None
    floating = ~footing.carries(boxes)
    hanging = footing.buries(np.add(boxes, (0, -tile, 0, -tile)), 0)
    if (floating & ~hanging).mean() >= 0.5 and reach.touches(boxes).mean() >= 0.8:
        evidence = f"{floating.sum()} of these {len(boxes)} small things float within a jump"
        return Verdict("pickup", evidence)
    return None


def climbed_through(scene: Scene, verdicts: Mapping[Key, Verdict]) -> dict[Group, Verdict]:
    """One-way verdicts for thin floors that ladders run into, which must be passable from below."""
    ladders = [g.boxes for g in scene.groups if _has_role(g, verdicts, "ladder")]
    found, tile = {}, scene.scale.tile
    for group in (g for g in scene.groups if ladders and _has_role(g, verdicts, "solid")):
        footing = scene.footing(group)
        heads = np.vstack(ladders)[:, [0, 1, 2, 1]] + (0, 0, 0, tile / 2)
        if footing.is_thin and footing.buries(heads, 0).mean() > 0.5:
            found[group] = Verdict("one-way", "its floors are thin, and ladders run through them")
    return found


def choose_spawn(scenes: Sequence[Scene], verdicts: dict[Key, Verdict]) -> None:
    """Keep as few spawn groups as give each map one, the likeliest first. With none, guess one."""
    named = [g for s in scenes for g in s.groups if _has_role(g, verdicts, "spawn")]
    merits: dict[Key, float] = defaultdict(float)
    for scene, group in ((s, g) for s in scenes for g in s.groups if g in named):
        merits[group.key] -= 2 * scene.is_vast(group)
        merits[group.key] += (len(group.boxes) == 1) + ("player" in words_of(group.said)) / 2
        merits[group.key] += (group.tag.rank < LABEL) / 4
    kept: set[Key] = set()
    for scene in scenes:
        own = [group.key for group in scene.groups if group in named]
        if own and kept.isdisjoint(own):
            kept.add(max(own, key=lambda key: merits[key]))
    for key in merits.keys() - kept:
        verdicts[key] = Verdict("ignore", "something else is likelier to be the spawn")
    if not kept and (lone := _lone_group(scenes, verdicts, _markers, _is_early)):
        verdicts[lone] = Verdict("spawn", "each map has one, near its left end and over the ground")


def _lone_group(
    scenes: Sequence[Scene],
    verdicts: Mapping[Key, Verdict],
    among: Callable[[Scene, Mapping[Key, Verdict]], Iterator[Group]],
    fits: Callable[[Scene, Boxes], bool],
) -> Key | None:
    """A kind of thing that most maps have just one of, near the ground and where `fits` holds."""
    found: Counter[Key] = Counter()
    for scene in scenes:
        footing = ground_of(scene, verdicts)
        for group in (g for g in among(scene, verdicts) if len(g.boxes) == 1):
            if footing.carries(group.boxes, scene.scale.jump).all():
                found[group.key] += fits(scene, group.boxes)
    usual = [key for key, maps in found.most_common() if maps >= 0.75 * len(scenes)]
    return min(
        usual, key=lambda key: key[1].rank == PROP, default=None
    )  # an object, if there is one


def _is_early(scene: Scene, box: Boxes) -> bool:
    left, _, right, _ = scene.scale.bounds
    return bool(
        box[0, 0] < left + (right - left) / 4 and np.ptp(box[0, ::2]) < scene.scale.jump / 2
    )


def _is_far(scene: Scene, box: Boxes) -> bool:
    """Whether a small thing is far from the spawn, or from the bottom left if none is named."""
    left, top, right, bottom = scene.scale.bounds
    start = scene.spawns[0, :2] if len(scene.spawns) else (left, bottom)
    is_small = np.ptp(box[0, ::2]) < (right - left) / 3
    return bool(
        is_small and np.hypot(*(box[0, :2] - start)) >= 0.7 * max(right - left, bottom - top)
    )


def choose_exits(
    scenes: Sequence[Scene], verdicts: dict[Key, Verdict], maps: Collection[str]
) -> None:
    """Make goals of what names another map. With no goal, try the few doors, then a far thing."""
    loose = [group for scene in scenes for group in _loose_objects(scene, verdicts)]
    for group in loose:
        if all(ways := [_destination(item.properties, maps) for item in group.items]):
            verdicts[group.key] = Verdict("goal", f"its property {spell(ways[0])} names a map")
    if any(verdict.role == "goal" for verdict in verdicts.values()):
        return
    for door in _few_doors(scenes, verdicts):
        evidence = f"{door.said}; no goal is named, and no map has more than two of these"
        verdicts[door.key] = Verdict("goal", evidence)
    for among in (_markers, _pickup_groups):
        has_goal = any(verdict.role == "goal" for verdict in verdicts.values())
        if not has_goal and (lone := _lone_group(scenes, verdicts, among, _is_far)):
            verdicts[lone] = Verdict("goal", "each map has one, at the far end from the spawn")


def _few_doors(scenes: Sequence[Scene], verdicts: Mapping[Key, Verdict]) -> list[Group]:
    """The doors that may be exits. Where they are many, they work the level and do not end it."""
    doors = [[g for g in s.groups if g.hint == "trigger" and g.key not in verdicts] for s in scenes]
    common = {door.key for own in doors for door in own if len(door.boxes) > 2}
    doors = [[door for door in own if door.key not in common] for own in doors]
    if max(map(len, doors)) > 2:
        return []
    return [
        door
        for scene, own in zip(scenes, doors, strict=True)
        for door in own
        if _is_far(scene, door.boxes) or not is_worked(door, scene)
    ]


def _destination(properties: Mapping[str, object], maps: Collection[str]) -> str:
    for name, value in properties.items():
        text = str(value).casefold()
        words = set(words_of(name))
        is_pointer = bool(words) and words <= _DESTINATIONS | {"name", "file", "id"}
        is_map = (text.endswith(_MAP_SUFFIXES) and is_pointer) or text.endswith(_MAP_SUFFIXES[:2])
        is_known = text in maps and (is_pointer or not text.isdigit())
        if (
            is_map
            or is_known
            or (is_pointer and {"next", "to"} & words and {"level", "map"} & words)
        ):
            return name
    return ""


def _loose_objects(scene: Scene, verdicts: Mapping[Key, Verdict]) -> Iterator[Group]:
    for group in scene.groups:
        is_free = group.key not in verdicts or _has_role(group, verdicts, "ignore", "unmodelled")
        is_thing = not group.is_cells or group.tag.rank == PROP
        if is_free and is_thing and group.hint in (None, "trigger", "link"):
            yield group


def _markers(scene: Scene, verdicts: Mapping[Key, Verdict]) -> Iterator[Group]:
    for group in _loose_objects(scene, verdicts):
        is_marker = group.tag.rank <= LABEL or group.tag.rank == PROP or group.is_unseen
        if is_marker and group.hint is None and not is_gate(group, ground_of(scene, verdicts)):
            yield group


def _pickup_groups(scene: Scene, verdicts: Mapping[Key, Verdict]) -> Iterator[Group]:
    return (group for group in scene.groups if _has_role(group, verdicts, "pickup"))


def ground_of(scene: Scene, verdicts: Mapping[Key, Verdict]) -> Footing:
    return scene.footing(*(g for g in scene.groups if _has_role(g, verdicts, *GROUND)))


def _has_role(group: Group, verdicts: Mapping[Key, Verdict], *roles: str) -> bool:
    return group.key in verdicts and verdicts[group.key].role in roles
