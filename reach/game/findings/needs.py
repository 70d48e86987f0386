"""Which flags would open a way that is shut, found by playing its room with them."""

from functools import cache, partial
from itertools import chain

from reach.game.rooms.model import Room
from reach.game.states.states import States
from reach.level.model import Flags, Thing
from reach.level.players import NO_FLAGS

MOST_TRIED = 6  # flags that are tried one at a time


class Needs:
    def __init__(self, states: States) -> None:
        self._states, self._tried = states, cache(partial(States, states.atlas))

    def of(self, room: Room, aim: Thing | Room) -> Flags:
        """The flags that would get the player from a room to an aim, but are not brought there."""
        if not (places := (states := self._states).by_room.get(room)):
            return NO_FLAGS  # the room is only fallen through
        held = states.fullest(room)
        if isinstance(aim, Thing) and (lacked := aim.when - held):
            return lacked
        lacked = NO_FLAGS.union(*(place.page.scene.view.flags for place in places)) - held
        if isinstance(aim, Thing):  # boots are not what it takes to get the boots
            lacked -= aim.gives & room.players.abilities
        spots = dict.fromkeys(p.respawn.spot for p in places if states.sets.has(p.reached, held))

        def opens(more: Flags) -> bool:
            return any(self._tried((spot, held | more)).meets(aim) for spot in spots)

        def is_enough(more: Flags) -> bool:
            """Whether `more` gets to the aim itself, and not just to another flag that does."""
            trials = (self._tried((spot, held | more)) for spot in spots)
            touches = (some for each in trials for _, some in each.touches.get(aim, ()))
            return any(states.sets.has(some, held | more) for some in touches)

        singly = [frozenset([flag]) for flag in sorted(lacked)[:MOST_TRIED]]
        if found := next(chain(filter(is_enough, singly), filter(opens, singly)), None):
            return found
        return lacked if len(lacked) > 1 and opens(lacked) else NO_FLAGS
