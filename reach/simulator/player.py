"""The rules of movement, for one player and one tick. The sweep is tested against these."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from reach.level.model import Point
from reach.motion.arc import EPSILON, Arc
from reach.motion.physics import Physics
from reach.simulator.collide import Collider
from reach.space.faces import CEILINGS, FIXED, FLOORS, NONE, SOLID_FLOORS
from reach.space.world import DEADLY, World

Button = Literal["jump", "dash", "up", "down", "use"]
NO_BUTTONS: frozenset[Button] = frozenset()


class Input(NamedTuple):
    """One tick of input. Presses happen before releases."""

    move: float = 0
    press: frozenset[Button] = NO_BUTTONS
    release: frozenset[Button] = NO_BUTTONS
    station: int = FIXED  # assumed: a mover stands at this station
    ride_to: Point | None = None  # assumed: the mover carries the player there
    link: int = NONE  # which link `use` takes, where several overlap; else the first


@dataclass
class Player:
    x: float
    y: float
    arc: Arc
    vx: float = 0.0
    vy: float = 0.0
    floor: int = NONE  # the face underfoot
    released: bool = True  # the jump can no longer be cut short
    cut_short: bool = False
    coyote: float = 0  # ticks for which the ground jump is still there
    air_jumps: int = 0  # used
    dashes: int = 0  # used
    lock: int = 0  # ticks for which the stick is ignored
    dashing: bool = False
    climbing: bool = False
    held: frozenset[Button] = NO_BUTTONS
    touching: tuple[int, ...] = ()  # indices of the level's things
    dead: bool = False
    finished: bool = False


class Simulator:
    def __init__(self, world: World, physics: Physics) -> None:
        self.world = world
        self.physics = physics
        self.collider = Collider(world, physics.step_height)

    def place(self, x: float, y: float, station: int = FIXED) -> Player:
        """A player at rest, standing if there is a floor."""
        player = Player(x, y, self.physics.jump, vy=self.physics.rest_speed(self.physics.jump))
        if (floor := self.collider.floor_at(x, y, station)) != NONE:
            self._land(player, floor)
        return player

    def ledge_under(self, player: Player) -> int:
        floor = player.floor
        if floor != NONE and not (face := self.collider.faces[floor]).safe:
            # A ledge may be one point, at the very end of a floor that a goal or hazard covers.
            floor = self.collider.floor_at(player.x, player.y, face.station)
        return NONE if floor == NONE else int(self.world.ledges.of_face[floor])

    def tick(self, before: Player, given: Input) -> Player:
        player = Player(**vars(before))
        down = (before.held - given.release) | given.press
        player.held = down - given.release
        if place := given.ride_to or ("use" in given.press and self._link_end(player, given.link)):
            player = self.place(*place, given.station)
        else:
            dropping = self._press(player, given, down)
            sliding = self.slides(player, given.move)
            self._move_x(player, given.move)
            self._move_y(player, down, dropping, sliding, given.station)
        self._overlap(player)
        return player

    def slides(self, player: Player, move: float) -> bool:
        """Whether this input pushes into a wall that slows the fall."""
        cap = self.physics.wall_jump and self.physics.wall_jump.slide_speed
        if not cap or not move or player.floor != NONE or player.lock or player.climbing:
            return False
        too_fast = self.physics.fall(player.vy, player.arc, player.cut_short)[1] > cap
        side = 1 if move > 0 else -1
        return player.vy >= 0 and too_fast and self.collider.grips(player.x, player.y, side)

    def _press(self, player: Player, given: Input, down: frozenset[Button]) -> bool:
        """Apply the buttons, and say whether the player drops through the floor."""
        physics, here = self.physics, (player.x, player.y)
        dropping = False
        if player.dashing:
            pass
        elif "jump" in given.press:
            self._jump(player)
        elif "dash" in given.press and physics.dash and given.move:
            if player.dashes < physics.dash.count:
                self._launch(player, player.arc, 0.0)
                player.vx = physics.dash.speed * (1 if given.move > 0 else -1)
                player.lock, player.dashing = max(1, physics.ticks(physics.dash.time)), True
                player.dashes += 1
        elif down & {"up", "down"} and self.world.ladders.at(*here):
            self._launch(player, physics.jump, 0.0)
            player.climbing, player.lock, player.air_jumps, player.dashes = True, 0, 0, 0
        elif "down" in down and player.floor != NONE and self.world.hatches.at(*here):
            player.floor, dropping = NONE, True
        if "jump" in given.release and not player.released and player.vy < -EPSILON:
            player.vy = max(player.vy * player.arc.release_cut, -player.arc.release_speed)
            player.released = player.cut_short = True
        return dropping

    def _jump(self, player: Player) -> None:
        physics, wall_jump = self.physics, self.physics.wall_jump
        walls = [s for s in (-1, 1) if wall_jump and self.collider.grips(player.x, player.y, s)]
        if player.coyote > 0 or player.climbing:
            arc = physics.jump
        elif wall_jump and walls:
            arc = physics.launch_arc(wall_jump.speed)
            player.vx, player.lock = -walls[0] * wall_jump.push, physics.ticks(wall_jump.lock_time)
        elif player.air_jumps < len(physics.air_jumps):
            arc = physics.air_jumps[player.air_jumps]
            player.air_jumps += 1
        else:
            return
        self._launch(player, arc, -arc.speed)
        player.released = False

    def _move_x(self, player: Player, move: float) -> None:
        physics = self.physics
        if player.climbing:
            player.vx = move * physics.climb_speed
        elif not player.lock:
            grip = physics.air if player.floor == NONE else physics.ground
            player.vx = grip.steer(player.vx, move)
        dx = player.vx * physics.dt
        if player.floor == NONE:
            player.x, player.y, blocked = self.collider.move_x(player.x, player.y, dx)
        else:
            player.x, player.y, player.floor, blocked = self.collider.walk(
                player.x, player.floor, dx
            )
        if blocked or player.climbing:
            player.vx = 0.0
        player.lock = max(0, player.lock - 1)

    def _move_y(
        self, player: Player, down: frozenset[Button], dropping: bool, sliding: bool, station: int
    ) -> None:
        physics = self.physics
        if player.floor != NONE:
            return
        player.coyote = max(0, player.coyote - 1)
        if player.dashing:
            if not player.lock:
                player.vx = physics.ground.speed * ((player.vx > 0) - (player.vx < 0))
                player.vy, player.dashing = physics.rest_speed(player.arc), False
            return
        if player.climbing:
            dy = physics.climb_speed * (("down" in down) - ("up" in down)) * physics.dt
        elif sliding and physics.wall_jump and physics.wall_jump.slide_speed:
            player.vy = physics.wall_jump.slide_speed
            dy = player.vy * physics.dt
        else:
            dy, player.vy = physics.fall(player.vy, player.arc, player.cut_short)
        floors = SOLID_FLOORS if player.climbing or dropping else FLOORS
        layer = CEILINGS if dy < -EPSILON else floors
        x, y, met = self.collider.move_y(player.x, player.y, player.y + dy, layer, station)
        if met != NONE and layer == SOLID_FLOORS:
            met = self.collider.floor_at(x, y)
        player.x, player.y = x, y
        if met != NONE and layer == CEILINGS:
            player.vy = physics.rest_speed(player.arc, player.cut_short)
        elif met != NONE:
            self._land(player, met)

    def _overlap(self, player: Player) -> None:
        world, here = self.world, (player.x, player.y)
        stops = world.stops.at(*here)
        player.dead = DEADLY in stops
        player.finished = bool(stops) and not player.dead
        player.touching = () if player.dead else tuple(world.marks.at(*here))
        if player.climbing and not world.ladders.at(*here):
            self._launch(player, player.arc, self.physics.rest_speed(player.arc))
        if player.floor != NONE and (springs := world.springs.at(*here)):
            speed = max(world.level.things[spring].speed for spring in springs)
            self._launch(player, self.physics.launch_arc(speed), -speed)

    def _link_end(self, player: Player, chosen: int) -> Point | None:
        things = self.world.level.things
        links = [index for index in sorted(player.touching) if chosen in (NONE, index)]
        ends = [end for index in links if (end := things[index].to)]
        return self.world.lifted(*ends[0]) if ends else None

    def _launch(self, player: Player, arc: Arc, vy: float) -> None:
        player.arc, player.vy, player.floor, player.coyote = arc, vy, NONE, 0
        player.released, player.cut_short, player.climbing = True, False, False

    def _land(self, player: Player, floor: int) -> None:
        self._launch(player, self.physics.jump, self.physics.rest_speed(self.physics.jump))
        player.floor, player.coyote = floor, self.physics.coyote_ticks + 1
        player.air_jumps = player.dashes = player.lock = 0
