"""A `once` mover is at its start until somebody stands on it, and at its end from then on."""

import pytest

from reach.analysis.routes import route_to
from reach.search.explorers.refiner import Refiner
from tests.kit import analysis, area, box, built, findings, level, verdict

EVEN = {"speed": 360, "gravity": 1080}  # 60 px high and 120 px far


def once(x, y, to, period=2, width=40):
    return area("mover", x, y, width, 8, ((0, 0), to), once=True, period=period)


def step_up(start):
    """Its end is a step to the pickup."""
    mover = once(300, start, (-200, 550 - start))
    things = box("solid", 0, 600, 700, 9), mover, box("pickup", 110, 480, 9, 9)
    return analysis(built(700, 609, (20, 600), *things), jump=EVEN).result


def test_its_end_is_a_step_only_for_a_player_who_can_set_it_off():
    [near], [far] = step_up(start=560).targets, step_up(start=200).targets
    assert (near.reachable, near.replayed, far.reachable) == (True, True, False)


def test_a_miss_does_not_blame_the_timing_of_one_that_nobody_sets_off():
    [finding] = step_up(start=200).findings
    assert "too high from the ledge" in finding.message


def test_a_ferry_that_waits_at_the_far_bank_is_missed_by_the_width_of_the_water():
    banks = box("solid", 0, 600, 100, 9), box("solid", 500, 600, 100, 9)
    things = *banks, once(460, 600, (-360, 0)), box("goal", 580, 590, 9, 9)
    [finding] = analysis(built(600, 609, (20, 600), *things), jump=EVEN).result.findings
    assert "225 px too far from the ledge" in finding.message


@pytest.mark.parametrize("floor", ["solid", "one-way"])
def test_a_lift_that_lies_flush_in_a_floor_can_be_set_off(floor):
    things = box(floor, 0, 600, 400, 9), once(100, 600, (0, -200)), box("goal", 100, 380, 9, 9)
    [goal] = verdict(built(400, 609, (20, 600), *things), jump=EVEN).result.targets
    assert (goal.replayed, goal.assumes) == (True, ("mover",))


def lift_through_spikes(start):
    """Nobody survives the ride, but stairs lead to where it can be jumped onto at its end."""
    stairs = [box("solid", 230, 350, 60, 9)]
    stairs += [box("solid", 400 - 20 * step, 550 - 50 * step, 60, 9) for step in range(4)]
    things = (
        box("solid", 0, 600, 500, 9),
        once(100, start, (0, 350 - start)),
        box("hazard", 0, 400, 260, 100),
        box("goal", 100, 280, 9, 9),
    )
    return analysis(built(500, 609, (20, 600), *stairs, *things), jump=EVEN)


def test_a_player_who_cannot_ride_it_may_set_it_off_and_go_round():
    found = lift_through_spikes(start=560)
    [goal] = found.result.targets
    assert (goal.replayed, goal.assumes) == (True, ("mover",))
    route = route_to(found, goal)
    assert route.states[-1].finished
    assert route.started
    assert found.result.findings == ()


def test_the_way_round_counts_from_the_floor_and_not_only_from_the_spawn():
    """A jump from the spawn onto the mover lands back on the very floor that it left."""
    drawing = """
        ....G..............
        ...................
        ...................
        ...................
        ...................
        .........####......
        ...............##..
        ...................
        XXXXXXXXXXXX....##.
        ...................
        ..............##...
        ...................
        .@................#
        ###################
    """
    player = {"body": {"width": 12, "height": 14}, "jump": {"height": 44, "time_to_apex": 0.3}}
    drawn = level(drawing, once(64, 192, (0, -128), period=4, width=16))
    result = analysis(drawn, run={"speed": 120}, **player).result
    assert (result.error, result.findings, result.targets[0].replayed) == (None, (), True)


def test_that_takes_getting_onto_it_first():
    result = lift_through_spikes(start=530).result
    assert (result.status, result.findings[0].rule) == ("fail", "goal-unreachable")


@pytest.mark.parametrize(("slides", "status"), [(1, "fail"), (60, "pass")])
def test_a_lid_stops_a_fall_until_it_has_left(slides, status):
    things = box("solid", 0, 300, 100, 200), box("solid", 130, 300, 100, 200)
    things += once(90, 300, (slides, 0), width=50), box("goal", 100, 480, 30, 9)
    assert verdict(built(230, 500, (20, 300), *things), jump=EVEN).result.status == status


