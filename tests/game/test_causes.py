"""`diff` names the jump that a change has broken, in games too."""

import pytest

from tests.compare.test_since import commit, git
from tests.game.kit import BOOTS, PLAYER, door, gate, item, thing, tmx, write_game

LOWER = "jump.height=20"


@pytest.fixture
def causes(reach):
    def by_level(change=LOWER):
        levels = reach("diff", "--set", change, "--format=json").json["levels"]
        return {
            each["path"]: [
                (cause["text"], [each["new_findings"][at]["rule"] for at in cause["findings"]])
                for cause in each["causes"]
            ]
            for each in levels
            if each["causes"]
        }

    return by_level


@pytest.mark.parametrize("first", ["C", "k"])
def test_a_checkpoint_or_a_key_does_not_hide_the_cause(causes, first):
    drawing = "........ R......G ......## {}@....## ########"
    drawing = drawing.format(first).replace("R", "R" if first == "k" else ".")
    write_game({"a": tmx(drawing, k=item("red"), R=gate("red"))}, game=None)
    [(text, rules)] = causes()["a.tmx"]
    assert (text.partition(" to ")[2], rules) == ("tile 6, 1 no longer works", ["goal-unreachable"])


def test_a_door_that_is_out_of_reach_has_its_cause(causes):
    write_game({"a": tmx("......D .....## @....## #######", D=door("b")), "b": tmx("@G ##")})
    [(text, rules)] = causes()["a.tmx"]
    assert (text.endswith("no longer works"), rules) == (True, ["room-unreachable"])


def test_a_jump_over_a_seam_names_the_room_that_it_ends_in(causes):
    rooms = {"a": tmx("..... ..... @.... ###.."), "b": tmx("..... ..... ....G .####")}
    write_game(rooms, world={"a": (0, 0), "b": (5, 0)})
    assert causes("run.speed=40")["a.tmx"] == [
        ("the jump from tile 2, 2 to tile 1, 2 in b.tmx no longer works", ["room-unreachable"])
    ]


def test_a_jump_is_not_blamed_for_the_boots_that_it_needs(causes):
    drawing = """
        ............
        ...........G
        ..........##
        b.........##
        #.........##
        #....@....##
        ############
    """
    write_game({"a": tmx(drawing, b=item("boots"))}, BOOTS.replace("40", "60"), game=None)
    assert [rules for _, rules in causes("jump.height=10")["a.tmx"]] == [["pickup-unreachable"]]


def test_a_key_that_boots_would_fetch_is_still_said_to_be_too_high(reach):
    cellar = tmx(
        "###### k...R. #...R. #...R. #...R. #.@.RD ######",
        k=item("red"),
        R=gate("red"),
        D=door("b"),
    )
    write_game({"a": cellar, "b": tmx("@bG ###", b=item("boots"))}, BOOTS)
    [findings, _] = (each["findings"] for each in reach("check", "--format=json").json["levels"])
    [root] = (each for each in findings if not each["cause"])
    assert (root["name"], root["miss"]["brief"]) == ("red", "24 px too high")
    assert any('cannot be passed without "red"' in each["message"] for each in findings)


def test_a_pit_that_can_no_longer_be_left_has_its_cause(causes):
    write_game({"a": tmx("........ @C.....G ###..### ###..### ########")}, game=None)
    assert [rules for _, rules in causes()["a.tmx"]] == [["softlock"]]


HIGHER = "jump.height=56"
HALL = ".........T ......#### ......#### k.@...#### ##########"  # its cliff is meant for the boots


def test_a_sequence_break_names_the_jump_in_the_room_before(causes, reach):
    legend = {"k": item("boots"), "T": door("b"), "F": thing("forbidden", unless="boots")}
    rooms = {"a": tmx(HALL, **legend), "b": tmx("@.F.G #####", **legend)}
    write_game(rooms, BOOTS)
    [(text, rules)] = causes(HIGHER)["b.tmx"]
    assert text.partition(" to ")[2] in [f"tile {x}, 0 in a.tmx is now possible" for x in (5, 6, 7)]
    assert rules == ["forbidden-reachable"]
    done = reach("diff", "b.tmx", "--set", HIGHER, "--format=json", "--out", "out")
    [cause] = done.json["levels"][0]["causes"]
    assert (cause["room"], cause["start"][1], cause["end"][1]) == ("a.tmx", 64, 16)


