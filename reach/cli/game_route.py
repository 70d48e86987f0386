"""`reach route` for a game or a level with flags. `through_*` return whether there is a route."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import shapely

from reach.cli import options
from reach.config.globs import absolute
from reach.config.load import Config
from reach.errors import InputError
from reach.game.rooms.doors import alone, joined
from reach.game.rooms.model import Game, Room
from reach.game.states.atlas import Undecided
from reach.game.stories.playthrough import Played, play
from reach.game.verdict import Verdict, judge
from reach.game.work.tasks import Worker
from reach.level.build import Plan
from reach.level.model import Point, Thing
from reach.level.players import Players
from reach.report.console import finding_lines
from reach.report.playthrough import playthrough_json, playthrough_text
from reach.results import as_cause
from reach.run.rooms import Rooms
from reach.run.worker import worker
from reach.search.graph import closure


def through_game(args: argparse.Namespace, config: Config) -> bool:
    rooms = Rooms.on_disk(config, [args.level] if args.level else [], not args.no_cache)
    for error in rooms.errors.values():
        raise InputError(error)
    file = absolute(args.level) if args.level else None
    if args.to is not None and not file:
        raise InputError("--to needs the level that it lies in")
    wanted = [
        _target(room, args.to) for room in rooms.read if room.file == file and args.to is not None
    ]
    return _route(args, [joined(rooms.read, config)], wanted)


def through_level(args: argparse.Namespace, plan: Plan, players: Players) -> bool:
    room = Room(args.level.as_posix(), absolute(Path(args.level)), plan, players)
    wanted = [] if args.to is None else [_target(room, args.to)]
    return _route(args, [alone(room, spawn) for spawn in plan.spawns], wanted)


def _target(room: Room, to: Point | int) -> Thing:
    """The goal or pickup to route to for --to. It may add a pickup to the room.

    A switch or a forbidden place is made a pickup, so that a miss is explained. A point, or the
    base of any other object, gets a new pickup.
    """
    if isinstance(to, int):
        own = {thing.role: thing for thing in reversed(room.things) if thing.object_id == to}
        if target := own.get("goal") or own.get("pickup"):
            return target
        if other := own.get("forbidden") or own.get("switch"):
            return _put(room, replace(other, role="pickup"), instead_of=other)
        if not (found := [each.feet for each in room.plan.landmarks if each.object_id == to]):
            raise InputError(f"no object has the id {to}", room.path)
        to = found[0]
    return _put(room, Thing("pickup", (shapely.Point(to),), name="destination"))


def _put(room: Room, thing: Thing, instead_of: Thing | None = None) -> Thing:
    things = (*(each for each in room.things if each is not instead_of), thing)
    room.plan = replace(room.plan, level=replace(room.plan.level, things=things))
    return thing


def _route(args: argparse.Namespace, games: Sequence[Game], wanted: list[Thing]) -> bool:
    """Print the first route found in `games`, which differ only in their start; False if none."""
    if args.format == "godot":
        cause = (
            "a Godot test can follow no door, flag or checkpoint, as the game's scripts work those"
        )
        raise InputError(f"{cause}; use --format json, whose legs give the inputs for each room")
    if not (wanted := wanted or [thing for _, thing in games[0].things("goal")]):
        raise InputError("there is no goal; give a level and --to X,Y or --to OBJECT_ID")
    verdicts = []
    with worker(args.jobs, not args.no_cache) as work:
        for game in games:
            verdicts.append(verdict := judge(game, work))
            if played := _played(verdict, wanted, work):
                if args.format == "json":
                    options.print_json(playthrough_json(played))
                else:
                    print(playthrough_text(played))
                return True
    _explain(args, verdicts[0], wanted)
    return False


def _played(verdict: Verdict, wanted: Sequence[Thing], work: Worker) -> list[Played]:
    """The shortest story to any of the `wanted` things, as played. Empty if none is reached."""
    if not (states := verdict.states):
        raise InputError(min((result.error or "" for result in verdict.results.values()), key=len))
    if not (wanted := [*filter(states.meets, wanted)]):
        return []
    tales = (verdict.story_to(thing, work) for thing in wanted)
    try:
        return list(play(min(tales, key=lambda tale: len(tale.ways)).legs()))
    except Undecided as doubt:
        raise InputError(str(doubt), doubt.room.path) from None


def _explain(args: argparse.Namespace, verdict: Verdict, wanted: Sequence[Thing]) -> None:
    """Say why there is no route: the findings about `wanted`, and those that cause them."""
    every = {
        as_cause(room.path, f): f
        for room, result in verdict.results.items()
        for f in result.findings
    }
    own = (verdict.missed[thing] for thing in wanted if thing in verdict.missed)
    reasons = closure(own, lambda each: filter(None, [every[each].cause]))
    for which, finding in every.items():
        if which in reasons or finding.rule == "spawn-blocked":
            for line in finding_lines(which.path, [finding]):
                options.tell(line)
    options.tell(f"reach: no route to {'a goal' if args.to is None else 'the destination'}")
