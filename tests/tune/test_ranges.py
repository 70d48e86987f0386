import pytest

from reach.tune.ranges import RangeSearch
from reach.tune.sliders import Slider


def search(value, **safe):
    """Each level is safe between each pair of its numbers, or has no verdict. Gives all shown."""
    slider = Slider("jump.height", "", "", "", value, 100, 50, 200, 1, False, "")
    searching, shown = RangeSearch(slider, safe), []
    while trial := searching.trial():
        ends, tried = safe[trial[0]], trial[1]
        is_safe = ends and any(a <= tried <= b for a, b in zip(ends[::2], ends[1::2], strict=True))
        searching.record(tried, ends and ("safe" if is_safe else "breaks"))
        shown.append(searching.found)
    return shown


@pytest.mark.parametrize("value", [100, 60, 190])
def test_the_range_is_what_all_levels_share_wherever_the_slider_stands(value):
    found = search(value, a=(70, 999), b=(88, 999), unread=None, c=(0, 140))[-1]
    assert 88 <= found.tried[0] <= 88 * 1.005 and 140 / 1.005 <= found.tried[1] <= 140
    assert (found.low.level, found.high.level, found.done, found.skipped) == ("b", "c", 4, 1)


def test_a_value_that_is_known_to_break_is_never_shown_as_safe():
    assert all(each.tried[0] >= 88 for each in search(60, a=(88, 999)) if each.tried)


def test_the_value_that_would_mend_a_level_is_found_away_from_the_saved_one():
    assert search(100, a=(150, 999))[-1].tried == pytest.approx((150, 200), rel=0.005)


def test_levels_with_no_value_in_common_leave_no_range():
    found = search(100, a=(0, 110), b=(150, 999), c=(0, 999))[-1]
    assert (found.tried, found.low.level, found.done) == (None, "b", 3)


def test_a_level_that_narrows_nothing_is_outlined_in_three_trials():
    shown = search(100, tight=(88, 999), **dict.fromkeys("abcdefghij", (0, 999)))
    first, last = ([each.outlined for each in shown].index(levels) for levels in (1, 11))
    assert last - first == 10 * 3
    assert shown[last].tried == shown[-1].tried == pytest.approx((88, 200), rel=0.005)


def test_a_gap_between_safe_values_ends_the_range():
    found = search(100, a=(0, 999), b=(0, 130, 145, 999))[-1]
    assert found.tried == pytest.approx((50, 130), rel=0.005) and found.high.level == "b"
