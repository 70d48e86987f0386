"""Whether a config still replays a recording.

The config's own moves fly the curves, so it may have some that no fit finds. A stretch counts
against it only if the fit comes much nearer, which leaves out springs, dashes and the like.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from reach.fit.curves import PlayerCurves
from reach.fit.fit import Fit
from reach.fit.flights import Flight
from reach.fit.notes import places
from reach.fit.recording import Recording
from reach.fit.replay import Replay, replay_flight, replay_stride
from reach.fit.run import SHOWN_BY, is_evidence
from reach.fit.stretch import LEAST_NOISE
from reach.motion.physics import SPEED_STEPS, Physics
from reach.text import count, number

SLACK = 0.5  # pixels, beyond the recording's own noise
STEADY = 0.15  # seconds over which the speed at a take-off is measured, if positions are rough


@dataclass(frozen=True)
class Check:
    physics: Physics
    tolerance: float
    drift: list[str]  # empty if the config holds


def check_config(fit: Fit, physics: Physics, tolerance: float | None = None) -> Check:
    recording, curves = fit.recording, PlayerCurves(physics)
    limit = tolerance or round(recording.band + SLACK, 1)
    if abs(physics.tick_rate / recording.tick_rate - 1) > 0.002:
        rates = (
            f"{physics.tick_rate:g}, and the recording has {recording.tick_rate:g} ticks a second"
        )
        return Check(physics, limit, [f"tick_rate: it is {rates}"])

    def is_missed(replay: Replay, fitted: Replay) -> bool:
        return replay.worst > max(limit, 2 * fitted.worst)

    curves_at = cache(lambda steps: PlayerCurves(physics, physics.felt_speed(steps)))

    def flown(flight: Flight) -> Replay:
        """The flight's best replay, over the speeds at which it may have taken off."""
        speeds = _take_off_speeds(flight, recording) if physics.feels_speed else (0, 0)
        least, most = (int(physics.speed_steps(speed)) for speed in speeds)
        steps = range(least, min(most, least + SPEED_STEPS) + 1)
        replays = (replay_flight(flight, curves_at(each), recording.noise) for each in steps)
        return min(replays, key=lambda replay: replay.score(recording.noise))

    def said(missed: list[Replay], among: int, noun: str) -> str:
        worst = number(max(replay.worst for replay in missed))
        where = places(recording, missed)
        return f"{len(missed)} of {count(among, noun)} off by up to {worst} px ({where})"

    drift = []
    for noun, is_jump in (("jump", True), ("fall", False)):
        pairs = [
            (flown(_as_seen(flight, fitted, limit)), fitted)
            for flight, fitted in fit.flights.items()
            if flight.is_jump == is_jump
        ]
        missed = [replay for replay, fitted in pairs if is_missed(replay, fitted)]
        beyond = [replay for replay, _ in pairs if replay.worst > limit]
        # So many jumps beyond the tolerance are drift, however poor the fit is.
        if is_jump and len(beyond) >= min(max(len(pairs) / 3, 2), len(pairs)):
            missed = beyond
        drift += [f"[jump]: {said(missed, len(pairs), noun)}"] if missed else []
    for key, names in SHOWN_BY.items():
        pairs = [
            (replay_stride(stride, curves, recording), fitted)
            for stride, fitted in fit.strides.items()
            if stride.names[0] in names
        ]
        if not is_evidence([fitted for _, fitted in pairs], recording):
            continue
        missed = [replay for replay, fitted in pairs if is_missed(replay, fitted)]
        holding = sum(
            replay.worst <= limit and replay.length >= _length(missed) for replay, _ in pairs
        )
        drift += [f"{key}: {said(missed, len(pairs), 'run')}"] if len(missed) > holding else []
    return Check(physics, limit, drift)


def _take_off_speeds(flight: Flight, recording: Recording) -> tuple[float, float]:
    """Bounds on the speed at take-off. A short span shows a change in it; a long one is exact."""
    spans = np.arange(recording.span(STEADY) if recording.noise > LEAST_NOISE else 1) + 1
    spans, start = np.append(-spans, spans), np.array(flight.whole.starts)[:, None]
    xs = (np.interp(ticks, recording.ticks, recording.x) for ticks in (start, start + spans))
    speeds = np.abs(np.subtract(*xs) / spans) * recording.tick_rate
    errors = (recording.noise * 12**0.5 + LEAST_NOISE) / np.abs(spans) * recording.tick_rate
    leeway = 2 * errors.min()
    return max((speeds + errors).min() - leeway, 0), (speeds - errors).max() + leeway


def _length(replays: list[Replay]) -> int:
    """The length of the shortest replay. A run shorter than every miss is too brief to disagree."""
    return min((replay.length for replay in replays), default=0)


def _as_seen(flight: Flight, fitted: Replay, limit: float) -> Flight:
    """The flight, with a ceiling ruled out if a recorded release explains its height."""
    is_released = flight.held_for is not None and not fitted.is_blocked and fitted.worst <= limit
    return replace(flight, halves=()) if is_released else flight
