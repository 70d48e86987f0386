"""Why rooms and targets are out of reach, with each cause reported once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from reach.analysis.findings import label, reason, severity_of
from reach.analysis.misses.reason import remoteness
from reach.config.toml import spell
from reach.game.findings.broken_links import report_broken_links
from reach.game.findings.near_misses import NearMisses
from reach.game.findings.needs import Needs
from reach.game.findings.notes import Notes
from reach.game.rooms.model import Lost, Room, Spot
from reach.game.rooms.seams import seams
from reach.game.rooms.views import is_physical
from reach.game.states.states import States
from reach.game.stories.story import listed
from reach.game.work.tasks import Worker
from reach.level.model import Flags, Point, Thing
from reach.level.players import NO_FLAGS
from reach.results import Cause, Finding, Miss, as_cause
from reach.search.graph import closure
from reach.text import count, number

Reported = tuple[Room, Finding]


@dataclass(eq=False)
class Lock:
    """Where the way to some rooms, or to a target, ends."""

    room: Room
    at: Thing | Point
    beyond: Room | None = None
    needs: Flags = NO_FLAGS
    shuts: list[Room] = field(default_factory=list)

    @property
    def aim(self) -> Thing | Room:
        return self.at if isinstance(self.at, Thing) else self.beyond or self.room

    @property
    def to_sky(self) -> bool:
        """Whether it is a seam into a room with no ground. To get there would mend nothing."""
        return isinstance(self.aim, Room) and not any(
            thing.role in ("solid", "one-way") for thing in self.aim.things
        )

    @property
    def name(self) -> str:
        return label(self.at) if isinstance(self.at, Thing) else f"the way into {self.aim.name}"


class Locks:
    def __init__(self, states: States, notes: Notes, work: Worker, explain: bool) -> None:
        self._states, self._notes, self._work, self._explain = states, notes, work, explain
        self._game = states.game
        self._needs = Needs(states)
        self._reported: dict[Lock, Reported | None] = {}
        self._broken = report_broken_links(states, notes)
        self._targets = {
            thing: Lock(room, thing)
            for room, thing in self._game.things("goal", "pickup")
            if not states.meets(thing)
        }
        self._shut_by: dict[Room, Lock] = {}
        self._doors: list[Lock] = []

    def report(self) -> dict[Thing, Cause]:
        """Report all that is out of reach. Returns the finding of each missed goal and pickup."""
        if shut := [r for r in self._game.rooms if r.file and not self._states.meets(r)]:
            self._assign(shut)
        for lock in self._targets.values():
            if lock.room in self._states.by_room:
                lock.needs = self._needs.of(lock.room, lock.aim)
        for room in shut:
            lock = self._shut_by[room]
            if (cause := self._report(lock)) and cause[0] is not room:
                self._about_room(room, lock, cause)
        found = {thing: self._report(lock) for thing, lock in self._targets.items()}
        return {thing: as_cause(each[0].path, each[1]) for thing, each in found.items() if each}

    def _assign(self, shut: Sequence[Room]) -> None:
        """Assign each shut room to the first lock that it lies behind."""
        rooms, states, onward = self._game.rooms, self._states, defaultdict[Room, list[Room]](list)
        locks = [Lock(seam.room, seam.middle, seam.other) for seam in seams(rooms)]
        for room, thing in self._game.things("link"):
            end = self._game.ends[thing]
            locks.append(Lock(room, thing, end.meant if isinstance(end, Lost) else end.room))
        left = set(shut)
        for lock in locks:
            if lock.beyond and lock.beyond in left:
                onward[lock.room].append(lock.beyond)
        self._doors = [lock for lock in locks if states.meets(lock.room) and lock.beyond in left]
        for lock in self._doors:
            lock.needs = (
                NO_FLAGS if lock.at in self._broken else self._needs.of(lock.room, lock.aim)
            )
        entered = {room for some in onward.values() for room in some}
        islands = [Lock(r, self._door_of(r), r) for r in sorted(shut, key=entered.__contains__)]
        ranked = sorted(
            self._doors, key=lambda d: (d.at not in self._broken, not d.needs, d.to_sky)
        )
        for lock in (*ranked, *islands):
            if lock.beyond and lock.beyond in left:
                behind = closure([lock.beyond], lambda room: left.intersection(onward[room]))
                lock.shuts = [room for room in rooms if room in behind]
                self._shut_by |= dict.fromkeys(lock.shuts, lock)
                left.difference_update(lock.shuts)

    def _door_of(self, room: Room) -> Point:
        ends = (end for end in self._game.ends.values() if isinstance(end, Spot))
        left, top, right, bottom = room.plan.level.bounds
        middle = (left + right) / 2, (top + bottom) / 2
        return next((end.point for end in ends if end.room is room and not room.is_hub), middle)

    @cached_property
    def _switches(self) -> dict[Thing, Room]:
        """The unreached switches that a lock needs. They have no finding to say why."""
        needed = NO_FLAGS.union(*(lock.needs for lock in (*self._doors, *self._targets.values())))
        return {
            thing: room
            for room, thing in self._game.things("switch")
            if thing.gives & needed
            and room in self._states.by_room
            and not self._states.meets(thing)
        }

    @cached_property
    def _misses(self) -> NearMisses:
        """The misses of all locks and their switches. Read it only once the locks are known."""
        aims = [(lock.room, lock.aim) for lock in (*self._doors, *self._targets.values())]
        aims += [(room, switch) for switch, room in self._switches.items()]
        return NearMisses(self._states, self._work, aims if self._explain else ())

    def _report(self, lock: Lock) -> Reported | None:
        if lock not in self._reported:
            self._reported[lock] = None  # a lock that is its own cause has none
            finding = self._about_rooms(lock) if lock.shuts else self._about_target(lock)
            self._reported[lock] = (lock.room, finding) if finding else self._stand_in(lock)
        return self._reported[lock]

    def _stand_in(self, lock: Lock) -> Reported | None:
        """Report the first shut room that minds, for a lock in whose room the rule is off."""
        for room in sorted(lock.shuts, key=lambda room: room is not lock.beyond):
            if finding := self._about_room(room, lock, None):
                return room, finding
        return None

    def _about_room(self, room: Room, lock: Lock, cause: Reported | None) -> Finding | None:
        text, at = f"the room cannot be entered: {self._behind(lock)}", self._door_of(room)
        return self._notes.add(room, "room-unreachable", text, at, not cause, cause=cause)

    def _about_rooms(self, lock: Lock) -> Finding | None:
        notes = self._notes
        shut = sum(severity_of("room-unreachable", room.players()) != "off" for room in lock.shuts)
        if not shut:
            return None
        if lock.room in lock.shuts:
            text = "the room cannot be entered: no door or seam of the game leads to it"
            text += f", or to the {count(shut - 1, 'room')} beyond it" * (shut > 1)
            return notes.add(lock.room, "room-unreachable", text + self._gap(lock), lock.at)
        shuts = f"shuts {count(shut, 'room')}"
        if isinstance(lock.at, Thing) and (broken := self._broken.get(lock.at)):
            it = " It" if broken.message.endswith("?") else "; it"
            return notes.extend(lock.room, broken, f"{it} {shuts}")
        why, miss, cause = self._why(lock)
        text = f"{lock.name} {why}; it {shuts}{self._nearer(lock)}"
        return notes.add(
            lock.room, "room-unreachable", text, self._gate(lock), True, miss=miss, cause=cause
        )

    def _nearer(self, lock: Lock) -> str:
        """Words for a way into a lock's rooms that is missed by less, as it may be the one meant.

        The finding stays where it is, so that a baseline knows it whatever the jump.
        """
        doors = (d for d in self._doors if d.beyond in lock.shuts and not (d.needs or d.to_sky))
        misses = {each: miss for each in doors if (miss := self._misses.of(each.room, each.aim))}
        if lock not in misses:
            return ""
        best = min([lock, *misses], key=lambda each: remoteness(misses[each]))
        if misses[best].text == misses[lock].text:
            return ""
        where = f" in {best.room.name}" * (best.room is not lock.room)
        return f"; {best.name}{where} is missed by less{reason(misses[best])}"

    def _gap(self, lock: Lock) -> str:
        """Words for a small gap beside a shut room: maps dragged into place may not touch."""
        for room in lock.shuts:
            own = room.plan.level.bounds
            for other in self._game.meeting(room, [own], max(room.plan.level.tile_size) + 1):
                left, top, right, bottom = other.bounds_from(room)
                gap = max(left - own[2], own[0] - right, top - own[3], own[1] - bottom)
                if gap > 0 and self._states.meets(other):
                    return f"; {room.name} lies {number(gap)} px from {other.name}, so has no seam"
        return ""

    def _about_target(self, lock: Lock) -> Finding | None:
        assert isinstance(lock.at, Thing)
        miss, rule = None, f"{lock.at.role}-unreachable"
        if outer := self._shut_by.get(lock.room):
            why, cause = f"cannot be reached: {self._behind(outer)}", self._report(outer)
        else:
            why, miss, cause = self._why(lock)
        return self._notes.add(
            lock.room, rule, f"{lock.name} {why}", lock.at, True, miss=miss, cause=cause
        )

    def _behind(self, lock: Lock) -> str:
        if lock.room in lock.shuts:
            return f"nothing leads to {lock.room.name}"
        needs = f", which needs {listed(lock.needs)}" * bool(lock.needs)
        return f"it lies behind {lock.name} in {lock.room.name}{needs}"

    def _why(self, lock: Lock) -> tuple[str, Miss | None, Reported | None]:
        if lock.needs:
            return self._lack(lock)
        if lock.room not in self._states.by_room:
            text = "cannot be reached"
            if not (miss := self._misses.of(lock.room, lock.aim)):
                text += f", nor can any ledge of {lock.room.name}"
                miss = self._misses.of(lock.room, lock.room)
            return text + reason(miss), miss, None
        held = self._states.fullest(lock.room)
        if isinstance(lock.at, Thing) and (gone := lock.at.unless & held):
            return f"cannot be reached before it goes with {listed(gone, 'or')}", None, None
        miss = self._misses.of(lock.room, lock.aim)
        return "cannot be reached" + self._notes.holding(held) + reason(miss), miss, None

    def _lack(self, lock: Lock) -> tuple[str, Miss | None, Reported | None]:
        """Say which flags a lock lacks, and any miss that an ability would only make up for."""
        where, to_a_switch, cause = self._whereabouts(lock, min(lock.needs, key=self._can_be_had))
        verb = "passed" if lock.shuts else "reached"
        text = f"cannot be {verb} without {listed(lock.needs)}{where}"
        asked = lock.at.when if isinstance(lock.at, Thing) else NO_FLAGS
        is_a_jump = not cause and lock.needs <= lock.room.players.abilities - asked
        if is_a_jump and (miss := self._misses.of(lock.room, lock.aim)) and miss.needed:
            held = self._notes.holding(self._states.fullest(lock.room))
            return f"{text};{held}{reason(miss)}", miss, None
        return text, to_a_switch, cause

    def _can_be_had(self, flag: str) -> tuple[bool, str]:
        return any(self._states.meets(thing) for _, thing in self._game.givers.get(flag, ())), flag

    def _whereabouts(self, lock: Lock, flag: str) -> tuple[str, Miss | None, Reported | None]:
        name = spell(flag) if len(lock.needs) > 1 else "that"
        if self._can_be_had(flag)[0]:
            return f", and the player never brings {name} here", None, None
        room, giver = self._game.givers[flag][0]
        other = self._shut_by.get(room) or self._targets.get(giver)
        if other is lock:
            return f", and {name} lies behind its own lock, in {room.name}", None, None
        text = f", and {name} is out of reach in {room.name}"
        if giver not in self._switches:
            return text, None, self._report(other) if other else None
        if needs := self._needs.of(room, giver) - {flag}:
            return f"{text} without {listed(needs)}", None, None
        miss = self._misses.of(room, giver)
        return text + reason(miss), miss if room is lock.room else None, None

    def _gate(self, lock: Lock) -> Thing | Point:
        """The block that the missing flag would move, if that is an object; else the door."""
        if not isinstance(lock.at, Thing) or not lock.at.when & lock.needs:
            for thing in lock.room.things:
                if (
                    is_physical(thing)
                    and thing.object_id
                    and (thing.when | thing.unless) & lock.needs
                ):
                    return thing
        return lock.at
