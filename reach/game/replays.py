"""Finds a story to each target that is met, and replays it leg by leg."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from reach.analysis.findings import label
from reach.game.chart import Exit
from reach.game.checkpoints import passed_in
from reach.game.pages import Page
from reach.game.rooms import Room
from reach.game.states import States
from reach.game.stories import Leg, Stories, Story
from reach.game.tasks import Proof, Proving, Worker
from reach.level.model import Point, Thing
from reach.space.movers import Parked

MOST_STORIES = 4  # that are tried in turn, where a leg does not replay or is too tight


class TooRough(Exception):
    """A story dies where checkpoints are passed, or has a faulty leg from a modest search."""

    def __init__(self, rooms: set[Room]) -> None:
        self.rooms = rooms


class Replay(NamedTuple):
    story: Story
    legs: list[tuple[Leg, Proof]]  # but for those in hubs

    @property
    def faults(self) -> tuple[int, int]:
        """How many legs do not replay, and how many have a jump that is too tight."""
        proofs = [proof for _, proof in self.legs]
        return sum(bool(each.doubt) for each in proofs), sum(each.is_tight for each in proofs)


def replays(states: States, work: Worker, things: Sequence[Thing]) -> dict[Thing, Replay]:
    """Each has no fault, if such a one can be found."""
    avoided, tried = set[tuple[Page, Exit]](), defaultdict[Thing, list[Replay]](list)
    for _ in range(MOST_STORIES):
        stories = Stories(states, avoided)
        tales = {thing: stories.to(states.touches[thing]) for thing in things}
        played = dict(_Playing(work, tales).replays())
        if rough := {room for replay in played.values() for room in _rough(replay)}:
            raise TooRough(rough)
        for thing, replay in played.items():
            tried[thing].append(replay)
        blamed = {thing: _blamed(replay) for thing, replay in played.items()}
        if not (things := [thing for thing, ways in blamed.items() if not ways <= avoided]):
            break
        avoided = avoided.union(*blamed.values())
    return {thing: min(some, key=lambda each: each.faults) for thing, some in tried.items()}


def _rough(replay: Replay) -> set[Room]:
    pages = (leg.page for leg, proof in replay.legs if proof.is_faulty)
    unsure = passed_in(way.place.page for way in replay.story.ways if way.is_unsure)
    return unsure | {page.room for page in pages if page.scene.is_modest}


def _blamed(replay: Replay) -> set[tuple[Page, Exit]]:
    """A leg may be at fault, or the place in which the one before it left the player."""
    legs = [leg for leg, _ in replay.legs]
    faulty = [at for at, (_, proof) in enumerate(replay.legs) if proof.is_faulty]
    return {leg.way.key for at in faulty for leg in legs[max(at - 1, 0) : at + 1]}


class _Playing:
    """A leg that several stories share is played once."""

    def __init__(self, work: Worker, tales: Mapping[Thing, Story]) -> None:
        self._work, self._tales = work, tales
        self._legs = {
            thing: [leg for leg in tale.legs() if not leg.page.room.is_hub]
            for thing, tale in tales.items()
        }
        every = dict.fromkeys(leg for legs in self._legs.values() for leg in legs)
        self._batches = defaultdict[object, list[Leg]](list)
        for leg in every:
            self._batches[_batch(leg)].append(leg)
        self._proofs: dict[tuple[Leg, Parked], Proof] = {}
        self._play(self._batches.values(), ())

    def replays(self) -> Iterator[tuple[Thing, Replay]]:
        for thing, tale in self._tales.items():
            yield thing, Replay(tale, list(self._in_order(self._legs[thing])))

    def _in_order(self, legs: Iterable[Leg]) -> Iterator[tuple[Leg, Proof]]:
        """One that follows a ride on a `once` mover is played again, with that where it went."""
        parked = Parked()
        for leg in legs:
            if (leg, parked) not in self._proofs:
                self._play([self._batches[_batch(leg)]], parked)
            proof = self._proofs[leg, parked]
            if proof.doubt and not self._proofs[leg, ()].doubt:
                proof = Proof(doubt=_needed_again(leg, parked))
            yield leg, proof
            if parked or proof.started:
                parked = leg.kept(parked + proof.started)

    def _play(self, batches: Iterable[list[Leg]], parked: Parked) -> None:
        exits = {(*some,): tuple(dict.fromkeys(leg.way.exit for leg in some)) for some in batches}
        tasks = [Proving(legs[0].scene(parked), legs[0].start, exits[legs]) for legs in exits]
        for legs, found in zip(exits, self._work(tasks), strict=True):
            proofs = dict(zip(exits[legs], found.each, strict=False))
            for leg in legs:
                self._proofs[leg, parked] = proofs.get(leg.way.exit) or Proof(doubt=found.doubt)


def _batch(leg: Leg) -> tuple[Page, Point, Exit | None]:
    """The plain touches from one start are played together."""
    exit_ = leg.way.exit
    return leg.page, leg.start, None if exit_.kind == "touch" and not exit_.is_exact else exit_


def _needed_again(leg: Leg, parked: Parked) -> str:
    movers = " or ".join(sorted({label(leg.page.scene.things[mover]) for mover in parked}))
    return f"the only way that was found needs {movers} again, which goes just once"
