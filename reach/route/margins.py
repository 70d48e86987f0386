"""How much may go differently before inputs that are played blind in an engine miss their mark."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from msgspec.structs import replace

from reach.route.walk import Played
from reach.simulator.player import Input, Player, Simulator
from reach.space.faces import NONE
from reach.units import CONTACT

GRACE = 2  # ticks by which a body may be late


def failed_replays(
    simulator: Simulator, start: Player, played: Played, has_arrived: Callable[[Player], bool]
) -> float:
    """Count the replays that fail with the start or the engine as far off as real ones may be.

    What may upset the next leg counts half: an arrival somewhere else, or a mover that is set off.
    """
    if not (played and simulator.engine):
        return 0
    noise, end = simulator.engine.engine.noise, played[-1][1]
    inputs = [given for given, _ in played]
    before = [start, *(state for _, state in played[:-1])]
    trials = [(other, 0, start) for other in _lookalikes(simulator)]
    for side in (-1, 1):
        for tick, player in enumerate(before):  # until there is room to be off on that side
            if not simulator.collider.wall_ahead(player.x, player.y, side, 2 * noise)[1]:
                drift = player.drift._replace(x=player.drift.x + side * noise)
                trials.append((simulator, tick, player._replace(drift=drift)))
                break
    total = 0.5 * (_only_touches(simulator, before[-1], end) or _is_on_a_rim(simulator, end))
    total += 0.5 * (end.started != start.started)
    for other, tick, player in trials:
        states = before[1 : tick + 1]
        states += replay(other, player, [*inputs[tick:], *[Input()] * GRACE])
        last = states[min(len(inputs), len(states)) - 1]
        if not any(map(has_arrived, states[len(inputs) - 1 :] if end.floor != NONE else states)):
            total += not (last.finished and has_arrived(last))
        elif not end.touching and abs(last.x - end.x) > 2 * noise:
            total += 0.5
    return total


def _only_touches(simulator: Simulator, before: Player, end: Player) -> bool:
    """Whether a flight ends barely touching a goal, with no wall to stop it going further in.

    A goal at the map's edge counts at a touch, since a wall may be there. Games want an overlap.
    """
    side = 1 if end.x > before.x else -1
    if not end.finished or simulator.collider.wall_ahead(end.x, end.y, side, 2 * CONTACT)[1]:
        return False
    return not simulator.world.stops.at(end.x - 2 * side * CONTACT, end.y)


def _is_on_a_rim(simulator: Simulator, end: Player) -> bool:
    """Whether the body rests so near a ledge's end that a step inward gets it pushed off."""
    if end.vx or end.touching or (ledge := simulator.ledge_under(end)) == NONE:
        return False
    left, _, right, _ = simulator.world.ledge_boxes[ledge].tolist()
    side = 1 if end.x < (left + right) / 2 else -1
    after = simulator.tick(end, simulator.on_foot(end, side))
    return after.floor == NONE and side * (after.x - end.x) < 0


def window(
    simulator: Simulator,
    played: Played,
    starts: Callable[[int], Player | None],
    has_arrived: Callable[[Player], bool],
    most: int,
) -> float:
    """The window of the press that needs the best timing, in ticks, up to `most`.

    `starts(n)` gives the player n ticks of running to the right of where the inputs begin.
    """
    inputs = [given for given, _ in played]
    overtime = [Input(inputs[-1].move)] * most

    def works(player: Player | None, changed: Sequence[Input]) -> bool:
        return bool(player and any(map(has_arrived, replay(simulator, player, changed))))

    def width(holds: Callable[[int], bool]) -> int:
        sides = (takewhile(holds, range(side, side * most, side)) for side in (-1, 1))
        return 1 + sum(len(list(shifts)) for shifts in sides)

    def shifted(tick: int, by: int) -> list[Input]:
        wait = [Input(inputs[tick - 1].move)] * by
        return [*inputs[: max(tick + min(by, 0), 0)], *wait, *inputs[tick:], *overtime]

    presses = [tick for tick, given in enumerate(inputs) if given.press]
    widths = [width(lambda by: works(starts(by), [*inputs, *overtime]))] if presses else []
    for tick in presses[1:]:
        widths.append(width(lambda by: works(starts(0), shifted(tick, by))))  # noqa: B023
    return min([most, *widths])


def replay(simulator: Simulator, player: Player, inputs: Sequence[Input]) -> Iterator[Player]:
    for given in inputs:
        if player.dead or player.finished:
            return
        yield (player := simulator.tick(player, given))


@lru_cache(maxsize=4)
def _lookalikes(simulator: Simulator) -> list[Simulator]:
    assert simulator.engine
    physics, tables = simulator.physics, simulator.engine.engine.lookalikes()
    return [Simulator(simulator.world, replace(physics, engine=table)) for table in tables]
