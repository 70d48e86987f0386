"""From the states of a game to a result for each room, and one for the whole."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import UNSET

from reach.analysis.findings import thing_bounds, tight_jumps
from reach.analysis.verdict import RUSHED, assumptions
from reach.game.findings.doubts import refuse_doubts
from reach.game.findings.ledges import ledges_of
from reach.game.findings.left_behind import report_strandings
from reach.game.findings.locks import Locks
from reach.game.findings.notes import Notes
from reach.game.findings.rounds import rounds
from reach.game.findings.targets import leap_remarks, report_damage, report_forbidden
from reach.game.findings.traps import Trap, report_traps
from reach.game.findings.whole import (
    ending_remarks,
    report_blocked_start,
    report_falls,
    report_nothing_to_reach,
)
from reach.game.rooms.model import Game, Room
from reach.game.scenes import chart
from reach.game.states.atlas import Atlas, Undecided
from reach.game.states.states import States
from reach.game.stories.damage import least_hurt, unhurt_states
from reach.game.stories.replays import Replay, TooRough, refuse_unproved, replays
from reach.game.stories.story import Story, story
from reach.game.work.tasks import Line, Worker
from reach.level.model import Thing
from reach.results import (
    TARGET_ROLES,
    Cause,
    Finding,
    GameResult,
    Jump,
    LevelResult,
    Target,
    held_up,
    tightest,
)
from reach.search.budget import OutOfBudget


@dataclass(frozen=True)
class Verdict:
    game: Game
    summary: GameResult
    results: dict[Room, LevelResult]
    states: States | None = None  # None if the game could not be judged
    opens: dict[Room, int] = field(default_factory=dict)  # rounds of flags before each is entered
    replays: dict[Thing, Replay] = field(default_factory=dict)  # to the targets that are met
    paths: dict[Room, list[Line]] = field(default_factory=dict)  # of the replays to goals
    arcs: dict[Room, dict[Jump, Line]] = field(default_factory=dict)  # of each leg's tightest jump
    told: dict[Finding, Story] = field(default_factory=dict)  # the story of each finding with one
    missed: dict[Thing, Cause] = field(default_factory=dict)  # the findings of targets
    unhurt: States | None = None  # with every hazard deadly, if `damage-required` has needed that

    def room_at(self, path: Path) -> Room:
        return next(room for room in self.results if Path(room.path) == path)

    def story_to(self, thing: Thing, work: Worker) -> Story:
        """The story that a route tells, to a thing that is met."""
        assert self.states
        if not (proved := self.replays.get(thing)):
            return story(self.states, self.states.touches[thing])
        with suppress(Undecided, OutOfBudget):
            proved = least_hurt(
                self.unhurt or unhurt_states(self.states, work), work, thing, proved
            )
        return proved.story


def judge(game: Game, work: Worker, explain: bool = True) -> Verdict:
    """The verdict on a game. Without `explain`, near misses are left unmeasured."""
    try:
        exact = set[Room]()
        while True:
            try:
                return _Judge(game, work, explain, exact).verdict()
            except TooRough as doubt:
                exact |= doubt.rooms
    except Undecided as doubt:
        culprit, reason = doubt.room, str(doubt)
    except OutOfBudget:
        culprit = game.start.room
        reason = "the game's flags depend on each other in too many ways; put some in game.assume"
    results = {
        room: LevelResult(
            room.path,
            "inconclusive",
            reason if room is culprit else held_up(f"{culprit.path}: {reason}"),
        )
        for room in game.rooms
        if room.file
    }
    return Verdict(game, GameResult(None), results)


class _Judge:
    def __init__(self, game: Game, work: Worker, explain: bool, exact: Collection[Room]) -> None:
        self._game, self._work, self._explain = game, work, explain
        self._states = States(Atlas(game, work, exact=exact))
        self._notes = Notes(self._states)
        self._remarks = defaultdict(list, {game.start.room: [*game.notes]})
        self._jumps = defaultdict[Room, dict[Jump, Line]](dict)  # with the arcs that are known
        self._has_goal = any(game.things("goal"))
        self._replays: dict[Thing, Replay] = {}
        self._unhurt: States | None = None

    def verdict(self) -> Verdict:
        game, states = self._game, self._states
        traps, missed = list[Trap](), dict[Thing, Cause]()
        if not report_blocked_start(states, self._notes):
            refuse_doubts(states, self._work)
            self._prove()
            self._report_jumps()
            missed = Locks(states, self._notes, self._work, self._explain).report()
            traps = report_traps(states, self._notes)
            report_strandings(states, self._notes, self._work)
            remarks = self._remarks[game.start.room]
            self._unhurt = report_damage(states, self._notes, remarks, self._work)
            report_falls(states, self._notes)
            report_nothing_to_reach(game, self._notes)
            remarks += ending_remarks(states)
        order, opens = rounds(states)
        results = {room: self._result(room, traps) for room in game.rooms if room.file}
        return Verdict(
            game,
            GameResult(states.is_finishable, order, UNSET if self._has_goal else True),
            results,
            states,
            opens,
            self._replays,
            self._paths(),
            self._jumps,
            self._notes.stories,
            missed,
            self._unhurt,
        )

    def _paths(self) -> dict[Room, list[Line]]:
        paths = defaultdict[Room, list[Line]](list)
        for goal in (thing for thing in self._replays if thing.role == "goal"):
            for leg, proof in least_hurt(self._unhurt, self._work, goal, self._replays[goal]).legs:
                paths[leg.page.room] += proof.paths
        return paths

    def _prove(self) -> None:
        """Replay a story to each target that is met. Only those to pickups share beginnings."""
        states = self._states
        met = {
            thing: room for room, thing in self._game.things(*TARGET_ROLES) if states.meets(thing)
        }
        pickups = [thing for thing in met if thing.role == "pickup"]
        for things in (*([thing] for thing in met if thing.role != "pickup"), pickups):
            self._replays |= replays(states, self._work, things)
        refuse_unproved(self._replays)
        for thing, (tale, *_) in self._replays.items():
            if thing.role != "pickup":
                self._remarks[met[thing]] += leap_remarks(thing, tale)
            if thing.role == "forbidden":
                report_forbidden(self._notes, met[thing], thing, tale)

    def _report_jumps(self) -> None:
        tight = defaultdict[Room, list[tuple[Jump, Thing]]](list)
        for thing, replay in self._replays.items():
            jumps = replay.jumps if thing.role != "forbidden" else ()
            for room, jump, arc, is_tight, is_rushed in jumps:
                self._jumps[room][jump] = arc or self._jumps[room].get(jump, ())
                tight[room] += [(jump, thing)] * is_tight
                self._remarks[room] += [RUSHED] * is_rushed
        for room, needs in tight.items():
            for text, jump, thing in tight_jumps(needs, room.players()):
                about = thing if thing in room.things else None
                self._notes.add(room, "tight-jump", text, jump.start, about=about)

    def _result(self, room: Room, traps: Sequence[Trap]) -> LevelResult:
        ledges = tuple(ledges_of(self._states, room, traps, self._has_goal))
        for ledge in (ledge for ledge in ledges if not ledge.reachable):
            middle = chart.Ledge(ledge.points, None).middle
            self._notes.add(room, "ledge-unreachable", "a ledge cannot be reached", middle, True)
        if room in self._states.by_room:
            self._remarks[room] += self._states.widest(room)[0].chart.notes
        findings, jumps = self._notes.findings[room], tuple(self._jumps[room])
        targets = tuple(self._target(room, t) for t in room.things if t.role in TARGET_ROLES)
        return LevelResult(
            room.path,
            "fail" if any(finding.severity == "error" for finding in findings) else "pass",
            ledges=ledges,
            targets=targets,
            findings=tuple(findings),
            jumps=jumps,
            tightest_jump=tightest(jumps),
            notes=(*dict.fromkeys(self._remarks[room]), *assumptions(targets)),
        )

    def _target(self, room: Room, thing: Thing) -> Target:
        assert thing.role in TARGET_ROLES
        legs = replay.legs if (replay := self._replays.get(thing)) else []
        assumes = {role for _, proof in legs for role in proof.assumes}
        jumps = (each.jump for each in (replay.jumps if replay else ()) if each.room is room)
        return Target(
            thing.role,
            thing.name,
            thing.object_id,
            thing_bounds(thing),
            reachable=self._states.meets(thing),
            assumes=tuple(sorted(assumes, reverse=True)),
            tightest_jump=tightest(jumps),
            replayed=thing in self._replays and not any(each.doubt for _, each in legs),
        )
