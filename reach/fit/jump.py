"""Finds the settings of the jump: the full arc under each integrator, then the release."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from reach.fit.curves import FoundCurves
from reach.fit.flights import Flight, Jumped
from reach.fit.keys import (
    AFTER_RELEASE,
    CUT,
    FALL,
    GRAVITY,
    MIN_HEIGHT,
    NUMBERS,
    RELEASE_SPEED,
    RELEASES,
    SPEED,
    TERMINAL,
    Found,
    roundings,
    without,
)
from reach.fit.recording import Recording
from reach.fit.replay import stray_limit
from reach.fit.stretch import LEAST_NOISE, MOST_TICKS, SIGNIFICANT, rms
from reach.fit.trials import TIE, Fitter, Trial, best_of, height_of
from reach.moves.arc import Integrator
from reach.units import EPSILON

MOST_FLIGHTS = 24


@dataclass(frozen=True)
class JumpFit:
    found: Found
    rival_integrators: list[str]  # they fit as well, with other numbers
    rival_releases: list[str]


def fit_jump(recording: Recording, flights: list[Flight]) -> JumpFit:
    longest_first = sorted(_sample(flights), key=lambda flight: -flight.whole.length)
    fitter = Fitter(longest_first, recording.noise)
    rough = _rough(recording, fitter.loose)
    trials = [
        trial for full in _full_arcs(recording, fitter, rough) for trial in _releases(fitter, full)
    ]
    fitter = replace(fitter, cap=stray_limit(recording, best_of(trials).replays))
    trials = [fitter.tried(trial.found) for trial in _near_best(trials, 10 * SIGNIFICANT)]
    trials = [_simplified(fitter, trial) for trial in _near_best(trials, 3 * SIGNIFICANT)]
    ties = _near_best(trials, TIE)
    if recording.jump is None:
        ties = [_under_ceilings(fitter, trial) for trial in ties]
        ties = [trial for trial in ties if not trial.found.keys() & RELEASES] or ties
    fewest = min(_mistimed(fitter, trial) for trial in ties)
    best, *rivals = (trial for trial in ties if _mistimed(fitter, trial) == fewest)
    found = _landing_on_its_tick(_rounded(fitter, best), recording.noise)
    integrators = dict.fromkeys(rival.found["integrator"] for rival in rivals)
    integrators.pop(found["integrator"], None)
    releases = [key for key in RELEASES if any(key in rival.found for rival in rivals)]
    if found.get(CUT) == 0:  # all kinds agree on a dead stop
        releases = []
    order = ("tick_rate", "integrator", SPEED, GRAVITY, FALL, *RELEASES, AFTER_RELEASE, TERMINAL)
    return JumpFit(
        {key: found[key] for key in order if key in found},
        list(integrators),
        [key for key in releases if key not in found],
    )


def _near_best(trials: list[Trial], margin: float) -> list[Trial]:
    limit = best_of(trials).score + margin
    return [trial for trial in trials if trial.score <= limit]


def _rough(recording: Recording, fitter: Fitter) -> Trial:
    """A first fit, near enough to tell the full jumps from the short ones."""
    jumps = sorted((f for f in fitter.flights if f.is_jump), key=lambda flight: -flight.height)
    guesses = [_guess(recording, jump) for jump in _of_different_heights(jumps)]

    def refined(guesses: Iterable[Found]) -> Trial:
        released = (_released(guess, key, 4)[1:] for guess in guesses for key in RELEASES)
        return fitter.refined(*(start for starts in released for start in starts))

    trial, highest = refined(guesses), jumps[0].whole
    if recording.jump is None or jumps[0].held_for is None:
        return trial
    # Even the highest jump was cut short, so only its first ticks show the launch speed.
    launch = float(-np.min(np.diff(highest.values) / np.diff(highest.ticks))) * recording.tick_rate
    higher = [guesses[0] | {SPEED: launch, GRAVITY: guesses[0][FALL] * share} for share in (0.5, 1)]
    return best_of([trial, refined(higher)])


def _full_arcs(recording: Recording, fitter: Fitter, rough: Trial) -> list[Found]:
    """The jump with the button held, under each integrator that may be the game's."""
    plain = without(rough.found, *RELEASES)
    held = replace(fitter, flights=[flight.held for flight in fitter.flights])
    pairs = zip(held.flights, held.loose.tried(plain).replays, rough.replays, strict=True)
    full = [f for f, as_held, free in pairs if rms(as_held.errors) < 2 * rms(free.errors) + 0.1]
    if not any(flight.is_jump for flight in full):
        return [_under(name, plain) for name in get_args(Integrator)]
    held = replace(held, flights=full)
    fastest = _fastest_fall(recording, fitter.flights)
    free = held.loose.refined(plain)
    limited = held.loose.refined(*(free.found | {TERMINAL: fastest * s} for s in (0.9, 0.98)))
    trials = []
    for name in get_args(Integrator):
        near = held.loose.refined(_under(name, limited.found))
        trials.append(_simplified(held, held.settled(near.found), [(TERMINAL,)]))
    return [trial.found for trial in _near_best(trials, 2 * SIGNIFICANT)]


