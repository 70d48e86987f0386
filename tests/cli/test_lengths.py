"""Lengths are whole pixels, and never promise more than the jump gives."""

import re

import pytest

from tests.cli.game import add_level


@pytest.mark.parametrize(
    ("time", "said", "status"),
    [(0.32, "just under 96 px (6 tiles)", 1), (0.3, "96 px (6 tiles)", 0)],
)
def test_a_height_is_called_whole_only_if_the_jump_gets_onto_a_ledge_that_high(
    reach, time, said, status
):
    jump = "--set=jump.height=96", f"--set=jump.time_to_apex={time}"
    add_level("maps/good.tmx", "......\n" * 2 + ".....G\n" + "..####\n" * 5 + "@.####\n######")
    assert re.search("Height, held +(.*)", reach("arc", *jump).out)[1] == said
    assert reach("check", *jump).status == status
    after = reach("diff", *jump).out.splitlines()[1]
    assert after.startswith(f"after:  96 px high{' (just under)' * status}, ")


def test_no_gap_in_the_table_is_wider_than_the_jump_clears(reach):
    speed = "--set=run.speed=123.9"
    gaps = reach("arc", speed, "--format=json").json["gaps"]
    rows = [line.split() for line in reach("arc", speed).out.splitlines()[-len(gaps) :]]
    for gap, (_, _, tiles, pixels) in zip(gaps, rows, strict=True):
        assert 0 <= gap["gap"] - int(pixels) < 1
        assert 0 <= gap["gap_tiles"] - float(tiles) < 0.01
