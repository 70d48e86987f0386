"""The functions that workers run. They give verdicts in the form that the page shows."""

import base64
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct, structs
from PIL import Image

from reach.analysis.envelope import envelope
from reach.analysis.survey import Inconclusive
from reach.compare.ranges import Outcome
from reach.errors import InputError
from reach.report.causes import causes
from reach.report.changes import tally_line
from reach.report.verdict import Verdict, losses
from reach.results import Bounds, Finding, Ledge, Miss, Point, Status
from reach.route.play import ReplayError
from reach.text import plain
from reach.tune.cases import Case, look_at
from reach.tune.looks import Judged
from reach.tune.play import Frame, route_frames
from reach.tune.scene import as_png, scale_for

ENVELOPE_PIXELS = 2**21
ENVELOPE_COLOUR, ENVELOPE_ALPHAS = (20, 150, 255), (0, 220, 56)  # outside, its rim, and inside
MOST_FAULTS = 30
GOAL_WEIGHT = 10  # a lost goal counts as this many pickups when levels are ranked
Effect = Literal["broken", "mended", "unchanged", "unchecked"]
_EFFECTS: dict[str, Effect] = {"breaks": "broken", "fixed": "mended"}


class Row(Struct, frozen=True):
    effect: Effect
    status: Status
    gist: str
    losses: int = 0  # of goals and pickups


class Mark(Struct, frozen=True):
    role: str
    name: str
    bounds: Bounds
    reachable: bool


class View(Struct, frozen=True):
    row: Row
    ledges: tuple[Ledge, ...] = ()
    marks: tuple[Mark, ...] = ()


class Game(Struct, frozen=True):
    """Whether the game can be finished, as saved and now. None means no verdict."""

    was_finishable: bool | None
    is_finishable: bool | None
    order: str = ""  # the order in which its flags can be had
    lacks_goal: bool = False


class Rows(NamedTuple):
    """The row of one level or, for a game, the rows of all its rooms and the game's verdict."""

    by_path: dict[Path, Row]
    game: Game | None = None


class Fault(Struct, frozen=True):
    """The findings that share a cause."""

    severity: str
    is_new: bool
    label: str  # a few words, to go on the level
    title: str
    lines: list[str]
    at: Point
    miss: Miss | None
    old_path: tuple[Point, ...] = ()  # the jump under the saved config
    new_path: tuple[Point, ...] = ()  # and the same inputs now


def rows(case: Case, is_first: bool = False) -> Rows:
    look = look_at(case)
    found = {path: _row(each) for path, each in (look.first if is_first else look.quick).items()}
    if not look.games:
        return Rows(found)
    old, new = look.games
    order = " → ".join(", ".join(flags) for flags in new.order)
    return Rows(found, Game(old.finishable, new.finishable, plain(order), bool(new.lacks_goal)))


def view(case: Case) -> tuple[View, Rows]:
    return _view(look_at(case).first[case.path]), rows(case, is_first=True)


def envelope_picture(case: Case, is_first: bool = True) -> str:
    """Everywhere that the body can be, as a URL that holds a PNG."""
    analysis = look_at(case).extent(case.path, is_first)
    bounds = analysis.level.bounds
    mask = envelope(analysis, bounds, scale_for(bounds, ENVELOPE_PIXELS))
    around = np.pad(mask, 1, "edge")
    inner = around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]
    picture = Image.fromarray(mask.astype(np.uint8) + (mask & inner))
    picture.putpalette([c for alpha in ENVELOPE_ALPHAS for c in (*ENVELOPE_COLOUR, alpha)], "RGBA")
    return f"data:image/png;base64,{base64.b64encode(as_png(picture)).decode()}"


def faults(case: Case) -> tuple[list[Fault], View | None]:
    """The open level's faults, and a new view if the full analysis contradicts the first one."""
    look = look_at(case)
    result, change = judged = look.explained(case.path)
    if result.error:
        raise InputError(result.error)
    jumps = {change.new_findings[i]: cause for cause in change.causes for i in cause.findings}
    found = []
    for group in causes(result.findings):
        first, alike = group.first, (group.first, *group.others)
        jump = next(filter(None, map(jumps.get, alike)), None)
        title, _, details = first.message.partition("; ")
        title, details = (lost, "") if (lost := losses(alike)) else (title, details)
        has_reason = first.miss or (lost and first.rule != "ledge-unreachable")
        lines = [details, group.reason if has_reason else "", jump.text if jump else ""]
        label = first.miss.brief if first.miss else first.rule.replace("-", " ")
        found.append(
            Fault(
                first.severity,
                any(finding in change.new_findings for finding in alike),
                plain(label),
                _sentence(title),
                [_sentence(line) for line in lines if line],
                _place(first),
                first.miss,
                *((jump.old_path, jump.new_path) if jump and not jump.room else ()),
            )
        )
    found.sort(key=lambda each: (each.severity, not each.is_new))
    before, now = _view(look.first[case.path]), _view(judged)
    is_same = (before.ledges, before.marks) == (now.ledges, now.marks)
    return found[:MOST_FAULTS], None if is_same else now


def route(case: Case, bounds: Bounds) -> list[Frame]:
    """The frames of the route to the target that has these bounds."""
    try:
        stretches = look_at(case).route(case.path, bounds)
    except (ReplayError, Inconclusive) as error:
        raise InputError(str(error)) from error
    if not stretches:
        raise InputError("with these numbers there is no route to it")
    return [
        structs.replace(frame, x=frame.x + x, y=frame.y + y)
        for world, part, (x, y) in stretches
        for frame in route_frames(world, part)
    ]


def outcome(case: Case) -> Outcome | None:
    """The draft's outcome, as `reach limits` judges it. None if the saved config has no verdict."""
    try:
        case.config.settings(case.path)
    except InputError:
        return "invalid"
    return look_at(case).outcome()


def _view(judged: Judged) -> View:
    result = judged.after
    marks = tuple(Mark(t.role, plain(t.name), t.bounds, t.reachable) for t in result.targets)
    return View(_row(judged), result.ledges, marks)


def _row(judged: Judged) -> Row:
    result, change = judged
    said = "unchecked" if change.is_unchecked else _EFFECTS.get(change.change, "unchanged")
    errors = [finding for finding in change.new_findings if finding.severity == "error"]
    if said == "broken":
        gist = losses(errors) or errors[0].message
    elif said == "unchanged" and result.status == "pass":
        gist = tally_line(change)
    else:
        gist = Verdict(result).gist or tally_line(change)
    weight = sum(GOAL_WEIGHT if target.role == "goal" else 1 for target in change.lost_targets)
    return Row(said, result.status, _sentence(gist), weight)


def _place(finding: Finding) -> Point:
    return (finding.miss and finding.miss.needed) or (finding.x, finding.y)


def _sentence(text: str) -> str:
    return plain(text[:1].upper() + text[1:])
