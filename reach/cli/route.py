"""`reach route`: the inputs that get somewhere."""

import argparse
import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from reach.cli import options
from reach.errors import InputError
from reach.report.console import finding_lines
from reach.report.summary import FAILED, PASSED
from reach.results import LevelResult, Point, Target
from reach.text import number

if TYPE_CHECKING:
    from reach.analysis.analyse import Analysis


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = "a map (default: the config's whole game)"
    parser.add_argument("level", nargs="?", type=Path, metavar="LEVEL", help=about)
    parser.add_argument(
        "--to",
        type=_destination,
        metavar="X,Y|OBJECT_ID",
        help="a point for the feet, in map pixels, or an object's id (default: a goal)",
    )
    options.add_common(parser, (*options.FORMATS, "godot"))


def run(args: argparse.Namespace) -> int:
    from reach.analysis.analyse import analyse
    from reach.game.alone import has_state, plan_alone
    from reach.level.geometry import bottom_centre, footprint
    from reach.level.players import Players
    from reach.tiled.load import load_map

    if args.format == "godot":
        args.sets = [*args.sets, "engine=godot-4"]
    config = options.chosen_config(args, [args.level] if args.level else [])
    if config.game and (not args.level or config.has_room(args.level)):
        from reach.cli.game_route import through_game

        return PASSED if through_game(args, config) else _no_route(args)
    if not args.level:
        raise InputError("name a LEVEL, or give the config a [game]", config.path)
    settings = (players := Players.of(config, args.level))()
    tiled_map = load_map(args.level, project=settings.project)
    if has_state(plan := plan_alone(tiled_map, players)):
        from reach.cli.game_route import through_level

        return PASSED if through_level(args, plan, players) else _no_route(args)
    objects = {
        item.object_id: bottom_centre(footprint(item))
        for item in tiled_map.items
        if item.object_id is not None and item.object_id == args.to
    }
    failures = []
    for spawn in plan.spawns:
        analysis = analyse(plan.level_from(spawn, settings), settings, args.level.as_posix())
        if analysis.result.error:
            raise InputError(analysis.result.error, analysis.result.path)
        wanted = _candidates(args.to, analysis.result, objects)
        if any(_print_route(args, analysis, each) for each in wanted):
            return PASSED
        failures.append((wanted, analysis))
    _explain(*failures[0])
    return _no_route(args)


def _no_route(args: argparse.Namespace) -> int:
    if args.format == "json":
        options.print_json({"version": 1} | dict.fromkeys(["start", "end", "inputs", "jumps"]))
    return FAILED


def _print_route(args: argparse.Namespace, analysis: "Analysis", to: Target | Point) -> bool:
    """Print the route to a target or point, and return whether there is one."""
    from reach.analysis.routes import route_to
    from reach.report.godot_test import godot_test
    from reach.report.route import route_json, route_text
    from reach.route.play import ReplayError

    try:
        if not (route := route_to(analysis, to)):
            return False
    except ReplayError as error:
        cause = f"{error}; this is a bug in reach; please report it"
        raise InputError(cause, args.level) from error
    if args.format == "json":
        options.print_json(route_json(route))
    elif args.format == "godot":
        print(godot_test(route, analysis, to), end="")
    else:
        print(route_text(route, analysis))
    return True


def _destination(text: str) -> Point | int:
    try:
        if "," not in text:
            return int(text)
        x, y = map(float, text.split(","))
        if math.isfinite(x + y):
            return x, y
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected X,Y in pixels or an object's id, not {text!r}")


def _candidates(
    to: Point | int | None, result: LevelResult, objects: dict[int, Point]
) -> Sequence[Target | Point]:
    """The destinations, of which any will do. An object that is no target gives its base point."""
    if to is None:
        if goals := [target for target in result.targets if target.role == "goal"]:
            return sorted(goals, key=lambda goal: not goal.reachable)
        raise InputError("the level has no goal; give --to X,Y or --to OBJECT_ID", result.path)
    if not isinstance(to, int):
        return [to]
    if to not in objects:
        raise InputError(f"no object has the id {to}", result.path)
    return [target for target in result.targets if target.object_id == to] or [objects[to]]


def _explain(wanted: Sequence[Target | Point], analysis: "Analysis") -> None:
    from reach.analysis.routes import miss_of

    result = analysis.result
    targets = [each for each in wanted if isinstance(each, Target)]
    subjects = {(f"{each.role}-unreachable", each.object_id) for each in targets}
    reasons = [
        finding
        for finding in result.findings
        if finding.rule == "spawn-blocked" or (finding.rule, finding.object_id) in subjects
    ]
    for line in finding_lines(result.path, reasons):
        options.tell(line)
    miss = None if reasons else miss_of(analysis, wanted[0])
    why = f": {miss.text}" if miss else ""
    options.tell(f"reach: {result.path}: no route to {' or '.join(map(_named, wanted))}{why}")


def _named(destination: Target | Point) -> str:
    if isinstance(destination, Target):
        return f'{destination.role} "{destination.name}"'
    return "the point {}, {}".format(*map(number, destination))
