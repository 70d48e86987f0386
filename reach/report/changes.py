"""What `reach diff` says, in words."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec

from reach.compare.model import LevelChange, Tightened
from reach.config.schema import Settings
from reach.config.toml import spell
from reach.motion.figures import measure
from reach.motion.physics import derive_physics
from reach.report.arc import whole_pixels
from reach.report.causes import Group, causes
from reach.report.summary import game_line
from reach.results import Finding, GameResult, LevelResult, Status
from reach.text import count, log_line, number, tile_words

WORST_FIRST = (
    "error", "inconclusive", "breaks", "degrades", "fixed", "opens", "added", "deleted", "same",
)  # fmt: skip
MOST_LINES = 8  # of one kind, for one level


def outcome(change: LevelChange) -> str:
    """The word for a level: `change.change`, unless it is unchecked, added or deleted."""
    if change.status and change.is_unchecked:
        return change.status
    if change.presence != "kept" and change.change != "breaks":
        return change.presence
    return change.change


def rank(change: LevelChange) -> tuple[int, bool]:
    return WORST_FIRST.index(outcome(change)), _follows(change)


def _follows(change: LevelChange) -> bool:
    """Whether every new finding in a room is caused by another, such as a lock on the way."""
    return bool(change.new_findings) and all(finding.cause for finding in change.new_findings)


def headline(changes: Sequence[LevelChange]) -> str:
    if not changes:
        return "0 levels: nothing to compare"
    tally = Counter(map(outcome, changes))
    broken = tally["breaks"]
    parts = [f"{broken} of {count(len(changes), 'level')} break{'s' if broken == 1 else ''}"]
    if unchecked := tally["error"] + tally["inconclusive"]:
        parts.append(f"{unchecked} could not be checked")
    for word in WORST_FIRST[3:-1]:
        if amount := tally[word]:
            parts.append(f"{amount} {word if amount == 1 else word.removesuffix('s')}")
    return ", ".join(parts)


def arc_line(settings: Settings) -> str:
    figures = measure(derive_physics(settings))
    seconds = number(figures.air_ticks / settings.tick_rate, 2)
    lengths = _length(figures.apex, "high"), _length(figures.distance, "far")
    return f"{', '.join(lengths)}, {seconds} s in the air"


def changed_keys(before: Settings, after: Settings) -> list[str]:
    old, new = (_flat(msgspec.to_builtins(settings)) for settings in (before, after))
    keys = [key for key in new | old if old.get(key) != new.get(key)]
    lists = [name for name in ("match", "place") if getattr(before, name) != getattr(after, name)]
    return [
        f"{key} {spell(old.get(key, 'unset'))} -> {spell(new.get(key, 'unset'))}".replace('"', "")
        for key in keys
        if not key.startswith(("match.", "place."))
    ] + [f"[[{name}]] entries" for name in lists]


def arc_lines(before: Settings | None, after: Settings | None) -> list[str]:
    sides = (("before:", before), ("after: ", after))
    lines = [f"{name} {arc_line(settings)}" for name, settings in sides if settings]
    if before and after and (keys := changed_keys(before, after)):
        lines.append(f"change: {', '.join(keys)}")
    return lines


def game_lines(before: GameResult | None, after: GameResult | None) -> list[str]:
    if before == after:
        return list(filter(None, [game_line(after)]))
    sides = (("before:", before), ("after: ", after))
    return [f"{name} {line}" for name, game in sides if (line := game_line(game))]


def tally_line(change: LevelChange) -> str:
    """A level's losses and gains, as "loses 1 goal, 20 pickups and 4 ledges; gains 1 ledge"."""
    if change.presence != "kept" or change.is_unchecked:
        return ""
    clauses = []
    for verb, targets, ledges in (
        ("loses", change.lost_targets, change.lost),
        ("gains", change.gained_targets, change.gained),
    ):
        roles = Counter(target.role for target in targets)
        amounts = (
            (roles["goal"], "goal"),
            (roles["pickup"], "pickup"),
            (roles["forbidden"], "forbidden area"),
            (len(ledges), "ledge"),
        )
        if things := [count(*amount) for amount in amounts if amount[0]]:
            listed = " and ".join(filter(None, (", ".join(things[:-1]), things[-1])))
            clauses.append(f"{verb} {listed}")
    return "; ".join(clauses)


