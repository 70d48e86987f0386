"""Finds a story to each target that is met, and replays it leg by leg."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from msgspec import structs

from reach.analysis.findings import label
from reach.analysis.survey import replays_pickups
from reach.game.rooms.model import Room
from reach.game.states.atlas import Undecided
from reach.game.states.checkpoints import passed_in
from reach.game.states.pages import Page
from reach.game.states.states import States
from reach.game.stories.story import Leg, Sequel, Stories, Story
from reach.game.work.tasks import Line, Proof, Proving, Worker
from reach.level.model import Point, Thing, moved
from reach.results import Jump, tightest
from reach.search.budget import AMPLE
from reach.space.timetable import Parked

MOST_STORIES = 4  # that are tried in turn, where a leg does not replay or is too tight


class TooRough(Exception):
    """A story dies where checkpoints are passed, or has a faulty leg from a modest search."""

    def __init__(self, rooms: set[Room]) -> None:
        self.rooms = rooms


class Placed(NamedTuple):
    """A jump in the room where it takes off, which may lie just over a seam from its leg's."""

    room: Room
    jump: Jump
    arc: Line  # empty unless the jump is the tightest in its leg
    is_tight: bool
    is_rushed: bool


class Replay(NamedTuple):
    story: Story
    legs: list[tuple[Leg, Proof]]  # except those in hubs
    jumps: list[Placed]

    @property
    def faults(self) -> tuple[int, int]:
        """How many legs do not replay, and how many have a jump that is too tight."""
        proofs = [proof for _, proof in self.legs]
        return sum(bool(each.doubt) for each in proofs), sum(each.is_tight for each in proofs)

    @property
    def window(self) -> float:
        """The window of the tightest jump, in milliseconds. All ample ones count as equal."""
        windows = (jump.window_ms for _, proof in self.legs for jump in proof.jumps)
        return min([1000 * AMPLE, *windows])


def replays(
    states: States, work: Worker, things: Sequence[Thing], may_die: bool = True
) -> dict[Thing, Replay]:
    """A replay to each thing, faultless if one is found. With `may_die`, it may die to be so."""
    playing = _Playing(work)
    avoided, tried = set[Hashable](), defaultdict[Thing, list[Replay]](list)
    for _ in range(MOST_STORIES):
        stories = Stories(states, avoided)
        tales = {thing: stories.to(states.touches[thing]) for thing in things}
        tales = {t: tale for t, tale in tales.items() if may_die or not (tale.dies and tried[t])}
        played = playing.replays(tales)
        if rough := {room for replay in played.values() for room in _rough(replay)}:
            raise TooRough(rough)
        for thing, replay in played.items():
            tried[thing].append(replay)
        blamed = {thing: _blamed(replay) for thing, replay in played.items()}
        if not (things := [thing for thing, ways in blamed.items() if not ways <= avoided]):
            break
        avoided = avoided.union(*blamed.values())
    return {thing: min(some, key=lambda each: each.faults) for thing, some in tried.items()}


def refuse_unproved(played: Mapping[Thing, Replay]) -> None:
    """Raise Undecided if a leg did not replay. For a pickup, only where the search is unsure."""
    for thing, replay in played.items():
        for page, doubt in ((leg.page, proof.doubt) for leg, proof in replay.legs if proof.doubt):
            if thing.role != "pickup" or replays_pickups(page.scene.things, page.scene.physics):
                raise Undecided(page.room, doubt)


def _rough(replay: Replay) -> set[Room]:
    pages = (leg.page for leg, proof in replay.legs if proof.is_faulty)
    unsure = passed_in(way.place.page for way in replay.story.ways if way.is_unsure)
    return unsure | {page.room for page in pages if page.scene.is_modest}


