"""A route as JSON, and as steps that a person can follow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from reach.analysis.analyse import Analysis
from reach.route.pilot import SETTLE
from reach.route.play import Leg, Route
from reach.simulator.player import Input, Player
from reach.space.faces import FIXED, NONE
from reach.text import count, number, tile_words


@dataclass
class Run:
    first: int
    given: Input
    ticks: int = 1


def route_json(route: Route) -> dict[str, object]:
    path = route.path
    inputs = []
    for run in runs_of(route.inputs):
        given = run.given
        entry: dict[str, object] = {
            "ticks": run.ticks,
            "move": int(given.move) if given.move in (-1, 0, 1) else given.move,
            "press": sorted(given.press),
            "release": sorted(given.release),
        }
        if given.station != FIXED:
            entry["assumed"] = {
                "mover": "ride" if given.ride_to else "wait",
                "at": path[run.first + 1],
            }
        if given.link != NONE:
            entry["link_to"] = path[run.first + 1]
        inputs.append(entry)
    jumps = [leg.jump for leg in route.legs if leg.jump]
    return {"version": 1, "start": path[0], "end": path[-1], "inputs": inputs, "jumps": jumps}


def route_text(route: Route, analysis: Analysis) -> str:
    teller = _Teller(analysis)
    steps = [step for leg in route.legs if (step := "; ".join(teller.tell(leg)))]
    start, end = route.states[0], route.states[-1]
    ticks = len(route.inputs)
    duration = f"{teller.time(ticks)} ({count(ticks, 'tick')})"
    heading = f"From {teller.tile(start)} to {teller.tile(end)} in {duration}"
    return "\n".join([heading, *(f"{index:3}. {step}" for index, step in enumerate(steps, 1))])


def runs_of(inputs: Sequence[Input]) -> list[Run]:
    runs: list[Run] = []
    for tick, given in enumerate(inputs):
        if runs and given == Input(runs[-1].given.move) and runs[-1].given.station == FIXED:
            runs[-1].ticks += 1
        else:
            runs.append(Run(tick, given))
    return runs


@dataclass(frozen=True)
class _Teller:
    analysis: Analysis

    def tell(self, leg: Leg) -> Iterator[str]:
        start, end = leg.states[0], leg.states[-1]
        if any(given.ride_to for given in leg.inputs):
            yield f"ride the mover to {self.tile(end)} (assumed)"
            return
        if len(leg.inputs) == 1 and (start.x, start.y) == (end.x, end.y):
            return
        take_off = leg.states[leg.take_off]
        if any("use" in given.press for given in leg.inputs):
            yield f"use the link at {self.tile(start)}"
        elif self.analysis.world.is_moving(start.floor):
            yield from self._ride(leg)
        elif take_off.x != start.x:
            yield from self._approach(leg)
        still = takewhile(lambda state: state[:2] == take_off[:2], leg.states[leg.take_off :: -1])
        if take_off.clock and (ticks := len(list(still)) - 1) > SETTLE:
            yield f"wait {self.time(ticks)} for the mover"
        yield from self._flight(leg)
        if any(given.station != FIXED for given in leg.inputs):
            yield f"land on the mover when it is at {self.tile(end)} (assumed)"
        elif leg.take_off < len(leg.inputs):
            verb = (
                "land at" if _flies(leg) and end.floor != NONE and not end.finished else "arrive at"
            )
            window = f" (window {number(leg.jump.window_ms, 0)} ms)" if leg.jump else ""
            yield f"{verb} {self.tile(end)}{window}"

    def _ride(self, leg: Leg) -> Iterator[str]:
        if walked := sum(given.move for given in leg.inputs[: leg.take_off]):
            yield f"go {_side(walked)} on the mover"
        if leg.take_off:
            yield f"ride {self.time(leg.take_off)} to {self.tile(leg.states[leg.take_off])}"

    def _approach(self, leg: Leg) -> Iterator[str]:
        """Describe the walk before a flight. With momentum it ends in a run-up from rest."""
        walk, start = leg.states[: leg.take_off + 1], leg.states[0]
        if self.analysis.physics.has_momentum:
            still = next(state for state in reversed(walk) if state.vx == 0)
            if still.x != start.x:
                yield f"go {_side(still.x - start.x)} and stop at {self.tile(still)}"
            start = still
        if walk[-1].x != start.x:
            yield f"run {_side(walk[-1].x - start.x)}"

    def _flight(self, leg: Leg) -> Iterator[str]:
        ticks = range(leg.take_off, len(leg.inputs))
        last_in_air = max((tick for tick in ticks if leg.states[tick].floor == NONE), default=0)
        move = leg.inputs[leg.take_off - 1].move if leg.take_off else 0
        for tick in range(leg.take_off, min(max(last_in_air, leg.take_off) + 1, len(leg.inputs))):
            given, before, after = leg.inputs[tick], leg.states[tick], leg.states[tick + 1]
            events = (
                [f"{after.did} at {self.tile(before)}{self._hold(leg, tick)}"] if after.did else []
            )
            if not after.did:
                events += [f"hold {key}" for key in sorted(given.press - {"jump"})]
            if given.move != move:
                events.append(_steering(given.move))
            if before.floor != NONE and after.floor == NONE and not after.did:
                events.append(f"step off at {self.tile(before)}")
            since = f"at {self.time(tick - leg.take_off)} " if tick > leg.take_off else ""
            yield from [since + ", ".join(events)] if events else []
            move = given.move

    def _hold(self, leg: Leg, pressed: int) -> str:
        """How long the jump button stays down, where that matters."""
        if "jump" not in leg.inputs[pressed].press or not self.analysis.physics.jump.is_variable:
            return ""
        for tick in range(pressed, len(leg.inputs)):
            given, before = leg.inputs[tick], leg.states[tick].motion
            if tick > pressed and ("jump" in given.press or not before.holding or before.vy >= 0):
                break
            if "jump" in given.release:
                return f", hold {self.time(tick - pressed)}" if tick > pressed else ", a tap"
        return ", held"

    def tile(self, player: Player) -> str:
        return tile_words(self.analysis.nodes.tile((player.x, player.y)))

    def time(self, ticks: int) -> str:
        return f"{number(ticks * self.analysis.physics.dt, 2)} s"


def _flies(leg: Leg) -> bool:
    return any(state.floor == NONE for state in leg.states[leg.take_off :])


def _side(amount: float) -> str:
    return "right" if amount > 0 else "left"


def _steering(move: float) -> str:
    if not move:
        return "centre the stick"
    return f"steer {_side(move)}" + ("" if abs(move) == 1 else f" at {number(abs(move) * 100, 0)}%")
