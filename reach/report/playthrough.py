"""A route through a whole game, as JSON and as steps."""

from collections.abc import Sequence
from typing import Any

from reach.analysis.analyse import Analysis
from reach.game.stories.playthrough import Played
from reach.game.stories.story import tell
from reach.report.route import route_json, route_text
from reach.results import LevelResult
from reach.text import count, log_line, number


def playthrough_json(played: Sequence[Played]) -> dict[str, object]:
    """The same JSON as for a level's route, plus `legs`, which give the room of each stretch."""
    legs = list(map(_leg, played))
    routed = [leg for leg in legs if leg["start"]]
    return {
        "version": 1,
        "start": routed[0]["start"] if routed else None,
        "end": routed[-1]["end"] if routed else None,
        "inputs": [entry for leg in legs for entry in leg["inputs"]],
        "jumps": [jump for leg in legs for jump in leg["jumps"]],
        "legs": legs,
    }


def playthrough_text(played: Sequence[Played]) -> str:
    seconds, lines = 0.0, []
    for way, scene, route in played:
        page = way.place.page
        if route and route.inputs:
            result = LevelResult(page.room.path, "pass")
            analysis = Analysis(
                scene.view.level, scene.settings, scene.physics, scene.world, result
            )
            heading, *steps = route_text(route, analysis).splitlines()
            lines += ["", f"{page.room.path}: {heading[0].lower()}{heading[1:]}", *steps]
            seconds += len(route.inputs) * scene.physics.dt
        lines += [f"     then {step}" for step in tell(way)]
    ways = [each.way for each in played]
    met = (way.place.page.room_of(way.exit.thing) for way in ways if way.exit.thing is not None)
    rooms = count(len({*(way.place.room for way in ways), *met}), "room")
    return "\n".join(map(log_line, [f"Through {rooms} in {number(seconds)} s", *lines]))


def _leg(played: Played) -> dict[str, Any]:
    way, route = played.way, played.route
    none: dict[str, Any] = {"start": None, "end": None, "inputs": [], "jumps": []}
    leg: dict[str, Any] = route_json(route) if route else none
    leg.pop("version", None)
    if route and way.exit.kind == "door" and way.thing and way.entry:
        use, spot = [] if way.thing.forced else ["use"], way.entry.spot
        entry = {"ticks": len(use), "move": 0, "press": use, "release": use}
        leg["inputs"].append(entry | {"link_to": spot.point, "level": spot.room.path})
    return {"level": way.place.room.path, **leg, "then": list(tell(way))}