def test_a_sequence_break_in_mid_air_has_its_cause(causes):
    legend = {"k": item("boots"), "F": thing("forbidden", unless="boots")}
    drawing = "....F.. " + "....... " * 3 + "k@....G #######"
    write_game({"a": tmx(drawing, **legend)}, BOOTS, game=None)
    [(text, rules)] = causes(HIGHER)["a.tmx"]
    assert (text.endswith("is now possible"), rules) == (True, ["forbidden-reachable"])


def test_a_forbidden_area_that_is_only_new_blames_no_jump(reach):
    legend = {"k": item("boots"), "F": thing("forbidden", unless="boots")}
    drawing = "....... ....F.. ....... k@....G #######"
    write_game({"a": tmx(drawing.replace("F", "."), **legend)}, BOOTS, game=None)
    git("init", "-q")
    commit()
    write_game({"a": tmx(drawing, **legend)}, BOOTS, game=None)
    [level] = reach("diff", "--since", "HEAD", "--format=json").json["levels"]
    assert ([each["rule"] for each in level["new_findings"]], level["causes"]) == (
        ["forbidden-reachable"],
        [],
    )


def test_a_room_that_only_needs_fewer_flags_has_its_cause(causes):
    legend = {"k": item("boots"), "T": door("b")}
    write_game({"a": tmx(HALL, **legend), "b": tmx("@.G ###")}, BOOTS)
    [(text, rules)] = causes(HIGHER)["b.tmx"]
    assert (text.endswith("in a.tmx is now possible"), rules) == (True, [])


def test_a_key_that_is_now_in_reach_is_blamed_and_not_the_gate_that_it_opens(causes):
    drawing = "k.....R.. ##....R.. ##....R.. ##..@.RFG #########"
    legend = {"k": item("red"), "R": gate("red"), "F": thing("forbidden")}
    write_game({"a": tmx("......R.. " * 4 + drawing, **legend)}, game=None)
    [(text, rules)] = causes(HIGHER)["a.tmx"]
    assert (text.startswith("the jump"), rules) == (True, ["forbidden-reachable"])
    assert text.partition(" to ")[2] in [f"tile {x}, 4 is now possible" for x in (0, 1, 2)]


GAP = "............ " * 4 + "k@.......D.. ###.....####"
WARY = PLAYER.replace("height = 40", "height = 52") + "tick_rate = 30\nrules.min_window = 0.1\n"


def gap_game(goal_lies_beyond):
    a = tmx(GAP, k=thing("checkpoint"), D=door("b") if goal_lies_beyond else thing("goal"))
    rooms = {"a": a, "b": tmx("@G ##")} if goal_lies_beyond else {"a": a}
    write_game(rooms, player=WARY)


@pytest.mark.parametrize("goal_lies_beyond", [False, True])
def test_a_jump_that_was_tight_already_is_no_new_finding(reach, goal_lies_beyond):
    gap_game(goal_lies_beyond)
    before, after = (
        reach("check", "--format=json", *more).json["levels"][0]["findings"]
        for more in ((), ("--set", "run.speed=119"))
    )
    assert [each["rule"] for each in before + after] == ["tight-jump"] * 2
    assert before[0]["x"] != after[0]["x"]
    changes = reach("diff", "--format=json", "--set", "run.speed=119").json["levels"]
    assert {each["change"] for each in changes} == {"same"}


@pytest.mark.parametrize("goal_lies_beyond", [False, True])
def test_a_tight_jump_that_now_fails_is_not_called_mended(reach, goal_lies_beyond):
    gap_game(goal_lies_beyond)
    done = reach("diff", "--set", "run.speed=60")
    assert ("no longer works" in done.out, "no longer so" in done.out) == (True, False)


