"""What is said of a game's start, its ending and its open edges."""

from collections.abc import Iterator

from reach.game.findings.notes import Notes
from reach.game.rooms.model import Game
from reach.game.states.states import States


def report_blocked_start(states: States, notes: Notes) -> bool:
    """Report a blocked start. Returns whether it is an error, after which nothing is judged."""
    start = states.game.start
    stands = (place.part.visits or place.room.is_hub for place in states.places if place.reached)
    if any(stands) or states.is_finishable:
        return False
    fate = "never gets to stand anywhere" if states.start.part.nodes else "starts inside a wall"
    spawns = (t for t in start.room.plan.spawns if t.shapes[0].bounds[:2] == start.point)
    at = next(spawns, start.point)
    finding = notes.add(start.room, "spawn-blocked", f"the player {fate}", at)
    return bool(finding and finding.severity == "error")


def report_falls(states: States, notes: Notes) -> None:
    """Report endless falls, once for each room however many holes it has."""
    falls = [way for way in states.ways() if way.exit.kind == "void"]
    for room, fall in {way.place.room: way for way in reversed(falls)}.items():
        left, _, right, bottom = room.plan.level.bounds
        text, x = f"the player can fall for ever, from {fall.origin(room)}", fall.exit.end[0]
        notes.add(room, "endless-fall", text, (min(max(x, left), right), bottom), True)


def report_nothing_to_reach(game: Game, notes: Notes) -> None:
    if not any(game.things("goal", "pickup")):
        text = "nothing was checked for reach: there is no goal and no pickup"
        notes.add(game.start.room, "nothing-to-reach", text, game.start.point)


def ending_remarks(states: States) -> Iterator[str]:
    if not any(states.game.things("goal")):
        yield "there is no goal, so no softlock can be told"
    elif states.is_finishable and not states.surviving[states.start]:
        yield "it can be finished only by dying on the way"
