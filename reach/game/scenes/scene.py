"""A view as a player with certain flags meets it: the input of one search."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce
from hashlib import sha256

import shapely
from msgspec import structs

from reach.analysis.blocks import Blocks, Breakables, breakables_of, without
from reach.analysis.survey import tightest_allowed
from reach.config.schema import EdgeKind, Edges, Settings
from reach.game.rooms.views import View, is_physical
from reach.level.geometry import bounds_of
from reach.level.model import Bounds, Flags, Point, Thing
from reach.motion.physics import Physics, derive_physics
from reach.space.build import world_for
from reach.space.timetable import Parked
from reach.space.world import World

NEAR = 0.25  # pixels from a ledge within which feet are on it; an engine keeps a margin
# Moves that do nothing until they are asked for, and take no button from another.
OPTIONAL = ("air_jump", "dash", "glide")


@dataclass(frozen=True, eq=False)
class Scene:
    """A view and the state of play. In its `world`, the `points` follow the view's things."""

    view: View
    players: Mapping[Flags, Settings]  # by abilities: those held, and with any to be had here
    held: Flags
    checkpoint: int | None = None  # the index of the one in force
    spared: frozenset[int] = frozenset()  # things that the player is in, inactive until left
    starts: tuple[Point, ...] = ()
    respawns: tuple[Point, ...] = ()  # at checkpoints that are passed: one flight from each counts
    # Search from each reached ledge as from a start, with the ledges over seams at stake.
    is_thorough: bool = False
    stuck: tuple[int, ...] = ()  # nodes of seeming traps, to search on from for an exit or a death
    is_modest: bool = False  # it is charted only if a first look shows it whole
    skips_touches: bool = False  # its chart has no way through a trigger: see `Atlas._charted`
    hurt_kills: bool = False
    broken: Blocks = ()
    parked: Parked = ()  # the `once` movers that are at their ends; only a replay knows these
    may_be_parked: Parked = ()  # for a chart: those that may be at their starts or their ends

    @cached_property
    def key(self) -> str:
        """A digest that is equal for scenes that give the same results."""
        players = sorted((sorted(held), _digest(each)) for held, each in self.players.items())
        left = self.broken, self.parked, self.may_be_parked, self.respawns
        state = sorted(self.held), self.checkpoint, sorted(self.spared), self.starts, left
        care = self.is_thorough, self.stuck, self.is_modest, self.skips_touches
        facts = self.view.digest, players, state, care, self.hurt_kills
        return sha256(ascii(facts).encode()).hexdigest()

    @property
    def is_closer(self) -> bool:
        return self.is_thorough or bool(self.stuck)

    @property
    def plain(self) -> "Scene":
        """This scene without its closer look: not thorough, and with no `stuck` nodes."""
        return replace(self, is_thorough=False, stuck=())

    @property
    def things(self) -> tuple[Thing, ...]:
        return self.view.level.things

    @property
    def points(self) -> tuple[Point, ...]:
        return self.starts + self.respawns

    @cached_property
    def settings(self) -> Settings:
        return self.players[self.held & max(self.players, key=len)]

    @property
    def physics(self) -> Physics:
        return derive_physics(self.settings, self.view.level)

    @property
    def breakables(self) -> Breakables:
        """The blocks in which a hole matters, including those that are broken already."""
        return breakables_of(self.things, self.settings.body)

    @cached_property
    def triggers(self) -> frozenset[int]:
        """The things whose touch changes the state of the game, and leaves the player in play."""
        return frozenset(
            index
            for index, thing in enumerate(self.things)
            if thing.is_there(self.held) and index not in self.spared
            if thing.gives - self.held or (thing.role == "checkpoint" and index != self.checkpoint)
        )

    def tightness(self, window: float) -> float:
        """The share of the tightest allowed window by which `window` falls short, or 0."""
        least = tightest_allowed(self.settings)
        return 1 - window / least if window < least else 0.0

    def forces(self, index: int) -> bool:
        thing = self.things[index]
        return thing.forced and thing.is_there(self.held) and index not in self.spared

    def ends_play(self, index: int) -> bool:
        """Whether a touch of the thing ends play in this scene."""
        return self.things[index].role == "goal" or self.forces(index) or index == self.view.rim

    def after(self, touched: frozenset[int]) -> "Scene":
        """The scene after a touch. It spares the old checkpoint, as the body may still be in it."""
        reached = [index for index in sorted(touched) if self.things[index].role == "checkpoint"]
        *replaced, checkpoint = self.checkpoint, *reached
        held = self.held.union(*(self.things[index].gives for index in touched))
        spared = self.spared.union(index for index in replaced if index is not None)
        return replace(self, held=held, checkpoint=checkpoint, spared=spared)

    def after_all(self, touched: Iterable[int]) -> "Scene":
        return reduce(lambda scene, index: scene.after(frozenset([index])), touched, self)

    def sparing(self, some: frozenset[int]) -> "Scene":
        return replace(self, spared=self.spared | some)

    @property
    def world(self) -> World:
        present = tuple(t.is_felt(self.settings, self.held) for t in self.things)
        stops = self.triggers.union(filter(self.forces, range(len(self.things))))
        world = _world(
            self.view, self.settings, present, stops, self.points, self.broken, self.hurt_kills
        )
        movers = self.parked, self.may_be_parked
        return world.with_parked(*movers) if any(movers) else world

    @cached_property
    def zone(self) -> Bounds | None:
        """Where the feet are while the body is in what is spared."""
        shapes = [shape for index in self.spared for shape in self.things[index].shapes]
        return around(bounds_of(shapes), self.settings) if shapes else None

    def owns(self, point: Point) -> bool:
        """Whether flights from a point are this scene's to search, and not another's."""
        return holds(self.zone, point) if self.zone else self.view.owner(point) == 0


