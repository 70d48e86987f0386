"""Keys, switches, abilities, checkpoints and spawns, in one level."""

import pytest

from tests.game.kit import BOOTS, check, finding, found, gate, item, thing, tmx


def alone(drawing, more="", first="", **legend):
    return check({"a": tmx(drawing, **legend)}, more, game=None, first=first)


def test_a_key_opens_its_gate():
    report = alone("######## k.@..R.G ########", k=item("red"), R=gate("red"))
    assert found(report) == []
    assert (report.game.finishable, report.game.order) == (True, (("red",),))


def test_a_key_behind_its_own_gate_is_the_one_cause():
    report = alone("######## ..@.R.kG ########", k=item("red"), R=gate("red"))
    assert sorted(found(report)) == ["a: goal-unreachable", "a: pickup-unreachable"]
    assert "behind its own lock" in finding(report, "pickup-unreachable").message
    assert "(1 error)" in str(report)


DROP = """
    {0}########
    {1}..######
    @.k...######
    #####.######
    #####.######
    #####.######
    #####...R..G
    ############
"""


def test_a_key_that_can_be_jumped_over_before_a_drop_is_a_softlock():
    report = alone(DROP.format("....", "...."), k=item("red"), R=gate("red"))
    assert found(report) == ["a: softlock"]
    assert 'with no flag, for want of "red"' in finding(report, "softlock").message
    assert finding(report, "softlock").tile[1] == 6


def test_a_key_that_fills_the_corridor_is_none():
    assert found(alone(DROP.format("####", "..k."), k=item("red"), R=gate("red"))) == []


def test_a_key_in_mid_air_is_taken_in_passing():
    shaft = "@..### ##.### ##k### ##.### ##.### ##.### ##.R.G ######"
    assert found(alone(shaft, k=item("red"), R=gate("red"))) == []


def test_two_keys_in_one_fall_are_both_taken():
    shaft = "@..#### ##k#### ##.#### ##j#### ##.#### ##.#### ##.R.BG #######"
    legend = {"k": item("red"), "j": item("blue"), "R": gate("red"), "B": gate("blue")}
    report = alone(shaft, **legend)
    assert found(report) == []
    assert report.game.order == (("red",), ("blue",))


def test_a_switch_in_mid_air_acts_before_the_landing():
    shaft = "@..### ##s### ##.### ##.### ##...G ##B### ##.### ##.### ##.### ######"
    legend = {"s": thing("switch", gives="on"), "B": thing("solid", when="on")}
    assert found(alone(shaft, **legend)) == []


def test_a_switch_that_takes_the_bridge_away_is_a_softlock():
    level = "######### s.@.....G ####BBB## ####...## ####...## ####...## #########"
    legend = {"s": thing("switch", gives="off"), "B": thing("solid", unless="off")}
    trap = finding(alone(level, **legend), "softlock")
    assert trap.story[:2] == ("start in a.tmx", 'get "off"')


def test_a_switch_need_not_be_reachable():
    assert found(alone("s#@.G #####", s=thing("switch", gives="on"))) == []


CLIFF = "........ ......TG .....### .....### .....### b.@..### ########"


def test_an_ability_changes_the_player():
    legend = {"b": item("boots"), "T": thing("forbidden", unless="boots")}
    assert found(alone(CLIFF, BOOTS, **legend)) == []
    assert "a: goal-unreachable" in found(alone(CLIFF, **legend))


def test_a_sequence_break_names_the_flag_that_it_skips():
    low = "........ ......TG .....### b.@..### ########"
    report = alone(low, BOOTS, b=item("boots"), T=thing("forbidden", unless="boots"))
    assert found(report) == ["a: forbidden-reachable"]
    assert 'without "boots"' in finding(report, "forbidden-reachable").message


def test_an_ability_may_bring_ladders_or_new_roles():
    level = "#......G #.H##### #.H##### #.H##### #.H##### b@H##### ########"
    ladder = '[[match]]\nrole = "ladder"\nclass = "ladder"\n'
    legend = {"b": item("boots"), "H": thing("ladder")}
    assert found(alone(level, "[flag.boots]\nclimb = { speed = 60 }", ladder, **legend)) == []
    suit = '[flag.suit]\nmatch = [{ role = "ignore", class = "hazard" }]'
    assert found(alone("###### s@.^.G ######", suit, s=item("suit"))) == []


def test_an_ignore_with_a_condition_leaves_the_later_role_until_then():
    ignore = '[[match]]\nrole = "ignore"\nclass = "hazard"\nwhen = "suit"\n'
    assert found(alone("###### s@.^.G ######", "", ignore, s=item("suit"))) == []
    assert "a: goal-unreachable" in found(alone("###### .@.^sG ######", "", ignore, s=item("suit")))


PIT = "@.......G ##..##### ##..##### ##..##### ##.{}..^## #########"


def test_a_checkpoint_with_no_way_on_is_a_softlock_though_the_player_can_die():
    assert found(alone(PIT.format("."))) == ["a: dead-end"]
    report = alone(PIT.format("C"))
    assert "a: softlock" in found(report)
    assert "checkpoint" in finding(report, "softlock").message


@pytest.mark.parametrize(
    "drawing",
    ["...... @.CC.G ######", "...C... @..D..G #######", "###### @CDCDG ######"],
    ids=["side by side", "one over the other", "a row"],
)
@pytest.mark.usefixtures("either_way")
def test_checkpoints_that_are_touched_together_do_not_replace_each_other_for_ever(drawing):
    assert found(check({"a": tmx(drawing, D=thing("checkpoint"))}, game=None)) == []


