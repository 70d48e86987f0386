"""From the states of a game to a result for each room, and one for the whole."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from reach.analysis.findings import bounds_of, label
from reach.analysis.survey import tightest_allowed
from reach.game import chart
from reach.game.atlas import Atlas, Undecided
from reach.game.chart import Exit
from reach.game.checkpoints import passed_in
from reach.game.ledges import ledges_of
from reach.game.locks import Locks
from reach.game.notes import Notes, severity_of, told
from reach.game.pages import Page
from reach.game.rooms import Game, Room
from reach.game.rounds import rounds
from reach.game.states import States
from reach.game.stories import Leg, Story, listed, story
from reach.game.tasks import Proof, Proving, Worker
from reach.game.traps import Trap, report_traps
from reach.level.model import Point, Thing
from reach.results import TARGET_ROLES, Finding, GameResult, Jump, LevelResult, Target, held_up
from reach.search.budget import OutOfBudget
from reach.space.movers import Parked
from reach.text import count, number

MOST_STORIES = 4  # that are tried in turn, where a leg does not replay or is too tight


@dataclass(frozen=True)
class Verdict:
    game: Game
    summary: GameResult
    results: dict[Room, LevelResult]
    states: States | None = None  # None if the game could not be judged
    opens: dict[Room, int] = field(default_factory=dict)  # after how many rounds of flags
    stories: dict[Thing, Story] = field(default_factory=dict)  # to goals and forbidden places
    paths: dict[Room, list[tuple[Point, ...]]] = field(default_factory=dict)  # of those to goals
    told: dict[Finding, Story] = field(default_factory=dict)  # those of findings

    def room_at(self, path: Path) -> Room:
        return next(room for room in self.results if Path(room.path) == path)


def judge(game: Game, work: Worker, explain: bool = True) -> Verdict:
    """Without `explain`, near misses are left unmeasured."""
    try:
        exact = set[Room]()
        while True:
            try:
                return _Judge(game, work, explain, exact).verdict()
            except _TooRough as doubt:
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


class _TooRough(Exception):
    """A story dies where checkpoints are passed, or has a faulty leg from a modest search."""

    def __init__(self, rooms: set[Room]) -> None:
        self.rooms = rooms


class _Judge:
    def __init__(self, game: Game, work: Worker, explain: bool, exact: Collection[Room]) -> None:
        self._game, self._work, self._explain = game, work, explain
        self._states = States(Atlas(game, work, exact=exact))
        self._notes = Notes(self._states)
        self._remarks = defaultdict(list, {game.start.room: [*game.notes]})
        self._jumps: dict[Room, dict[Jump, None]] = defaultdict(dict)
        self._has_goal = any(game.things("goal"))
        self._stories: dict[Thing, Story] = {}
        self._paths: dict[Room, list[tuple[Point, ...]]] = defaultdict(list)
        self._assumes: dict[Thing, set[str]] = defaultdict(set)

    def verdict(self) -> Verdict:
        game, states = self._game, self._states
        traps: list[Trap] = []
        if not self._is_blocked():
            for room, thing in game.things("goal", "forbidden"):
                if states.meets(thing):
                    self._prove(room, thing)
            Locks(states, self._notes, self._work, self._explain).report()
            traps = report_traps(states, self._notes)
            self._report_damage()
            self._report_falls()
            self._report_whole()
        order, opens = rounds(states)
        results = {room: self._result(room, traps) for room in game.rooms if room.file}
        summary = GameResult(states.is_finishable, order)
        stories = self._stories, self._paths, self._notes.stories
        return Verdict(game, summary, results, states, opens, *stories)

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

    def _prove(self, room: Room, thing: Thing) -> None:
        tale, played = self._best_story(thing)
        self._stories[thing] = tale
        for leg, proof in played:
            if proof.doubt:
                raise Undecided(leg.page.room, proof.doubt)
            self._assumes[thing].update(proof.assumes)
            if thing.role == "goal":
                self._paths[leg.page.room] += proof.paths
                for jump in proof.jumps:
                    self._note_jump(leg.page.room, jump, thing)
        for way in tale.leaps():
            assert way.entry
            self._remarks[room].append(
                f"the way to {label(thing)} goes from {way.place.room.name} back to "
                f"{way.entry.spot.room.name}, and assumes an earlier visit"
            )
        if thing.role == "forbidden":
            self._report_break(room, thing, tale)

    def _best_story(self, thing: Thing) -> tuple[Story, list[tuple[Leg, Proof]]]:
        """Replayed. It ends at the thing, and has no tight jump if such a one can be found."""
        avoided, tried = set[tuple[Page, Exit]](), []
        for _ in range(MOST_STORIES):
            tale = story(self._states, self._states.touches[thing], avoided)
            played = list(self._played([leg for leg in tale.legs() if not leg.page.room.is_hub]))
            tried.append((tale, played))
            faulty = [at for at, each in enumerate(played) if any(_faults([each]))]
            pages = (played[at][0].page for at in faulty)
            rough = {page.room for page in pages if page.scene.is_modest}
            if rough := rough | passed_in(way.place.page for way in tale.ways if way.is_unsure):
                raise _TooRough(rough)
            # A leg may be to blame, or the place in which the one before it left the player.
            bad = {leg.way.key for at in faulty for leg, _ in played[max(at - 1, 0) : at + 1]}
            if bad <= avoided:
                break
            avoided |= bad
        return min(tried, key=lambda each: _faults(each[1]))

    def _played(self, legs: Sequence[Leg]) -> Iterator[tuple[Leg, Proof]]:
        """All at once, and then again each that follows a ride on a `once` mover."""
        tasks, parked = [Proving(leg.scene(()), leg.start, leg.way.exit) for leg in legs], Parked()
        for leg, task, first in zip(legs, tasks, self._work(tasks), strict=True):
            [proof] = self._work([replace(task, scene=leg.scene(parked))]) if parked else [first]
            if proof.doubt and not first.doubt:
                proof = Proof(doubt=_needed_again(leg, parked))
            yield leg, proof
            parked = leg.kept(parked + proof.started)

    def _note_jump(self, room: Room, jump: Jump, goal: Thing) -> None:
        if jump not in self._jumps[room] and _is_tight(room, jump):
            text = (
                f"the way to {label(goal)} needs a jump with a window of "
                f"{number(jump.window_ms, 0)} ms ({count(jump.window_ticks, 'tick')}), under the "
                f"{number(room.players().rules.min_window * 1000, 0)} ms of min_window"
            )
            self._notes.add(room, "tight-jump", text, jump.start)
        self._jumps[room][jump] = None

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
        hurting = (room for room, thing in game.things("hazard") if not thing.lethal)
        minded = any(severity_of(room, "damage-required") != "off" for room in game.rooms)
        if minded and any(map(states.meets, hurting)):
            unhurt = States(Atlas(game, self._work, hurt_kills=True))
            for room, thing in game.things("goal", "pickup"):
                if states.meets(thing) and not unhurt.meets(thing):
                    text = f"{label(thing)} can be reached only by taking damage"
                    self._notes.add(room, "damage-required", text, thing)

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
        findings, jumps = self._notes.findings[room], tuple(self._jumps[room])
        return LevelResult(
            room.path,
            "fail" if any(finding.severity == "error" for finding in findings) else "pass",
            ledges=ledges,
            targets=tuple(self._targets(room)),
            findings=tuple(findings),
            jumps=jumps,
            tightest_jump=min(jumps, key=lambda jump: jump.window_ticks, default=None),
            notes=tuple(dict.fromkeys(self._remarks[room])),
        )

    def _targets(self, room: Room) -> Iterator[Target]:
        for thing in room.things:
            if thing.role in TARGET_ROLES:
                yield Target(
                    thing.role,
                    thing.name,
                    thing.object_id,
                    bounds_of(thing),
                    reachable=self._states.meets(thing),
                    assumes=tuple(sorted(self._assumes[thing], reverse=True)),
                    replayed=thing in self._stories,
                )


def _needed_again(leg: Leg, parked: Parked) -> str:
    movers = " or ".join(sorted({label(leg.page.scene.things[mover]) for mover in parked}))
    return f"the only way that was found needs {movers} again, which goes just once"


def _is_tight(room: Room, jump: Jump) -> bool:
    return jump.window_ticks < tightest_allowed(room.players())


def _faults(played: Sequence[tuple[Leg, Proof]]) -> tuple[int, int]:
    """How many legs do not replay, and how many jumps are too tight."""
    tight = sum(_is_tight(leg.page.room, jump) for leg, proof in played for jump in proof.jumps)
    return sum(bool(proof.doubt) for _, proof in played), tight
