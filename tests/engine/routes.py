"""Our routes as runs for Godot, and whether Godot's player did what ours did."""

from dataclasses import dataclass

import msgspec
import shapely

from reach.analysis.analyse import Analysis, analyse
from reach.analysis.routes import route_to
from reach.route.play import Leg
from reach.space.faces import NONE
from tests.engine.godot import Played, Run, Trial, play

# A route ends on the tick at which it arrives. Godot has this many more, with nothing pressed.
GRACE_TICKS = 3
ON_LEDGE = 0.25  # px; Godot's bodies rest 0.08 px off a surface


@dataclass
class Attempt:
    """A whole route or a single leg, as we played it and as Godot did."""

    analysis: Analysis
    legs: tuple[Leg, ...]
    thing: int | None  # what it must touch; None if it must end on the last leg's ledge
    played: Played | None = None

    @property
    def states(self):
        return [self.legs[0].states[0], *(state for leg in self.legs for state in leg.states[1:])]

    @property
    def inputs(self):
        return [given for leg in self.legs for given in leg.inputs]

    @property
    def arrived(self):
        if self.thing is not None:
            return self.thing in self.played.touched
        ledge = self.analysis.result.ledges[self.legs[-1].to_ledge]
        ticks = list(zip(self.played.path, self.played.grounded, strict=True))[len(self.inputs) :]
        return any(
            grounded and _distance(ledge.points, feet) < ON_LEDGE for feet, grounded in ticks
        )


def analysed(level, settings):
    return analyse(level, msgspec.structs.replace(settings, integrator="godot"))


def routes(analysis, roles=("goal", "pickup")):
    """An attempt for each reachable target."""
    things = [i for i, thing in enumerate(analysis.level.things) if thing.role in roles]
    for target in analysis.result.targets:
        if target.reachable and target.role in roles:
            route = route_to(analysis, target)
            touched = [i for i in route.states[-1].touching if i in things]
            (thing,) = [i for i in touched if _is_within(analysis.level.things[i], target.bounds)]
            yield Attempt(analysis, route.legs, thing)


def legs(attempts):
    """Each distinct leg of one level's routes by itself, from exactly where we began it."""
    distinct = {}
    for whole in attempts:
        for leg in whole.legs:
            start, thing = leg.states[0], whole.thing if leg is whole.legs[-1] else None
            if leg.inputs and (thing is not None or leg.to_ledge is not None):
                distinct[start.x, start.y, leg.inputs] = Attempt(whole.analysis, (leg,), thing)
    return list(distinct.values())


def try_in_godot(*groups):
    """Fill in `played`. Each group is the attempts on one level."""
    groups = [group for group in groups if group]
    trials = [
        Trial(group[0].analysis.level, group[0].analysis.settings, [_run(each) for each in group])
        for group in groups
    ]
    for group, runs in zip(groups, play(trials), strict=True):
        for attempt, played in zip(group, runs, strict=True):
            attempt.played = played


def _run(attempt):
    start = attempt.states[0]
    return Run((start.x, start.y), attempt.inputs, start.floor != NONE, GRACE_TICKS)


def _is_within(thing, bounds):
    return shapely.box(*bounds).contains(thing.shapes[0].centroid)


def _distance(points, feet):
    return shapely.LineString([*points, points[-1]]).distance(shapely.Point(feet))