def test_a_second_tight_jump_from_one_floor_is_new(reach):
    a = tmx(
        "................. " * 4 + "D.......@......E. #.....####....###", D=door("b"), E=door("c")
    )
    others = {"b": tmx("@GD ###", D=door("a")), "c": tmx("@oD ###", o=item(""), D=door("a"))}
    write_game({"a": a} | others, player=WARY.replace("0.1\n", "0.2\n"))
    done = reach("diff", "--format=json", "--set", "rules.min_window=0.25")
    [new] = done.json["levels"][0]["new_findings"]
    assert (new["rule"], new["tile"][0] > 8) == ("tight-jump", True)


def test_limits_names_the_jump_that_sets_a_bound(reach):
    gap_game(goal_lies_beyond=True)
    done = reach("limits", "--vary", "run.speed=100..121")
    assert "the jump from tile " in done.out
    assert " no longer works; link" in done.out


PIT = "........ ........ @k.....{} ###..### ###..### ########"


@pytest.mark.parametrize("end", ["G", "D"])
@pytest.mark.parametrize("flag", ["", "red"])
def test_a_pit_that_has_lost_its_way_out_has_that_for_its_cause(causes, end, flag):
    a = tmx(PIT.format(end), k=item(flag), D=door("b", when=flag), G=thing("goal", when=flag))
    write_game({"a": a, "b": tmx("@G ##")} if end == "D" else {"a": a})
    [(text, rules)] = causes()["a.tmx"]
    assert (", 4 to tile" in text, text.endswith(", 2 no longer works")) == (True, True)
    assert set(rules) == {"softlock"}


@pytest.mark.parametrize("flag", ["", "red"])
def test_the_way_out_of_a_pit_is_not_a_hop_within_it_over_a_seam(causes, flag):
    rooms = {
        "a": tmx("@k... ###.. ###.. ###.. ###.. #####", k=item(flag)),
        "b": tmx("..... ....G ..### ..### ##### #####", G=thing("goal", when=flag)),
    }
    write_game(rooms, world={"a": (0, 0), "b": (5, 0)})
    texts = [text for each in causes().values() for text, _ in each]
    assert texts
    assert all(", 1 " in text.partition(" to ")[2] for text in texts)


def test_a_key_on_the_lip_of_a_cliff_does_not_hide_the_jump_up_it(causes):
    drawing = "........ ....k..G ....#### @...#### ########"
    write_game({"a": tmx(drawing, k=thing("switch", gives="red"), G=thing("goal", when="red"))})
    [(text, _)] = causes()["a.tmx"]
    assert text.endswith(", 1 no longer works")


def test_a_seam_that_is_out_of_reach_has_its_cause(causes):
    rooms = {"a": tmx("......... ....##### @...##### #########"), "b": tmx("..G ### ### ###")}
    write_game(rooms, world={"a": (0, 0), "b": (9, 0)}, first='edges.top = "wall"\n')
    [(text, rules)] = causes("jump.height=10")["a.tmx"]
    assert (text.endswith(", 0 no longer works"), rules) == (True, ["room-unreachable"])


def test_the_text_has_the_cause_first_and_the_rooms_behind_it_in_brief(reach):
    hall = tmx("......D .....## @....## #######", D=door("attic"))
    write_game({"hall": hall, "attic": tmx("@o.o.oG #######", o=item(""))})
    _, cause, behind = reach("diff", "--set", LOWER).out.split("\n\n")
    assert cause.splitlines()[1].endswith("no longer works")
    assert ("same cause for 3 more pickups" in behind, "lost:" in behind) == (True, False)


def test_a_step_that_still_works_is_not_blamed_for_a_trap_before_a_switch(causes):
    drawing = """
        ###############
        @....G#.......F
        ##.#########.##
        ##.#######...##
        ##......k..####
        ###############
    """
    legend = {"k": thing("switch", gives="red"), "F": thing("goal", when="red")}
    write_game({"a": tmx(drawing, **legend)})
    texts = [text for text, _ in causes()["a.tmx"]]
    assert texts
    assert all(text.endswith(", 1 no longer works") for text in texts)
