"""Plays recorded inputs in the real Godot, open-loop."""

import json
import math
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import shapely

from reach.config.schema import Settings
from reach.level.model import Level
from reach.motion.physics import derive_physics

GODOT = "godot3-server"
SCRIPTS = Path(__file__).parent
ROLES = {"solid", "one-way", "hazard", "goal", "pickup", "forbidden"}
FAR = 2000  # px; the depth of what stands for a map edge
SETTLE_TICKS = 3  # Godot knows of a floor only after a move has met it


@dataclass
class Run:
    start: tuple[float, float]
    inputs: list
    standing: bool = True
    extra_ticks: int = 0  # with nothing pressed, after the inputs


@dataclass
class Trial:
    level: Level
    settings: Settings
    runs: list[Run]


@dataclass
class Played:
    path: list  # the feet before the first tick, and after each
    grounded: list
    touched: list  # indices of the level's things
    end: str | None  # "goal" or "dead"


def play(trials):
    """For each trial, what came of each of its runs."""
    (tick_rate,) = {round(trial.settings.tick_rate) for trial in trials}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for script in SCRIPTS.glob("*.gd"):
            shutil.copy(script, folder)
        (folder / "project.godot").write_text(f"[physics]\ncommon/physics_fps={tick_rate}\n")
        (folder / "trials.json").write_text(json.dumps([_described(trial) for trial in trials]))
        command = [GODOT, "--fixed-fps", str(tick_rate), "--path", name, "-s", "replay.gd"]
        homes = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"), name)
        ended = subprocess.run(
            command, env=os.environ | homes, capture_output=True, text=True, timeout=600
        )
        assert "SCRIPT ERROR" not in ended.stderr, ended.stderr
        played = json.loads((folder / "played.json").read_text())
    return [[Played(**run) for run in runs] for runs in played]


def _described(trial):
    settings = trial.settings
    return {
        "parts": [*_things(trial.level), *_edges(trial.level, settings)],
        "width": settings.body.width,
        "height": settings.body.height,
        "player": _exports(settings),
        "runs": [
            {
                "start": run.start,
                "inputs": [(i.move, sorted(i.press), sorted(i.release)) for i in run.inputs],
                "settle_ticks": SETTLE_TICKS if run.standing else 0,
                "extra_ticks": run.extra_ticks,
            }
            for run in trial.runs
        ],
    }


def _exports(settings):
    """The numbers that a designer would type into the inspector."""
    jump = settings.jump
    assert settings.integrator == "godot"
    assert not derive_physics(settings).has_momentum, "the controller has no acceleration"
    exports = {
        "speed": settings.run.speed,
        "jump_height": jump.height,
        "time_to_peak": jump.time_to_apex,
        "time_to_descent": jump.time_to_fall,
        "release_cut": jump.release_cut,
        "coyote_time": jump.coyote_time,
        "max_fall_speed": jump.max_fall_speed or math.inf,
        "max_slope": settings.body.max_slope,
    }
    assert None not in exports.values(), "the controller needs a height, two times and a cut"
    return {name: value for name, value in exports.items() if value != math.inf}


def _things(level):
    """One collider for each shape of each cell, as a TileMap has."""
    for index, thing in enumerate(level.things):
        if thing.role == "spawn" or not thing.lethal:
            continue
        assert thing.role in ROLES, f"the controller knows no {thing.role}"
        for shape in thing.shapes:
            for offset in thing.offsets:
                for outline in _outlines(shapely.affinity.translate(shape, *offset)):
                    yield {"role": thing.role, "thing": index, **outline}


def _outlines(shape):
    if shape.equals(shape.envelope) and shape.geom_type != "LineString":
        return [{"box": shape.bounds}]
    if shape.geom_type == "Polygon":
        return [{"points": shape.exterior.coords[:-1], "closed": True}]
    return [{"points": ends, "closed": False} for ends in pairwise(shape.coords)]


def _edges(level, settings):
    left, top, right, bottom = level.bounds
    for side in ("left", "right", "top", "bottom"):
        kind = getattr(settings.edges, side)
        # A kill edge kills once the body is wholly past it.
        x, y = (settings.body.width, settings.body.height) if kind == "kill" else (0, 0)
        box = {
            "left": (left - FAR, top - FAR, left - x, bottom + FAR),
            "right": (right + x, top - FAR, right + FAR, bottom + FAR),
            "top": (left - FAR, top - FAR, right + FAR, top - y),
            "bottom": (left - FAR, bottom + y, right + FAR, bottom + FAR),
        }[side]
        if kind != "open":
            yield {"role": "solid" if kind == "wall" else "hazard", "thing": -1, "box": box}
