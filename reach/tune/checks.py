"""What the workers do: judge one level under a draft, against the saved config."""

import base64
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from msgspec import Struct
from PIL import Image

from reach.analysis.analyse import Analysis
from reach.analysis.envelope import envelope
from reach.analysis.routes import route_to
from reach.compare.causes import explained
from reach.compare.change import effect
from reach.compare.model import Effect
from reach.compare.pair import Pair
from reach.compare.ranges import Outcome
from reach.compare.trials import Trials
from reach.config.load import Config
from reach.errors import InputError
from reach.report.causes import causes
from reach.report.changes import tally_line
from reach.report.verdict import Verdict, losses
from reach.results import Bounds, Finding, Ledge, Miss, Point, Status
from reach.route.play import ReplayError
from reach.text import plain
from reach.tiled.load import load_map
from reach.tune.play import Frame, route_frames
from reach.tune.scene import as_png, scale_for

ENVELOPE_PIXELS = 2**21
ENVELOPE_COLOUR, ENVELOPE_ALPHAS = (20, 150, 255), (0, 220, 56)  # outside, its rim, and inside
MOST_FAULTS = 30


@dataclass(frozen=True)
class Case:
    path: Path
    version: tuple[int, str]  # of the map, and of the saved config
    saved: Config
    config: Config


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


class Fault(Struct, frozen=True):
    """The findings that share a cause."""

    severity: str
    is_new: bool
    title: str
    lines: list[str]
    at: Point
    miss: Miss | None
    old_path: tuple[Point, ...] = ()  # the jump under the saved config
    new_path: tuple[Point, ...] = ()  # and the same inputs now


@dataclass(frozen=True, eq=False)
class _Look:
    trials: Trials
    config: Config

    @cached_property
    def quick(self) -> Analysis:
        return self.trials.analysis(self.config)

    @cached_property
    def full(self) -> Analysis:
        return self.trials.analysis(self.config, explain=True)


_maps: dict[Path, tuple[object, Trials]] = {}  # with the version that was read
_looks: dict[object, _Look] = {}  # the last, which the calls that follow a verdict go back to


def row(case: Case) -> Row:
    look = _look(case)
    pair = Pair(look.trials.today, look.quick)
    result, change = pair.after.result, pair.change
    said = effect(pair.old, result, pair.slack)
    errors = [finding for finding in change.new_findings if finding.severity == "error"]
    if said == "broken":
        gist = losses(errors) or errors[0].message
    elif said == "unchanged" and result.status == "pass":
        gist = tally_line(change).capitalize()
    else:
        gist = Verdict(result).gist or tally_line(change).capitalize()
    weight = sum(10 if target.role == "goal" else 1 for target in change.lost_targets)
    return Row(said, result.status, plain(gist), weight)


def view(case: Case) -> View:
    result = _look(case).quick.result
    marks = (Mark(t.role, plain(t.name), t.bounds, t.reachable) for t in result.targets)
    return View(row(case), result.ledges, tuple(marks))


def envelope_picture(case: Case) -> str:
    """Everywhere that the body can be, as a URL that holds a PNG."""
    analysis = _look(case).quick
    bounds = analysis.level.bounds
    mask = envelope(analysis, bounds, scale_for(bounds, ENVELOPE_PIXELS))
    around = np.pad(mask, 1, "edge")
    inner = around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]
    picture = Image.fromarray(mask.astype(np.uint8) + (mask & inner))
    picture.putpalette([c for alpha in ENVELOPE_ALPHAS for c in (*ENVELOPE_COLOUR, alpha)], "RGBA")
    return f"data:image/png;base64,{base64.b64encode(as_png(picture)).decode()}"


def faults(case: Case) -> list[Fault]:
    look = _look(case)
    findings = look.full.result.findings
    if look.full.result.error:
        raise InputError(look.full.result.error)
    if not findings:
        return []
    change = explained(Pair(look.trials.today, look.full))
    jumps = {change.new_findings[i]: cause for cause in change.causes for i in cause.findings}
    found = []
    for group in causes(findings):
        first, alike = group.first, (group.first, *group.others)
        jump = next(filter(None, map(jumps.get, alike)), None)
        lines = [first.miss.text if first.miss else "", jump.text if jump else ""]
        found.append(
            Fault(
                first.severity,
                any(finding in change.new_findings for finding in alike),
                _sentence(losses(alike) or first.message),
                [_sentence(line) for line in lines if line],
                _place(first),
                first.miss,
                *((jump.old_path, jump.new_path) if jump else ()),
            )
        )
    return sorted(found, key=lambda each: (each.severity, not each.is_new))[:MOST_FAULTS]


def route(case: Case, bounds: Bounds) -> list[Frame]:
    """To the target that lies there."""
    analysis = _look(case).full
    targets = [target for target in analysis.result.targets if target.bounds == bounds]
    try:
        found = route_to(analysis, targets[0]) if targets else None
    except ReplayError as error:
        raise InputError(str(error)) from error
    if not found:
        raise InputError("with these numbers there is no route to it")
    return route_frames(analysis.world, found)


def outcome(case: Case) -> Outcome | None:
    """As `reach limits` judges a value. None if the level has no verdict as it is saved."""
    trials = _trials(case)
    return None if trials.today.result.error else trials.verdict_on(case.config).outcome


def _trials(case: Case) -> Trials:
    if case.path not in _maps or _maps[case.path][0] != case.version:
        tiled_map = load_map(case.path, project=case.saved.project(case.path))
        _maps[case.path] = case.version, Trials(tiled_map, case.saved)
    return _maps[case.path][1]


def _look(case: Case) -> _Look:
    key = case.path, case.version, case.config.settings(case.path)
    if key not in _looks:
        _looks.clear()
        _looks[key] = _Look(_trials(case), case.config)
    return _looks[key]


def _place(finding: Finding) -> Point:
    return (finding.miss and finding.miss.needed) or (finding.x, finding.y)


def _sentence(text: str) -> str:
    return plain(text[:1].upper() + text[1:])
