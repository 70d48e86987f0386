"""The links that lead nowhere, or into a wall."""

from reach.analysis.findings import label
from reach.game.findings.notes import Notes
from reach.game.rooms.model import Lost, Spot
from reach.game.states.pages import Entry
from reach.game.states.states import States
from reach.level.model import Thing
from reach.results import Finding
from reach.search.nodes import tile_of
from reach.text import tile_words


def report_broken_links(states: States, notes: Notes) -> dict[Thing, Finding | None]:
    """Report the broken links. Returns each with its finding, or None where the rule is off."""
    broken = {}
    for room, thing in states.game.things("link"):
        end = states.game.ends[thing]
        if isinstance(end, Lost):
            text = f"{label(thing)} leads nowhere: {end.cause}"
        elif thing in states.walled or _is_always_walled(states, end):
            tile = tile_words(tile_of(end.room.plan.level, end.point))
            text = f"{label(thing)} arrives inside a wall, at {tile} of {end.room.name}"
        else:
            continue
        broken[thing] = notes.add(room, "link-broken", text, thing)
    return broken


def _is_always_walled(states: States, end: Spot) -> bool:
    """Whether a link's far end is in a wall whatever the flags, even if it is never taken."""
    pages = {place.page for place in states.by_room.get(end.room, ())}
    parts = {page.part_at(Entry(end)) for page in pages if page.starts_at(Entry(end))}
    return parts == {None} and not any(
        t.when or t.unless for t in end.room.things if t.role == "solid"
    )
