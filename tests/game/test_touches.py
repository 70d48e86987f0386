"""Flights that begin under one set of rules, and end under another."""

import pytest

from reach.game.triggers.triggered import carried, is_buried
from reach.motion.physics import derive_physics
from reach.simulator.player import Simulator
from reach.space.build import world_for
from tests import kit
from tests.game.kit import PLAYER, check, door, found, thing, tmx

LEGEND = {
    "s": thing("switch", gives="on"),
    "R": thing("solid", unless="on"),
    "B": thing("solid", when="on"),
}
SWAP = """
    .......s.......
    .......s.......
    .......s.......
    @......s......G
    ###.RR...BB.###
    ###.........###
"""
TRAPDOOR = """
    ##############
    @........s..##
    ##RRRRRRRRRR##
    ##RRRRRRRRRR##
    ##RRRRRRRRRR##
    ##RRRRRRRRRR.G
    ##^^^^^^^^^###
"""
LEAP_BEFORE_A_GATE_SHUTS = """
    .....B..s...
    .....B..s...
    ..##.B..s..G
    .....B..s###
    #....B..s...
    .....B..s...
    .@#..B..s...
    ############
"""


def has_way(drawing, more="", player=PLAYER):
    report = check({"a": tmx(drawing, **LEGEND)}, more, game=None, player=player)
    [goal] = report.levels[0].targets
    assert goal.replayed == goal.reachable
    return goal.reachable


@pytest.mark.parametrize("run", ["120", "120, acceleration = 900"])
def test_a_jump_leads_from_a_block_that_goes_to_one_that_comes(run):
    assert has_way(SWAP, player=PLAYER.replace("120", run))


@pytest.mark.parametrize(
    ("run", "jump", "least"),
    [("", "", 112), (", acceleration = 900", "", 112), ("", ", coyote_time = 0.1", 100)],
)
def test_such_a_jump_needs_no_more_than_three_ticks_to_spare(run, jump, least):
    """The gap takes the `least` speed if the blocks are fixed, and a jump lasts 36 ticks."""

    def player(speed):
        return PLAYER.replace("120", f"{speed}{run}").replace("0.3", f"0.3{jump}")

    gap = "......s........ " * 3 + "@.....s.......G RRRR..s..BB####"
    fixed = gap.replace("s", ".").replace("R", "#").replace("B", "#")
    assert has_way(fixed, player=player(least))
    assert not has_way(fixed, player=player(least - 2))
    assert has_way(gap, player=player(least * 39 / 36))


def test_no_jump_leads_to_a_block_that_comes_too_far_off():
    assert not has_way(SWAP.replace("RR...BB.", "R......B"))


def test_a_fall_through_a_floor_that_goes_can_be_steered():
    assert has_way(TRAPDOOR)


def test_a_leap_gets_past_a_gate_that_shuts_though_a_walk_sets_it_off_too():
    assert has_way(LEAP_BEFORE_A_GATE_SHUTS)


def test_a_jump_keeps_its_speed_under_the_gravity_that_a_flag_brings():
    """From a start at 267 px/s, half the gravity gives nearly 80 px."""
    cliff = "..s.G" + " ..s##" * 3 + " @.s## #####"
    assert has_way(cliff, "[flag.on]\njump = { height = 20 }\n")
    assert not has_way(cliff, "[flag.on]\njump = { height = 36 }\n")


def test_a_switch_that_buries_the_player_is_a_softlock():
    report = check({"a": tmx(".BBB.. .BBB.. .BBB.. @.sB.G ######", **LEGEND)}, game=None)
    assert "a: softlock" in found(report)


def test_each_spring_that_a_switch_drops_the_player_on_is_one_softlock():
    drawing = "....... ...s... @.....G ##R#R## ##.#.## ##.#.## ##.#.## ##T#T## #######"
    spring = '[[match]]\nrole = "spring"\nclass = "T"\nspeed = 100\n'
    [level] = check({"a": tmx(drawing, T=thing("T"), **LEGEND)}, first=spring, game=None).levels
    assert sorted((f.rule, f.tile) for f in level.findings) == [
        ("softlock", (2, 6)),
        ("softlock", (4, 6)),
    ]


@pytest.mark.parametrize(("overlap", "moved_to"), [(3, 26), (12, None)])
def test_a_block_that_comes_pushes_the_player_aside_or_buries_them(overlap, moved_to):
    levels = (kit.level(f"{row}\n" * 5 + "@.....\n######") for row in ("......", "..###."))
    physics = derive_physics(kit.settings())
    old, new = (Simulator(world_for(each, kit.settings()), physics) for each in levels)
    player = carried(old.place(26 + overlap, 70), old, new)
    assert (None if is_buried(player, new) else round(player.x)) == moved_to


@pytest.mark.parametrize("trigger", [thing("checkpoint"), thing("switch", gives="on")])
@pytest.mark.usefixtures("minded")
def test_a_trigger_that_changes_nothing_nearby_costs_no_search(monkeypatch, trigger):
    monkeypatch.delattr("reach.game.triggers.touches.proposals")
    monkeypatch.delattr("reach.game.triggers.touches.touching")
    row = "{}" + "." * 30 + "{}"
    rows = ("......", "R."), ("...t..", "R."), ("#.....", "R."), ("#@..#.", "RG")
    drawing = " ".join([*(row.format(*ends) for ends in rows), "#" * 38])
    gate = LEGEND["R"] if "gives" in trigger else thing("mark")
    assert found(check({"a": tmx(drawing, t=trigger, R=gate)}, game=None)) == []


