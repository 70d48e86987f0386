"""Each hop between two ladders, pools or movers without a seat has its own window."""

import pytest

from tests.kit import analysis, area, box, built

# A jump lasts 0.66 s, and takes the feet 85.8 px: over a gap of 97.8 px.
PLAYER = {
    "tick_rate": 30,
    "body": {"width": 12, "height": 14},
    "jump": {"height": 44, "time_to_apex": 0.33},
    "run": {"speed": 130},
}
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
    return analysis(built(x + 90, 400, (20, 300), *things), **PLAYER, **moves).result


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
