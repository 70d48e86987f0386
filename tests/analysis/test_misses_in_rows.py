"""In a row of ladders, pools, springs or movers, the miss is the one hop that fails."""

import pytest

from tests.analysis.test_hops import checked, ferry, ladder, pool
from tests.kit import area, box

MOVES = {"climb": {"speed": 90}, "swim": {"speed": 80}, "rules": {"tight-jump": "off"}}


def spring(x):
    return 24, [box("spring", x, 300, 24, 8, speed=300)]


def seat(x):
    """All lifts of a row rise and sink together, so none is left from above the next."""
    return 32, [area("mover", x, 276, 32, 8, ((0, 0), (0, 60)), period=3)]


def sunken(x):
    """A lift that starts in spikes, where it has no deck."""
    deck = area("mover", x, 276, 32, 8, ((0, 0), (0, 60)), period=3, phase=0.5)
    return 32, [deck, box("hazard", x - 8, 332, 48, 8)]


NAMES = {ladder: "ladder", pool: "water", spring: "spring"}


def miss_in(stone, gaps):
    result = checked(stone, gaps, roof=200, **MOVES)
    return next((each.miss for each in result.findings if each.rule == "goal-unreachable"), None)


@pytest.mark.parametrize("stone", [ladder, pool, spring, ferry, seat, sunken])
@pytest.mark.parametrize("hard", [0, 1, 3])
def test_the_gap_that_is_too_wide_is_named_and_its_shortfall_mends_it(stone, hard):
    def gaps(wide):
        return [wide if index == hard else 50 for index in range(4)]

    miss, (width, _) = miss_in(stone, gaps(170)), stone(0)
    edge = 90 + hard * (50 + width)
    assert (miss.kind, miss.is_last) == ("short", True)
    assert f"too far from the {NAMES.get(stone, 'mover') if hard else 'ledge'} at" in miss.text
    assert (miss.take_off[0], miss.needed[0]) == pytest.approx((edge, edge + 170), abs=6.01)
    assert not miss_in(stone, gaps(170 - miss.shortfall - 0.5))
    assert miss_in(stone, gaps(170 - miss.shortfall + 0.5))


@pytest.mark.parametrize("stone", [ladder, pool, spring, ferry, sunken])
def test_a_second_gap_that_is_too_wide_is_told_of(stone):
    miss, (width, _) = miss_in(stone, [50, 170, 50, 190]), stone(0)
    assert (miss.needed[0], miss.is_last) == (pytest.approx(310 + width, abs=6.01), False)


@pytest.mark.parametrize(
    ("stone", "tile"), [(ladder, "9, 16"), (pool, "10, 18"), (spring, "10, 18")]
)
def test_the_tile_that_is_named_is_the_footholds_own(stone, tile):
    assert miss_in(stone, [50, 170]).text.endswith(f"{NAMES[stone]} at tile {tile}")


def test_lifts_that_would_meet_if_they_were_out_of_step_say_so_and_by_how_much():
    miss = miss_in(seat, [50, 112, 50])
    assert miss.text.startswith("the mover at tile 17, 17 is never there in time: ")
    assert not miss_in(seat, [50, 112 - miss.shortfall - 0.05, 50])
    assert miss_in(seat, [50, 112 - miss.shortfall + 0.05, 50])
