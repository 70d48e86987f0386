"""A level that is no room of a game. It may have flags and checkpoints, or several spawns."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from msgspec import Struct, structs

from reach.analysis.analyse import Analysis, analyse
from reach.config.globs import absolute
from reach.config.toml import spell
from reach.level.build import Plan, refuse_unplayable
from reach.level.model import Thing
from reach.level.players import NO_FLAGS, Players, room_plan
from reach.results import Finding, GameResult, LevelResult, fault, tightest
from reach.tiled.model import Map

if TYPE_CHECKING:
    from reach.game.tours import Tour
    from reach.game.verdict import Verdict
    from reach.game.work.tasks import Worker

Play: TypeAlias = "Analysis | Verdict"


class Judged(Struct, frozen=True):
    """One level. `plays` has an entry for each spawn."""

    result: LevelResult
    plays: Sequence[Play]

    @property
    def game(self) -> GameResult | None:
        worst = _worst_first(self.plays)[0]
        return None if isinstance(worst, Analysis) else worst.summary


def judge_level(
    tiled_map: Map, players: Players, path: str, work: "Worker | None" = None, explain: bool = True
) -> Judged:
    """Judge a level from each of its spawns, and merge the results."""
    plan, settings = plan_alone(tiled_map, players), players()
    plays: list[Play] = []
    for spawn in plan.spawns:
        if has_state(plan):
            plays.append(_as_game(plan, players, path, spawn, work, explain))
        else:
            plays.append(analyse(plan.level_from(spawn, settings), settings, path, explain))
    results = [_result_of(play) for play in plays]
    return Judged(_merged(plan.spawns, results) if len(plays) > 1 else results[0], plays)


def plan_alone(tiled_map: Map, players: Players) -> Plan:
    """The plan of a level that is played alone, without its doors to other maps."""
    plan = room_plan(tiled_map, players, is_room=False)
    things = (t for t in plan.level.things if not t.door)
    things = (t for t in things if t.role != "spawn" or t.is_there(NO_FLAGS))
    plan = replace(plan, level=replace(plan.level, things=tuple(things)))
    refuse_unplayable(plan, tiled_map, players())
    return plan


def is_plain(plan: Plan) -> bool:
    """Whether one analysis covers the level: it has one spawn and no state."""
    return len(plan.spawns) == 1 and not has_state(plan)


def has_state(plan: Plan) -> bool:
    """Whether play depends on more than where the player is."""
    return any(
        t.when or t.unless or t.forced or t.gives or t.role == "checkpoint"
        for t in plan.level.things
    )


def _as_game(
    plan: Plan, players: Players, path: str, spawn: Thing, work: "Worker | None", explain: bool
) -> "Verdict":
    # Most levels have no flags, and Tiled waits on imports.
    from reach.game.rooms.doors import alone
    from reach.game.rooms.model import Room
    from reach.game.verdict import judge
    from reach.game.work.tasks import in_turn

    room = Room(path, absolute(Path(path)), plan, players)
    return judge(alone(room, spawn), work or in_turn, explain)


def shown(result: LevelResult, plays: Sequence[Play]) -> "Analysis | Tour":
    """What a picture is drawn from. Its routes are those from the spawn that fares worst."""
    plays = _worst_first(plays)
    if analyses := [play for play in plays if isinstance(play, Analysis)]:
        return replace(analyses[0], result=result, others=tuple(analyses[1:]))
    from reach.game.tours import tour

    verdicts = (play for play in plays if not isinstance(play, Analysis))
    worst, *others = tours = [tour(each, each.room_at(Path(result.path))) for each in verdicts]
    entrances = tuple(point for each in tours for point in each.entrances)
    return replace(worst, result=result, entrances=entrances, others=tuple(others))


def _worst_first(plays: Sequence[Play]) -> list[Play]:
    return sorted(plays, key=lambda play: _badness(_result_of(play)))


def _result_of(play: Play) -> LevelResult:
    return play.result if isinstance(play, Analysis) else next(iter(play.results.values()))


def _badness(result: LevelResult) -> tuple[int, int]:
    return ("inconclusive", "fail", "pass").index(result.status), -len(result.findings)


def _merged(spawns: Sequence[Thing], results: Sequence[LevelResult]) -> LevelResult:
    """One result for all spawns.

    A ledge or a forbidden place is reachable if it is from some spawn; other targets, from all.
    """
    names, worst = list(map(_name, spawns)), min(results, key=_badness)
    if worst.error:
        return structs.replace(
            worst, error=f"from the spawn {names[results.index(worst)]}, {worst.error}"
        )
    alike: dict[object, list[tuple[str, Finding]]] = defaultdict(list)
    for name, result in zip(names, results, strict=True):
        for each in result.findings:
            alike[fault(each)].append((name, each))
    findings = []
    for group in alike.values():
        first, finding = group[0]
        if finding.rule != "ledge-unreachable" or len(group) >= len(spawns):
            message = f"{finding.message} ({_from_whom(group)})"
            spawn, spared = spawns[names.index(first)].name, len({*names} - dict(group).keys())
            findings.append(
                structs.replace(finding, message=message, spawn=spawn, spawns_spared=spared)
            )
    stood_on = {ledge.points: ledge for r in results for ledge in r.ledges if ledge.reachable}
    ledges = (each if each.reachable else stood_on.get(each.points, each) for each in worst.ledges)
    targets = (
        (max if some[0].role == "forbidden" else min)(some, key=lambda target: target.reachable)
        for some in zip(*(result.targets for result in results), strict=True)
    )
    jumps = tuple(dict.fromkeys(jump for result in results for jump in result.jumps))
    return LevelResult(
        worst.path,
        "fail" if any(finding.severity == "error" for finding in findings) else "pass",
        ledges=tuple(ledges),
        targets=tuple(targets),
        findings=tuple(findings),
        jumps=jumps,
        tightest_jump=tightest(jumps),
        notes=tuple(dict.fromkeys(note for result in results for note in result.notes)),
    )


def _from_whom(group: Sequence[tuple[str, Finding]]) -> str:
    """Name the spawns of one fault. Those that lack the first one's message are listed apart."""
    message = group[0][1].message
    same = [*dict.fromkeys(name for name, finding in group if finding.message == message)]
    rest = " and ".join(dict.fromkeys(name for name, _ in group if name not in same))
    others = f"; also from {rest}" if rest else ""
    return f"from the spawn{'s' * (len(same) > 1)} {' and '.join(same)}{others}"


def _name(spawn: Thing) -> str:
    x, y = spawn.shapes[0].bounds[:2]
    where = f"at {x:g}, {y:g} px" if spawn.object_id is None else f"object {spawn.object_id}"
    return f"{spell(spawn.name)}, {where}"
