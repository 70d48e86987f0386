"""Seeded random games, against a search over every (place, flags) that shares no code with reach.

A room is a row of bays, each low or high, with one thing in its middle. Bays are wide enough for
the rules of getting about to be written down without any physics.
"""

import os
import random
from collections import defaultdict
from itertools import product
from pathlib import Path

import pytest

from reach.game.holdings import ALL, NONE, Holdings
from reach.level.players import subsets
from tests.game.kit import BOOTS, check, door, item, thing, tmx

SEEDS = int(os.environ.get("REACH_GAME_SEEDS", "2"))
BAY, HEIGHT, CLIFF = 9, 11, 4
END, ARRIVAL = "end", 4


def random_game(seed, rooms, bays, flags):
    """For each bay: its floor, the gate on its left, and the thing in its middle."""
    rng = random.Random(seed)
    places = list(product(range(rooms), range(bays)))

    def condition(chance):
        kind = rng.choice(["when", "when", "unless"])
        return {kind: rng.choice(flags)} if rng.random() < chance else {}

    things = [{"is": "item", "gives": flag, "fills": rng.random() < 0.4} for flag in flags]
    things.append({"is": "goal"})
    while len(things) < len(places) - 1:
        things.append({"is": "door", "to": rng.choice(places), "fills": rng.random() < 0.25})
        things[-1] |= condition(0.4)
    rng.shuffle(things)
    game = dict(zip(places, [{"is": "spawn"}, *things], strict=True))
    for bay in game.values():
        gate = {{"when": "unless", "unless": "when"}[k]: v for k, v in condition(0.25).items()}
        bay |= {"floor": CLIFF * (rng.random() < 0.3), "gate": gate}
    return game