def _under(integrator: Integrator, found: Found) -> Found:
    """The settings under another integrator, with the launch speed that gives the same rise."""
    moved = found | {"integrator": integrator}
    before, after = (FoundCurves(each)(Jumped(None), 2)[1] for each in (found, moved))
    return moved | {SPEED: found[SPEED] + float(after - before) * found["tick_rate"]}


def _releases(fitter: Fitter, full: Found) -> list[Trial]:
    """A trial with no release, and the best trial of each kind of release that comes near."""
    unreleased = fitter.tried(full)
    exact = max(1.5 * fitter.noise, LEAST_NOISE)
    short = [
        flight
        for flight, replay in zip(fitter.flights, unreleased.replays, strict=True)
        if flight.is_jump and list(flight.whole.names) != [Jumped(None)]
        if replay.is_blocked or rms(replay.errors) > exact
    ]
    if not short:
        return [unreleased]
    sizer = replace(fitter, flights=short, keys=RELEASES)

    def sized(*starts: Found) -> Trial:
        near = sizer.loose.retimed(sizer.loose.refined(*starts))
        return sizer.retimed(sizer.settled(near.found))

    trials = [sized(*_released(full, key, 10)) for key in RELEASES]
    ways = [trials[-1].found | {AFTER_RELEASE: way} for way in ("rise", "release")]
    if best_of(map(sizer.tried, ways)).score < trials[-1].score or _is_poor(trials, exact):
        trials[-1] = best_of(
            [trials[-1], *(sized(*_released(way, MIN_HEIGHT, 10)) for way in ways)]
        )
    near = _near_best(trials, 3 * SIGNIFICANT)
    return [unreleased, *(fitter.refined(trial.found) for trial in near)]


def _is_poor(trials: list[Trial], exact: float) -> bool:
    """Whether no kind of release explains the short jumps without calling on ceilings."""
    replays = best_of(trials).replays
    return any(r.release is not None and (r.is_blocked or rms(r.errors) > exact) for r in replays)


def _mistimed(fitter: Fitter, trial: Trial) -> int:
    """How many jumps are let go on another tick than the recording says."""
    pairs = zip(fitter.flights, trial.replays, strict=True)
    let_go = [(flight.held_for, replay) for flight, replay in pairs if flight.held_for is not None]
    if trial.found.keys() & RELEASES:
        return sum(held_for != replay.release for held_for, replay in let_go)
    return sum(replay.is_blocked for _, replay in let_go)


def _simplified(
    fitter: Fitter,
    trial: Trial,
    groups: Iterable[tuple[str, ...]] = ((TERMINAL,), (FALL,), (*RELEASES, AFTER_RELEASE)),
) -> Trial:
    """The trial, less each group of keys that it fits better without, given their penalty."""
    for keys in groups:
        if trial.found.keys() & keys:
            simpler = fitter.tried(without(trial.found, *keys))
            if simpler.score < trial.score + 20 * SIGNIFICANT:
                trial = best_of([trial, fitter.refined(simpler.found)])
    return trial


def _under_ceilings(fitter: Fitter, trial: Trial) -> Trial:
    """The trial without its release, if ceilings explain as much: a false one passes bad levels."""
    plain = fitter.tried(without(trial.found, *RELEASES, AFTER_RELEASE))
    more = sum(r.is_blocked for r in plain.replays) - sum(r.is_blocked for r in trial.replays)
    if plain.score - more * SIGNIFICANT < trial.score + TIE:
        return fitter.refined(plain.found)
    return trial


