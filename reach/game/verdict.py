"""From the states of a game to a result for each room, and one for the whole."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import UNSET

from reach.analysis.findings import bounds_of, label, severity_of, tight_jumps
from reach.analysis.survey import is_unsure
from reach.analysis.verdict import assumptions
from reach.game.findings.ledges import ledges_of
from reach.game.findings.left_behind import report_strandings
from reach.game.findings.locks import Locks
from reach.game.findings.notes import Notes, told
from reach.game.findings.rounds import rounds
from reach.game.findings.traps import Trap, report_traps
from reach.game.rooms.model import Game, Room
from reach.game.scenes import chart
from reach.game.states.atlas import Atlas, Undecided
from reach.game.states.states import States
from reach.game.stories.damage import least_hurt, only_by_damage, unhurt_states
from reach.game.stories.replays import Replay, TooRough, replays
from reach.game.stories.story import Story, listed, story
from reach.game.work.tasks import Line, Proof, Worker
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
    opens: dict[Room, int] = field(default_factory=dict)  # after how many rounds of flags
    replays: dict[Thing, Replay] = field(default_factory=dict)  # to the targets that are met
    paths: dict[Room, list[Line]] = field(default_factory=dict)  # of those to goals
    arcs: dict[Room, dict[Jump, Line]] = field(default_factory=dict)  # of each leg's tightest jump
    told: dict[Finding, Story] = field(default_factory=dict)  # those of findings
    missed: dict[Thing, Cause] = field(default_factory=dict)  # the findings of targets
    unhurt: States | None = None  # with every hazard deadly, if `damage-required` has needed that

    def room_at(self, path: Path) -> Room:
        return next(room for room in self.results if Path(room.path) == path)

    def story_to(self, thing: Thing, work: Worker) -> Story:
        """The one that a route tells, to a thing that is met."""
        assert self.states
        if not (proved := self.replays.get(thing)):
            return story(self.states, self.states.touches[thing])
        with suppress(Undecided, OutOfBudget):
            proved = least_hurt(
                self.unhurt or unhurt_states(self.states, work), work, thing, proved
            )
        return proved.story


def judge(game: Game, work: Worker, explain: bool = True) -> Verdict:
    """Without `explain`, near misses are left unmeasured."""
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
        if not self._is_blocked():
            self._prove()
            self._report_jumps()
            missed = Locks(states, self._notes, self._work, self._explain).report()
            traps = report_traps(states, self._notes)
            report_strandings(states, self._notes, self._work)
            self._report_damage()
            self._report_falls()
            self._report_whole()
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

    def _is_blocked(self) -> bool:
        states, start = self._states, self._game.start
        stands = (
            place.part.visits or place.room.is_hub for place in states.places if place.reached
        )
        if any(stands) or states.is_finishable:
            return False
        fate = "never gets to stand anywhere" if states.start.part.nodes else "starts inside a wall"
        spawns = (t for t in start.room.plan.spawns if t.shapes[0].bounds[:2] == start.point)
        finding = self._notes.add(
            start.room, "spawn-blocked", f"the player {fate}", next(spawns, start.point)
        )
        return bool(finding and finding.severity == "error")

    def _prove(self) -> None:
        """The ways to goals and forbidden places are each their own; those to pickups branch."""
        states = self._states
        met = {
            thing: room for room, thing in self._game.things(*TARGET_ROLES) if states.meets(thing)
        }
        pickups = [thing for thing in met if thing.role == "pickup"]
        for things in (*([thing] for thing in met if thing.role != "pickup"), pickups):
            self._replays |= replays(states, self._work, things)
        for thing, (tale, legs) in self._replays.items():
            for page, doubt in ((leg.page, proof.doubt) for leg, proof in legs if proof.doubt):
                if thing.role != "pickup" or is_unsure(page.scene.world, page.scene.physics):
                    raise Undecided(page.room, doubt)
            if thing.role != "pickup":
                self._remarks[met[thing]] += _leaps(thing, tale)
            if thing.role == "forbidden":
                self._report_break(met[thing], thing, tale)

    def _needed_legs(self) -> Iterator[tuple[Thing, Room, Proof]]:
        for thing, replay in self._replays.items():
            if thing.role != "forbidden":
                yield from ((thing, leg.page.room, proof) for leg, proof in replay.legs)

    def _report_jumps(self) -> None:
        tight = defaultdict[Room, list[tuple[Jump, Thing]]](list)
        for thing, room, proof in self._needed_legs():
            for jump in proof.jumps:
                self._jumps[room].setdefault(jump, ())
            if least := tightest(proof.jumps):
                self._jumps[room][least] = proof.arc
                tight[room] += [(least, thing)] * proof.is_tight
        for room, needs in tight.items():
            for text, jump, thing in tight_jumps(needs, room.players()):
                about = thing if thing in room.things else None
                self._notes.add(room, "tight-jump", text, jump.start, about=about)

    def _report_break(self, room: Room, thing: Thing, tale: Story) -> None:
        text, origin = f"{label(thing)} can be reached", tale.ways[-1].origin(room)
        text += f" without {listed(thing.unless, 'or')}," * bool(thing.unless)
        text += self._notes.holding(tale.held) + f", from {origin}" * bool(origin)
        steps = tale.words()
        self._notes.add(
            room,
            "forbidden-reachable",
            f"{text}; the way: {told(steps)}",
            thing,
            story=steps,
            tale=tale,
        )

    def _report_damage(self) -> None:
        game, states = self._game, self._states
        met = {thing: room for room, thing in game.things("goal", "pickup") if states.meets(thing)}
        minded = [t for t in met if severity_of("damage-required", met[t].players()) != "off"]
        self._unhurt = unhurt = unhurt_states(states, self._work) if minded else None
        for thing in only_by_damage(states, unhurt, minded) if unhurt else ():
            text = f"{label(thing)} can be reached only by taking damage"
            self._notes.add(met[thing], "damage-required", text, thing)

    def _report_falls(self) -> None:
        """One finding for each room, however many holes it has."""
        falls = [way for way in self._states.ways() if way.exit.kind == "void"]
        for room, fall in {way.place.room: way for way in reversed(falls)}.items():
            left, _, right, bottom = room.plan.level.bounds
            text, x = f"the player can fall for ever, from {fall.origin(room)}", fall.exit.end[0]
            self._notes.add(room, "endless-fall", text, (min(max(x, left), right), bottom), True)

    def _report_whole(self) -> None:
        game, states, (room, point) = self._game, self._states, self._game.start
        if not any(game.things("goal", "pickup")):
            text = "nothing was checked for reach: there is no goal and no pickup"
            self._notes.add(room, "nothing-to-reach", text, point)
        if not self._has_goal:
            self._remarks[room].append("there is no goal, so no softlock can be told")
        elif states.is_finishable and not states.surviving[states.start]:
            self._remarks[room].append("it can be finished only by dying on the way")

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
        legs = self._replays[thing].legs if thing in self._replays else []
        assumes = {role for _, proof in legs for role in proof.assumes}
        jumps = (jump for leg, proof in legs if leg.page.room is room for jump in proof.jumps)
        return Target(
            thing.role,
            thing.name,
            thing.object_id,
            bounds_of(thing),
            reachable=self._states.meets(thing),
            assumes=tuple(sorted(assumes, reverse=True)),
            tightest_jump=tightest(jumps),
            replayed=thing in self._replays and not any(each.doubt for _, each in legs),
        )


def _leaps(thing: Thing, tale: Story) -> Iterator[str]:
    for way in tale.leaps():
        assert way.entry
        yield (
            f"the way to {label(thing)} goes from {way.place.room.name} back to "
            f"{way.entry.spot.room.name}, and assumes an earlier visit"
        )
