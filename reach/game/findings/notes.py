"""Findings, as they are gathered for the rooms of a game."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from msgspec import structs

from reach.analysis.findings import finding_at, thing_bounds
from reach.game.rooms.model import Room, Spot
from reach.game.states.states import States
from reach.game.stories.story import Story, listed
from reach.level.geometry import bottom_centre
from reach.level.model import Flags, Point, Thing, rounded
from reach.results import Finding, as_cause

MOST_TOLD = 12  # steps of a story in a message


class Notes:
    def __init__(self, states: States) -> None:
        self._states = states
        self.findings: dict[Room, list[Finding]] = defaultdict(list)
        self.stories: dict[Finding, Story] = {}  # of the findings that tell one
        self._excused: set[Finding] = set()  # those that an unmodelled thing may undo

    def add(
        self,
        room: Room,
        rule: str,
        text: str,
        at: Thing | Point,
        soft: bool = False,
        tale: Story | None = None,
        about: Thing | None = None,
        **more: Any,
    ) -> Finding | None:
        """Add a finding and return it, or None if its rule is off.

        A `soft` one says that something is out of reach, which an unmodelled thing may undo,
        and with it all that it is the `cause` of. One at a point may be `about` a thing there.
        """
        home, unknowns = self._unknowns.get(room, (room, [])) if soft else (room, [])
        where = f" in {home.name}" * (home is not room)
        thing = at if isinstance(at, Thing) else about
        point = rounded(bottom_centre(thing_bounds(at)) if isinstance(at, Thing) else at)
        level, settings = room.plan.level, room.players()
        finding = finding_at(point, rule, text, level, settings, thing, unknowns, where)
        if not finding:
            return None
        there, cause = more.pop("cause", None) or (room, None)
        if is_excused := bool(unknowns) or cause in self._excused:
            finding = structs.replace(finding, severity="warning")
        # A finding is folded under its cause, where a warning would hide an error.
        if cause and (cause.severity == "error" or finding.severity != "error"):
            more["cause"] = as_cause(there.path, cause)
        self.findings[room].append(finding := structs.replace(finding, **more))
        if is_excused:
            self._excused.add(finding)
        if tale:
            self.stories[finding] = tale
        return finding

    @cached_property
    def _unknowns(self) -> dict[Room, tuple[Room, list[Thing]]]:
        """The unmodelled things that may open a way in each room, and where they lie.

        They count one room on, by a seam or a door that is not reached. If they counted further,
        one crate would excuse a whole game.
        """
        states, own = self._states, defaultdict[Room, list[Thing]](list)
        for room, thing in states.game.things("unmodelled"):
            if states.meets(thing):
                own[room].append(thing)
        onward = [(room, seam.other) for room in own for seam in states.atlas.doorways[room]]
        for room, door in states.game.things("link"):
            end = states.game.ends[door]
            if room in own and isinstance(end, Spot) and not states.meets(door):
                onward.append((room, end.room))
        homes = {beyond: room for room, beyond in onward} | {room: room for room in own}
        return {room: (home, own[home]) for room, home in homes.items()}

    def extend(self, room: Room, finding: Finding, more: str) -> Finding:
        findings, longer = (
            self.findings[room],
            structs.replace(finding, message=finding.message + more),
        )
        findings[findings.index(finding)] = longer
        return longer

    def holding(self, held: Flags) -> str:
        """Words such as ' with "boots"'. Empty in a game that has no flags."""
        if not self._states.game.flags:
            return ""
        return f" with {listed(held)}" if held else " with no flag"


def told(story: Sequence[str]) -> str:
    left_out = len(story) - MOST_TOLD
    steps = (
        [story[0], f"{left_out + 1} more steps", *story[left_out + 2 :]] if left_out > 1 else story
    )
    return ", ".join(steps)
