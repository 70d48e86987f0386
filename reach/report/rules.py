"""What each rule means and what to do about it, for the formats that describe their rules."""

from typing import NamedTuple

from reach.report.console import INCONCLUSIVE, NOT_CHECKED

REACHES_LESS = "reaches-less"  # only a baseline gives this one
# Rules whose findings are placed at the player's feet, not on the thing that they name.
ABOUT_GROUND = ("softlock", "dead-end", "endless-fall", "ledge-unreachable", REACHES_LESS)


class Rule(NamedTuple):
    title: str
    meaning: str
    cure: str


_BRING_CLOSER = (
    "The message names the step that fails, and `reach render` draws it. Mend that step. If the "
    "game has a move or a platform that makes it possible, describe that in `reach.toml`."
)

RULES = {
    "goal-unreachable": Rule(
        "A goal cannot be reached",
        "No inputs take the player from the spawn to this goal.",
        _BRING_CLOSER,
    ),
    "pickup-unreachable": Rule(
        "A pickup cannot be reached",
        "No inputs take the player from the spawn to this pickup.",
        _BRING_CLOSER,
    ),
    "ledge-unreachable": Rule(
        "A ledge cannot be reached",
        "No inputs take the player from the spawn to this ledge.",
        "Add a way to it, or remove it. `reach render` draws the ledges that are in reach.",
    ),
    "forbidden-reachable": Rule(
        "A forbidden area can be reached",
        "Some inputs touch a forbidden area.",
        "Close the way in that the message names. `reach route --to` gives the inputs.",
    ),
    "softlock": Rule(
        "The player can get stuck",
        "The player can get to a place from which they can neither finish nor die.",
        "Add a way out, close the way in that the message names, or put a hazard there.",
    ),
    "room-unreachable": Rule(
        "A room cannot be entered",
        "In no state of the game does the player enter this level.",
        "Mend the lock that the message names, or lead a door to the room. If something outside "
        "the maps opens it, list that flag in `game.assume`.",
    ),
    "link-broken": Rule(
        "A door leads nowhere",
        "The map or object that a link names does not exist, or it arrives inside a wall.",
        "Correct the name, or move the arrival. List a place that is no map in `game.hubs`.",
    ),
    "dead-end": Rule(
        "The only way out is to die",
        "The player can get to a place from which the only way out is to die.",
        "Add a way out, or close the way in that the message names.",
    ),
    "endless-fall": Rule(
        "The player can fall for ever",
        "The player can drop out of the map through an open bottom edge, which does not kill.",
        'Close the hole, or make the game kill there and set `edges.bottom = "kill"`.',
    ),
    "spawn-blocked": Rule(
        "The player cannot start",
        "The player starts inside a wall, or dies before first standing anywhere.",
        "Move the spawn to where the whole body fits, above safe ground.",
    ),
    "tight-jump": Rule(
        "A needed jump is too tight",
        "Even the most forgiving route needs a timing window under min_window.",
        "Shorten the jump or add another way. If it is meant to be hard, lower `rules.min_window`.",
    ),
    "damage-required": Rule(
        "There is no way without damage",
        "A goal or pickup can be reached only through a hazard that hurts.",
        "Leave room to pass the hazard, or add a way around it.",
    ),
    "nothing-to-reach": Rule(
        "There is nothing to reach",
        "The level has no goal and no pickup, so nothing was checked.",
        "Give something the role `goal` in `reach.toml`. `reach inspect` lists what the map holds.",
    ),
    REACHES_LESS: Rule(
        "The level reaches less than in the baseline",
        "A level with a known fault has lost ground that the player could get to.",
        "Open the way again. If the loss is meant, accept it with `reach check --write-baseline`.",
    ),
    NOT_CHECKED: Rule(
        "The level was not checked",
        "The level could not be read or analysed.",
        "Mend the file and line that the message names.",
    ),
    INCONCLUSIVE: Rule(
        "The check has no verdict",
        "The search ran out of budget before it had a verdict.",
        "Raise `search.budget` in `reach.toml`.",
    ),
}