def drawn(game, room):
    bays = [bay for (at, _), bay in game.items() if at == room]
    grid, legend = [["."] * BAY * len(bays) for _ in range(HEIGHT)], {}
    for index, bay in enumerate(bays):
        left, floor = BAY * index, HEIGHT - 1 - bay["floor"]
        for y, x in product([0, *range(floor, HEIGHT)], range(left, left + BAY)):
            grid[y][x] = "#"
        middle, gate, name = chr(ord("a") + index), chr(ord("p") + index), f"bay {index}"
        for y in range(1 if bay.get("fills") else floor - 1, floor):
            grid[y][left + BAY // 2] = middle
        for y in range(1, floor) if bay["gate"] else ():
            grid[y][left + 1] = gate
        needs = {key: bay[key] for key in ("when", "unless") if key in bay}
        legend[gate] = thing("solid", **bay["gate"])
        legend[middle] = item(bay["gives"]) if "gives" in bay else thing(bay["is"])
        if bay["is"] == "door":
            there = f"r{bay['to'][0]}", f"bay {bay['to'][1]}"
            legend[middle] = door(*there, forced=bay["fills"], **needs)
        legend[middle]["name"] = name
    return tmx(" ".join(map("".join, grid)), **legend)


def holds(condition, held):
    return condition.get("when") in {None, *held} and condition.get("unless") not in held


def moves(game, state, is_world, is_hub):
    """A place is a bay and a spot: 0 before its gate, 1 and 3 beside its middle, 2 on that."""
    (room, index), spot, held = state
    bay = game[room, index]
    if spot == ARRIVAL:  # in the very thing
        gains = {bay["gives"]} if "gives" in bay else set()
        yield END if bay["is"] == "goal" else ((room, index), 2, held | gains)
        return
    if is_hub:
        yield from ((place, 2, held) for place in game if place[0] == room)
    if spot == 2:
        if bay["is"] == "goal":
            yield END
        if bay["is"] == "item":
            yield (room, index), 2, held | {bay["gives"]}
            if bay["fills"] and bay["gives"] not in held and not is_hub:
                return
        if bay["is"] == "door" and holds(bay, held):
            yield bay["to"], 2 if is_hub else ARRIVAL, held
    if is_hub:
        return
    is_forced = bay["is"] == "door" and bay["fills"] and holds(bay, held)
    for other in {0: [1], 1: [0, 2], 2: [1, 3], 3: [2]}[spot]:
        if other == 2 and is_forced:
            yield bay["to"], 2 if is_hub else ARRIVAL, held
        elif {spot, other} != {0, 1} or not (bay["gate"] and holds(bay["gate"], held)):
            yield (room, index), other, held
    places = list(game)
    at = places.index((room, index)) + {0: -1, 3: 1}.get(spot, len(places))
    if at in range(len(places)) and (is_world or places[at][0] == room):
        climbs = game[places[at]]["floor"] > bay["floor"]
        if not climbs or "boots" in held:
            yield places[at], 3 - spot, held


def brute_force(game, is_world=False, is_hub=False):
    start = (0, 0), 2, frozenset()
    entering, fresh = defaultdict(set, {start: set()}), [start]
    while fresh:
        state = fresh.pop()
        for after in moves(game, state, is_world, is_hub):
            fresh += [after] * (after not in entering and after != END)
            entering[after].add(state)
    finishing, fresh = set(), [END] * (END in entering)
    while fresh:
        new = entering[fresh.pop()] - finishing
        finishing |= new
        fresh += new
    states = entering.keys() - {END}
    conditions = [each for bay in game.values() for each in (bay, bay["gate"])]
    tested = {"boots", *(each.get(key) for each in conditions for key in ("when", "unless"))}
    at_things = [
        (game[place], held & tested) for place, spot, held in states if spot in (2, ARRIVAL)
    ]
    order, known = [], {None}
    while new := {bay.get("gives") for bay, held in at_things if held <= known} - known:
        order.append(tuple(sorted(new)))
        known |= new
    stuck = {f"r{place[0]}" for place, _, _ in states - finishing} if finishing else set()
    return bool(finishing), tuple(order), {f"r{place[0]}" for place, _, _ in states}, stuck


def agrees(report, finishable, order, entered, stuck):
    assert [level.error for level in report.levels if level.error] == []
    assert (report.game.finishable, report.game.order) == (finishable, order)
    findings = [(Path(level.path).stem, f) for level in report.levels for f in level.findings]
    shut = {room for room, f in findings if f.message.startswith("the room cannot be entered")}
    assert {Path(level.path).stem for level in report.levels} - shut == entered
    locked = {room for room, finding in findings if finding.rule == "softlock"}
    assert locked <= stuck
    assert bool(locked) == bool(stuck)


def lively(seed, *shape, **rules):
    """The first game from this seed on in which the player gets some way."""
    for attempt in range(1000):
        expected = brute_force(game := random_game(f"{seed} {attempt}", *shape), **rules)
        if len(expected[2]) > 1 and len(expected[1]) > 1 and (expected[0] or seed % 4 == 3):
            return game, expected
    raise AssertionError("no lively game")


@pytest.mark.parametrize("seed", range(SEEDS))
def test_platformer_rooms(seed):
    is_world = seed % 2 == 0
    game, expected = lively(seed, 3, 3, ["boots", "red", "blue"], is_world=is_world)
    world = {f"r{room}": (3 * BAY * room, 0) for room in range(3)} if is_world else None
    agrees(check({f"r{room}": drawn(game, room) for room in range(3)}, BOOTS, world), *expected)


@pytest.mark.parametrize("seed", range(8 * SEEDS))
def test_hubs_with_many_flags(seed):
    game, expected = lively(seed, 7, 4, list("abcdefg"), is_hub=True)
    rooms = {f"r{room}": drawn(game, room) for room in range(7)}
    agrees(check(rooms, game='hubs = ["r*"]'), *expected)


@pytest.mark.parametrize("seed", range(20))
def test_holdings_are_sets(seed):
    rng, flags = random.Random(seed), list("abcde")
    sets, every = Holdings(flags), list(subsets(flags))

    def made(some):
        found = NONE
        for held in some:
            found = sets.either(found, sets.exactly(held))
        return found

    one, other = (set(rng.sample(every, rng.randrange(1, 12))) for _ in range(2))
    first, second, gains = made(one), made(other), rng.choice(every)
    assert made(every) == ALL
    assert sets.both(first, second) == made(one & other)
    assert sets.without(first, second) == made(one - other)
    assert sets.gaining(first, gains) == made(held | gains for held in one)
    assert sets.before_gaining(first, gains) == made(h for h in every if h | gains in one)
    assert sets.supersets(first) == made(h for h in every if any(h >= each for each in one))
    assert {held for held, _ in sets.cases(first, gains)} == {held & gains for held in one}
    for is_fullest, best in ((False, min), (True, max)):
        assert (held := sets.one(first, is_fullest)) in one
        assert len(held) == best(map(len, one))