@pytest.mark.usefixtures("either_way")
def test_a_corridor_is_passed_in_which_one_checkpoint_overlaps_the_next():
    level = tmx("######## @..DC..G ########", D=thing("checkpoint")).replace('x="64"', 'x="55"')
    assert found(check({"a": level}, game=None)) == []


@pytest.mark.parametrize("row", ["C..@k...RG", "k..@^...RG", "k..@G...R."])
@pytest.mark.usefixtures("either_way")
def test_a_spawn_may_overlap_something_by_less_than_a_stride(row):
    level = tmx(f".......... .......... {row} ##########", k=item("red"), R=gate("red"))
    level = level.replace('type="spawn" x="48"', 'type="spawn" x="51"')
    [result] = check({"a": level}, game=None).levels
    assert [target.reachable for target in result.targets] == [True, True]


def test_flags_survive_a_death():
    level = "......R.. " * 4 + "@.....R.G ##..##### ##..##### ##..##### ##.k..^## #########"
    report = alone(level, k=item("red"), R=gate("red"))
    assert report.game.finishable
    assert report.levels[0].notes == ("it can be finished only by dying on the way",)


@pytest.mark.parametrize(
    ("behind", "below", "rule"), [("G", ".", "dead-end"), ("F", "G", "forbidden-reachable")]
)
def test_a_death_that_is_hard_to_find_brings_a_key_out_of_its_pit(behind, below, rule):
    """Only all five jumps get to the spikes, and no ledge is anywhere in range."""
    shaft = ["##...####"] * 12
    rows = [*[".......R."] * 16, f"@......R{behind}", *shaft, "##^..####", *shaft]
    rows += f"##{below}.k####", "#" * 9
    rooms = {"a": tmx(" ".join(rows), k=item("k"), R=gate("k"), F=thing("forbidden"))}
    jumps = f"tick_rate = 30\nair_jump = [{'{ height = 40 }, ' * 4}]\n"
    assert found(check(rooms, game=None, first=jumps)) == [f"a: {rule}"]


def test_each_spawn_is_checked_and_named():
    report = alone("####### A#.B..G #######", A=thing("spawn", "west"), B=thing("spawn", "east"))
    [lost] = report.levels[0].findings
    assert (lost.rule, lost.spawn) == ("goal-unreachable", "west")
    assert '"west"' in lost.message
    assert "east" not in lost.message


def test_templates_name_flags():
    levers = '[[match]]\nrole = "switch"\nclass = "lever"\ngives = "lever.{sprite}"\n'
    legend = {"l": thing("lever", sprite="red"), "R": gate("lever.red")}
    report = alone("###### l@.R.G ######", "", levers, **legend)
    assert report.game.order == (("lever.red",),)
    assert found(report) == []


def test_a_goal_can_give_a_flag():
    also = '[[match]]\nrole = "pickup"\nclass = "goal"\ngives = "won"\nalso = true\n'
    report = alone("@..G ####", "", also)
    assert (found(report), report.game.order) == ([], (("won",),))


def test_many_switches_in_a_room_do_not_multiply_its_searches(monkeypatch):
    letters = "abcdef"
    monkeypatch.setattr("reach.game.states.atlas.MOST_SCENES", 2 * len(letters))
    legend = {letter: thing("switch", gives=letter) for letter in letters}
    exit_ = thing("door", when=",".join(letters), to="far")
    legend |= {"D": exit_, "F": thing("mark", "far")}
    floor = "D@" + ".".join(letters) + "#F.G"
    sky = floor.translate(dict.fromkeys(map(ord, f"D@FG{letters}"), "."))
    report = alone(f"{'#' * len(floor)} {sky} {sky} {floor} {'#' * len(floor)}", **legend)
    assert (found(report), report.game.order) == ([], (tuple(letters),))


def test_a_flag_that_nothing_gives_is_refused_with_the_nearest():
    [level] = alone("k@R.G #####", k=item("red key"), R=gate("red kye")).levels
    assert level.status == "error"
    assert level.error.startswith("a.tmx:")
    assert '"red kye", which nothing gives; did you mean "red key"?' in level.error


@pytest.mark.parametrize(
    ("when", "why"),
    [("", ": 24 px too high from the ledge at tile"), ("blue", ' without "blue"')],
)
def test_a_lock_says_why_its_switch_is_out_of_reach(when, why):
    lever, blue = thing("switch", gives="red", when=when), thing("switch", gives="blue")
    rows = "######### b#.....R. ##.....R. ....s..R. ....#..R. " + ".......R. " * 2
    rows += "@......RG #########"
    report = check({"a": tmx(rows, s=lever, b=blue, R=gate("red"))}, game=None)
    message = finding(report, "goal-unreachable").message
    assert f'without "red", and that is out of reach in a.tmx{why}' in message


def test_a_pickup_that_goes_with_a_flag_that_cannot_be_skipped():
    report = alone("##### @.k.o #####", k=item("red"), o=thing("item", unless="red"))
    assert 'before it goes with "red"' in finding(report, "pickup-unreachable").message


def test_too_many_flags_are_refused():
    flags = ",".join(f"f{index}" for index in range(401))
    [level] = alone("@kRG ####", k=item(flags), R=gate(flags)).levels
    assert "401 flags, past the limit of 400" in level.error
