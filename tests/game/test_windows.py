"""A game has a tight jump just where the same ground has one without flags or seams."""

import pytest

from tests.game.kit import PLAYER, check, item, rows_of, thing, tmx

STRICT = '[rules]\nmin_window = 0.12\nsoftlock = "off"\n'
JUMPER = (
    PLAYER.replace("40", "50").replace("0.3 }", "0.3, release_cut = 0.5 }") + "tick_rate = 30\n"
)
LOCKED = {"k": item("key"), "G": thing("goal", when="key")}


def tight_jumps(rooms, player=JUMPER, **options):
    report = check(rooms, STRICT, player=player, **options)
    assert {level.status for level in report.levels} == {"pass"}
    return sum(f.rule == "tight-jump" for level in report.levels for f in level.findings)


def alone(drawing, **legend):
    return tight_jumps({"a": tmx(drawing, **legend)}, game=None)


def cut(drawing, column, player=JUMPER):
    rows = rows_of(drawing)
    left, right = (
        " ".join(row[part] for row in rows) for part in (slice(column), slice(column, None))
    )
    rooms = {"a": tmx(left), "b": tmx(right)}
    return tight_jumps(rooms, player, world={"a": (0, 0), "b": (column, 0)})


@pytest.mark.parametrize(("apart", "count"), [(3, 0), (5, 1)])
def test_a_key_that_takes_a_tight_jump_is_reported(apart, count):
    key = f"@..{'.' * apart}k".ljust(30, ".")
    drawing = " ".join(["." * 30] * 4 + [key, *["###".ljust(30, ".")] * 4, "G".rjust(30, ".")])
    drawing += " " + "#" * 30
    assert alone(drawing, k=thing("item")) == alone(drawing, **LOCKED) == count


@pytest.mark.parametrize("air", ["C....", "..C..", "....C"])
def test_a_checkpoint_does_not_hide_a_tight_jump(air):
    gap = f"...{air}... " * 4 + f"@..{air}..G ###{air}###"
    assert alone(gap.replace("C", ".")) == alone(gap) == 1


def test_a_key_is_not_fetched_from_a_ledge_that_is_hard_to_get_to():
    drawing = """
        ..............................
        ..............................
        .......##.......k..###......##
        .................##.........##
        #.......#####...###...........
        .####.........................
        ..........####................
        .......##...................##
        .@............................
        ######.........^.............G
        ######...########...##########
    """
    assert alone(drawing, k=thing("item")) == alone(drawing, **LOCKED) == 0


def test_a_seam_does_not_cut_a_window_in_two():
    drawing = "....###...... ............. ............G .@....^.##### #############"
    assert alone(drawing) == cut(drawing, 5) == 0


def test_a_goal_past_a_seam_is_walked_to_and_not_leapt_at():
    sky = "...... " * 5
    rooms = {"a": tmx(f"{sky} @..... ######"), "b": tmx(f"{sky} ...G.. ######")}
    report = check(rooms, player=JUMPER, world={"a": (0, 0), "b": (6, 0)})
    assert report.ok
    assert [level.jumps for level in report.levels] == [(), ()]


def test_a_room_is_entered_where_the_way_on_is_easy():
    drawing = """
        ..............................
        ..............................
        .............####.......######
        .............####.#####....###
        ...........##.................
        ....................#....^...G
        ..........###............#####
        ..........##........##########
        .@........##........##########
        ##############################
    """
    assert cut(drawing, 13, JUMPER.replace("120 }", "120, acceleration = 900 }")) == 0
