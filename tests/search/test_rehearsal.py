"""The window of given inputs, against a count of the ticks that work in the simulator."""

import math
import random
from functools import cache
from itertools import accumulate, groupby

import pytest

from reach.search.budget import Budget
from reach.search.edges import Edge
from reach.search.spans.flight import Flight
from reach.search.steps.inputs import Change
from reach.search.windows.rehearsal import rehearse
from reach.search.windows.widening import widened
from reach.simulator.player import Input
from tests.brute import JUMP
from tests.kit import SNAPPY, box, built, gap, reaches_goal, verdict

EVEN = {"speed": 360, "gravity": 1080}  # 60 px high, after 20 ticks


def wall_under_a_goal(seed):
    """Only a wall jump near the apex gets to the goal."""
    rng = random.Random(seed)
    wall, height = rng.uniform(5, 60), rng.uniform(116, 119)
    things = [
        box("solid", 0, 600, 400, 9),
        box("solid", wall - 5, 0, 5, 560),
        box("goal", wall, 600 - height - 24 - 9, 200, 9),
    ]
    run = {"speed": rng.choice([130, 180]), "acceleration": rng.choice([600, 1200, 2000])}
    wall_jump = {"speed": 360, "push": 180, "lock_time": 1}
    drawn = built(400, 700, (200, 600), *things)
    return verdict(drawn, jump=EVEN, run=run, wall_jump=wall_jump).survey, wall


def finishes(simulator, player, inputs):
    return any(state.finished for state in accumulate(inputs, simulator.tick, initial=player))


def counted_window(simulator, player):
    """Of a wall jump, for a player who is in the air and holds left."""
    hold = [Input(-1)]
    flights = (hold * tick + [Input(-1, JUMP)] + hold * 20 for tick in range(30))
    return sum(finishes(simulator, player, inputs) for inputs in flights)


@pytest.mark.parametrize("seed", range(10))
def test_a_wall_jump_has_its_whole_window_from_wherever_the_wall_is_met_in_time(seed):
    survey, wall = wall_under_a_goal(seed)
    flight, simulator = Flight(survey.nodes, survey.physics), survey.stage.simulator
    left, jump, press = (flight.table.bits([key]) for key in ("left", "jump", "+jump"))
    inputs = Change(0, press, jump | left, 0), Change(20, press, jump, 0)
    [goal] = survey.nodes.with_role("goal")
    floor = survey.way(goal)[-1].source
    given = Edge(floor, goal, changes=4, ticks=40, script=inputs, is_measured=False)

    [edge] = rehearse(flight, [given], Budget(math.inf), math.inf)

    starts = (simulator.place(wall + apart, 600) for apart in range(7, 40, 8))
    most = max(counted_window(simulator, simulator.tick(at, Input(-1, JUMP))) for at in starts)
    assert most >= 5
    assert edge.window == pytest.approx(most, abs=0.5)
    states = survey.stage.play(simulator.place(200, 600), [edge]).states
    # A walk ends anywhere within a stride of the best starting point.
    assert counted_window(simulator, next(at for at in states if at.did == "jump")) >= most - 1


def test_a_jump_that_just_fits_is_not_lost_for_a_twin_that_an_area_has_cut_a_hair_shorter():
    rows = ["........", "..###...", "........", "........", ".@.X...G", ".=######"]
    player = {"run": {"speed": 120}, "jump": {"speed": 290, "gravity": 1000}, "tick_rate": 30}
    assert reaches_goal("\n".join(rows), edges={"top": "wall"}, **player)


IN_THE_GAP = [
    box("refill", 406, 560, 10, 10),
    box("refill", 487, 520, 10, 10),
    box("solid", 438, 457, 16, 16),
    box("hazard", 300, 640, 311, 16),
]
REFILLS = gap(311, 69, landing=64, extra=IN_THE_GAP)
DOUBLE_JUMPER = {
    "run": {"speed": 160, "acceleration": 900},
    "jump": SNAPPY | {"height": 56, "time_to_apex": 0.3},
    "air_jump": [SNAPPY | {"height": 48, "time_to_apex": 0.28}],
}
PRESSES = 11, 47, 71, 101


@cache
def over_the_refills():
    """The level's survey, and an edge that runs right and jumps at the `PRESSES`."""
    survey = verdict(REFILLS, **DOUBLE_JUMPER).survey
    flight, [goal] = Flight(survey.nodes, survey.physics), survey.nodes.with_role("goal")
    right, jump, press = (flight.table.bits([key]) for key in ("right", "jump", "+jump"))
    inputs = Change(0, 0, right, 0), *(Change(tick, press, jump, 0) for tick in PRESSES)
    floor = survey.way(goal)[0].target
    edge = Edge(floor, goal, changes=9, end=(665, 531), ticks=150, script=inputs, is_measured=False)
    return survey, flight, edge


def test_the_slivers_that_refills_cut_off_a_flight_all_count_toward_its_window():
    survey, flight, given = over_the_refills()
    simulator = survey.stage.simulator

    def arrives(x, ticks):
        inputs = (Input(1, JUMP) if tick in ticks else Input(1) for tick in range(170))
        return finishes(simulator, simulator.place(x, 600), inputs)

    def window(x, nth):
        """Of an air jump, with the later ones kept or moved along."""

        def works(shift):
            late = [tick + shift for tick in PRESSES[nth:]]
            ways = late, [late[0], *PRESSES[nth + 1 :]]
            return any(arrives(x, {*PRESSES[:nth], *way}) for way in ways)

        runs = [[*shifts] for does, shifts in groupby(range(-8, 9), works) if does]
        return sum(len(shifts) for shifts in runs if 0 in shifts)

    starts = [x for x in range(260, 306, 2) if arrives(x, PRESSES)]
    most = max(min(window(x, nth) for nth in (1, 2, 3)) for x in starts)
    [edge] = rehearse(flight, [given], Budget(math.inf), math.inf)
    assert most >= 4
    assert edge.window == pytest.approx(most, abs=1)
    assert survey.stage.play(simulator.place(200, 600), [edge]).states[-1].finished


def test_a_wider_window_is_kept_when_the_budget_runs_out():
    _, flight, given = over_the_refills()
    [edge] = rehearse(flight, [given._replace(window=1, is_measured=True)], Budget(math.inf))
    widened(flight, [edge], whole := Budget(math.inf), 12, tries=4)
    [kept] = widened(flight, [edge], Budget(whole.spent - 1), 12, tries=4)
    assert kept.window >= 4


def test_a_high_tick_rate_makes_no_flight_over_refills_seem_tight():
    found = verdict(REFILLS, tick_rate=120, rules={"tight-jump": "warning"}, **DOUBLE_JUMPER)
    assert found.result.findings == ()
