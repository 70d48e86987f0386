"""What is amiss with the way to a target that is reached."""

from collections.abc import Iterator

from reach.analysis.findings import label, severity_of
from reach.game.findings.notes import Notes, told
from reach.game.rooms.model import Room
from reach.game.states.states import States
from reach.game.stories.damage import only_by_damage, unhurt_states
from reach.game.stories.story import Story, listed
from reach.game.work.tasks import Worker
from reach.level.model import Thing


def report_break(notes: Notes, room: Room, forbidden: Thing, tale: Story) -> None:
    text, origin = f"{label(forbidden)} can be reached", tale.ways[-1].origin(room)
    text += f" without {listed(forbidden.unless, 'or')}," * bool(forbidden.unless)
    text += notes.holding(tale.held) + f", from {origin}" * bool(origin)
    steps = tale.words()
    text += f"; the way: {told(steps)}"
    notes.add(room, "forbidden-reachable", text, forbidden, story=steps, tale=tale)


def report_damage(states: States, notes: Notes, work: Worker) -> States | None:
    """Gives the states with every hazard deadly, if the rule has needed them."""
    things = states.game.things("goal", "pickup")
    met = {thing: room for room, thing in things if states.meets(thing)}
    minded = [t for t in met if severity_of("damage-required", met[t].players()) != "off"]
    unhurt = unhurt_states(states, work) if minded else None
    for thing in only_by_damage(states, unhurt, minded) if unhurt else ():
        text = f"{label(thing)} can be reached only by taking damage"
        notes.add(met[thing], "damage-required", text, thing)
    return unhurt


def leap_remarks(thing: Thing, tale: Story) -> Iterator[str]:
    for way in tale.leaps():
        assert way.entry
        yield (
            f"the way to {label(thing)} goes from {way.place.room.name} back to "
            f"{way.entry.spot.room.name}, and assumes an earlier visit"
        )
