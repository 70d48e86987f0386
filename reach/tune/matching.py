"""Arcs to aim for: how near the sliders are to one, and the numbers that meet it."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import numpy as np
from msgspec import Meta, Struct

from reach.config.arcs import ALTERNATIVES, RELEASE
from reach.config.load import Config, load_config
from reach.config.numeric import NumericKey, numeric_key
from reach.config.patch import Patch
from reach.config.schema import Settings
from reach.errors import InputError
from reach.motion.physics import derive_physics
from reach.text import plain
from reach.tune.arcs import Curve, Drawn, curves, drawn
from reach.tune.draft import TERMS, Draft
from reach.tune.export import tap_share
from reach.units import EPSILON

NEAR_ENOUGH = 0.05  # pixels
TAP_WEIGHT = 0.3  # the tap's share in the distance between two jumps
FIRST_NUDGE, LAST_NUDGE, MOST_ROUNDS = 0.04, 0.001, 40


class Practice(NamedTuple):
    """A practice arc, in multiples of the saved jump to suit any game. The cut is absolute."""

    height: float
    time_up: float
    down_to_up: float
    speed: float
    release_cut: float


PRACTICE = {
    "Snappy": Practice(0.9, 0.72, 0.7, 1.15, 0.4),
    "Floaty": Practice(1.1, 1.45, 1.1, 0.8, 0.7),
    "Long leap": Practice(0.7, 1.0, 0.9, 1.5, 0.55),
    "High and heavy": Practice(1.4, 1.2, 0.55, 0.9, 0.3),
}


Number = Annotated[float, Meta(ge=-1e7, le=1e7)]


class Aim(Struct, frozen=True):
    kind: Literal["practice", "profile", "recording"]
    name: str
    rows: tuple[tuple[Number, Number, Number], ...] = ()  # of a recording: time, x and height


class Match(Struct, frozen=True):
    arc: Drawn
    score: int  # of 100
    apart: float  # pixels


class _Target(NamedTuple):
    full: Curve
    tap: Curve | None = None
    config: Config | None = None

    def apart(self, settings: Settings) -> float:
        full, tap = curves(settings)
        if not self.tap:
            return full.apart(self.full)
        return (1 - TAP_WEIGHT) * full.apart(self.full) + TAP_WEIGHT * tap.apart(self.tap)


def aims(config: Config) -> list[Aim]:
    profiles = [Aim("profile", _name(each)) for each in config.profiles]
    return [*(Aim("practice", name) for name in PRACTICE), *profiles]


def recorded(content: bytes, name: str, y_up: bool, scale: float) -> Aim:
    """The best jump in a CSV file of the kind that `reach fit` takes."""
    from reach.fit.recording import parse_recording
    from reach.fit.target import target_arc

    arc = target_arc(parse_recording(content, name, y_up=y_up, scale=scale, tick_rate=None))
    return Aim("recording", plain(name), tuple(Curve.of((t, x, -y) for t, x, y in arc).rows()))


def match(aim: Aim, draft: Draft, level: Path) -> Match:
    """Score the draft's jump against an aim: 0 at a quarter of its height plus length apart."""
    target = _target(aim, draft.blank, level)
    apart, size = target.apart(draft.settings(level)), target.full.apex[1]
    score = round(100 * (1 - 4 * apart / (size + target.full.xs[-1])))
    return Match(drawn(target.full, target.tap), max(score, 0), apart)


