"""Finds the settings of the run. Each kind of stride shows one of them."""

import math
from collections.abc import Iterable

import numpy as np
from scipy.optimize import minimize_scalar

from reach.fit.curves import FoundCurves
from reach.fit.keys import Found, roundings
from reach.fit.recording import Recording
from reach.fit.replay import Replay, replay_stride
from reach.fit.stretch import SIGNIFICANT, Stretch
from reach.fit.strides import Steered, cruising_speed

# In this order, each depends only on those before it.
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
            speed = cruising_speed(showing) * recording.tick_rate
            found |= _setting(recording, showing, found, key, [speed * 0.99, speed, speed * 1.01])
        else:
            at_once = 2 * found["run.speed"] * recording.tick_rate
            rates = np.geomspace(found["run.speed"] / SLOWEST, at_once, 60).tolist()
            found |= _setting(recording, showing, found, key, rates)
    del found["tick_rate"]
    return found, unseen


def _setting(
    recording: Recording, strides: list[Stretch], found: Found, key: str, grid: list[float]
) -> Found:
    """Nothing, if the key's default does as well."""

    def replays(more: Found) -> Iterable[Replay]:
        curves = FoundCurves(found | {k: min(max(v, 1e-3), 1e6) for k, v in more.items()})
        return (replay_stride(stride, curves, recording) for stride in strides)

    def score(value: float | None, noise: float = recording.noise) -> float:
        more = {} if value is None else {key: float(value)}
        return sum(replay.score(noise) for replay in replays(more))

    if np.median([replay.worst for replay in replays({})]) <= recording.band and key != "run.speed":
        return {}
    # The tick of the change moves in steps, so there is a dip for each.
    scores = [score(value) for value in grid]
    dips = [
        minimize_scalar(
            lambda log: score(math.exp(log)),
            bounds=(math.log(grid[max(at - 1, 0)]), math.log(grid[min(at + 1, len(grid) - 1)])),
            method="bounded",
            options={"xatol": 1e-5},
        )
        for at in np.argsort(scores)[:3]
    ]
    dip = min(dips, key=lambda dip: dip.fun)
    best = math.exp(dip.x)
    if score(None, recording.band) < score(best, recording.band) + SIGNIFICANT:
        return {}
    return {key: next((value for value in roundings(best) if score(value) < dip.fun + 2), best)}
