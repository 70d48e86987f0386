"""`reach route`: the inputs that get somewhere."""

import argparse
import math
from collections.abc import Sequence
from pathlib import Path

from reach.cli import options
from reach.errors import InputError
from reach.report.console import finding_lines
from reach.report.summary import FAILED, PASSED
from reach.results import LevelResult, Point, Target
from reach.text import number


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
    from reach.analysis.routes import route_to
    from reach.game.alone import has_state, plan_alone
    from reach.level.geometry import bottom_centre, footprint
    from reach.level.players import Players
    from reach.report.godot_test import godot_test
    from reach.report.route import route_json, route_text
    from reach.route.play import ReplayError
    from reach.tiled.load import load_map

    if args.format == "godot":
        args.sets = [*args.sets, "engine=godot-4"]
    config = options.chosen_config(args, [args.level] if args.level else [])
    if config.game and (not args.level or config.has_room(args.level)):
        from reach.cli.game_route import through_game

        return through_game(args, config)
    if not args.level:
        raise InputError("name a LEVEL, or give the config a [game]", config.path)
    settings = (players := Players.of(config, args.level))()
    tiled_map = load_map(args.level, project=settings.project)
    if has_state(plan := plan_alone(tiled_map, players)):
        from reach.cli.game_route import through_level

        return through_level(args, plan, players)
    analysis = analyse(plan.level_from(plan.spawns[0], settings), settings, args.level.as_posix())
    if analysis.result.error:
        raise InputError(analysis.result.error, analysis.result.path)
    objects = {
        item.object_id: bottom_centre(footprint(item))
        for item in tiled_map.items
        if item.object_id is not None and item.object_id == args.to
    }
    wanted = _candidates(args.to, analysis.result, objects)
    try:
        routes = ((each, route_to(analysis, each)) for each in wanted)
        destination, route = next((pair for pair in routes if pair[1]), (wanted[0], None))
    except ReplayError as error:
        raise InputError(
            f"{error}; this is a bug in reach; please report it", args.level
        ) from error
    if route is None:
        _explain(wanted, analysis.result)
        if args.format == "json":
            options.print_json({"version": 1} | dict.fromkeys(["start", "end", "inputs", "jumps"]))
        return FAILED
    if args.format == "json":
        options.print_json(route_json(route))
    elif args.format == "godot":
        print(godot_test(route, analysis, destination), end="")
    else:
        print(route_text(route, analysis))
    return PASSED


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
    """Any one of these will do. An object that is no goal or pickup stands for its base."""
    if to is None:
        if goals := [target for target in result.targets if target.role == "goal"]:
            return sorted(goals, key=lambda goal: not goal.reachable)
        raise InputError("the level has no goal; give --to X,Y or --to OBJECT_ID", result.path)
    if not isinstance(to, int):
        return [to]
    if to not in objects:
        raise InputError(f"no object has the id {to}", result.path)
    return [target for target in result.targets if target.object_id == to] or [objects[to]]


def _explain(wanted: Sequence[Target | Point], result: LevelResult) -> None:
    targets = [each for each in wanted if isinstance(each, Target)]
    subjects = {(f"{each.role}-unreachable", each.object_id) for each in targets}
    reasons = [
        finding
        for finding in result.findings
        if finding.rule == "spawn-blocked" or (finding.rule, finding.object_id) in subjects
    ]
    for line in finding_lines(result.path, reasons):
        options.tell(line)
    options.tell(f"reach: {result.path}: no route to {' or '.join(map(_named, wanted))}")


def _named(destination: Target | Point) -> str:
    if isinstance(destination, Target):
        return f'{destination.role} "{destination.name}"'
    return "the point {}, {}".format(*map(number, destination))
