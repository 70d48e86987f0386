"""`reach route` for a whole game, or for a level with flags."""

import argparse
from dataclasses import replace
from pathlib import Path

import shapely

from reach.cli import options
from reach.config.globs import absolute
from reach.config.load import Config
from reach.errors import InputError
from reach.game.atlas import Undecided
from reach.game.doors import alone, joined
from reach.game.playthrough import play
from reach.game.rooms import Game, Room
from reach.game.stories import story
from reach.game.verdict import Verdict, judge
from reach.level.build import Plan
from reach.level.model import Point, Thing
from reach.level.players import Players
from reach.report.causes import folded
from reach.report.console import finding_lines
from reach.report.playthrough import playthrough_json, playthrough_text
from reach.report.summary import FAILED, PASSED
from reach.run.rooms import Rooms
from reach.run.worker import worker


def through_game(args: argparse.Namespace, config: Config) -> int:
    rooms = Rooms.on_disk(config, [args.level] if args.level else [], not args.no_cache)
    for error in rooms.errors.values():
        raise InputError(error)
    file = absolute(args.level) if args.level else None
    if args.to is not None and not file:
        raise InputError("--to needs the level that it lies in")
    wanted = [
        _target(room, args.to) for room in rooms.read if room.file == file and args.to is not None
    ]
    return _route(args, joined(rooms.read, config), wanted)


def through_level(args: argparse.Namespace, plan: Plan, players: Players) -> int:
    room = Room(args.level.as_posix(), absolute(Path(args.level)), plan, players)
    wanted = [] if args.to is None else [_target(room, args.to)]
    return _route(args, alone(room, plan.spawns[0]), wanted)


def _target(room: Room, to: Point | int) -> Thing:
    """What is no goal or pickup gets a pickup put at its base."""
    if isinstance(to, int):
        marked = (t for t in room.things if t.role in ("goal", "pickup", "switch", "forbidden"))
        if thing := next((thing for thing in marked if thing.object_id == to), None):
            return thing
        if not (found := [each.feet for each in room.plan.landmarks if each.object_id == to]):
            raise InputError(f"no object has the id {to}", room.path)
        to = found[0]
    thing = Thing("pickup", (shapely.Point(to),), name="destination")
    room.plan = replace(room.plan, level=replace(room.plan.level, things=(*room.things, thing)))
    return thing


def _route(args: argparse.Namespace, game: Game, wanted: list[Thing]) -> int:
    if args.format == "godot":
        cause = (
            "a Godot test can follow no door, flag or checkpoint, as the game's scripts work those"
        )
        raise InputError(f"{cause}; use --format json, whose legs give the inputs for each room")
    if not (wanted := wanted or [thing for _, thing in game.things("goal")]):
        raise InputError("there is no goal; give a level and --to X,Y or --to OBJECT_ID")
    with worker(args.jobs, not args.no_cache) as work:
        verdict = judge(game, work)
    if not (states := verdict.states):
        raise InputError(min((result.error or "" for result in verdict.results.values()), key=len))
    tales = [
        verdict.stories.get(t) or story(states, states.touches[t])
        for t in wanted
        if states.meets(t)
    ]
    if not tales:
        return _explain(args, verdict)
    try:
        played = list(play(min(tales, key=lambda tale: len(tale.ways)).legs()))
    except Undecided as doubt:
        raise InputError(str(doubt), doubt.room.path) from None
    if args.format == "json":
        options.print_json(playthrough_json(played))
    else:
        print(playthrough_text(played))
    return PASSED


def _explain(args: argparse.Namespace, verdict: Verdict) -> int:
    for result in folded(list(verdict.results.values())):
        errors = [finding for finding in result.findings if finding.severity == "error"]
        for line in finding_lines(result.path, errors):
            options.tell(line)
    options.tell(f"reach: no route to {'a goal' if args.to is None else 'the destination'}")
    if args.format == "json":
        options.print_json({"version": 1} | dict.fromkeys(["start", "end", "inputs", "jumps"]))
    return FAILED