def solved(aim: Aim, draft: Draft, level: Path) -> Draft:
    """The draft nearest to an aim: the aim's numbers, nudged, as its integrator may differ."""
    target = _target(aim, draft.blank, level)
    values = _first_guess(target, draft, level)

    def tried(numbers: Mapping[NumericKey, float]) -> tuple[float, Draft]:
        moved = draft
        for key, value in numbers.items():
            moved = moved.moved(key, value, level)
        return target.apart(moved.settings(level)), moved

    best = tried({})

    def improves(changes: Mapping[NumericKey, float]) -> bool:
        nonlocal best
        with suppress(InputError):
            if (trial := tried({**values, **changes}))[0] < best[0] - EPSILON:
                best = trial
                values.update(changes)
                return True
        return False

    improves({})
    for key, value in target.config.numbers(level).items() if target.config else ():
        if key.parts[0] == "jump" and not any(key.parts[1] in names for names in ALTERNATIVES):
            improves({key: value})  # such as a top speed of the fall
    nudge = FIRST_NUDGE
    for _ in range(MOST_ROUNDS):
        if best[0] < NEAR_ENOUGH or nudge < LAST_NUDGE:
            break
        factors = [(key, factor) for key in list(values) for factor in (1 + nudge, 1 - nudge)]
        gains = [improves({key: float(f"{values[key] * factor:.4g}")}) for key, factor in factors]
        nudge = nudge if any(gains) else nudge / 2
    return best[1]


def _first_guess(target: _Target, draft: Draft, level: Path) -> dict[NumericKey, float]:
    """The target, in the keys that the draft has sliders for."""
    full, digits = target.full, 6 if target.config else 3
    speed = "run.air_speed" if draft.settings(level).run.air_speed else "run.speed"
    values = {speed: full.speed} if full.speed else {}
    if target.config:
        arc = derive_physics(target.config.settings(level)).jump
        share, height, up = tap_share(arc), arc.height, arc.rise_time
        down = arc.fall_time
        release, tap = _release(draft.settings(level), share, height, arc.speed)
        values[f"jump.{release}"] = tap
    else:
        up, height = full.apex
        down = (full.seconds - up) * math.sqrt(height / (height - full.heights[-1] or height)) or up
    values |= {f"jump.{term}": value for term, value in zip(TERMS, (height, up, down), strict=True)}
    return {numeric_key(key): float(f"{value:.{digits}g}") for key, value in values.items()}


def _release(game: Settings, share: float, height: float, speed: float) -> tuple[str, float]:
    """The release key that the game uses, and its value for a tap that keeps `share` of `speed`."""
    taps = dict(zip(RELEASE, (share, height * share**2, speed * share), strict=True))
    name = next((name for name in RELEASE if getattr(game.jump, name) is not None), RELEASE[0])
    return name, taps[name]


def _target(aim: Aim, blank: Draft, level: Path) -> _Target:
    saved = blank.saved
    if aim.kind == "recording":
        curve = Curve.of(aim.rows)
        if not (curve.heights.max() > 0 and (np.diff(curve.times) >= 0).all() and curve.speed >= 0):
            raise InputError("the recording holds no jump")
        return _Target(curve)
    if aim not in aims(saved):
        raise InputError(f"there is no {aim.kind} called {plain(aim.name)}")
    if aim.kind == "profile":
        config = replace(saved, chosen=tuple(p for p in saved.profiles if _name(p) == aim.name))
    else:
        config = _practice(PRACTICE[aim.name], blank.settings(level))
    return _Target(*curves(config.settings(level)), config)


def _name(profile: Patch) -> str:
    return plain(str(profile.origin.table[1]))


def _practice(shape: Practice, settings: Settings) -> Config:
    physics = derive_physics(settings)
    height, up = physics.jump.height * shape.height, physics.jump.rise_time * shape.time_up
    release, tap = _release(settings, shape.release_cut, height, 2 * height / up)
    names, jump = (*TERMS, release), (height, up, up * shape.down_to_up, tap)
    tables = {
        "body": {"width": settings.body.width, "height": settings.body.height},
        "run": {"speed": float(f"{physics.air.speed * shape.speed:.2g}")},
        "jump": {name: float(f"{value:.2g}") for name, value in zip(names, jump, strict=True)},
        "tick_rate": settings.tick_rate,
        "integrator": settings.integrator,
    }
    config = load_config(None)
    for key, value in tables.items():
        config = config.with_value(key, value)
    return config
