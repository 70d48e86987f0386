"""What a recording could not show, and what to record so that it does."""

from collections.abc import Iterable, Iterator

import numpy as np

from reach.fit.fit import Fit
from reach.fit.flights import Flight
from reach.fit.keys import CUT, FALL, RELEASE_SPEED, RELEASES, SPEED, TERMINAL
from reach.fit.recording import Recording
from reach.fit.replay import Replay
from reach.fit.run import SHOWN_BY
from reach.motion.figures import measure
from reach.text import count, number

MOST_PLACES = 5
LEAST_APEX = 8  # pixels
TO_SHOW = {
    "run.speed": ("no run", "hold a direction for two seconds on level ground"),
    "run.air_speed": ("no running jump", "jump at full speed"),
    "run.acceleration": ("no start from rest", "stand still, then run"),
    "run.deceleration": ("no stop", "let go of the direction at full speed, away from walls"),
    "run.air_acceleration": ("no start in the air", "jump on the spot, then hold a direction"),
    "run.air_deceleration": ("no stop in the air", "let go of the direction in a running jump"),
    "run.turn_acceleration": ("no turn", "reverse at full speed"),
}


def notes_on(fit: Fit) -> list[str]:
    return [*fit.recording.notes, *_on_the_error(fit), *_on_the_jump(fit), *_on_the_run(fit)]


def places(recording: Recording, replays: Iterable[Replay]) -> str:
    """The lines of the recording that these replays cover, as text."""
    rows = [replay.rows for replay in replays]
    spans = [f"{recording.lines[r.start]}-{recording.lines[r.stop - 1]}" for r in rows]
    return f"lines {', '.join(spans[:MOST_PLACES])}{' and more' * (len(spans) > MOST_PLACES)}"


def _on_the_error(fit: Fit) -> Iterator[str]:
    if fit.error > 0.25 + 1.5 * fit.recording.noise:
        yield (
            "poor fit: the player does something that these settings do not express, such as "
            "hanging at the apex, or the rows are not one to a physics tick"
        )
    for noun, replays in (("flight", fit.flights), ("run", fit.strides)):
        if strays := [replay for replay in replays.values() if fit.is_stray(replay)]:
            yield (
                f"{count(len(strays), noun)} of {len(replays)} left out, for following some other "
                f"rule, such as a dash, a spring or a wall: {places(fit.recording, strays)}"
            )
    if (apex := measure(fit.physics).apex) < LEAST_APEX:
        yield f"the jump is only {number(apex)} px high: if the units are not pixels, give --scale"


def _on_the_jump(fit: Fit) -> Iterator[str]:
    found = fit.settings
    flights = {flight: replay for flight, replay in fit.flights.items() if not fit.is_stray(replay)}
    jumps = {flight: replay for flight, replay in flights.items() if flight.is_jump}
    button, has_release = fit.recording.jump, bool(found.keys() & RELEASES)
    apex = measure(fit.physics).apex
    is_full = [f.height > apex * 0.97 - fit.recording.band and not _is_let_go(f) for f in jumps]
    if fit.recording.on_floor is None and any(flight.whole.starts[-1] == 1 for flight in jumps):
        yield "the first row is taken for a take-off: stand for a moment before the first jump"
    if not any(is_full):
        remedy = "hold the button under open sky"
        if button is not None and not (button[1:] & button[:-1]).any():
            remedy += ", and record whether it is down, not whether it was just pressed"
        yield f"no full jump, so its height is inferred: {remedy}"
    let_go = [f for f, replay in jumps.items() if f.held_for is not None and not replay.is_blocked]
    if not has_release and not let_go:
        yield "no short jump: tap the button once" + " (if you did, it has no effect)" * (
            button is None
        )
    stops_dead = found.get(CUT, 1) < 0.15 or found.get(RELEASE_SPEED, np.inf) < 0.15 * found[SPEED]
    blocked = any(replay.is_blocked for replay in jumps.values())
    if button is None and (stops_dead or (blocked and not has_release)):
        taken = "a release" if has_release else "a ceiling"
        yield (
            f"some jumps stop dead, which is taken for {taken}: "
            "record the jump column, to tell a ceiling from a release"
        )
    if rivals := fit.jump.rival_releases:
        yield (
            f"the kind of release does not show, as {' or '.join(rivals)} fits as well: "
            "let go early in one jump and halfway up in another"
        )
    drop = max(flight.whole.values[-1] - flight.whole.values[flight.top] for flight in flights)
    if FALL not in found and drop < apex / 4:
        yield f"no long fall, so {FALL} is not set: land as low as you took off"
    if TERMINAL not in found:
        yield f"no terminal speed in a fall of {number(drop, 0)} px: if there is one, fall farther"
    if rivals := fit.jump.rival_integrators:
        yield (
            f"the integrator does not show, as {' or '.join(rivals)} fits as well with other "
            "numbers: keep it together with these"
        )


def _is_let_go(flight: Flight) -> bool:
    """Whether the button was let go well before the apex."""
    rise = flight.whole.ticks[flight.top] - flight.whole.starts[-1]
    return flight.held_for is not None and flight.held_for < 0.8 * rise


def _on_the_run(fit: Fit) -> Iterator[str]:
    for key in fit.unseen if "run.speed" in fit.settings else ["run.speed"]:
        lack, remedy = TO_SHOW[key]
        outcome = "is the speed in the air" if key in fit.settings else "is not set"
        yield f"{lack}, so {key} {outcome}: {remedy}"
    stops = SHOWN_BY["run.deceleration"]
    if fit.recording.move is None and any(stride.names[0] in stops for stride in fit.strides):
        yield "no move column: each stop is taken for letting go, though it may be a wall or a turn"
