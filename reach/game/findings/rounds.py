"""The order of a game: the flags that need none, then those that these open, and so on."""

from typing import NamedTuple

from reach.game.rooms.model import Room
from reach.game.states.states import States
from reach.level.model import Flags, Thing


class Rounds(NamedTuple):
    order: tuple[tuple[str, ...], ...]
    opens: dict[Room, int]  # after how many rounds each room is entered


def rounds(states: States) -> Rounds:
    game, order, opens = states.game, list[tuple[str, ...]](), dict[Room, int]()
    known, givers = game.assumed, [thing for some in game.givers.values() for _, thing in some]
    while True:
        rooms = (room for room in game.rooms if room not in opens)
        opens |= {room: len(order) for room in rooms if _is_met(states, room, known, known)}
        had = (t.gives for t in givers if _is_met(states, t, known, known | t.gives))
        if not (fresh := frozenset[str]().union(*had) - known):
            return Rounds(tuple(order), opens)
        order.append(tuple(sorted(fresh)))
        known |= fresh


def _is_met(states: States, what: Thing | Room, before: Flags, after: Flags) -> bool:
    """Whether `what` is met with no flags but `before`, by a step that gains none but `after`."""
    holdings = [some for way, some in states.touches.get(what, ()) if way.gains <= after]
    if isinstance(what, Room):
        holdings += [place.reached for place in states.by_room.get(what, ())]
    within = states.sets.within(before)
    return any(states.sets.both(some, within) for some in holdings)