def _rounded(fitter: Fitter, trial: Trial) -> Found:
    """The settings, each number in turn rounded to the fewest digits that fit as well."""
    limit = trial.score + 3
    for index, key in enumerate(NUMBERS):
        for value in roundings(trial.found[key]) if key in trial.found else ():
            rounded = fitter.tried(trial.found | {key: value})
            is_near = math.isclose(value, trial.found[key], rel_tol=5e-4)
            if limit < rounded.score < (math.inf if is_near else limit + 10 * SIGNIFICANT):
                rounded = replace(fitter, keys=NUMBERS[index + 1 :]).refined(rounded.found)
            if rounded.score <= limit:
                trial = rounded
                break
    return trial.found


def _landing_on_its_tick(found: Found, noise: float) -> Found:
    """The settings, with gravity raised a little if the jump ends a tick just above the ground.

    Round numbers often land a jump exactly on a tick, and missing that would add a tick's run.
    """
    key = FALL if FALL in found else GRAVITY
    for share in (0, *np.geomspace(2e-6, 2e-3, 11).tolist()):
        heavier = found | {key: float(f"{found[key] * (1 + share):.7g}")}
        heights = -FoundCurves(heavier)(Jumped(None), MOST_TICKS)[1:]
        if not ((heights > EPSILON) & (heights < max(noise / 2, LEAST_NOISE))).any():
            return heavier
    return found


def _sample(flights: list[Flight]) -> list[Flight]:
    """Jumps of every height, and the flights that fall farthest."""
    if len(flights) <= MOST_FLIGHTS:
        return flights
    jumps = sorted((f for f in flights if f.is_jump), key=lambda flight: flight.height)
    spread = np.linspace(0, len(jumps) - 1, MOST_FLIGHTS - 6).round().astype(int)
    farthest = sorted(flights, key=lambda f: f.whole.values[f.top] - f.whole.values[-1])[:6]
    return list(dict.fromkeys([*(jumps[index] for index in spread), *farthest]))


def _of_different_heights(highest_first: list[Flight]) -> list[Flight]:
    """A few of the highest jumps, whose button was likely held. Some may be springs."""
    chosen = highest_first[:1]
    for jump in highest_first:
        if jump.height < 0.9 * chosen[-1].height:
            chosen.append(jump)
    return chosen[:3]


def _guess(recording: Recording, jump: Flight) -> Found:
    """Starting settings, from parabolas through a jump's rise and its fall."""
    rate, y = recording.tick_rate, jump.whole.values
    seconds = (jump.whole.ticks - jump.whole.starts[-1] + 1) / rate
    rising = (seconds >= 0) & (seconds <= seconds[jump.top])
    speed = 2 * jump.height / max(seconds[jump.top], 1 / rate)
    gravity = speed**2 / (2 * jump.height)
    if rising.sum() > 4:
        half_gravity, slope, _ = np.polyfit(seconds[rising], y[rising], 2)
        if half_gravity > gravity / 20 and slope < 0:
            speed, gravity = -slope, 2 * half_gravity
    drop = y[-1] - y[jump.top]
    fall = 2 * drop / (seconds[-1] - seconds[jump.top]) ** 2 if drop > 0 else gravity
    numbers = {SPEED: float(speed), GRAVITY: float(gravity), FALL: float(fall)}
    return {"tick_rate": rate, "integrator": "exact"} | numbers


def _released(found: Found, key: str, sizes: int) -> list[Found]:
    """Copies of the settings with one kind of release, from the strongest to the weakest."""
    whole = {CUT: 1, RELEASE_SPEED: found[SPEED], MIN_HEIGHT: height_of(found)}[key]
    return [found | {key: whole * size / sizes} for size in range(sizes)]


def _fastest_fall(recording: Recording, flights: list[Flight]) -> float:
    wholes = [flight.whole for flight in flights]
    speeds = [(w.values[-1] - w.values[-4]) / (w.ticks[-1] - w.ticks[-4]) for w in wholes]
    return float(max(speeds)) * recording.tick_rate