def test_a_mover_that_goes_once_can_strand_the_player():
    def island(**options):
        ferry = area("mover", 200, 600, 40, 8, ((0, 0), (400, 0)), **options)
        shores = box("solid", 0, 600, 200, 9), box("solid", 640, 600, 60, 9)
        return built(700, 700, (100, 600), *shores, ferry, box("goal", 0, 590, 9, 9))

    assert findings(island(period=6), jump=EVEN) == []
    assert findings(island(period=6, once=True), jump=EVEN) == ["dead-end"]


def test_a_mover_that_went_once_stays_as_a_step():
    things = (
        box("solid", 0, 600, 700, 9),
        area("mover", 330, 590, 40, 8, ((0, 0), (0, -290)), once=True),
        box("solid", 160, 300, 60, 9),
        box("solid", 480, 300, 60, 9),
        box("goal", 530, 290, 9, 9),
        box("pickup", 160, 290, 9, 9),
    )
    result = verdict(built(700, 609, (20, 600), *things), jump=EVEN).result
    assert all(ledge.finishes for ledge in result.ledges)
    [finding] = result.findings
    assert (finding.rule, finding.severity, finding.y) == ("softlock", "warning", 600)
    assert "after getting off the mover" in finding.message


@pytest.mark.parametrize(("rise", "rules"), [(49, []), (51, ["softlock"])])
@pytest.mark.parametrize("period", [None, 0.2])
def test_one_that_went_without_the_player_is_no_loss_if_it_can_be_jumped_onto(period, rise, rules):
    lift = once(160, 590, (0, -rise), period)
    things = box("solid", 0, 600, 300, 9), box("solid", 200, 500, 100, 100), lift
    assert (
        findings(built(300, 609, (20, 600), *things, box("goal", 290, 490, 9, 9)), jump=EVEN)
        == rules
    )


def test_a_way_that_takes_one_mover_twice_gives_way_to_a_single_ride():
    """The easiest ways to the low step and on from there both go over the mover."""
    drawing = """
        ......................
        ......................
        ......................
        ......................
        ........#.......o.....
        o....o..#.......#--#..
        ........#..........#.G
        .............#####.#.#
        .................o....
        ....##...........X....
        ....##....-....###..^o
        .@.............#######
        ############...#######
        ############...#######
    """
    drawn = level(drawing, area("mover", 96, 160, 32, 6, ((0, 0), (32, -48)), once=True, period=4))
    player = {"body": {"width": 12, "height": 14}, "jump": {"height": 40, "time_to_apex": 0.3}}
    result = verdict(drawn, tick_rate=30, run={"speed": 120}, **player).result
    assert result.error is None
    assert all(target.replayed == target.reachable for target in result.targets)
    assert any(target.assumes for target in result.targets)


def ferry_under_a_block(period):
    return (
        box("solid", 0, 300, 60, 9),
        once(60, 300, (900, 0), period),
        box("solid", 350, 260, 200, 36),
        box("solid", 1000, 300, 60, 9),
        box("goal", 1050, 290, 9, 9),
    )


@pytest.mark.parametrize(("period", "is_caught"), [(16, True), (2, False)])
def test_a_player_runs_over_a_block_while_a_slow_ferry_passes_under_it(period, is_caught):
    result = analysis(built(1060, 400, (20, 300), *ferry_under_a_block(period)), jump=EVEN).result
    assert (result.error, result.targets[0].replayed) == (None, is_caught)


@pytest.mark.parametrize(("period", "trap"), [(16, None), (2, "dead-end")])
def test_such_a_run_is_a_way_out_though_a_bridge_leads_to_the_goal_as_well(period, trap):
    drawn = built(1060, 400, (500, 60), box("solid", 40, 60, 980, 9), *ferry_under_a_block(period))
    ledges = verdict(drawn, jump=EVEN, tick_rate=30).result.ledges
    assert [ledge.trap for ledge in ledges if ledge.points[0] == (6, 300)] == [trap]


@pytest.mark.parametrize(("goal_y", "is_owed"), [(590, False), (280, True)])
def test_the_way_round_is_searched_at_any_cost_only_if_something_is_missed(
    monkeypatch, goal_y, is_owed
):
    owed, real = set(), Refiner._refine

    def refine(explorer, question):
        if explorer.nodes.world.timetable.parked:
            owed.add(question.is_at_stake(question.ask(explorer.graph)[1]))
        real(explorer, question)

    monkeypatch.setattr(Refiner, "_refine", refine)
    things = box("solid", 0, 600, 500, 9), once(100, 560, (0, -210)), box("hazard", 90, 400, 60, 99)
    drawn = built(500, 609, (20, 600), *things, box("goal", 100, goal_y, 9, 9))
    verdict(drawn, tick_rate=30, jump=EVEN)
    assert max(owed) == is_owed
