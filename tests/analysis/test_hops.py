"""Each hop between two ladders, pools, belts or movers without a seat has its own window."""

import pytest

from tests.kit import analysis, area, box, built

# A jump lasts 0.66 s, and takes the feet 85.8 px: over a gap of 97.8 px.
PLAYER = {
    "tick_rate": 30,
    "body": {"width": 12, "height": 14},
    "jump": {"height": 44, "time_to_apex": 0.33},
    "run": {"speed": 130},
}
COYOTE = PLAYER["jump"] | {"coyote_time": 0.1}
AIR_JUMP = [{"height": 20, "time_to_apex": 0.22}]


def pool(x):
    return 32, [area("water", x, 292, 32, 32)]


def ladder(x):
    """Its top is in the roof, so there is nothing to stand on."""
    return 16, [area("ladder", x, 0, 16, 308)]


def ferry(x):
    return 92, [area("mover", x, 300, 32, 8, ((0, 0), (60, 0)), period=3, once=True)]


def lift(x):
    """It dips into spikes, and so has no seat."""
    deck = area("mover", x, 276, 32, 8, ((0, 0), (0, 60)), period=3)
    return 32, [deck, box("hazard", x - 8, 332, 48, 8)]


def checked(stone, gaps, roof=None, **moves):
    things, x = [box("solid", 0, 300, 90, 16)], 90
    for gap in gaps[:-1]:
        width, more = stone(x + gap)
        things, x = things + more, x + gap + width
    x += gaps[-1]
    things += box("solid", x, 300, 90, 16), box("goal", x + 70, 280, 9, 20)
    things += [box("solid", 0, 0, x + 90, roof)] if roof else []
    return analysis(built(x + 90, 400, (20, 300), *things), **PLAYER | moves).result


def tight_at(result):
    assert result.targets[0].reachable
    return [finding.x for finding in result.findings if finding.rule == "tight-jump"]


@pytest.mark.parametrize(("gap", "expected"), [(120, []), (158, [172])])
def test_between_pools(gap, expected):
    result = checked(pool, [50, gap, 50, 50], air_jump=AIR_JUMP, swim={"speed": 80})
    assert tight_at(result) == pytest.approx(expected, abs=4)


@pytest.mark.parametrize(("gap", "expected"), [(140, []), (150, []), (160, []), (185, [162])])
def test_between_ladders(gap, expected):
    """The air jump has 12 ticks at 140 px and 3 at 185. With `up` held, part of each flight takes
    hold of the first ladder again, which must not hide the rest."""
    moves = {"air_jump": AIR_JUMP, "climb": {"speed": 90}, "rules": {"min_window": 0.15}}
    result = checked(ladder, [50, gap, 50, 50], roof=200, **moves)
    assert tight_at(result) == pytest.approx(expected, abs=4)


@pytest.mark.parametrize(("gap", "expected"), [(80, []), (96, [238])])
@pytest.mark.parametrize("rest", [[], [50, 50]])
def test_off_a_ferry(gap, expected, rest):
    assert tight_at(checked(ferry, [50, gap, *rest])) == pytest.approx(expected, abs=4)


@pytest.mark.parametrize(("gap", "expected"), [(70, []), (106, [178])])
def test_between_lifts_without_seats(gap, expected):
    assert tight_at(checked(lift, [50, gap, 50, 50])) == pytest.approx(expected, abs=4)


def test_a_ladder_may_stand_in_a_corner():
    def cornered(x):
        walls = box("solid", x, 356, 16, 16), box("solid", x + 16, 340, 16, 16)
        return 16, [area("ladder", x, 0, 16, 356), *walls]

    assert tight_at(checked(cornered, [50, 50, 50], roof=200, climb={"speed": 90})) == []


def belt(x):
    return 64, [area("solid", x, 300, 64, 16, conveyor=1)]


def windy(x):
    return 64, [box("solid", x, 300, 64, 16), area("region", x - 8, 280, 80, 20, push=[1, 0])]


def block(x):
    return 64, [box("solid", x, 300, 64, 16)]


@pytest.mark.parametrize("stone", [belt, windy])
@pytest.mark.parametrize(("gaps", "count"), [([40, 108], 1), ([80] * 8, 0)])
def test_ground_that_hardly_carries_has_the_tight_jumps_of_plain_ground(stone, gaps, count):
    plain, carrying = (tight_at(checked(each, gaps, jump=COYOTE)) for each in (block, stone))
    assert (carrying, len(plain)) == (pytest.approx(plain, abs=4), count)


@pytest.mark.parametrize("is_timed", [False, True])
def test_a_jump_in_coyote_time_is_as_tight_from_a_mover_that_hardly_moves(is_timed):
    deck = area("mover", 0, 300, 90, 8, ((0, 0), (0, 0.01)), period=1)
    things = deck if is_timed else box("solid", 0, 300, 90, 8), box("solid", 198, 300, 90, 16)
    drawn = built(300, 400, (20, 300), *things, box("goal", 270, 280, 9, 20))
    assert analysis(drawn, **PLAYER | {"jump": COYOTE}).result.tightest_jump.window_ticks < 2
