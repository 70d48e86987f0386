"""What is amiss with the way to a target that is reached."""

from collections.abc import Iterator

from reach.analysis.damage import doubts_noted
from reach.analysis.findings import label, severity_of
from reach.game.findings.doubts import refuse_doubts
from reach.game.findings.notes import Notes, told
from reach.game.rooms.model import Room
from reach.game.states.states import States
from reach.game.stories.damage import only_by_damage, prove_unhurt, unhurt_states
from reach.game.stories.story import Story, listed
from reach.game.work.tasks import Worker
from reach.level.model import Thing


def report_forbidden(notes: Notes, room: Room, forbidden: Thing, tale: Story) -> None:
    text, origin = f"{label(forbidden)} can be reached", tale.ways[-1].origin(room)
    text += f" without {listed(forbidden.unless, 'or')}," * bool(forbidden.unless)
    text += notes.holding(tale.held) + f", from {origin}" * bool(origin)
    steps = tale.words()
    text += f"; the way: {told(steps)}"
    notes.add(room, "forbidden-reachable", text, forbidden, story=steps, tale=tale)


def report_damage(states: States, notes: Notes, remarks: list[str], work: Worker) -> States | None:
    """Report `damage-required`. Returns the states with every hazard deadly, if it needed them."""
    things = states.game.things("goal", "pickup")
    met = {thing: room for room, thing in things if states.meets(thing)}
    severities = {t: severity_of("damage-required", room.players()) for t, room in met.items()}
    minded = [thing for thing in met if severities[thing] != "off"]
    with doubts_noted(remarks, {*severities.values()}):
        if minded and (unhurt := unhurt_states(states, work)):
            if hurting := only_by_damage(states, unhurt, minded):
                refuse_doubts(unhurt, work, minds_traps=False)
            prove_unhurt(unhurt, work, [thing for thing in minded if thing not in hurting])
            for thing in hurting:
                text = f"{label(thing)} can be reached only by taking damage"
                notes.add(met[thing], "damage-required", text, thing)
            return unhurt
    return None


def leap_remarks(thing: Thing, tale: Story) -> Iterator[str]:
    for way in tale.leaps():
        assert way.entry
        yield (
            f"the way to {label(thing)} goes from {way.place.room.name} back to "
            f"{way.entry.spot.room.name}, and assumes an earlier visit"
        )
