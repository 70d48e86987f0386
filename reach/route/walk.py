"""Getting from one standstill on a ledge to another, by trying inputs in the simulator."""

import math
from bisect import bisect_left

from reach.simulator.player import Input, Player, Simulator
from reach.space.faces import NONE

Interval = tuple[float, float]
Played = list[tuple[Input, Player]]  # each tick's input, and the player after it

NOISE = 1e-8
RUN_UPS = 1, 2, 3, 5, 8  # in ticks at top speed
FINEST = 256  # a nudge gives up once it is aimed to one part in this many of its interval


def end_of(played: Played, start: Player) -> Player:
    return played[-1][1] if played else start


def walk(simulator: Simulator, player: Player, to: Interval, analog: bool) -> Played | None:
    """Walk to a stop within `to`, a little way in where there is room. None if that fails."""
    lo, hi = to[0] - NOISE, to[1] + NOISE
    if lo <= player.x <= hi:
        return []
    if simulator.world.is_moving(player.floor):
        return None
    physics = simulator.physics
    inset = min((hi - lo) / 2, 4 * physics.stride)
    aim = min(max(player.x, lo + inset), hi - inset)
    played = _run(simulator, player, aim, (lo, hi))
    while past := _past_a_snag(simulator, end_of(played, player), aim, (lo, hi)):
        played += past
    player = end_of(played, player)
    if lo <= player.x <= hi:
        return played
    nudge = _nudge(simulator, player, aim, (lo, hi)) if analog else None
    return None if nudge is None else played + nudge


def _past_a_snag(simulator: Simulator, player: Player, aim: float, to: Interval) -> Played:
    """A run from further back, to pass a seam in the floor at which an engine stops the body."""
    if not simulator.engine or to[0] <= player.x <= to[1]:
        return []
    side = 1 if aim > player.x else -1
    pushed = simulator.tick(player, simulator.on_foot(player, side))
    for strides in RUN_UPS if pushed[:2] == player[:2] else ():
        x = player.x - side * strides * simulator.physics.stride
        if back := _run(simulator, player, x, (x, x)):
            ahead = _run(simulator, back[-1][1], aim, to)
            if ahead and side * (ahead[-1][1].x - player.x) > NOISE:
                return back + ahead
    return []


def _run(simulator: Simulator, player: Player, aim: float, to: Interval) -> Played:
    """The run at full stick that, once it has coasted to rest, ends nearest to `aim`."""
    side, ledge = 1 if aim > player.x else -1, simulator.ledge_under(player)
    run: Played = []
    last = player
    while side * (aim - last.x) > 0:
        given = simulator.on_foot(last, side)
        after = simulator.tick(last, given)
        is_stuck = side * (after.x - last.x) < 1e-3 and side * (after.vx - last.vx) <= 0
        if is_stuck or not _keeps_to(simulator, after, ledge):
            break
        run.append((given, last := after))

    def stopped(ticks: int) -> Played | None:
        coast = _coast(simulator, run[ticks - 1][1] if ticks else player, ledge)
        return None if coast is None else run[:ticks] + coast

    def end(played: Played) -> float:
        return end_of(played, player).x

    def is_past(ticks: int) -> bool:
        """Whether a run ends past `aim`. One that ends lifted, or bouncing, may still be short."""
        start = run[ticks - 1][1] if ticks else player
        last = end_of(let_go(simulator, start, ledge), start)
        return side * (last.x - aim) > 0 or not _keeps_to(simulator, last, ledge)

    past = bisect_left(range(len(run) + 1), True, key=is_past)
    options = (stopped(ticks) for ticks in (past - 1, past) if 0 <= ticks <= len(run))
    return min(
        (played for played in options if played is not None),
        key=lambda played: (not to[0] <= end(played) <= to[1], abs(end(played) - aim)),
        default=[],
    )


def _nudge(simulator: Simulator, player: Player, aim: float, to: Interval) -> Played | None:
    """A move into `to` on part of the stick, found by bisection, for as few ticks as will do."""
    side, ledge = 1 if aim > player.x else -1, simulator.ledge_under(player)

    def play(stick: float, ticks: int) -> Played | None:
        played, last = Played(), player
        for _ in range(ticks):
            given = simulator.on_foot(last, side * stick)
            played.append((given, last := simulator.tick(last, given)))
        coast = _coast(simulator, last, ledge)
        return None if coast is None else played + coast

    def is_short(played: Played | None) -> bool:
        return played is not None and side * (aim - played[-1][1].x) > 0

    # An engine's own errors make fine aim pointless.
    for ticks in (1, 4, 16) if simulator.engine else (1, 2, 4, 16, 64):
        least, most = -1.0, 1.0
        widths = ticks * simulator.physics.stride / (to[1] - to[0])
        halvings = 10 if simulator.engine else math.ceil(math.log2(FINEST * widths + 2))
        for _ in range(0 if is_short(play(most, ticks)) else halvings):
            played = play(stick := (least + most) / 2, ticks)
            if played and to[0] <= played[-1][1].x <= to[1]:
                return played
            least, most = (stick, most) if is_short(played) else (least, stick)
    return None


def _coast(simulator: Simulator, player: Player, ledge: int) -> Played | None:
    """The ticks of coasting to a stop. None unless the body stops on the ledge."""
    played = let_go(simulator, player, ledge)
    last = end_of(played, player)
    stays = simulator.ledge_under(last) == ledge and not simulator.is_slipping(last)
    return played if stays else None


def let_go(simulator: Simulator, player: Player, ledge: int) -> Played:
    """Play with the stick released until the body stops, or slides off the ledge."""
    played = Played()
    patience = 2 * simulator.physics.tick_rate if ledge != NONE else 0  # for a hop to end
    while _keeps_to(simulator, player, ledge):
        if not (player.vx or (player.floor == NONE and len(played) < patience)):
            break
        given = simulator.on_foot(player)
        played.append((given, player := simulator.tick(player, given)))
    return played


def _keeps_to(simulator: Simulator, player: Player, ledge: int) -> bool:
    """Whether the player is on the ledge, or over it in an engine, where a run may hop down a slope
    or be lifted over a low one-way."""
    if player.dead or player.finished:
        return False
    is_on_it = simulator.ledge_under(player) == ledge
    if is_on_it or ledge == NONE or not simulator.engine:
        return is_on_it
    left, _, right, bottom = simulator.world.ledge_boxes[ledge]
    return bool(left <= player.x <= right and player.y <= bottom)
