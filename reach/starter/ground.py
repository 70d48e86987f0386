"""Chooses one map's ground, by trying each group against what stands in the map."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reach.config.roles import Role
from reach.starter.footing import Boxes, Footing, Mask, Reach, Scale
from reach.starter.groups import FILLER, LABEL, SHAPED, SOLID_PROPERTY, Group
from reach.starter.words import says_platform
from reach.text import count
from reach.tiled.model import Map

GROUND = ("solid", "one-way")
TRACED = 0.5  # shapes trace art if this share of the floors of one lies along those of the other


@dataclass(frozen=True)
class Verdict:
    role: Role
    evidence: str


class Scene:
    """A map's groups, and the things in it that tell where the ground must be."""

    def __init__(self, tiled_map: Map, groups: Sequence[Group]):
        self.map, self.groups = tiled_map, groups
        named = sorted((g for g in groups if g.hint == "spawn"), key=self.is_vast)
        self.spawns = self._boxes(named)[:1]
        self.targets = self._boxes(g for g in groups if g.hint in ("goal", "pickup"))
        # Cells that are named for enemies are their walls and turning points.
        enemies = self._boxes(g for g in groups if g.hint == "enemy" and not g.is_cells)
        self.actors = np.vstack((self.spawns, self.targets, enemies))
        tile = max(tiled_map.tile_size)
        tallest = np.median(self.spawns[:, 3] - self.spawns[:, 1]) if len(self.spawns) else 0
        self.scale = Scale(tiled_map.bounds, tile, max(4.5 * tile, 2 * float(tallest)))
        lifts = self._boxes(g for g in groups if g.hint == "spring")
        lifts[:, 1] -= 2 * self.scale.jump
        aids = self._boxes(g for g in groups if g.hint in ("ladder", "mover"))
        self._aids = np.vstack((aids, lifts))
        self._footings: dict[frozenset[Group], Footing] = {}

    def footing(self, *groups: Group) -> Footing:
        if (key := frozenset(groups)) not in self._footings:
            self._footings[key] = Footing([group.area for group in groups], self.scale)
        return self._footings[key]

    def reach(self, *groups: Group) -> Reach:
        footing = self.footing(*groups)
        start = footing.floor_under(self.spawns[0]) if len(self.spawns) else None
        return footing.reach(start, self._aids)

    def is_vast(self, group: Group) -> bool:
        """Whether a member of the group is larger than any player."""
        return bool((group.boxes[:, 2:] - group.boxes[:, :2]).max() > 8 * max(self.map.tile_size))

    def is_spawn_inside(self, group: Group) -> bool:
        """Whether the group covers the spawn and, as a marker may be sunk, the space above it."""
        footing, tops = self.footing(group), self.spawns[:, [0, 1, 2, 1]] - (0, 1, 0, 1)
        is_at_top = tops[:, 1] < self.scale.bounds[1]
        return bool((footing.buries(self.spawns) & (footing.buries(tops, 0) | is_at_top)).any())

    def standers(self, but: Group) -> Boxes:
        """What may stand on the ground: the actors, and any small object with a label or art."""
        others = [g for g in self._props if g is not but]
        small = self._boxes(others)
        small = small[(small[:, 2:] - small[:, :2]).max(axis=1, initial=0) <= self.scale.jump]
        return np.vstack((self.actors, small))

    @cached_property
    def _props(self) -> list[Group]:
        unknown = [g for g in self.groups if g.hint in (None, "trigger") and not g.is_cells]
        return [g for g in unknown if g.tag.rank <= LABEL or g.items[0].kind in ("tile", "point")]

    def _boxes(self, groups: Iterable[Group]) -> Boxes:
        return np.vstack([np.empty((0, 4)), *(group.boxes for group in groups)])


