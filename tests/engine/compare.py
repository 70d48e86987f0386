"""Whether a real engine's player arrives by our routes, and gets anywhere that we rule out."""

import random
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import shapely
from shapely.affinity import translate

from reach.analysis.analyse import analyse
from reach.route.margins import GRACE
from reach.simulator.player import Input
from tests.engine import real
from tests.engine.levels import random_inputs
from tests.engine.scenes import Run, scene

RANDOM_TICKS = 200
ON_LEDGE = 1.3  # px; Arcade's bodies rest up to 1.25 px above a floor


@dataclass
class Tally:
    counts: Counter = field(default_factory=Counter)
    faults: list = field(default_factory=list)  # one line for each miss, with its level


def compare(engine, levels, random_runs, tally=None):
    """`levels` has pairs of a name, and a level with its settings."""
    trials = [Trial(name, *level, random_runs) for name, level in levels]
    scenes = [
        scene(trial.level, trial.settings, trial.runs, as_tile_map=index % 2 == 0)
        for index, trial in enumerate(trials)
    ]
    tally = tally or Tally()
    for trial, played in zip(trials, real.play(engine, scenes), strict=True):
        trial.judge(played, tally)
    return tally


class Trial:
    """One level: a route to each goal and pickup, then random play from the ledges reached."""

    def __init__(self, name, level, settings, random_runs):
        self.name, self.level, self.settings = name, level, settings
        self.analysis = analysis = analyse(level, settings, explain=False)
        self.routes, self.runs = {}, []
        if not (survey := analysis.survey):
            return
        nodes, rng = survey.nodes, random.Random(name)
        for node in nodes.with_role("goal", "pickup"):
            if route := survey.route(node):
                self.routes[node] = route
                self.runs.append(Run(route.path[0], route.inputs + [Input()] * GRACE))
        sources = sorted(survey.reached & nodes.sources)
        for source in rng.choices(sources, k=random_runs):
            left, _, right, _ = nodes.start_boxes[source]
            start = nodes.point_on(source, left + (right - left) * rng.uniform(0.05, 0.95))
            self.runs.append(Run(start, random_inputs(rng, RANDOM_TICKS)))

    def judge(self, played, tally):
        counts, survey = tally.counts, self.analysis.survey
        counts["levels"] += 1
        if not survey:
            counts["inconclusive"] += 1
            tally.faults.append(f"{self.name}: {self.analysis.result.error}")
            return
        nodes = survey.nodes
        for (node, route), rows in zip(self.routes.items(), played, strict=False):
            counts["routes"] += 1
            # Godot counts a touch as an overlap.
            if node in self._visited(rows, inset=0 if self.settings.engine == "godot-4" else 1e-6):
                counts["arrived"] += 1
            else:
                tally.faults.append(f"{self.name}: the route to {node} {_parting(route, rows)}")
        places = {*nodes.ledges, *nodes.with_role("goal", "pickup")}
        reached = {node % nodes.first_visit for node in survey.reached if node < nodes.first_thing}
        unreached = places - reached - survey.reached
        # Only a body that is set down exactly on a floor touches what lies flush with it.
        visited = set().union(*(self._visited(rows, inset=1e-6) for rows in played))
        counts["random ticks"] += sum(map(len, played[len(self.routes) :]))
        counts["visited"] += len(visited)
        counts["called unreachable"] += len(unreached)
        for node in sorted(visited & unreached):
            counts["wrongly"] += 1
            tally.faults.append(f"{self.name}: play reached {node}, which is called unreachable")

    def _visited(self, rows, inset):
        """The nodes that a run got to, until it died or finished. It uses none of our zones."""
        body, nodes = self.settings.body, self.analysis.nodes
        x, y, on_floor = rows.T
        half = body.width / 2 - inset
        boxes = shapely.STRtree(shapely.box(x - half, y - body.height + inset, x + half, y - inset))
        first = {}
        for node in nodes.with_role("goal", "pickup", "hazard"):
            thing = nodes.thing(node)
            shapes = [translate(shape, *at) for shape in thing.shapes for at in thing.offsets]
            if thing.lethal and len(ticks := boxes.query(shapes, "intersects")[1]):
                first[node] = ticks.min()
        fell = np.flatnonzero(y - body.height > self.level.bounds[3])
        deaths = [first.pop(node) - 1 for node in nodes.with_role("hazard") if node in first]
        goals = [first[node] for node in nodes.with_role("goal") if node in first]
        last = min([len(rows), *fell, *deaths, *goals])
        stood = on_floor.astype(bool) & (np.arange(len(rows)) < last)
        lines = shapely.STRtree([shapely.LineString(p) for p in nodes.world.ledges.points])
        feet = shapely.points(x[stood], y[stood])
        ledges = lines.query_nearest(feet, ON_LEDGE, all_matches=False)[1].tolist()
        return {*ledges, *(node for node, tick in first.items() if tick <= last)}


def _parting(route, rows):
    ours = np.array([(p.x + p.drift.x, p.y + p.drift.y) for p in route.states[1:]])
    apart = np.hypot(*(ours - rows[: len(ours), :2]).T) > 0.5
    if not apart.any():
        return "is followed, but only grazes its target or a hazard"
    return f"parts at tick {apart.argmax()}, at {ours[apart.argmax()].round(1).tolist()}"
