"""Gives roles to props: tiles that only their ids set apart from the rest of their layer."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import shapely

from reach.config.roles import Role
from reach.starter.actors import as_pickup, ground_of
from reach.starter.footing import Footing
from reach.starter.gates import GATE, is_gate
from reach.starter.ground import GROUND, Scene, Verdict
from reach.starter.groups import PROP, TILE, Group, Key, Tag, tag_of_tiles
from reach.starter.loose import Kinds, Tile, is_sprite, loose_tiles, tile_of

MOST_KINDS = 8  # a layer with more kinds of prop holds scenery, in which any may be alone by chance
_PLAIN = Tag(TILE, "tileset", "*")
_SPRITE = "these tiles are not drawn as ground is: they have no level top and no full side"
_APART = "these tiles stand apart from the ground's rows, and nothing else marks a start or an end"


def split_props(scenes: Sequence[Scene], verdicts: Mapping[Key, Verdict]) -> list[Scene]:
    """The scenes, with each kind of prop split off as a group that is the same in every map."""
    layers: dict[Key, dict[Scene, Group]] = defaultdict(dict)
    for scene in scenes:
        for group in scene.groups:
            if group.tag == _PLAIN and not (group.is_cells and group.is_unseen):
                layers[group.key][scene] = group
    parts: dict[Group, list[Group]] = {}
    for key, own in layers.items():
        kinds = _kinds(own, verdicts[key].role if key in verdicts else "ignore")
        samples = {tile_of(item): item for group in own.values() for item in group.items}
        tags = {t: tag_of_tiles(PROP, [samples[t] for t in kind]) for kind in kinds for t in kind}
        is_scenery = len(kinds) > MOST_KINDS and len(own) < 3
        parts |= {group: _split(group, tags, is_scenery) for group in own.values()}
    return [Scene(s.map, [part for g in s.groups for part in parts.get(g, [g])]) for s in scenes]


def _kinds(layers: Mapping[Scene, Group], role: Role) -> Kinds:
    """The kinds of prop in one layer, over all maps. `role` is that of the layer as a whole."""
    groups = layers.values()
    is_nameless = all(group.hint is None for group in groups)
    if not any(group.is_cells for group in groups):
        tiles = dict.fromkeys(tile_of(item) for group in groups for item in group.items)
        return [{tile} for tile in tiles if is_nameless and role in ("ignore", "pickup")]
    if not all(g.is_cells for g in groups) or not (
        role == "solid" or (is_nameless and role == "ignore")
    ):
        return []
    kinds, surfaces = loose_tiles([g.items for g in groups], [s.map.tile_size for s in layers])
    return kinds + [kind for kind in surfaces if role == "solid" and _fills_pits(kind, layers)]


def _fills_pits(kind: set[Tile], layers: Mapping[Scene, Group]) -> bool:
    parts = ((s, g, [i for i in g.items if tile_of(i) in kind]) for s, g in layers.items())
    return all(_is_pool(replace(g, items=own), s.footing(g), s) for s, g, own in parts if own)


def _split(group: Group, tags: Mapping[Tile, Tag], is_scenery: bool) -> list[Group]:
    parts = {group.tag: replace(group, items=[])}
    for item in group.items:
        if (tag := tags.get(tile_of(item), group.tag)) not in parts:
            said = _SPRITE if is_sprite(item) else _APART
            parts[tag] = Group((group.key[0], tag), "ignore" if is_scenery else None, said)
        parts[tag].items.append(item)
    return [part for part in parts.values() if part.items]


def judge_props(scene: Scene, verdicts: Mapping[Key, Verdict]) -> dict[Group, Verdict]:
    """Each prop's verdict. One that earns no role keeps its layer's, unless it is unlike ground."""
    props = [group for group in scene.groups if group.tag.rank == PROP]
    wholes = {group: verdicts.get((group.key[0], _PLAIN)) for group in props}
    in_ground = {g: whole for g, whole in wholes.items() if whole and whole.role in GROUND}
    ground = ground_of(scene, verdicts)
    if not props or not len(ground.floors):
        return in_ground
    layers = {group.layer for group in in_ground}
    # Where neither art nor a name tells, a lone tile on a floor shows that tiles stand for things.
    said = [g.hint for g in scene.groups if g.hint != "solid" or g.layer in layers]
    is_unmarked = {"spawn", "goal", "pickup", "solid"}.isdisjoint(said)
    has_markers = is_unmarked and any(_is_marker(group, ground) for group in in_ground)
    built = Footing([ground.area, *(group.area for group in in_ground)], ground.scale)
    reach = ground.reach(None, np.empty((0, 4)))
    found = {}
    for group in props:
        looks = {is_sprite(item) for item in group.items}
        is_thing = True in looks or (
            looks == {None} and has_markers and _stands_free(group, ground)
        )
        if _is_ladder(group, ground):
            found[group] = Verdict("ladder", "it runs in columns, from a floor up to a ledge")
        elif group in in_ground and is_gate(group, built):
            found[group] = GATE
        elif group in in_ground and _is_pool(group, ground, scene):
            found[group] = Verdict(
                "hazard", "these tiles lie at the bottom of pits, and nowhere else"
            )
        elif (whole := wholes[group]) and whole.role == "pickup" and len(group.boxes) > 1:
            found[group] = whole
        elif is_thing or group not in in_ground:
            pickup = None if group.hint else as_pickup(group, ground, reach)
            found[group] = pickup or Verdict("ignore", group.said)
        else:
            found[group] = in_ground[group]
    return found


def _stands_free(group: Group, ground: Footing) -> bool:
    """Whether a group is short, and not just a piece of a wall."""
    tile, (left, top, right, bottom) = ground.scale.tile, group.boxes.T
    is_covered = shapely.intersects_xy(ground.area, (left + right) / 2, top - tile / 2)
    return bool((bottom - top).max() <= 2 * tile and not is_covered.all())


def _is_marker(group: Group, ground: Footing) -> bool:
    return (
        len(group.boxes) == 1 and _stands_free(group, ground) and all(ground.carries(group.boxes))
    )


def _is_pool(group: Group, ground: Footing, scene: Scene) -> bool:
    """Whether a group is several narrow stretches between banks, with nothing standing on them."""
    tile, (first, _, last, _) = ground.scale.tile, ground.scale.bounds
    left, top, right, _ = group.boxes.T
    banks = [
        shapely.intersects_xy(ground.area, x, top - tile / 2) | (x < first) | (x > last)
        for x in (left - tile / 2, right + tile / 2)
    ]
    is_narrow = np.median(right - left) <= 2 * ground.scale.jump and (right - left).max() > tile
    if len(left) < 2 or not (is_narrow and np.all(banks)):
        return False
    return not scene.footing(group).carries(scene.actors).any()


def _is_ladder(group: Group, ground: Footing) -> bool:
    """Whether a group is mostly columns that end level with a ledge. A pillar ends under one."""
    tile = ground.scale.tile
    left, top, right, bottom = group.boxes.T
    is_column = (right - left <= tile) & (bottom - top >= 3 * tile)
    head = np.column_stack((left - tile / 2, top - tile, right + tile / 2, top))
    leads_up = ground.carries(head) & ground.carries(group.boxes, 2 * tile)
    return bool((is_column & leads_up).mean() >= 0.6)
