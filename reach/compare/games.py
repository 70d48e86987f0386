"""What a change does to a game: which flags each room, key and goal needs."""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from msgspec.structs import replace

from reach.analysis.findings import label
from reach.compare.model import LevelChange
from reach.game.holdings import NONE
from reach.game.rooms.model import Room
from reach.game.stories.story import listed
from reach.game.verdict import Verdict
from reach.level.model import Flags, Thing


class Subject(NamedTuple):
    words: str
    verb: str


# For a room, and each goal and giver of flags in it: the flags on every way there; None if no way.
Needs = dict[Subject, Flags | None]


def needs_of(verdict: Verdict, room: Room) -> Needs:
    if not (states := verdict.states):
        return {}
    sets = states.sets

    def needed(what: Thing | Room) -> Flags | None:
        if (every := reduce(sets.either, states.meeting(what), NONE)) == NONE:
            return None
        always = (f for f in sets.one(every) if not sets.without(every, sets.where(frozenset([f]))))
        return frozenset(always) - verdict.game.assumed

    needs = {Subject(room.name, "entered"): needed(room)}
    for thing in room.things:
        if thing.gives or thing.role == "goal":
            subject = (
                Subject(listed(thing.gives), "had")
                if thing.gives
                else Subject(label(thing), "reached")
            )
            needs.setdefault(subject, needed(thing))
    return needs


def with_access(change: LevelChange, before: Needs, after: Needs) -> LevelChange:
    """The change with what now needs other flags. Only fewer flags "opens"; more "degrades"."""
    news = list(_news(before, after))
    kind = change.change
    if news and kind in ("same", "opens"):
        kind = "opens" if all(is_easier for _, is_easier in news) else "degrades"
    return replace(change, change=kind, access=tuple(text for text, _ in news))


def _news(before: Needs, after: Needs) -> Iterator[tuple[str, bool]]:
    for subject, now in after.items():
        (words, verb), was = subject, before.get(subject, now)
        if was is None and now is not None:
            yield f"{words} can now be {verb}", True
        elif now is None and was is not None:
            yield f"{words} can no longer be {verb}", False
        elif was is not None and now is not None:
            if was - now:
                yield f"{words} can now be {verb} without {listed(was - now, 'or')}", True
            if now - was:
                yield f"{words} can now be {verb} only with {listed(now - was)}", False
