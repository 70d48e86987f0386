"""What each rule means, for the formats that describe their rules."""

from reach.results import LevelResult

# These two stand for a level with no verdict, and cannot be switched off.
NOT_CHECKED, INCONCLUSIVE = "not-checked", "inconclusive"

MEANINGS = {
    "goal-unreachable": "No inputs take the player from the spawn to this goal.",
    "pickup-unreachable": "No inputs take the player from the spawn to this pickup.",
    "forbidden-reachable": "Some inputs touch a forbidden area.",
    "softlock": "The player can get to a place from which they can neither finish nor die.",
    "spawn-blocked": "The player starts inside a wall, or dies before first standing anywhere.",
    "dead-end": "The player can get to a place from which the only way out is to die.",
    "tight-jump": "Even the most forgiving route needs a timing window under min_window.",
    "damage-required": "A goal or pickup can be reached only through a hazard that hurts.",
    "nothing-to-reach": "The level has no goal and no pickup, so nothing was checked.",
    "ledge-unreachable": "No inputs take the player from the spawn to this ledge.",
    NOT_CHECKED: "The level could not be read or analysed.",
    INCONCLUSIVE: "The search ran out of budget before it had a verdict.",
}


def problem_rule(result: LevelResult) -> str | None:
    return {"error": NOT_CHECKED, "inconclusive": INCONCLUSIVE}.get(result.status)


def problem_line(result: LevelResult) -> int | None:
    """The line of the map itself that its error names, if it names one."""
    line = (result.error or "").removeprefix(f"{result.path}:").partition(":")[0]
    return int(line) if line.isdecimal() else None
