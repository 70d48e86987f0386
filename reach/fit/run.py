"""Finds the settings of the run. Each kind of stride shows one of them."""

import math
from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize_scalar

from reach.fit.curves import FoundCurves
from reach.fit.keys import Found, roundings
from reach.fit.recording import Recording
from reach.fit.replay import Replay, replay_stride
from reach.fit.stretch import SIGNIFICANT, Stretch
from reach.fit.strides import Steered

# The kinds of stride that show each key. Each key depends only on those before it.
SHOWN_BY = {
    "run.speed": [Steered(True, 1, 1)],
    "run.air_speed": [Steered(False, 1, 1)],
    "run.acceleration": [Steered(True, 0, 1)],
    "run.deceleration": [Steered(True, 1, 0)],
    "run.air_acceleration": [Steered(False, 0, 1)],
    "run.air_deceleration": [Steered(False, 1, 0)],
    "run.turn_acceleration": [Steered(True, 1, -1), Steered(False, 1, -1)],
}
MOST_STRIDES = 12  # for one setting
GRID_STEP = 0.05  # between the values tried, as a share of each
MOST_DIPS = 4
SLOWEST = 4  # seconds to reach full speed


def fit_run(recording: Recording, strides: list[Stretch]) -> tuple[Found, list[str]]:
    """The settings that differ from their defaults, and the keys that nothing shows."""
    found: Found = {"tick_rate": recording.tick_rate}
    unseen = []
    for key, names in SHOWN_BY.items():
        showing = [stride for stride in strides if stride.names[0] in names]
        showing = sorted(showing, key=lambda stride: -len(stride.ticks))[:MOST_STRIDES]
        is_speed = key.endswith("speed")
        if not showing or not (is_speed or "run.speed" in found):
            unseen.append(key)
        elif is_speed:
            key = key if "run.speed" in found else "run.speed"
            speed = _cruising_speed(showing) * recording.tick_rate
            found |= _setting(recording, showing, found, key, speed * 0.99, speed * 1.01)
        else:
            at_once = 2 * found["run.speed"] * recording.tick_rate
            rate = _setting(recording, showing, found, key, found["run.speed"] / SLOWEST, at_once)
            curves = FoundCurves(found | rate)
            if is_evidence(
                [replay_stride(stride, curves, recording) for stride in showing], recording
            ):
                found |= rate
            else:
                unseen.append(key)
    del found["tick_rate"]
    return found, unseen


def is_evidence(fitted: list[Replay], recording: Recording) -> bool:
    """Whether these strides tell anything: one or two that fit no setting may have met a wall."""
    return len(fitted) > 2 or any(replay.worst <= 2 * recording.band for replay in fitted)


def _cruising_speed(cruises: list[Stretch]) -> float:
    """The mean speed of steady runs, in pixels a tick, weighted towards the longer ones."""
    speeds = [np.polyfit(cruise.ages[0], cruise.values, 1)[0] for cruise in cruises]
    return float(np.average(speeds, weights=[float(cruise.length) ** 3 for cruise in cruises]))


def _setting(
    recording: Recording, strides: list[Stretch], found: Found, key: str, low: float, high: float
) -> Found:
    """The key with its best value, sought from `low` to `high`. Empty if the default will do."""

    def curves(value: float | None) -> FoundCurves:
        return FoundCurves(found if value is None else found | {key: min(float(value), 1e6)})

    def score(value: float | None, noise: float = recording.noise) -> float:
        tried = curves(value)
        return sum(replay_stride(stride, tried, recording).score(noise) for stride in strides)

    best, longest = min(_lowest(score, low, high), 1e6), strides[0]
    name = longest.names[0]
    with_it, by_default = (curves(value)(name, longest.length) for value in (best, None))
    matters = np.abs(with_it - by_default).max() > recording.band
    noise = 2 * recording.noise  # rounding errors are not independent
    if not matters or score(None, noise) < score(best, noise) + SIGNIFICANT:
        return {}
    limit = score(best) + 2
    return {key: next((value for value in roundings(best) if score(value) < limit), best)}


def _lowest(score: Callable[[float], float], low: float, high: float) -> float:
    """The value with the lowest score, which dips for each tick on which the stick may move."""
    grid = np.geomspace(low, high, math.ceil(math.log(high / low) / GRID_STEP) + 2).tolist()
    scores = [math.inf, *map(score, grid), math.inf]
    dips = [at for at in range(len(grid)) if scores[at] > scores[at + 1] <= scores[at + 2]]
    bottoms = [
        minimize_scalar(
            score,
            bounds=(grid[at] * (1 - GRID_STEP), grid[at] * (1 + GRID_STEP)),
            options={"xatol": grid[at] * 1e-5},
        )
        for at in sorted(dips, key=lambda at: scores[at + 1])[:MOST_DIPS]
    ]
    return float(min(bottoms, key=lambda bottom: bottom.fun).x)
