"""From a recording to the settings that replay it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reach.config.arcs import check_arc
from reach.config.mistake import Mistake
from reach.errors import InputError
from reach.fit.curves import FoundCurves
from reach.fit.flights import Flight, find_flights
from reach.fit.jump import JumpFit, fit_jump
from reach.fit.keys import Found, tables_of
from reach.fit.recording import Floats, Recording
from reach.fit.replay import Replay, replay_flight, replay_stride, stray_limit
from reach.fit.run import fit_run
from reach.fit.stretch import Stretch, rms
from reach.fit.strides import find_strides
from reach.motion.physics import Physics


@dataclass(frozen=True)
class Fit:
    recording: Recording
    settings: Found
    physics: Physics
    flights: dict[Flight, Replay]
    strides: dict[Stretch, Replay]
    jump: JumpFit
    unseen: list[str]  # the keys of [run] that the recording does not show
    stray_limit: float

    def is_stray(self, replay: Replay) -> bool:
        return rms(replay.errors) > self.stray_limit

    @property
    def error(self) -> float:
        """The root mean square error of the flights, or of the runs if that is more."""
        return max(rms(errors) for errors in self._errors())

    @property
    def worst_error(self) -> float:
        return max(float(np.abs(errors).max()) for errors in self._errors())

    def _errors(self) -> Iterator[Floats]:
        for replays in (self.flights.values(), self.strides.values()):
            if kept := [replay.errors for replay in replays if not self.is_stray(replay)]:
                yield np.concatenate(kept)


def fit_recording(recording: Recording) -> Fit:
    flights, in_air = find_flights(recording)
    strides = find_strides(recording, in_air)
    jump = fit_jump(recording, flights)
    run, unseen = fit_run(recording, strides)
    settings = {key: jump.found[key] for key in ("tick_rate", "integrator")} | run | jump.found
    try:
        check_arc(tables_of(settings)["jump"], air_speed=1, key=("jump",))
    except Mistake:
        raise InputError("no jump that a config can hold fits this", recording.file) from None
    curves = FoundCurves(settings)
    flown = {flight: replay_flight(flight, curves, recording.noise) for flight in flights}
    ran = {stride: replay_stride(stride, curves, recording) for stride in strides if run}
    limit = stray_limit(recording, [replay for flight, replay in flown.items() if flight.is_jump])
    return Fit(recording, settings, curves.physics, flown, ran, jump, unseen, limit)