def choose_ground(scene: Scene) -> dict[Group, Verdict]:
    """Verdicts on the ground's groups, the main one first. One that is turned down is "ignore"."""
    candidates = [g for g in scene.groups if g.hint in (*GROUND, None, "ignore")]
    candidates = [group for group in candidates if group.area.length]
    if not candidates:
        return {}
    main = max(candidates, key=lambda group: _score(scene, group))
    reasons, refusals = {main: _evidence(scene, main)}, {}
    for group in sorted(candidates, key=lambda group: -_score_by_names(group)):
        if group is main:
            continue
        if fault := _fault(scene, group):
            refusals[group] = fault
        elif reason := _reason_to_add(scene, group, list(reasons)):
            reasons[group] = reason
    unseen = [group for group in reasons if group.is_unseen]
    for art in [group for group in reasons if unseen and not _is_declared(group)]:
        share = scene.footing(art).share_along(scene.footing(*unseen))
        if not art.is_unseen and share >= TRACED:
            del reasons[art]
            refusals[art] = f"it is art: collision shapes trace {share:.0%} of its floors"
    verdicts = {
        group: _verdict(scene, group, reason, list(reasons)) for group, reason in reasons.items()
    }
    return verdicts | {group: Verdict("ignore", fault) for group, fault in refusals.items()}


def _score(scene: Scene, group: Group) -> float:
    footing, reach, standers = scene.footing(group), scene.reach(group), scene.standers(group)
    left, top, right, bottom = scene.scale.bounds
    fill = footing.area.area / ((right - left) * (bottom - top))
    return float(
        _score_by_names(group)
        + 3 * reach.spread
        + 1.5 * _share(footing.carries(scene.spawns, 3 * scene.scale.tile))
        + 3 * footing.carries(standers).sum() / (len(standers) + 2)
        + 1.5 * _share(reach.touches(scene.targets))
        - 3 * scene.is_spawn_inside(group)
        - 4 * footing.buries(standers).sum() / (len(standers) + 2)
        - 10 * max(fill - 0.7, 0)
    )


def _score_by_names(group: Group) -> float:
    """A group's score as ground from its names and tags alone, before any geometry."""
    by_hint = {"solid": 2.0, "one-way": 0.5, "ignore": -2.0}.get(group.hint or "", 0.0)
    is_plain = group.is_unseen and group.tag.rank > LABEL
    is_marked = group.tag.rank in (SOLID_PROPERTY, SHAPED)
    return by_hint + 0.7 * is_plain + 0.7 * is_marked - (group.tag.rank == FILLER)


def _is_declared(group: Group) -> bool:
    return group.hint in GROUND and "property" in group.said


def _fault(scene: Scene, group: Group) -> str | None:
    footing = scene.footing(group)
    if group.hint == "one-way":
        return None
    if scene.is_spawn_inside(group) and not _is_declared(group):
        return "the spawn would be inside it"
    buried = footing.buries(scene.actors).sum()
    if buried > max(len(scene.actors) / 2, 2) and not _is_declared(group):
        return f"{buried} of the {len(scene.actors)} actors and items would be inside it"
    return None


def _reason_to_add(scene: Scene, group: Group, chosen: list[Group]) -> str | None:
    marked_beside = any(g.layer is group.layer and g.tag.rank == SOLID_PROPERTY for g in chosen)
    if marked_beside and group.tag.rank >= LABEL:
        return None  # a layer in which a property marks what is solid also holds what is not
    if group.hint in GROUND and group.tag.rank != FILLER:
        return _evidence(scene, group)
    if _is_backdrop(scene, group, chosen[0]):
        return None
    if group.tag.rank == FILLER or (group.hint == "ignore" and group.items[0].kind != "tile"):
        return None
    if need := _need(scene, group, chosen):
        return need
    if group.hint == "ignore":
        return None
    if group.tag.rank == SHAPED and group.is_cells:
        return "its tiles have collision shapes"
    return _likeness(scene, group, chosen)


def _is_backdrop(scene: Scene, group: Group, main: Group) -> bool:
    """Whether the group's layer is nearly full, and so a picture, and is not the main ground's."""
    is_full = any(g.layer is group.layer and g.tag.rank == FILLER for g in scene.groups)
    return is_full and group.layer is not main.layer


def _need(scene: Scene, group: Group, chosen: list[Group]) -> str | None:
    """The evidence, if any, that things would float or be out of reach without this group."""
    footing, ground = scene.footing(group), scene.footing(*chosen)
    things = scene.standers(group)
    held = footing.carries(things) & ~ground.carries(things) & ~ground.buries(things)
    # Scenery holds a few things by chance, and buries about as many.
    if held.sum() >= max(2, 0.15 * len(things), 2 * footing.buries(things).sum()):
        return f"{count(held.sum(), 'thing')} stand on it and on nothing else"
    if not (group.is_cells or group.is_unseen) or group.hint or _is_specks(scene, group):
        return None
    before, after = (scene.reach(*g).touches(scene.targets) for g in (chosen, [*chosen, group]))
    gained = (after & ~before).sum()
    if gained > max(footing.buries(things).sum(), 0.15 * len(after)):
        return f"its ledges lead to {count(gained, 'more target')}"
    return None