def _blamed(replay: Replay) -> set[Hashable]:
    """The errands and sequels to avoid: each faulty leg, and the one that led to its start."""
    errands = [leg.way.errand for leg, _ in replay.legs]
    faulty = [at for at, (_, proof) in enumerate(replay.legs) if proof.is_faulty]
    pairs = zip(errands, errands[1:], replay.legs[1:], strict=False)
    sequels = {Sequel(before, after) for before, after, (_, proof) in pairs if proof.doubt}
    return {*sequels, *(errand for at in faulty for errand in errands[max(at - 1, 0) : at + 1])}


class _Playing:
    """A leg that several stories share is played once."""

    def __init__(self, work: Worker) -> None:
        self._work = work
        self._proofs: dict[tuple[Point, Hashable, Parked], Proof] = {}
        self._batches: dict[Hashable, dict[Hashable, Leg]] = {}  # each by errand
        self._placed = cache(_placed)

    def replays(self, tales: Mapping[Thing, Story]) -> dict[Thing, Replay]:
        legs = {
            thing: [leg for leg in tale.legs() if not leg.page.room.is_hub]
            for thing, tale in tales.items()
        }
        every = dict.fromkeys(leg for some in legs.values() for leg in some)
        for leg in every:
            self._batches.setdefault(_batch(leg), {}).setdefault(leg.way.errand, leg)
        self._play(every, ())
        return {thing: self._replay(tales[thing], legs[thing]) for thing in tales}

    def _replay(self, tale: Story, legs: Iterable[Leg]) -> Replay:
        played = [*self._in_order(legs)]
        jumps = [each for leg, proof in played for each in self._placed(leg.page, proof)]
        return Replay(tale, played, jumps)

    def _in_order(self, legs: Iterable[Leg]) -> Iterator[tuple[Leg, Proof]]:
        """Each leg and its proof. One after a `once` mover's ride is replayed with that parked."""
        parked = Parked()
        for leg in legs:
            proof = first = self._proofs[*_which(leg), ()]
            if parked:
                self._play([leg], parked)
                proof = self._proofs[*_which(leg), parked]
            if proof.doubt and not first.doubt:
                proof = Proof(doubt=_needed_again(leg, parked))
            yield leg, proof
            if parked or proof.started:
                parked = leg.kept(parked + proof.started)

    def _play(self, legs: Iterable[Leg], parked: Parked) -> None:
        """Prove the legs that have no proof yet, each with the rest of its batch."""

        def is_new(leg: Leg) -> bool:
            return (*_which(leg), parked) not in self._proofs

        keys = dict.fromkeys(map(_batch, filter(is_new, legs)))
        batches = [[*filter(is_new, self._batches[key].values())] for key in keys]
        tasks = [
            Proving(some[0].scene(parked), some[0].start, tuple(leg.way.exit for leg in some))
            for some in batches
        ]
        for some, found in zip(batches, self._work(tasks), strict=True):
            proofs = found.each or [Proof(doubt=found.doubt)] * len(some)
            for leg, proof in zip(some, proofs, strict=True):
                self._proofs[*_which(leg), parked] = proof


def _placed(page: Page, proof: Proof) -> list[Placed]:
    least, placed = tightest(proof.jumps), []
    for jump in proof.jumps:
        arc, is_tight = (proof.arc, proof.is_tight) if jump is least else ((), False)
        if (room := page.spot(jump.start).room) is not page.room:
            move = partial(moved, shift=room.offset_of(page.room))
            jump = structs.replace(jump, start=move(jump.start), end=move(jump.end))
            arc = tuple(map(move, arc))
        placed.append(Placed(room, jump, arc, is_tight, is_tight and proof.is_rushed))
    return placed


def _which(leg: Leg) -> tuple[Point, Hashable]:
    return leg.start, leg.way.errand


def _batch(leg: Leg) -> Hashable:
    """The key of a leg's batch. The plain touches from one start are played together."""
    exit_ = leg.way.exit
    return (leg.page, leg.start) if exit_.kind == "touch" and not exit_.is_exact else _which(leg)


def _needed_again(leg: Leg, parked: Parked) -> str:
    movers = " or ".join(sorted({label(leg.page.scene.things[mover]) for mover in parked}))
    return f"the only way that was found needs {movers} again, which goes just once"
