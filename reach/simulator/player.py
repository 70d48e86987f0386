"""One player, a tick at a time: the moves say where the body goes, and the world stops it."""

from functools import lru_cache
from typing import NamedTuple

from reach.level.model import Point
from reach.motion.physics import Physics, Step
from reach.moves.run import steer
from reach.moves.tick import PRESS, STICK, Contacts, Keys, Motion
from reach.simulator.collide import Collider
from reach.simulator.engine import NO_DRIFT, Drift, EngineCollider
from reach.space.faces import CEILINGS, FIXED, FLOORS, NONE, SOLID_FLOORS
from reach.space.world import DEADLY, World
from reach.units import EPSILON

NO_BUTTONS: Keys = frozenset()


class Input(NamedTuple):
    """One tick of input. Presses happen before releases."""

    move: float = 0
    press: Keys = NO_BUTTONS
    release: Keys = NO_BUTTONS
    station: int = FIXED  # assumed: a mover stands at this station
    ride_to: Point | None = None  # assumed: the mover carries the player there
    link: int = NONE  # which link `use` takes, where several overlap; else the first


class Player(NamedTuple):
    x: float
    y: float
    motion: Motion
    vx: float = 0.0
    floor: int = NONE  # the face underfoot
    held: Keys = NO_BUTTONS
    touching: tuple[int, ...] = ()  # indices of the level's things
    dead: bool = False
    finished: bool = False
    did: str = ""  # on the last tick, in a route's words
    drift: Drift = NO_DRIFT


class Simulator:
    def __init__(self, world: World, physics: Physics) -> None:
        self.world, self.physics, self.collider = world, physics, _collider(world)
        self.engine = EngineCollider(world, physics, self.collider) if physics.engine else None
        self._step = lru_cache(maxsize=4096)(self._work_out)

    def place(self, x: float, y: float, station: int = FIXED) -> Player:
        """A player at rest, standing if there is a floor."""
        floor, physics = self.world.floor_at(x, y, station), self.physics
        motion = physics.falling if floor == NONE else physics.standing
        return Player(x, y, motion, floor=floor, touching=tuple(self.world.marks.at(x, y)))

    def ledge_under(self, player: Player) -> int:
        floor = player.floor
        if floor != NONE and not (face := self.collider.faces[floor]).safe:
            # A ledge may be one point, at the very end of a floor that a goal or hazard covers.
            floor = self.world.floor_at(player.x, player.y, face.station)
        return NONE if floor == NONE else int(self.world.ledges.of_face[floor])

    def contacts(self, player: Player) -> Contacts:
        x, y, is_on_floor = player.x, player.y, player.floor != NONE
        feels_walls = self.physics.feels_walls and not is_on_floor
        return Contacts(
            is_on_floor,
            tuple(side for side in STICK if self.collider.grips(x, y, side)) if feels_walls else (),
            tuple(area for area, zones in self.world.areas.items() if zones.at(x, y)),
        )

    def tick(self, before: Player, given: Input) -> Player:
        held = (before.held | given.press) - given.release
        if to := given.ride_to or ("use" in given.press and self._link_end(before, given.link)):
            x, y, motion, vx, floor = self.place(*to, given.station)[:5]
            did, drift = "", NO_DRIFT
        else:
            side = (given.move > 0) - (given.move < 0)
            step = self._step(before.motion, self.contacts(before), held, given.press, side)
            (x, y, motion, vx, floor, drift), did = self._move(before, step, given), step.did
        stops = self.world.stops.at(x, y)
        dead = DEADLY in stops
        touching = () if dead else tuple(self.world.marks.at(x, y))
        finished = bool(stops) and not dead
        return Player(x, y, motion, vx, floor, held, touching, dead, finished, did, drift)

    def _work_out(
        self, motion: Motion, contacts: Contacts, held: Keys, press: Keys, side: int
    ) -> Step:
        keys = held.union([PRESS + button for button in press], [STICK[side]] if side else [])
        return self.physics.step(motion, contacts, keys)

    def _move(
        self, player: Player, step: Step, given: Input
    ) -> tuple[float, float, Motion, float, int, Drift]:
        """In x, and then in y; or as an engine does, unless a mover is involved."""
        physics, collider, motion = self.physics, self.collider, step.motion
        vx = steer(step.steering, player.vx if step.vx is None else step.vx, given.move)
        if self.engine and self.engine.decides(player.floor, given.station):
            return self.engine.move(player.x, player.y, player.drift, step, vx)
        if step.on_floor:
            x, y, floor, is_blocked = collider.walk(player.x, player.floor, vx * physics.dt)
        else:
            (x, y, is_blocked), floor = collider.move_x(player.x, player.y, vx * physics.dt), NONE
        if floor == NONE and step.passes != "floors":
            floors = SOLID_FLOORS if step.passes == "one-ways" else FLOORS
            layer = CEILINGS if step.dy < -EPSILON else floors
            x, y, floor = collider.move_y(x, y, y + step.dy, layer, given.station)
            if floor != NONE and layer == CEILINGS:
                motion, floor = physics.bumped(motion), NONE
            elif floor != NONE and layer == SOLID_FLOORS:
                floor = self.world.floor_at(x, y)
        vx = 0.0 if is_blocked else vx * step.steering.carry + 0.0
        return x, y, motion if floor == NONE else physics.landed(motion), vx, floor, NO_DRIFT

    def _link_end(self, player: Player, chosen: int) -> Point | None:
        things = self.world.level.things
        links = [index for index in sorted(player.touching) if chosen in (NONE, index)]
        ends = [end for index in links if (end := things[index].to)]
        return self.world.lifted(*ends[0]) if ends else None


_collider = lru_cache(maxsize=4)(Collider)
