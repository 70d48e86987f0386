"""One player, a tick at a time: the moves say where the body goes, and the world stops it."""

from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from reach.level.model import Point
from reach.motion.physics import Physics, Step
from reach.moves.run import steer
from reach.moves.tick import PLAIN, PRESS, STICK, Contacts, Keys, Motion
from reach.simulator.collide import NO_DECKS, Collider, Decks
from reach.simulator.engine import NO_DRIFT, Drift, EngineCollider
from reach.space.faces import CEILINGS, FIXED, FLOORS, NONE, SOLID_FLOORS
from reach.space.seats import Seats, find_seats
from reach.space.timetable import Started
from reach.space.world import World
from reach.space.zones import DEADLY
from reach.units import EPSILON

NO_BUTTONS: Keys = frozenset()
BOB = 3  # ticks within which a body that bobs in an engine is back on its floor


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
    clock: int = 0  # the ticks since the level began, if it has timed movers
    started: Started = ()


class Simulator:
    def __init__(self, world: World, physics: Physics) -> None:
        self.world, self.physics = world, physics
        self._forms = {form: index for index, form in enumerate(world.forms)}
        self._areas = [*world.areas]
        self.colliders = {form: Collider(world, index) for form, index in self._forms.items()}
        self.collider = self.colliders[PLAIN]
        self.engine = EngineCollider(world, physics, self.collider) if physics.engine else None
        self._step = lru_cache(maxsize=4096)(partial(_step, physics))

    @cached_property
    def _seats(self) -> Seats:
        return find_seats(self.world, on_every_mover=False)

    def place(self, x: float, y: float, station: int = FIXED) -> Player:
        """A player at rest: standing if there is a floor."""
        world, physics = self.world, self.physics
        if (floor := world.footing(x, y, station)) == NONE:
            return Player(x, y, physics.falling, touching=tuple(world.marks.at(x, y)))
        form = self.collider.faces[floor].form
        motion = physics.standing._replace(form=world.forms[form])
        return Player(x, y, motion, floor=floor, touching=tuple(world.marks.at(x, y, form)))

    def ledge_under(self, player: Player) -> int:
        floor = player.floor
        if floor != NONE and not (face := self.collider.faces[floor]).safe:
            # A ledge may be one point, at the very end of a floor that a goal or hazard covers.
            floor = self.world.floor_at(player.x, player.y, face.station, face.form)
        return NONE if floor == NONE else int(self.world.ledges.of_face[floor])

    def seat_under(self, player: Player) -> int:
        """The deck that stands for the seat that the player is on, or NONE."""
        seats, station = self._seats, self._station(player)
        is_in_it = seats.lo[station] - EPSILON <= player.x <= seats.hi[station] + EPSILON
        return int(seats.deck[self.ledge_under(player)]) if is_in_it else NONE

    def place_under(self, player: Player) -> int:
        """The node of the seat that the player is on, or else of the ledge."""
        return self.ledge_under(player) if (seat := self.seat_under(player)) == NONE else seat

    def is_at_rest(self, player: Player) -> bool:
        is_still = not player.vx and player.motion._replace(form=PLAIN) == self.physics.standing
        return is_still and not self.is_slipping(player)

    def on_foot(self, player: Player, move: float = 0) -> Input:
        """An input of the stick alone, plus any key that keeps the form at a tunnel's mouth."""
        is_in_a_tunnel = player.motion.form != PLAIN and player.floor != NONE
        held = self._keeping_form(player, Input(move)) if is_in_a_tunnel else NO_BUTTONS
        return Input(move, held - player.held, player.held - held)

    def _keeping_form(self, player: Player, given: Input) -> Keys:
        """Keys that keep the body's form and begin nothing else, such as a drop through a floor."""
        asked = self.step(player, given, NO_BUTTONS).asked
        for keys in (player.held, NO_BUTTONS, *(frozenset([key]) for key in asked)):
            step = self.step(player, given, keys)
            if step.motion.form == player.motion.form and not step.did:
                return keys
        return NO_BUTTONS

    def is_slipping(self, player: Player) -> bool:
        """Whether the body has just slid off a floor that the engine still reports."""
        if not player.drift.x:
            return False
        return all((player := self.tick(player, Input())).floor == NONE for _ in range(BOB))

    def contacts(self, player: Player) -> Contacts:
        x, y, physics, form = player.x, player.y, self.physics, self._forms[player.motion.form]
        is_on_floor, grips = player.floor != NONE, self.colliders[player.motion.form].grips
        feels_walls = physics.feels_walls and not is_on_floor
        feels_speed, areas = physics.feels_speed and player.motion.coyote, self._areas
        within = sorted({*self.world.any_area.at(x, y, form)}) if areas else ()
        return Contacts(
            is_on_floor,
            tuple(side for side in STICK if grips(x, y, side)) if feels_walls else (),
            tuple(map(areas.__getitem__, within)),
            physics.felt_speed(physics.speed_steps(player.vx)) if feels_speed else 0,
        )

    def step(self, player: Player, given: Input, held: Keys) -> Step:
        """What the moves make of an input. `held` is the keys that are down after that input."""
        side = (given.move > 0) - (given.move < 0)
        return self._step(player.motion, self.contacts(player), held, given.press, side)

    def tick(self, before: Player, given: Input) -> Player:
        held, world = (before.held | given.press) - given.release, self.world
        clock, started = self._time_after(before) if world.timetable else (0, ())
        if to := given.ride_to or ("use" in given.press and self._link_end(before, given.link)):
            x, y, motion, vx, floor = self.place(*to, given.station)[:5]
            did, drift = "", NO_DRIFT
        else:
            step = self.step(before, given, held)
            decks = self._decks(before, given, clock, started) if world.stations else NO_DECKS
            (x, y, motion, vx, floor, drift), did = self._move(before, step, given, decks), step.did
        form = self._forms[motion.form]
        stops = world.stops.at(x, y, form)
        dead = DEADLY in stops
        touching = () if dead else tuple(world.marks.at(x, y, form))
        ending = dead, bool(stops) and not dead
        return Player(x, y, motion, vx, floor, held, touching, *ending, did, drift, clock, started)

    def _time_after(self, player: Player) -> tuple[int, Started]:
        timetable, station, started = self.world.timetable, self._station(player), player.started
        if station in timetable.firsts and not timetable.period[station]:
            mover = int(timetable.mover[station])
            started = tuple(({mover: player.clock} | dict(started)).items())
        return player.clock + 1, started

    def _decks(self, before: Player, given: Input, clock: int, started: Started) -> Decks:
        timetable = self.world.timetable
        stations = [*timetable.present(clock, started)]
        if given.station != FIXED and not timetable.is_timed[given.station]:
            stations.append(given.station)
        ridden = int(timetable.next[self._station(before)])
        return {station: timetable.handicap(station, ridden) for station in stations}

    def _station(self, player: Player) -> int:
        return FIXED if player.floor == NONE else self.collider.faces[player.floor].station

    def _move(
        self, player: Player, step: Step, given: Input, decks: Decks
    ) -> tuple[float, float, Motion, float, int, Drift]:
        """Move the body in x and then in y; or let the engine move it, in its plain form only."""
        physics, world, motion, x, y = self.physics, self.world, step.motion, player.x, player.y
        vx = steer(step.steering, player.vx if step.vx is None else step.vx, given.move)
        form = self._forms[motion.form]
        if self.engine and not form and self._is_known_to_engines(player, step, vx, given, decks):
            return self.engine.move(x, y, player.drift, step, vx)
        collider, floor = self.colliders[motion.form], player.floor if step.on_floor else NONE
        dx, dy = vx * physics.dt + step.push, step.dy
        if floor != NONE and (world.timetable or motion.form != player.motion.form):
            station = self._station(player)
            dx += float(world.timetable.dx[station])
            dy = max(dy, float(world.timetable.dy[station]))
            is_carried = world.timetable.moves[station]  # then it lands anew on every tick
            floor = NONE if is_carried else self._floor_in(form, player, station)
        if floor != NONE:
            x, y, floor, is_blocked = collider.walk(x, floor, dx)
        else:
            x, y, is_blocked = collider.move_x(x, y, dx, step.step_height)
        if floor == NONE and step.passes != "floors":
            floors = SOLID_FLOORS if step.passes == "one-ways" else FLOORS
            layer = CEILINGS if dy < 0 else floors
            x, y, floor = collider.move_y(x, y, y + dy, layer, decks)
            if floor != NONE and layer == CEILINGS:
                motion, floor = physics.bumped(motion), NONE
            elif floor != NONE and layer == SOLID_FLOORS:
                floor = world.floor_at(x, y, FIXED, form)
        vx = 0.0 if is_blocked else vx * step.steering.carry + 0.0
        return x, y, motion if floor == NONE else physics.landed(motion), vx, floor, NO_DRIFT

    def _is_known_to_engines(
        self, player: Player, step: Step, vx: float, given: Input, decks: Decks
    ) -> bool:
        """Whether the engine can play this tick: no mover, push, pull-up or walk under water."""
        assert self.engine
        if decks and step.dy >= 0:
            x, y, _ = self.collider.move_x(player.x, player.y, vx * self.physics.dt)
            _, _, floor = self.collider.move_y(x, y, y + step.dy, FLOORS, decks)
            if floor != NONE and self.collider.faces[floor].station != FIXED:
                return False
        # With no pull downward, an engine would not report the floor.
        wades = step.can_wait and step.on_floor and not step.dy
        is_own = step.push or step.step_height or wades
        return self.engine.decides(player.floor, given.station) and not is_own

    def _floor_in(self, form: int, player: Player, station: int) -> int:
        if self.collider.faces[player.floor].form == form:
            return player.floor
        return self.world.floor_at(player.x, player.y, station, form)

    def _link_end(self, player: Player, chosen: int) -> Point | None:
        things = self.world.level.things
        links = [index for index in sorted(player.touching) if chosen in (NONE, index)]
        ends = [end for index in links if (end := things[index].to)]
        return self.world.entered_at(*ends[0]) if ends else None


def _step(
    physics: Physics, motion: Motion, contacts: Contacts, held: Keys, press: Keys, side: int
) -> Step:
    keys = held.union([PRESS + button for button in press], [STICK[side]] if side else [])
    return physics.step(motion, contacts, keys)