def _likeness(scene: Scene, group: Group, chosen: list[Group]) -> str | None:
    """The evidence, if any, that a group is made as the ground is, or is traced over the art."""
    footing = scene.footing(group)
    if group.is_unseen:
        if _is_smaller_than_a_block(scene, group):
            return None  # the hit boxes of items lie along their art as well
        shapes = scene.footing(*(g for g in chosen if g.is_unseen))
        if len(group.boxes) == 1 and shapes.area.covers(footing.area):
            return None  # it would add nothing, and so marks something
        art = [g for g in scene.groups if g.items[0].kind == "tile" and not g.is_unseen]
        share = max((footing.share_along(scene.footing(g)) for g in art), default=0)
        if group.is_cells and scene.footing(*chosen).share_along(footing) < TRACED:
            return None  # a hidden layer of a few tiles is more often a leftover
        is_solid_shape = footing.area.area or any(not g.area.area for g in chosen)
        is_of_a_kind = group.tag.rank > LABEL or any(g.layer is group.layer for g in chosen)
        if share >= TRACED and (is_of_a_kind or not _is_specks(scene, group)):
            return f"it is not drawn, and {share:.0%} of its floors lie along the art"
        is_alike = any(g.is_unseen and not g.is_cells for g in chosen) and group.tag.rank > LABEL
        if is_alike and is_solid_shape and not art and not _is_specks(scene, group):
            return "it is made of plain shapes, as the ground is"
        return None
    tiles = {(item.tileset, item.tile_id) for each in chosen for item in each.items}
    sizes = [(len(item.offsets), (item.tileset, item.tile_id) in tiles) for item in group.items]
    share = sum(size for size, is_shared in sizes if is_shared) / sum(size for size, _ in sizes)
    is_apart = footing.area.intersection(scene.footing(*chosen).area).area < footing.area.area / 2
    if share >= 0.6 and is_apart and not any(g.is_unseen for g in chosen):
        return f"{share:.0%} of it is tiles that the ground has too"
    return None


def _is_specks(scene: Scene, group: Group) -> bool:
    return bool(np.median(group.boxes[:, 2] - group.boxes[:, 0]) <= 1.25 * scene.scale.tile)


def _is_smaller_than_a_block(scene: Scene, group: Group) -> bool:
    width, height = np.median(group.boxes[:, 2:] - group.boxes[:, :2], axis=0) / scene.scale.tile
    return bool(width < 0.75 and height < 1)


def _evidence(scene: Scene, group: Group) -> str:
    footing, standers = scene.footing(group), scene.standers(group)
    facts = [group.said] if group.hint in GROUND else []
    if group.tag.rank == SHAPED:
        facts.append("its tiles have collision shapes")
    if footing.carries(scene.spawns, 3 * scene.scale.tile).any():
        facts.append("the spawn stands on it")
    if carried := footing.carries(standers).sum():
        facts.append(f"it carries {carried} of {count(len(standers), 'thing')}")
    if (spread := scene.reach(group).spread) >= 0.3 or not facts:
        facts.append(f"its ledges connect over {spread:.0%} of the map")
    return "; ".join(facts)


def _verdict(scene: Scene, group: Group, evidence: str, chosen: Sequence[Group]) -> Verdict:
    """Solid or one-way, by the hint. Thin "platforms" beside other ground are one-way too."""
    others = [g for g in chosen if g.hint != "one-way" and not says_platform(g.said)]
    is_broad = any(g.hint is None or g.tag.selector != "name" for g in others)
    if (
        says_platform(group.said)
        and group.hint == "solid"
        and is_broad
        and scene.footing(group).is_thin
    ):
        return Verdict("one-way", f"platforms beside solid ground: {evidence}")
    return Verdict("one-way" if group.hint == "one-way" else "solid", evidence)


def _share(mask: Mask) -> float:
    return float(mask.mean()) if len(mask) else 0.0
