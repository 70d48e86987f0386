"""A route as a script that plays it in the user's own Godot 4 scene, and fails if it misses."""

import json
from importlib.resources import files

from reach.analysis.analyse import Analysis
from reach.errors import InputError
from reach.report.route import runs_of
from reach.results import Point, Target
from reach.route.play import Route
from reach.space.faces import FIXED

NEAR = 2  # pixels; how far from a point the feet may end


def godot_test(route: Route, analysis: Analysis, destination: Target | Point) -> str:
    level = analysis.result.path
    if any(given.station != FIXED for given in route.inputs):
        cause = "the route waits for a mover, so it cannot be played blind; give a --to before that"
        raise InputError(cause, level)
    if isinstance(destination, Target):
        what, (left, top, right, bottom) = destination.name, destination.bounds
    else:
        what, (x, y) = "the point", route.path[-1]
        left, top, right, bottom = x - NEAR, y - NEAR, x + NEAR, y + NEAR
    rows = (
        [run.ticks, run.given.move, sorted(run.given.press), sorted(run.given.release)]
        for run in runs_of(route.inputs)
    )
    constants = {
        "ROUTE": json.dumps(f"{level}, to {what}"),
        "TICK_RATE": f"{analysis.physics.tick_rate:g}",
        "START": "Vector2({}, {})".format(*route.path[0]),
        "DESTINATION": f"Rect2({left}, {top}, {right - left}, {bottom - top})",
        "IS_FOR_FEET": json.dumps(not isinstance(destination, Target)),
        "INPUTS": "[\n" + "".join(f"\t{json.dumps(row)},\n" for row in rows) + "]",
    }
    script = files("reach.report").joinpath("godot_test.gd").read_text("utf-8")
    declared = "\n".join(f"const {name} = {value}" for name, value in constants.items())
    return script.replace("# {constants}", declared)
