"""What can be had without taking damage: the game is searched again with every hazard deadly."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress

from reach.analysis.survey import replays_pickups
from reach.game.holdings import NONE, Set
from reach.game.states.atlas import Atlas
from reach.game.states.places import Place, Queue
from reach.game.states.states import States
from reach.game.stories.replays import Replay, TooRough, refuse_unproved, replays
from reach.game.work.tasks import Worker
from reach.level.model import Thing


def unhurt_states(states: States, work: Worker) -> States | None:
    """The states with every hazard deadly. None if no room that is met has one that only hurts."""
    rooms = (room for room, thing in states.game.things("hazard") if not thing.lethal)
    is_needed = any(map(states.meets, rooms))
    return States(Atlas(states.game, work, True, states.atlas.exact)) if is_needed else None


def only_by_damage(states: States, unhurt: States, met: Collection[Thing]) -> list[Thing]:
    """The things that need damage. A death in `unhurt` may be a mere hurt, so is no way round."""
    by_dying_instead = _met_alive(states) - _met_alive(unhurt)
    return [thing for thing in met if thing in by_dying_instead or not unhurt.meets(thing)]


def prove_unhurt(unhurt: States, work: Worker, things: Sequence[Thing]) -> None:
    if any(replays_pickups(page.scene.things, page.scene.physics) for page in unhurt.by_page):
        refuse_unproved(replays(unhurt, work, things, may_die=False))


def least_hurt(unhurt: States | None, work: Worker, thing: Thing, proved: Replay) -> Replay:
    """The way to a thing without damage or a death, if it is as forgiving. Else the one given."""
    if unhurt and unhurt.meets(thing):
        with suppress(TooRough):
            replay = replays(unhurt, work, [thing], may_die=False)[thing]
            is_as_easy = replay.faults <= proved.faults and replay.window >= proved.window
            if is_as_easy and not replay.story.dies:
                return replay
    return proved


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
