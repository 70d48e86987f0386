"""The holes that a flight through blocks may leave.

The graph has one flight between two ledges, but a roof of blocks can be broken anywhere, and only
some of those holes may be a way back.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from typing import NamedTuple

from reach.analysis.blocks import GRAZE, Blocks, boxes_of, brittle, passed
from reach.level.model import Point, Thing
from reach.route.play import Leg, ReplayError, Stage, rounded
from reach.route.walk import Played, walk
from reach.search.edges import Edge
from reach.simulator.player import Input, Player, Simulator
from reach.space.faces import NONE

PATIENCE = 10  # seconds, for the player to come to rest once the inputs have run out


class Breach(NamedTuple):
    blocks: Blocks
    ledge: int  # on which it ends, at rest
    leg: Leg

    @property
    def ends(self) -> tuple[Point, Point]:
        return rounded(self.leg.flight[0]), rounded(self.leg.flight[-1])


def breaches(stage: Stage, things: Sequence[Thing], start: Player, edge: Edge) -> Iterator[Breach]:
    """The edge's inputs, aimed at each block in the row that it breaks first; then as they are."""
    simulator, body = stage.simulator, stage.simulator.world.body
    try:
        [leg] = stage.play(start, stage.measured([edge])).legs
    except ReplayError:
        return
    take_off, shifts, found = leg.states[leg.take_off], [], list[Breach]()
    if hit := next((at for at in leg.states if passed(things, body, [at])), None):
        top = passed(things, body, [hit])[0][1]
        row = {box for thing in brittle(things) for box in boxes_of(thing) if box[1] == top}
        shifts = sorted(((left + right) / 2 - hit.x for left, _, right, _ in row), key=abs)
    for shift in (*shifts * (take_off.floor != NONE), None):
        if shift is None:
            lead = [*zip(leg.inputs, leg.states[1:], strict=True)][: leg.take_off]
        elif (walked := _walk_to(simulator, start, take_off.x + shift)) is None:
            continue
        else:
            lead = walked
        flown = _fly(simulator, lead[-1][1] if lead else start, leg.inputs[leg.take_off :])
        if not flown:
            continue
        played = stage.leg(start, lead + flown, len(lead), leg.jump)
        breach = Breach(
            passed(things, body, played.states), simulator.ledge_under(flown[-1][1]), played
        )
        if (shift is None or breach.blocks) and not any(_is_within(each, breach) for each in found):
            found.append(breach)
            yield breach


def _walk_to(simulator: Simulator, start: Player, x: float) -> Played | None:
    left, _, right, _ = simulator.world.ledge_boxes[simulator.ledge_under(start)]
    is_on_the_ledge = left <= x <= right
    return walk(simulator, start, (x - GRAZE, x + GRAZE), analog=True) if is_on_the_ledge else None


def _fly(simulator: Simulator, player: Player, inputs: Sequence[Input]) -> Played:
    """Until the player is at rest on a ledge. Empty if that does not happen."""
    played = Played()
    for given in chain(inputs, repeat(None, int(PATIENCE * simulator.physics.tick_rate))):
        if not given and simulator.is_at_rest(player) and simulator.ledge_under(player) != NONE:
            return played
        given = given or Input(release=player.spare_keys)
        played.append((given, player := simulator.tick(player, given)))
        if player.dead or player.finished:
            break
    return []


def _is_within(smaller: Breach, larger: Breach) -> bool:
    """Whoever gets back through a hole gets back through a wider one."""
    return smaller.ledge == larger.ledge and {*smaller.blocks} <= {*larger.blocks}
