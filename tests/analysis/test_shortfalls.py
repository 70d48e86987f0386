"""A miss's figure is true: a move by that much mends the step, and a smaller one does not."""

import random
from dataclasses import replace

import numpy as np
import pytest
import shapely
from shapely import affinity

from reach.analysis.analyse import analyse
from reach.level.model import Thing
from tests.kit import box, built, settings

BODY = {"width": 12, "height": 24}
JUMP = {"height": 48, "time_to_apex": 0.3, "time_to_fall": 0.24}
# Tables, the hair in pixels, and a number of levels. Only simple inputs give an exact figure.
PLAYERS = {
    "plain": ({}, 0.05, 3),
    "short hops and coyote time": (
        {"jump": JUMP | {"release_cut": 0.5, "coyote_time": 0.1}},
        0.05,
        3,
    ),
    "steps up": ({"body": BODY | {"step_height": 6}}, 0.05, 3),
    "momentum": ({"run": {"speed": 180, "acceleration": 900}}, 0.5, 1),
    "air jump": ({"air_jump": [{"height": 24, "time_to_apex": 0.2}]}, 0.5, 1),
    "dash": ({"dash": {"speed": 300, "time": 0.1}}, 0.5, 1),
    "ledge grab": ({"ledge_grab": {}}, 0.5, 1),
    "wall jump": ({"wall_jump": {"speed": 200, "push": 180, "lock_time": 0.3}}, 0.5, 1),
}


def course(seed):
    """Platforms in a row over a pit, most of them in easy reach, and a goal above the last."""
    rng = random.Random(seed)
    x, y, things = 80.0, 500.0, [box("solid", 0, 500, 80, 20)]
    hard = rng.randrange(4)
    for index in range(4):
        far, high = rng.uniform(10, 40), rng.uniform(-30, 25)
        if index == hard:
            far, high = rng.choice([(far, 85), (190, high), (150, 85)])
            far, high = far + rng.uniform(0, 30), high + rng.uniform(0, 20)
        x, y, width = x + far, y - high, rng.uniform(50, 90)
        slant = rng.choice([0, 0, rng.uniform(-10, 10)])
        # A slope is a pillar: to lower it might else bar a flight that passes under it.
        bottom = 640 if slant else y + 16
        corners = [(x, y), (x + width, y + slant), (x + width, bottom), (x, bottom)]
        things.append(Thing(rng.choice(["solid", "one-way"]), (shapely.Polygon(corners),)))
        x += width
    goal = shapely.Point(x - 9, y - rng.choice([30, 30, 30, 150])).buffer(6, 2)
    return built(x + 300, 640, (20, 500), *things, Thing("goal", (goal,)))


def miss_of(level, tables):
    config = settings(**{"jump": JUMP, "rules": {"tight-jump": "off"}} | tables)
    findings = analyse(level, config).result.findings
    return next((each.miss for each in findings if each.rule == "goal-unreachable"), None)


def missed_thing(level, miss):
    x, y = miss.needed
    body = shapely.box(x - BODY["width"] / 2, y - BODY["height"], x + BODY["width"] / 2, y)
    return min(level.things, key=lambda thing: body.distance(thing.shapes[0]))


def gets_to(level, thing, by, tables):
    """Whether the player touches a goal, or stands on a platform, once it has been moved."""
    shape = affinity.translate(thing.shapes[0], *by)
    things = [replace(each, shapes=(shape,)) if each is thing else each for each in level.things]
    config = settings(**{"jump": JUMP, "rules": {"tight-jump": "off"}} | tables)
    result = analyse(replace(level, things=tuple(things)), config, explain=False).result
    if thing.role == "goal":
        return result.targets[0].reachable
    reached = [shapely.LineString(ledge.points) for ledge in result.ledges if ledge.reachable]
    return bool(shapely.dwithin(shape, reached, 0.01).any())


@pytest.mark.parametrize(
    ("player", "seed"),
    [(player, seed) for player, (*_, levels) in PLAYERS.items() for seed in range(levels)],
)
def test_moving_what_is_missed_by_the_shortfall_mends_the_step_and_less_does_not(player, seed):
    (tables, hair, _), level = PLAYERS[player], course(f"{player} {seed}")
    miss = miss_of(level, tables)
    step, thing = np.subtract(miss.closest, miss.needed), missed_thing(level, miss)
    assert (miss.kind, np.hypot(*step)) == ("short", pytest.approx(miss.shortfall, abs=0.01))
    more = hair * np.sign(step.round(2))
    assert gets_to(level, thing, step + more, tables), miss
    assert not gets_to(level, thing, step - more, tables), miss


def spiked(seed, less=0):
    """Spikes that are too long to jump, on a floor, on a wall or on the far lip of a gap."""
    rng = random.Random(seed)
    gap, wall, high = rng.choice([0, 30]), rng.choice([0, 16]), rng.uniform(2, 16)
    end = 100 + rng.uniform(200, 230) - less
    return built(
        700,
        640,
        (20, 500),
        box("solid", 0, 500, 100, 20),
        box("solid", 100 + gap, 500, 600, 20),
        box("solid", 100 + gap, 500 - wall, end - 100 - gap, 20),
        box("hazard", 100 + gap, 500 - wall - high, end - 100 - gap, high),
        box("goal", 680, 490, 9, 10),
    )


@pytest.mark.parametrize("player", PLAYERS)
def test_spikes_that_are_shorter_by_the_shortfall_are_cleared_and_longer_ones_are_not(player):
    tables, hair, _ = PLAYERS[player]
    miss = miss_of(spiked(player), tables)
    assert (miss.kind, miss.closest[1]) == ("short", miss.needed[1]), miss
    assert not miss_of(spiked(player, miss.shortfall + hair), tables)
    assert miss_of(spiked(player, miss.shortfall - hair), tables)


@pytest.mark.parametrize("seed", range(4))
def test_a_body_smaller_by_the_shortfall_passes_and_one_a_hair_larger_does_not(seed):
    rng, things, x = random.Random(seed), [box("goal", 390, 190, 9, 10)], 100.0
    things += [box("solid", 0, 200, 400, 9)]
    for _ in range(4):
        width, left, right = rng.uniform(15, 40), *(rng.uniform(178, 186) for _ in "lr")
        roof = [(x, 0), (x + width, 0), (x + width, rng.choice([left, right])), (x, left)]
        things += [Thing("solid", (shapely.Polygon(roof),))]
        things += [box("solid", x, 200 - rng.choice([0, 0, 1, 2]), width, 5)]
        x += width
    level, body = built(400, 209, (20, 200), *things), BODY | {"step_height": 3}
    miss = miss_of(level, {"body": body})
    assert miss.kind == "too-tight", miss
    height = BODY["height"] - miss.shortfall
    assert not miss_of(level, {"body": body | {"height": height - 0.05}})
    assert miss_of(level, {"body": body | {"height": height + 0.05}}).kind == "too-tight"
