"""A hole that the player has broken stays, for as long as it is the way back."""

from itertools import pairwise

import pytest

from tests.game.kit import BOOTS, check, door, finding, found, gate, item, thing, tmx, write_game

BLOCKS = "".join(
    f'[[match]]\nrole = "breakable"\nclass = "{by}"\nby = "{by}"\noptional = true\n'
    for by in ("stomp", "head")
)
LEGEND = {"v": thing("stomp"), "h": thing("head"), "k": item("red"), "R": gate("red")}


def room(drawing, **more):
    return tmx(drawing, **LEGEND, **more)


def alone(drawing, more="", **legend):
    return check({"a": room(drawing, **legend)}, more, first=BLOCKS, game=None)


@pytest.mark.parametrize(("deeper", "findings"), [("", []), ("#....###", ["a: softlock"])])
@pytest.mark.usefixtures("either_way")
def test_a_checkpoint_makes_no_trap_of_a_cellar(deeper, findings):
    drawing = f"........ ........ @C.....G ###v#### #....### {deeper} ########"
    assert found(alone(drawing)) == findings


def test_the_way_into_a_cellar_that_is_too_deep_is_told():
    report = alone("........ @C.....G ###v#### #....### #....### ########")
    assert finding(report, "softlock").story[-1].startswith("go on from the ledge")


@pytest.mark.parametrize("cellar", ["#k...###", "#..k.###"], ids=["beside", "under the block"])
def test_a_key_is_fetched_from_a_cellar(cellar):
    report = alone(f"......R. ......R. ......R. @.....RG ###v#### {cellar} ########")
    goal = next(target for target in report.levels[0].targets if target.role == "goal")
    assert (found(report), goal.replayed, goal.assumes) == ([], True, ("breakable",))


@pytest.mark.parametrize("attic", ["#k...###", "#..k.###"], ids=["beside", "over the block"])
def test_a_key_is_fetched_from_an_attic(attic):
    report = alone(f"######## {attic} ###h#### @.....RG ########")
    assert (found(report), report.game.finishable) == ([], True)


def test_boots_in_a_deep_cellar_get_the_player_out():
    drawing = "........ @......G ###v#### #....### #b...### ########"
    assert found(alone(drawing, BOOTS, b=item("boots"))) == []


def test_both_holes_to_a_lower_cellar_stay():
    drawing = "......R. ......R. ......R. @.....RG ##v##### #.....## ####v### #k....## ########"
    assert found(alone(drawing)) == []


def test_a_death_after_a_checkpoint_in_a_cellar_finds_the_hole_open():
    drawing = ".......... .......... @........G ###v##^^## #C...##### ##########"
    assert found(alone(drawing)) == []


def test_a_door_into_a_cellar_leaves_no_hole():
    cellar = "........ ........ @.D....G ####v### #E...### ########"
    report = check({"a": room(cellar, D=door("a", "far"), E=thing("mark", "far"))}, first=BLOCKS)
    assert found(report) == ["a: softlock"]
    assert finding(report, "softlock").story[-1] == 'take "door"'


def test_blocks_come_back_when_their_room_is_left():
    rooms = {
        "a": room("........ ........ @......G ###v#### #D...### ########", D=door("b")),
        "b": room("@.D ###", D=door("a", "door")),
    }
    assert found(check(rooms, first=BLOCKS)) == ["b: softlock"]


@pytest.mark.parametrize(
    ("upper", "lower", "findings"),
    [
        ("........ @......G", "###v#### #....### ########", []),
        ("........ @......G ###v####", "#....### ########", ["b: softlock"]),
    ],
)
def test_over_a_seam_only_the_lower_rooms_block_stays_broken(upper, lower, findings):
    world = {"a": (0, 0), "b": (0, len(upper.split()))}
    assert found(check({"a": room(upper), "b": room(lower)}, world=world, first=BLOCKS)) == findings


@pytest.mark.usefixtures("either_way")
def test_cellars_do_not_multiply_the_scenes(monkeypatch):
    monkeypatch.setattr("reach.game.states.atlas.MOST_HOLES", 1 + 6)
    rows = ("....", "....", "...."), ("@C..", "....", "...G"), ("####", "#v##", "####")
    rows += ("####", "#..#", "####"), ("####", "####", "####")
    assert found(alone(" ".join(left + middle * 6 + right for left, middle, right in rows))) == []


@pytest.mark.parametrize(("roof", "findings"), [("#vv#", []), ("#vvv", ["a: softlock"])])
def test_every_hole_in_a_roof_has_to_be_a_way_back(roof, findings):
    far = roof[-1] * 7
    drawing = f"............ @C.........G {roof}{far}# #..........# ####.......# ############"
    assert found(alone("............ " + drawing)) == findings


@pytest.mark.parametrize("attic", ["#k...###", "#..k.###"], ids=["beside", "over the block"])
def test_the_route_steps_off_a_block_before_it_is_gone(reach, attic):
    write_game({"a": room(f"######## {attic} ###h#### @.....RG ########")}, first=BLOCKS)
    legs = reach("route", "--format=json").json["legs"]
    for before, after in pairwise(legs):
        assert after["start"] == pytest.approx(before["end"], abs=1e-3)
    assert legs[-1]["end"][0] > 6 * 16


def test_a_key_is_brought_out_of_a_cellar_that_has_a_goal_of_its_own():
    drawing = "......R. ......R. ......R. @.....Ro ###v#### #k...G## ########"
    assert found(alone(drawing, o=thing("item"))) == []


def field(bottom):
    """Pockets in a mass of blocks, one under another."""
    rows = ["#vvvvvvvv#", "#v......v#"] * 4
    return " ".join(
        ["........R.", "........R.", "........R.", "@C......RG", *rows, bottom, "#" * 10]
    )


def test_holes_that_change_nothing_are_not_searched(monkeypatch):
    monkeypatch.setattr("reach.game.states.atlas.MOST_HOLES", 1)
    assert found(alone(field("#G.......#").replace("R", "."))) == []


def test_too_many_holes_are_refused(monkeypatch):
    monkeypatch.setattr("reach.game.states.atlas.MOST_HOLES", 8)
    [level] = alone(field("#k.......#")).levels
    assert (level.status, "over 8 sets of broken blocks" in level.error) == ("inconclusive", True)
