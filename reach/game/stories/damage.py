"""What can be had without taking damage: the game is searched again with every hazard deadly."""

from collections import defaultdict
from collections.abc import Collection

from reach.game.holdings import NONE, Set
from reach.game.states.atlas import Atlas
from reach.game.states.places import Place, Queue
from reach.game.states.states import States
from reach.game.stories.story import Story, story
from reach.game.work.tasks import Worker
from reach.level.model import Thing


def only_by_damage(states: States, work: Worker, met: Collection[Thing]) -> list[Thing]:
    """A death in that search may be on a hazard that only hurts, and so is no way round one."""
    if not (unhurt := _unhurt(states, work) if met else None):
        return []
    by_dying_instead = _met_alive(states) - _met_alive(unhurt)
    return [thing for thing in met if thing in by_dying_instead or not unhurt.meets(thing)]


def unhurt_story(states: States, work: Worker, wanted: Collection[Thing]) -> Story | None:
    """To any of some things, with no death. None too if nothing could hurt the player."""
    if not (unhurt := _unhurt(states, work)):
        return None
    endings = [ending for thing in wanted for ending in unhurt.touches.get(thing, ())]
    tale = story(unhurt, endings) if endings else None
    return tale if tale and all(way.exit.kind != "death" for way in tale.ways) else None


def _unhurt(states: States, work: Worker) -> States | None:
    """None if the player comes to no room with a hazard that only hurts."""
    rooms = (room for room, thing in states.game.things("hazard") if not thing.lethal)
    is_needed = any(map(states.meets, rooms))
    return States(Atlas(states.game, work, hurt_kills=True)) if is_needed else None


def _met_alive(states: States) -> set[Thing]:
    """The things that can be met without a death on the way."""
    sets, reached, queue = states.sets, defaultdict[Place, Set](lambda: NONE), Queue()
    reached[states.start] = sets.exactly(states.held_at_first)
    queue.add(states.start)
    while queue:
        place = queue.take()
        for link in (link for way in place.ways if way.exit.kind != "death" for link in way.links):
            more = sets.gaining(sets.both(reached[place], link.guard), link.way.gains)
            if (some := sets.either(reached[link.target], more)) != reached[link.target]:
                reached[link.target] = some
                queue.add(link.target)
    taken = (way for way in states.ways() if sets.both(reached[way.place], way.guard))
    return {way.thing for way in taken if way.thing}
