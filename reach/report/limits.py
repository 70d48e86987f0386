"""What `reach limits` says, in words."""

from collections.abc import Iterator

from reach.compare.ranges import Chart, End, LevelRange, Outcome, Range
from reach.text import count, log_line, plain

SIGNS: dict[Outcome, str] = {"safe": ".", "invalid": "-", "inconclusive": "?"}
STRICT = " A new warning counts as a break."


def figure(value: float) -> str:
    """A value in enough digits to be the one that was tried, so that a printed bound is safe."""
    return f"{value:.10g}"


def sentence(key: str, end: End, verb: str) -> str:
    start = f"{key} can {verb} to {figure(end.safe)}"
    match end.outcome:
        case "breaks":
            return f"{start} before {end.path} breaks"
        case "invalid":
            return f"{start} before the config becomes invalid"
        case "inconclusive":
            return f"{start} before the search of {end.path} is inconclusive"
    return f"{start}, where the scan ends, and nothing breaks"


def sides(limits: Range) -> Iterator[tuple[str, End]]:
    """A sentence for each direction in which the key has room or a bound."""
    for verb, end in (("drop", limits.below), ("rise", limits.above)):
        if end and (end.bound is not None or end.safe != limits.value):
            yield sentence(limits.key, end, verb), end


def method(limits: Range) -> str:
    steps = f"steps of {figure(limits.step)}%" + ("" if limits.value else " of the range")
    scan = f"Scanned outward in {steps}, then refined to 0.5%. A narrower fault can be missed."
    return scan + STRICT * limits.strict


def aside(level: LevelRange, game_value: float) -> str:
    if level.error:
        return f"could not be checked: {level.error}"
    if level.value is None:
        return "has no value for this key"
    if level.value != game_value:
        return f"an override makes it {figure(level.value)}, so it does not bound the game"
    return ""


def bound_text(end: End | None) -> str:
    if end is None:
        return ""
    if end.outcome == "safe":
        return "none"
    return figure(end.safe) + ("" if end.outcome == "breaks" else f" (then {end.outcome})")


def early_line(level: LevelRange) -> str:
    """A level's range so far. The numbers come first, as the progress bar cuts off the end."""
    if not (level.below and level.above):
        return f"{level.path} {aside(level, 0)}"
    return f"safe from {figure(level.below.safe)} to {figure(level.above.safe)} in {level.path}"


def range_text(limits: Range) -> str:
    moves = f", and moves {', '.join(limits.moves)}" if limits.moves else ""
    lines = [f"{limits.key} is {figure(limits.value)} today{moves}"]
    for text, end in sides(limits):
        lines.append(text)
        if end.tried is not None:
            why = "; ".join(filter(None, (end.cause, end.reason)))
            lines.append(f"  at {figure(end.tried)}: {why}")
    rows = [("level", "min", "max", "")] + [
        (
            plain(each.path),
            bound_text(each.below),
            bound_text(each.above),
            aside(each, limits.value),
        )
        for each in limits.levels
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join(map(log_line, [*lines, "", *table, "", method(limits)]))


def chart_headline(chart: Chart) -> str:
    cells = [cell for row in chart.cells for cell in row]
    return f"{cells.count('safe')} of {count(len(cells), 'pair')} of values break no level"


def chart_text(chart: Chart) -> str:
    (across, up), (xs, ys) = chart.keys, chart.axes
    today = ", ".join(f"{k} is {figure(v)}" for k, v in zip(chart.keys, chart.values, strict=True))
    rows = [["", *(f"{x:.4g}" for x in xs)]]
    for row in reversed(range(len(chart.cells))):
        signs = [
            "@" if (x, ys[row]) == chart.values else SIGNS.get(cell, str(chart.broken(row, column)))
            for column, (x, cell) in enumerate(zip(xs, chart.cells[row], strict=True))
        ]
        rows.append([f"{ys[row]:.4g}", *signs])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        f"today {today}",
        chart_headline(chart),
        "",
        f"{up} (up) against {across} (across)",
        *(" ".join(map(str.rjust, row, widths)) for row in rows),
        "",
        "@ today   . safe   N levels that break   - invalid config   ? inconclusive",
        f"Only these values were tried, in steps of {figure(chart.step)}%." + STRICT * chart.strict,
        *(f"{each.path} could not be checked: {each.error}" for each in chart.levels if each.error),
    ]
    return "\n".join(map(log_line, lines))