def among_switches(drawing):
    """With so many flags that do nothing here, one scene stands for all holdings."""
    legend = {letter: thing("switch", gives=letter) for letter in "stu"}
    legend["F"] = thing("forbidden", when="s,t,u", unless="s")
    return found(check({"a": tmx(drawing, **legend)}, game=None))


def test_a_leap_passes_through_one_of_many_switches():
    drawing = """
        .......s.......
        .......s.......
        .......s......G
        ....#..s.######
        ....#..s.......
        .#.....s.......
        @......s..tu..F
        ###############
    """
    assert among_switches(drawing) == []


def test_a_pit_is_one_softlock_however_many_switches_lie_in_it():
    drawing = """
        ......s......
        ......s.....G
        ....#.s..####
        ...##.s......
        ..###.s......
        @####.s.tu..F
        #############
    """
    assert among_switches(drawing) == ["a: softlock"]


@pytest.mark.parametrize(
    ("engine", "status"), [('engine = "phaser-arcade"', "pass"), ("", "inconclusive")]
)
def test_a_flight_through_a_switch_may_be_one_that_the_engine_rules_out(
    monkeypatch, engine, status
):
    """The switch is also on the way along the lower floor."""

    def is_shortcut(pilot, player):
        touches = pilot._edge.target >= pilot._nodes.first_thing or pilot._nodes.through is not None
        return touches and player.y == 16

    kit.refuse_flights(monkeypatch, is_shortcut)
    drawing = "@........... ##.......... " + "............ " * 3 + "........s..G ############"
    rooms = {"a": tmx(drawing, G=thing("goal", when="on"), **LEGEND)}
    assert check(rooms, game=None, first=engine + "\n").levels[0].status == status


def placed(drawing, cls, box, inner="", **properties):
    """A map with one more object, which may overlap those that are drawn."""
    listed = "".join(f'<property name="{k}" value="{v}"/>' for k, v in properties.items())
    where = 'x="{}" y="{}" width="{}" height="{}"'.format(*box)
    more = f'<object id="99" type="{cls}" {where}><properties>{listed}</properties>{inner}</object>'
    return drawing.replace("</objectgroup>", more + "</objectgroup>")


@pytest.mark.parametrize(
    ("cls", "findings"), [("forbidden", ["a: forbidden-reachable"]), ("item", [])]
)
def test_what_a_switch_brings_around_the_player_is_touched(cls, findings):
    shaft = tmx("@.. #.# #f# #f# #f# " + "#.# " * 6 + "#.G ###", f=thing(cls, when="on"))
    assert found(check({"a": placed(shaft, "switch", (16, 56, 16, 8), gives="on")})) == findings


PIT = "......... @c......G ####.#### ####s#### ####.#### ####^#### ####^####"


def with_a_switch_in_a_pit(drawing, *args, **options):
    coin = thing("item", unless="on")
    return found(check({"a": tmx(drawing, c=coin, **LEGEND)}, *args, **options))


@pytest.mark.parametrize(("side", "findings"), [("#", ["a: softlock"]), ("G", [])])
def test_an_updraft_past_a_switch_is_a_softlock_if_it_has_no_way_out(side, findings):
    wind = '[[match]]\nrole = "region"\ntiles = [1]\npush = [0, -300]\n'
    player = PLAYER.replace("0.3 }", "0.3, max_fall_speed = 200 }")
    drawing = PIT.replace(".#### ####^#", f".{side}### ####^{side}") + " #########"
    assert with_a_switch_in_a_pit(drawing, first=wind, player=player) == findings


def test_a_fall_through_a_switch_can_be_endless():
    edges = '[edges]\nbottom = "open"\n'
    assert with_a_switch_in_a_pit(PIT.replace("^", "."), edges) == ["a: endless-fall"]


def test_a_switch_in_a_forced_door_does_not_send_back_whoever_arrives_there():
    first = tmx("@.D ###", D=door("b", "door", unless="on"))
    second = tmx("..... ..... D...G #####", D=door("a", forced=True), G=thing("goal", when="on"))
    rooms = {"a": first, "b": placed(second, "switch", (0, 32, 16, 16), gives="on")}
    assert check(rooms).game.finishable


def test_a_forced_door_takes_whoever_falls_back_into_it_from_a_switch():
    """The switch opens the gate beside the door, but only a jump out of the door touches it."""
    first = tmx("@.D ###", D=door("b", "door", unless="on"))
    second = tmx("s### .### .### DR.G ####", D=door("a", forced=True), **LEGEND)
    assert "b: goal-unreachable" in found(check({"a": first, "b": second}))


def test_a_slanted_switch_is_not_spared_by_whoever_takes_a_flag_under_it():
    legend = {"k": thing("switch", gives="k"), "F": thing("forbidden", unless="on")}
    hall = "########### ........... ........... @..k....F.G ###########"
    slant = '<polygon points="32,16 40,16 120,64 112,64"/>'
    room = tmx(hall, G=thing("goal", when="k"), **legend)
    assert found(check({"a": placed(room, "switch", (0, 0, 0, 0), slant, gives="on")})) == []
