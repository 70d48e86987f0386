"""Checks a game, and draws its rooms."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from reach.config.load import Config
from reach.files import write_atomically
from reach.game.tours import Tour, tour
from reach.report.summary import blocking
from reach.results import GameResult, LevelResult
from reach.run.job import Checked, CheckedGame, GameMap, Inputs, Job
from reach.run.levels import load
from reach.run.pool import map_in_order
from reach.run.rooms import Rooms
from reach.run.worker import worker


def check_game(config: Config, jobs: Sequence[Job], processes: int | None) -> CheckedGame:
    """Judge the whole game, and report on the rooms of `jobs`."""
    inputs, use_cache, copies = Inputs(), jobs[0].use_cache, {j.path: j.source for j in jobs}
    rooms = Rooms.on_disk(config, list(copies), use_cache, inputs, copies)
    with worker(processes, use_cache) as work:
        verdict = rooms.verdict(work)
    results, summary = rooms.results(verdict), verdict.summary if verdict else GameResult(None)
    checked, elsewhere = [], _elsewhere([r for path, r in results.items() if path not in copies])
    for job in jobs:
        result, reading = results[job.path], rooms.readings.get(job.path)
        if reading and not result.error:
            result = replace(result, notes=(*result.notes, *reading.notes, *elsewhere))
        checked.append(Checked(result, reading.usage if reading else None, Inputs(), summary))
    if verdict and verdict.states:
        by_path = {room.path: room for room in verdict.results}
        drawn = [(job, tour(verdict, by_path[job.path.as_posix()])) for job in jobs if job.picture]
        list(map_in_order(draw_room, drawn, processes))
        if drawn:
            from reach.draw.game import game_picture

            picture = GameMap(*game_picture(verdict))
            checked = [replace(each, map=picture) for each in checked]
    return CheckedGame(tuple(checked), inputs)


def _elsewhere(unreported: Sequence[LevelResult]) -> list[str]:
    """A note on the errors in unreported rooms, which an edit in another room may have caused.

    The Tiled extension looks for the words "in other rooms".
    """
    causes = [(r.path, f) for r in unreported for f in blocking(r) if not f.cause]
    if not causes:
        return []
    path, first = causes[0]
    more = f", and {len(causes) - 1} more" * (len(causes) > 1)
    return [f"in other rooms: {Path(path).name}: {first.message} [{first.rule}]{more}"]


def draw_room(item: tuple[Job, Tour]) -> None:
    from reach.draw.overlay import tour_png

    job, room = item
    if job.picture:
        tiled_map = load(job.path, job.source, room.settings, Inputs())
        write_atomically(job.picture, tour_png(tiled_map, room, job.excused(room.result)))
