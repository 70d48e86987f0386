"""The holes that a flight through blocks may leave.

The graph has one flight between two ledges, but a roof of blocks can be broken anywhere, and only
some of those holes may be a way back.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from typing import NamedTuple

from reach.analysis.blocks import GRAZE, Blocks, Breakables
from reach.level.model import Point, rounded
from reach.route.play import Leg, ReplayError, Stage
from reach.route.walk import Played, end_of, walk
from reach.search.edges import Edge
from reach.simulator.player import Input, Player, Simulator
from reach.space.faces import NONE

PATIENCE = 10  # seconds, for the player to come to rest once the inputs have run out


class Breach(NamedTuple):
    blocks: Blocks
    ledge: int  # on which the flight comes to rest
    leg: Leg

    @property
    def ends(self) -> tuple[Point, Point]:
        return rounded(self.leg.flight[0]), rounded(self.leg.flight[-1])


def breaches(stage: Stage, breakables: Breakables, start: Player, edge: Edge) -> Iterator[Breach]:
    """Yield the breaches that an edge's inputs can make.

    The inputs are aimed at each block in the row that they break first, then played unchanged.
    """
    simulator, found = stage.simulator, list[Breach]()
    try:
        [leg] = stage.play(start, stage.measured([edge])).legs
    except ReplayError:
        return
    own = [*zip(leg.inputs, leg.states[1:], strict=True)][: leg.take_off]
    aimed = (_walk_to(simulator, start, x) for x in _take_offs(breakables, leg))
    for lead in chain((walked for walked in aimed if walked is not None), [own]):
        if flown := _fly(simulator, end_of(lead, start), leg.inputs[leg.take_off :]):
            played = stage.leg(start, lead + flown, len(lead), leg.jump)
            ledge = simulator.ledge_under(played.states[-1])
            breach = Breach(breakables.passed(played.states), ledge, played)
            if (breach.blocks or lead is own) and not any(_is_within(e, breach) for e in found):
                found.append(breach)
                yield breach


def _take_offs(breakables: Breakables, leg: Leg) -> list[float]:
    """The take-off x that hits the middle of each block in the first row met, nearest first."""
    take_off, met = leg.states[leg.take_off], breakables.met(leg.states)
    if not met or take_off.floor == NONE:
        return []
    (_, height, _, _), hit = next(iter(met.items()))
    shifts = (
        (left + right) / 2 - hit.x for left, top, right, _ in breakables.boxes if top == height
    )
    return [take_off.x + shift for shift in sorted(shifts, key=abs)]


def _walk_to(simulator: Simulator, start: Player, x: float) -> Played | None:
    left, _, right, _ = simulator.world.ledge_boxes[simulator.ledge_under(start)]
    is_on_the_ledge = left <= x <= right
    return walk(simulator, start, (x - GRAZE, x + GRAZE), analog=True) if is_on_the_ledge else None


def _fly(simulator: Simulator, player: Player, inputs: Sequence[Input]) -> Played:
    """Play the inputs, then wait until the player rests on a ledge. Empty if they never do."""
    played = Played()
    for given in chain(inputs, repeat(None, int(PATIENCE * simulator.physics.tick_rate))):
        if not given and simulator.is_at_rest(player) and simulator.ledge_under(player) != NONE:
            return played
        given = given or simulator.on_foot(player)
        played.append((given, player := simulator.tick(player, given)))
        if player.dead or player.finished:
            break
    return []


def _is_within(smaller: Breach, larger: Breach) -> bool:
    """Whether `smaller` makes `larger` needless: a way back through a hole fits a wider one."""
    return smaller.ledge == larger.ledge and {*smaller.blocks} <= {*larger.blocks}