def remarks(change: LevelChange) -> Iterator[str]:
    """What there is to say of a level besides its causes and its new findings."""
    if change.error:
        yield change.error
    yield from change.access
    yield from change.notes
    if change.presence == "added":
        yield "this level is new"
    if change.old_error and change.presence == "kept" and not change.is_unchecked:
        yield f"it could not be checked before: {change.old_error}"
    yield from _at_most(list(map(_tightened_line, change.tightened)))
    if change.presence == "kept":
        yield from _deleted_lines(change)
        yield from _at_most([f"no longer so: {group.text}" for group in causes(_mended(change))])
        if not (change.causes or _follows(change)):
            starts = (map(round, ledge.points[0]) for ledge in change.lost)
            yield from _at_most([f"lost: the ledge at x = {x}, y = {y}" for x, y in starts])


def changes_text(changes: Sequence[LevelChange], arcs: Sequence[str]) -> str:
    lines = [*arcs, headline(changes)]
    titles: dict[tuple[str, tuple[str, ...]], list[str]] = {}  # keyed by outcome and detail lines
    for change in sorted(changes, key=rank):
        if change.is_notable:
            word, said = outcome(change), (*_cause_lines(change), *remarks(change))
            title = ": ".join(filter(None, (change.path, tally_line(change))))
            titles.setdefault((word, said), []).append(f"{word:8} {title}")
    for (_, said), alike in titles.items():
        lead = [f"in each of these {len(alike)} levels:"] if said and len(alike) > 1 else []
        lines += ["", *alike, *(f"  {line}" for line in (*lead, *said))]
    if same := sum(not change.is_notable for change in changes):
        lines += ["", f"{'same':8} {count(same, 'level')}"]
    return "\n".join(map(log_line, lines))


def gate_result(change: LevelChange) -> LevelResult:
    """A change as a result for the CI formats: only the new findings, each with its cause."""
    findings = list(change.new_findings)
    for cause in change.causes:
        for index in cause.findings:
            message = f"{findings[index].message}; {cause.text}"
            # Share one near miss, so that the formats report these findings as one.
            miss = findings[cause.findings[0]].miss or findings[index].miss
            findings[index] = msgspec.structs.replace(findings[index], message=message, miss=miss)
    verdict: Status = "fail" if change.change == "breaks" else "pass"
    return LevelResult(
        change.path,
        change.status if change.status and change.is_unchecked else verdict,
        change.error,
        findings=tuple(findings),
        notes=tuple(
            filter(
                None,
                (
                    outcome(change),
                    tally_line(change),
                    *change.access,
                    *change.notes,
                    *_deleted_lines(change),
                ),
            )
        ),
    )


def _length(pixels: float, direction: str) -> str:
    whole, is_short = whole_pixels(pixels)
    return f"{whole} px {direction}{' (just under)' if is_short else ''}"


def _cause_lines(change: LevelChange) -> Iterator[str]:
    others = dict(enumerate(change.new_findings))
    for cause in change.causes:
        yield cause.text
        if behind := [others.pop(index) for index in cause.findings]:
            yield from (f"  {line}" for line in _group_lines(Group(behind[0], tuple(behind[1:]))))
    yield from _at_most([line for group in causes(others.values()) for line in _group_lines(group)])


def _group_lines(group: Group) -> list[str]:
    return [group.lead, group.also] if group.others else [group.lead]


def _mended(change: LevelChange) -> Iterator[Finding]:
    """The fixed findings, less those that went only because their target is now out of reach."""
    lost = {(t.object_id, t.name) for t in change.lost_targets if t.role != "forbidden"}
    for finding in change.fixed_findings:
        # A tight jump does not name a target in another room.
        is_unnamed = finding.rule == "tight-jump" and not (finding.object_id or finding.name)
        is_lost = lost or change.lost if is_unnamed else (finding.object_id, finding.name) in lost
        if not is_lost:
            yield finding


def _deleted_lines(change: LevelChange) -> list[str]:
    return _at_most([f'the goal "{goal.name}" is gone' for goal in change.deleted_goals])


def _tightened_line(jump: Tightened) -> str:
    was = f"was {number(jump.before.window_ms, 0)} ms" if jump.before else "needed no timing before"
    tile, window = tile_words(jump.tile), number(jump.after.window_ms, 0)
    return f"the jump from {tile} still works, but in a window of {window} ms ({was})"


def _at_most(lines: list[str]) -> list[str]:
    if len(lines) <= MOST_LINES:
        return lines
    return [*lines[: MOST_LINES - 1], f"and {len(lines) - MOST_LINES + 1} more"]


def _flat(values: Any, prefix: str = "") -> dict[str, object]:
    if not isinstance(values, Mapping | list | tuple):
        return {} if values is None else {prefix[:-1]: values}
    entries = values.items() if isinstance(values, Mapping) else enumerate(values)
    return {k: v for name, inner in entries for k, v in _flat(inner, f"{prefix}{name}.").items()}
