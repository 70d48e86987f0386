"""How far something unmodelled excuses what is out of reach."""

from tests.game.kit import check, door, item, thing, tmx

CRATES = '[[match]]\nrole = "unmodelled"\nclass = "crate"\n'
CRATE, SKY = thing("crate", "crate"), "...... " * 5


def excuses(report):
    return {
        level.path: (f.severity, f.message.partition("; unmodelled ")[2])
        for level in report.levels
        for f in level.findings
    }


def test_it_counts_over_one_seam_and_no_further():
    rooms = {
        "a": tmx(f"...... {SKY} @...x. ######", x=CRATE),
        "b": tmx(f".o.... {SKY} ...... ######", o=item("")),
        "c": tmx(f"....o. {SKY} .....G ######", o=item("")),
    }
    report = check(rooms, world={"a": (0, 0), "b": (6, 0), "c": (12, 0)}, first=CRATES)
    assert excuses(report) == {
        "b.tmx": ("warning", '"crate" in a.tmx may change that'),
        "c.tmx": ("error", ""),
    }


def with_doors(top):
    """The pickup is on a shelf of the second room, where only the upper door leads."""
    legend = {"x": CRATE, "U": door("b", "shelf"), "L": door("b")}
    rooms = {
        "a": tmx(f"{top} {SKY} @.x..L ######", **legend),
        "b": tmx(f"so.... ##.... {SKY} @....G ######", s=thing("mark", "shelf"), o=item("")),
    }
    return excuses(check(rooms, first=CRATES))


def test_it_counts_behind_a_door_that_is_out_of_reach():
    assert with_doors("...U..") == {"b.tmx": ("warning", '"crate" in a.tmx may change that')}


def test_it_does_not_count_behind_a_door_that_is_taken_anyway():
    assert with_doors("......") == {"b.tmx": ("error", "")}


def test_it_counts_for_all_that_a_lock_shuts():
    rooms = {
        "a": tmx(f"...U.. {SKY} @.x... ######", x=CRATE, U=door("b")),
        "b": tmx("@.D ###", D=door("c")),
        "c": tmx("@.G ###"),
    }
    findings = check(rooms, first=CRATES).levels[2].findings
    assert [(f.severity, f.cause.path) for f in findings] == [("warning", "a.tmx")] * 2