def modest(player: Settings, first: Settings) -> Settings:
    """The player's settings without the `OPTIONAL` moves that `first` lacks."""
    return structs.replace(
        player,
        air_jump=player.air_jump[: len(first.air_jump)],
        dash=first.dash and player.dash,
        glide=first.glide and player.glide,
    )


def freed(world: World, point: Point) -> Point | None:
    """A point moved clear of walls: up, or up to half a body's width aside. None if buried."""
    shifts = (side * step * world.body.width / 8 for step in range(5) for side in (1, -1))
    return next(filter(None, (world.lifted(point[0] + shift, point[1]) for shift in shifts)), None)


def resumed_at(x: float, ground: Bounds, scene: Scene) -> float:
    """The middle of the tile nearest to `x`. On restless ground, each new point costs a search."""
    left, _, right, _ = ground
    count = max(1, math.ceil((right - left) / scene.view.level.tile_size[0]))
    middles = (left + (right - left) * (index + 0.5) / count for index in range(count))
    return min(middles, key=lambda middle: abs(middle - x))


def around(bounds: Bounds, settings: Settings) -> Bounds:
    """Where the feet are while the body touches a box."""
    half, (left, top, right, bottom) = settings.body.width / 2 + 0.01, bounds
    return left - half, top - 0.01, right + half, bottom + settings.body.height + 0.01


def is_in(thing: Thing, feet: Point, settings: Settings) -> bool:
    return holds(around(bounds_of(thing.shapes), settings), feet)


def holds(box: Bounds, point: Point) -> bool:
    return box[0] <= point[0] <= box[2] and box[1] <= point[1] <= box[3]


@lru_cache(maxsize=8)
def _world(
    view: View,
    settings: Settings,
    present: tuple[bool, ...],
    stops: frozenset[int],
    starts: tuple[Point, ...],
    broken: Blocks,
    hurt_kills: bool,
) -> World:
    def staged(index: int, thing: Thing) -> Thing:
        if thing.role == "spawn" or (is_physical(thing) and not present[index]):
            return Thing("ignore", thing.shapes)
        if thing.role in ("link", "switch", "checkpoint", "pickup"):  # all that a search sees
            return replace(thing, role="pickup", to=None, interrupts=index in (*stops, view.rim))
        return without(thing, broken)

    things = [staged(index, thing) for index, thing in enumerate(view.level.things)]
    things += [Thing("spawn", (shapely.Point(start),)) for start in starts]
    if len(view.frames) > 1:  # the view has things that stand for the edges
        bottom: EdgeKind = "open" if settings.edges.bottom == "open" else "kill"
        settings = structs.replace(settings, edges=Edges("open", "open", "open", bottom))
    return world_for(replace(view.level, things=tuple(things)), settings, hurt_kills)


@lru_cache(maxsize=256)
def _digest(settings: Settings) -> str:
    return sha256(ascii(settings).encode()).hexdigest()
