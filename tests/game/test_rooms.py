"""Doors, hubs, locks and worlds."""

import json
from pathlib import Path

import pytest

import reach
from tests.game.kit import (
    BOOTS,
    PLAYER,
    check,
    door,
    finding,
    found,
    gate,
    item,
    thing,
    tmx,
    write_game,
)

END = tmx("@..G ####")


def test_a_door_leads_to_the_spawn_or_to_a_named_object():
    rooms = {
        "a": tmx("@.D ###", D=door("b.tmx")),
        "b": tmx("@.D ###", D=door("c", "west")),
        "c": tmx("##### @#W.G #####", W=thing("mark", "west")),
    }
    report = check(rooms)
    assert (found(report), report.game.finishable) == ([], True)


@pytest.mark.parametrize(
    ("link", "message"),
    [
        (door("cript"), 'there is no map "cript"; did you mean "crypt"? It shuts 1 room'),
        (door("crypt", "wets"), 'crypt.tmx has no object "wets"; did you mean "west"?'),
        (door("crypt", "buried"), "arrives inside a wall, at tile 1, 4 of crypt.tmx"),
    ],
)
def test_a_broken_door_is_the_one_error(link, message):
    marks = {"W": thing("mark", "west"), "B": thing("mark", "buried")}
    crypt = tmx("W..G #### #### #### #B## ####".replace("#B##", "#X##"), X=marks["B"], **marks)
    crypt = crypt.replace("1,0,1,1", "1,1,1,1")
    report = check({"a": tmx("@.D ###", D=link), "crypt": crypt})
    assert found(report) == ["a: link-broken", "crypt: room-unreachable", "crypt: goal-unreachable"]
    assert message in finding(report, "link-broken").message
    assert "(1 error)" in str(report)


def test_a_lock_is_reported_once_with_the_rooms_that_it_shuts():
    rooms = {"a": tmx("@.D ###", D=door("r0", name="red door", when="red"))}
    rooms |= {f"r{n}": tmx("@.D ###", D=door(f"r{n + 1}")) for n in range(4)}
    report = check(rooms | {"r4": tmx("@kG ###", k=item("red"))})
    lock = finding(report, "room-unreachable")
    assert (lock.name, report.levels[0].findings) == ("red door", (lock,))
    assert "behind its own lock, in r4.tmx; it shuts 5 rooms" in lock.message
    causes = {f.cause.path for level in report.levels[1:] for f in level.findings}
    assert causes == {"a.tmx"}
    assert "5 rooms out of reach [room-unreachable]: r0.tmx, r1.tmx" in str(report)
    assert "r2.tmx: FAIL" not in str(report)


def test_a_gate_before_a_door_is_the_lock():
    first = tmx("##### @.R.D #####", D=door("b"), R=gate("red"))
    report = check({"a": first, "b": tmx("@kG ###", k=item("red"))})
    assert finding(report, "room-unreachable").name == "gate"


def test_a_door_out_of_reach_has_its_near_miss():
    first = tmx("...D ..## ..## ..## @.## ####", D=door("b"))
    assert "px too high" in finding(check({"a": first, "b": END}), "room-unreachable").message


def test_a_room_that_nothing_leads_to():
    assert found(check({"a": END, "b": tmx("... ###")})) == ["b: room-unreachable"]


def test_a_one_way_door_before_the_boots_is_a_softlock_with_its_story():
    rooms = {
        "a": tmx("b@.D ####", D=door("b", name="stairs"), b=item("boots")),
        "b": tmx("@.D ###", D=door("c", name="chute")),
        "c": tmx(".... ...G ..## ..## ..## @.## ####"),
    }
    report = check(rooms, BOOTS)
    assert found(report) == ["b: softlock"]
    assert finding(report, "softlock").story == ("start in a.tmx", 'take "stairs" to b.tmx')


def test_a_forced_door_cannot_be_passed():
    def game(forced):
        first = tmx("##### @.D.G #####", D=door("b", forced=forced))
        return found(check({"a": first, "b": tmx("@.D ###", D=door("a"))}))

    assert game("false") == []
    assert game("true") == ["a: goal-unreachable"]


def test_a_forced_door_lets_go_of_whoever_arrives_in_it():
    rooms = {
        "a": tmx(
            "##### @.R.D #####".replace("@.R", "GR@"), D=door("b", "door", forced=1), R=gate("red")
        ),
        "b": tmx("#### D..k ####", D=door("a", "door", forced=1), k=item("red")),
    }
    assert found(check(rooms)) == []


def test_a_door_can_be_a_spawn_too_and_wins_over_scenery_of_its_name():
    both = '[[match]]\nrole = "spawn"\nclass = "door"\nalso = true\n'
    rooms = {
        "a": tmx("D.. ###", D=door("b", "west")),
        "b": tmx("##### S#D.G #####", S=thing("sign", "west"), D=door("a", name="west")),
    }
    assert found(check(rooms, first=both)) == []


def test_among_narrows_what_a_name_may_mean():
    rooms = {
        "a": tmx("@.P ###", P=thing("portal", "west")),
        "b": tmx("##### S#M.G #####", S=thing("sign", "west"), M=thing("mark", "west")),
    }
    link = '[[match]]\nrole = "link"\nclass = "portal"\nmap = "b"\nto = "{name}"\n'
    assert "a: link-broken" in found(check(rooms, first=link))
    assert found(check(rooms, first=link + 'among = { class = "mark" }\n')) == []


def test_a_hub_map_connects_all_that_it_holds_under_their_conditions():
    shop = tmx(
        "k#j#D#E", k=item("red"), j=item("blue", when="gold"), D=door("a"), E=door("b", when="red")
    )
    rooms = {
        "a": tmx("#### @D#g ####", D=door("shop"), g=thing("switch", gives="gold")),
        "shop": shop,
        "b": END,
    }
    report = check(rooms, game='hubs = ["shop.tmx"]')
    assert (found(report), report.game.order) == (["shop: pickup-unreachable"], (("red",),))
    assert found(check(rooms, game='hubs = ["shop.tmx"]\nassume = ["gold"]')) == []


def test_a_door_into_a_hub_must_name_an_object_that_is_there():
    rooms = {"a": tmx("@DG ###", D=door("shop", "till")), "shop": tmx("T", T=thing("mark", "tile"))}
    assert "a: link-broken" in found(check(rooms, game='hubs = ["shop"]'))


def test_a_hub_that_is_a_name_leads_back():
    rooms = {
        "a": tmx("##### GR@.D #####", D=door("b"), R=gate("red")),
        "b": tmx("#### @k.D ####", D=door("overworld"), k=item("red")),
    }
    assert found(check(rooms, game='hubs = ["overworld"]')) == []
    assert "b: link-broken" in found(check(rooms))


def test_the_start_can_be_an_object():
    write_game({"a": tmx("##### @#W.G #####", W=thing("mark", "west door"))})
    assert reach.check(settings={"game.start": "a.tmx#west door"}).ok
    with pytest.raises(
        reach.InputError, match=r'game.start: a.tmx has no object "wst door"; did you'
    ):
        reach.check(settings={"game.start": "a.tmx#wst door"})


def test_a_room_that_cannot_be_read_leaves_the_game_without_a_verdict():
    report = check({"a": tmx("@.D ###", D=door("b")), "b": "<map"})
    assert [level.status for level in report.levels] == ["inconclusive", "error"]
    assert report.game.finishable is None


def test_the_player_walks_over_a_seam():
    rooms = {"a": tmx("@... ####"), "b": tmx("...G ####")}
    assert found(check(rooms, world={"a": (0, 0), "b": (4, 0)})) == []
    apart = check(rooms, world={"a": (0, 0), "b": (5, 0)})
    assert found(apart) == ["b: room-unreachable", "b: goal-unreachable"]


@pytest.mark.parametrize("run", ["", ", acceleration = 600"])
@pytest.mark.parametrize(("gap", "is_cleared"), [(2, True), (4, False)])
def test_a_jump_keeps_its_speed_over_a_seam(gap, is_cleared, run):
    air = "." * (4 + gap)
    rooms = {
        "a": tmx(f"{air} @{air[1:]} ####{'.' * gap}"),
        "b": tmx(f"{air} {air[1:]}G {'.' * gap}####"),
    }
    write_game(rooms, world={"a": (0, 0), "b": (4 + gap, 0)})
    Path("reach.toml").write_text(Path("reach.toml").read_text().replace("120", f"120{run}"))
    assert reach.check().game.finishable == is_cleared


@pytest.mark.parametrize(("floor", "more"), [(2, ""), (30, ", nor can any ledge of b.tmx")])
def test_a_jump_that_falls_short_beyond_a_seam_is_measured(floor, more):
    """The feet go 74 px, and have 96 less the body's 12 to cross."""
    air = "." * (3 + floor)
    rooms = {
        "a": tmx("....... ....... ....... @...... ####..."),
        "b": tmx(f"{air} {air} {air} {air[1:]}G ...{'#' * floor}"),
    }
    missed = finding(check(rooms, world={"a": (0, 0), "b": (7, 0)}), "goal-unreachable")
    how = "10 px too far from the ledge at tile 3, 3 in a.tmx"
    assert missed.message.endswith(f"cannot be reached{more}: {how}")
    assert (*missed.miss.take_off, *missed.miss.needed) == pytest.approx((-42, 64, 42, 64))


def test_a_shut_room_is_missed_by_as_much_as_its_ledge():
    """The seam itself is only 8 px too high."""
    upper = tmx("#....# #..G.# #..### #....#")
    rooms = {"a": tmx("#....# #....# #.@..# ######"), "b": upper}
    shut = finding(check(rooms, world={"a": (0, 4), "b": (0, 0)}), "room-unreachable")
    assert shut.miss.text == "40 px too high from the ledge at tile 2, 2"


def test_a_room_of_mere_sky_is_not_blamed_for_what_lies_behind_a_gap():
    air = " ....... " * 4
    rooms = {
        "a": tmx(air + "@^^^^^^ #######"),
        "b": tmx("." * 14),
        "c": tmx(air + "......G ....###"),
    }
    report = check(rooms, world={"a": (0, 1), "b": (0, 0), "c": (7, 1)})
    message = finding(report, "room-unreachable").message
    assert message.startswith("the way into c.tmx") and "b.tmx" not in message


def test_a_nearer_way_into_a_shut_room_is_named_too():
    drawing = "D........ #........ ......... ......... ........E .......## ...@...## #########"
    hall = tmx(drawing, D=door("attic", name="hatch"), E=door("attic", name="stairs"))
    rooms = {"hall": hall, "attic": tmx("@..G ####")}
    player = PLAYER.replace("height = 40", "height = 28")
    assert finding(check(rooms, player=player), "room-unreachable").message == (
        'link "hatch" cannot be reached: 68 px too high from the ledge at tile 1, 6; it shuts '
        '1 room; link "stairs" is missed by less: 4 px too high from the ledge at tile 6, 6'
    )


def test_a_near_miss_from_the_next_room_is_named_though_the_room_is_entered_lower_down():
    air, far = " ....... " * 3, "." * 20
    rooms = {
        "a": tmx(f"{air} @...... ####... {air * 2} #######"),
        "b": tmx(f"{far} {far} {far} {far[1:]}G ...{'#' * 17} {f' {far}' * 6} {'#' * 20}"),
    }
    report = check(rooms, world={"a": (0, 0), "b": (7, 0)})
    miss = finding(report, "goal-unreachable").miss
    assert miss.text == "10 px too far from the ledge at tile 3, 3 in a.tmx"
    assert (*miss.take_off, *miss.needed) == pytest.approx((-42, 64, 42, 64))


def test_the_way_into_a_trap_over_a_seam_names_the_room_of_its_take_off():
    air = "...... " * 3
    rooms = {
        "a": tmx(f"{air} G..@.. {'###### ' * 5}"),
        "b": tmx(f"{air} {air} ...... ...... ######"),
    }
    trap = finding(check(rooms, world={"a": (0, 0), "b": (6, 0)}), "softlock")
    assert trap.story[-1] == "having left the ledge at tile 5, 3 in a.tmx"


@pytest.mark.parametrize("length", [5, 6, 7, 8])
def test_a_corridor_that_allows_no_jump_is_walked_over_a_seam(length):
    """For some lengths, a sample of the floor lies a rounding error past the seam."""
    roof = "#" * (length + 1)
    rooms = {
        "a": tmx(f"{roof} {'.' * (length - 1)}@. .{roof[1:]}"),
        "b": tmx("########## ..G####### ##########"),
    }
    player = PLAYER.replace("12, height = 14", "16, height = 16")
    assert found(check(rooms, world={"a": (0, 0), "b": (length + 1, 0)}, player=player)) == []


def test_a_pickup_beside_a_fall_through_a_room_is_measured():
    shaft = tmx("#..####### #......o.# #..^^^^^^# #..#######", o=item(""))
    rooms = {"a": tmx("@... #..#"), "b": shaft, "c": tmx("#..# #.G# ####")}
    report = check(rooms, world={"a": (0, 0), "b": (0, 2), "c": (0, 6)})
    assert finding(report, "pickup-unreachable").miss.text.endswith(" in a.tmx")


def test_a_fall_passes_through_rooms_that_have_no_floor():
    shaft = tmx(" ".join(["#..#"] * 20))
    rooms = {"a": tmx("@... #..#"), "b": shaft, "c": shaft, "d": tmx("#..# #.G# ####")}
    assert found(check(rooms, world={"a": (0, 0), "b": (0, 2), "c": (0, 22), "d": (0, 42)})) == []


def test_the_edges_hold_where_no_map_touches():
    rooms = {"a": tmx("@.......G ##..#..##"), "b": tmx("#..# #..# #..# #..# ####")}
    report = check(rooms, world={"a": (0, 0), "b": (1, 2)})
    assert found(report) == ["b: softlock"]


def test_a_death_leads_back_to_the_doorway_even_after_a_leap_through_it():
    pit = tmx("........ ........ #....... #....... #....... #....... #.....^. ########")
    rooms = {"a": tmx("... G@. ###"), "b": pit}
    assert found(check(rooms, world={"a": (0, 0), "b": (3, 0)})) == ["b: dead-end"]


def test_a_death_leads_back_to_the_doorway_after_a_leap_through_two():
    pit = tmx("........ ........ #....... #....... #....... #....... #.....^. ########")
    rooms = {"a": tmx("... G@. ###"), "between": tmx(". . #"), "b": pit}
    world = {"a": (0, 0), "between": (3, 0), "b": (4, 0)}
    assert found(check(rooms, world=world)) == ["b: dead-end"]


def test_a_death_leads_back_to_the_doorway_after_a_leap_through_a_key_before_it():
    pit = tmx("........ " * 5 + "#....... " * 4 + "#.....^. ########")
    hall = tmx("....k ....k ....k ....k G@..k R##..", k=item("red"), R=gate("red"))
    report = check({"a": hall, "b": pit}, world={"a": (0, 0), "b": (5, 0)})
    assert found(report) == ["b: dead-end"]


def test_a_death_leads_to_no_sill_that_the_player_could_not_have_got_to():
    rooms = {
        "a": tmx("... ... ... ... ... @.. ##."),
        "b": tmx("...G #### .... .... .... .... .##."),
    }
    assert "b: goal-unreachable" in found(check(rooms, world={"a": (0, 0), "b": (3, 0)}))


def test_a_death_leads_to_no_sill_that_kills():
    rooms = {
        "a": tmx("... ... ... @.. ### ###"),
        "b": tmx(".... .... .... ^..G #### ####"),
    }
    assert found(check(rooms, world={"a": (0, 0), "b": (3, 0)})) == []


def test_a_leap_through_a_key_leads_to_no_such_sill_either():
    rooms = {
        "a": tmx("...k ...k ...k @..k ##^^ R###", k=item("red"), R=gate("red")),
        "b": tmx(".... .... .... ^..G #### ####"),
    }
    assert found(check(rooms, world={"a": (0, 0), "b": (4, 0)})) == []


def test_a_leap_through_a_key_leads_to_no_sill_of_a_doorway_out_of_reach():
    hall = "..... ..... ##### ....k ....k ....k @...k R####"
    loft = "..... ....G ##### ..... ..... ..... ^.... #####"
    rooms = {"a": tmx(hall, k=item("red"), R=gate("red")), "b": tmx(loft)}
    assert "b: goal-unreachable" in found(check(rooms, world={"a": (0, 0), "b": (5, 0)}))


@pytest.mark.parametrize(
    ("hall", "doorway"),
    [
        ("....... ....... G@..... R######", "k"),
        ("....... ....... G@...#k R#####.", "."),
    ],
    ids=["under the key", "beside the key"],
)
def test_a_death_leads_to_a_sill_that_only_a_flag_lies_in_the_way_of(hall, doorway):
    pit = "........ " * 4 + f"{doorway}....... " + "#....... " * 8 + "#.....^. ########"
    legend = {"k": item("red"), "R": gate("red")}
    rooms = {"a": tmx(f"....... ....... {hall} ....... #######", **legend), "b": tmx(pit, **legend)}
    report = check(rooms, world={"a": (0, 0), "b": (7, 0)}, player=PLAYER + "tick_rate = 30\n")
    assert found(report) == ["b: dead-end"]


def test_a_death_leads_back_to_the_doorway_after_a_leap_from_inside_a_forced_door():
    rooms = {
        "a": tmx("G@.D ####", D=door("b", "door", forced=True)),
        "b": tmx("...... " * 4 + "..D... ####.. ######", D=door("a", "door", forced=True)),
        "c": tmx("........ " * 5 + "#....... " * 8 + "#.....^. ########"),
    }
    assert found(check(rooms, world={"b": (0, 0), "c": (6, 0)})) == ["c: dead-end"]


def test_a_floor_that_each_state_cuts_in_another_place_is_one_ledge():
    legend = {"k": item("red"), "R": gate("red"), "B": thing("solid", when="red")}
    drawing = "....B...R.... " * 4 + "G...B.@kR.... #############"
    [level] = check({"a": tmx(drawing, **legend)}, game=None).levels
    floors = [ledge for ledge in level.ledges if ledge.points[0][1] == 80]
    assert [(ledge.points, ledge.reachable) for ledge in floors] == [(((22, 80), (202, 80)), True)]


def test_maps_that_just_miss_each_other_are_pointed_out():
    rooms, world = {"a": tmx("@.. ###"), "b": tmx("..G ###")}, {"a": (0, 0), "b": (3.125, 0)}
    message = finding(check(rooms, world=world), "room-unreachable").message
    assert "b.tmx lies 2 px from a.tmx" in message


def test_a_map_of_the_world_that_is_no_level_is_noted():
    rooms, world = {"a": tmx("@.G ###"), "b": tmx("... ###")}, {"a": (0, 0), "b": (3, 0)}
    [level] = check(rooms, world=world, player=PLAYER.replace("*.tmx", "a.tmx")).levels
    assert "no seam leads to b.tmx" in level.notes[0]


def test_a_world_may_give_patterns():
    write_game({"r_0_0": tmx("@... ####"), "r_1_0": tmx("...G ####")}, world={"r_0_0": (0, 0)})
    pattern = {"regexp": r"r_(\d+)_(\d+)\.tmx", "multiplierX": 64, "multiplierY": 32}
    Path("all.world").write_text(json.dumps({"patterns": [pattern]}), encoding="utf-8-sig")
    assert reach.check().ok


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"maps": [', "all.world:1: not a Tiled world"),
        ("[]", "not a Tiled world: Expected `object`"),
        ('{"maps": [{"fileName": "a.tmx", "x": "0"}]}', r"not a Tiled world: .*maps\[0\].x"),
        ('{"maps": [{"fileName": "aa.tmx"}]}', '"aa.tmx" does not exist; did you mean a.tmx'),
        ('{"patterns": [{"regexp": "("}]}', "is not valid"),
        ('{"patterns": [{"regexp": "a"}]}', "needs two groups"),
        ("{}", "places none of the levels"),
        (
            '{"maps": [{"fileName": "a.tmx"}, {"fileName": "b.tmx", "x": 48}]}',
            "a.tmx and b.tmx overlap by 16×32 px",
        ),
    ],
)
def test_a_bad_world_is_refused(text, message):
    write_game({"a": END, "b": END}, world={"a": (0, 0)})
    Path("all.world").write_text(text)
    with pytest.raises(reach.InputError, match=message):
        reach.check()


def test_a_door_may_lead_to_a_point():
    link = '[[match]]\nrole = "link"\nclass = "portal"\nmap = "b"\nto = [{}, 32]\n'
    rooms = {"a": tmx("@.P ###", P=thing("portal")), "b": tmx("##### @#..G #####")}
    assert found(check(rooms, first=link.format(40))) == []
    assert found(check(rooms, first=link.format(8))) == ["b: goal-unreachable"]


@pytest.mark.parametrize(
    ("drawing", "levels", "message"),
    [
        ("... ###", "*.tmx", "b.tmx has no spawn"),
        ("@.@ ###", "*.tmx", "b.tmx has 2 spawns; name one of spawn (object 1)"),
        ("@.. ###", "a.tmx", 'the map "b.tmx" is not among the config\'s levels'),
    ],
)
def test_a_door_to_a_map_that_is_there_may_yet_be_broken(drawing, levels, message):
    rooms = {"a": tmx("@DG ###", D=door("b.tmx")), "b": tmx(drawing)}
    report = check(rooms, player=PLAYER.replace("*.tmx", levels))
    assert message in finding(report, "link-broken").message


def in_folders(rooms):
    for name in rooms:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
    return check(rooms, player=PLAYER.replace("*.tmx", "**/*.tmx"))


def test_a_bare_name_finds_a_map_in_another_folder_unless_two_have_it():
    rooms = {"a": tmx("@.D ###", D=door("b")), "ice/b": END}
    assert found(in_folders(rooms)) == []
    broken = finding(in_folders(rooms | {"lava/b": END}), "link-broken")
    assert '"b" may be ice/b.tmx or lava/b.tmx; give a path' in broken.message


def test_maps_of_one_name_are_told_apart_by_their_folders():
    rooms = {
        "maps/ice/1": tmx("@.D ###", D=door("2")),
        "maps/ice/2": tmx("@.D ###", D=door("../lava/1.tmx")),
        "maps/lava/1": tmx("@FG ###", F=thing("forbidden")),
    }
    assert finding(in_folders(rooms), "forbidden-reachable").story == (
        "start in ice/1.tmx",
        'take "door" to 2.tmx',
        'take "door" to lava/1.tmx',
    )


def test_a_way_back_from_a_hub_to_a_room_that_it_has_not_passed_is_noted():
    """The door to the last room goes with the key, which that room needs."""
    legend = {"D": door("b", unless="red"), "k": item("red"), "M": door("menu")}
    rooms = {"a": tmx("###### D.@k.M ######", **legend), "b": tmx("#### @R.G ####", R=gate("red"))}
    notes = check(rooms, game='hubs = ["menu"]').levels[1].notes
    assert notes == (
        "the way to the goal goes from menu back to b.tmx, and assumes an earlier visit",
    )


def test_a_game_with_no_goal_is_not_said_to_fail(reach):
    write_game({"a": tmx("@.k ###", k=item("red"))})
    assert "the game has no goal" in reach("check").out
    game = reach("check", "--format=json").json["game"]
    assert (game["finishable"], game["lacks_goal"]) == (False, True)


def test_a_door_that_is_walled_in_is_no_nearer_way():
    drawing = "D.....### #.....#E# ......### ...#..... ...#..... ...#..... .@.#..... #########"
    hall = tmx(drawing, D=door("attic", name="hatch"), E=door("attic", name="cell"))
    player = PLAYER.replace("height = 40", "height = 28")
    shut = finding(
        check({"hall": hall, "attic": tmx("@.G ###")}, player=player), "room-unreachable"
    )
    assert shut.message.endswith("a later jump fails too; it shuts 1 room")


def test_a_trap_in_a_hub_that_is_a_name_stands_at_its_door():
    legend = {"W": thing("solid", when="red"), "k": item("red"), "D": door("menu")}
    report = check({"a": tmx("######### @.W.k.D.G #########", **legend)}, game='hubs = ["menu"]')
    assert (found(report), finding(report, "softlock").tile) == (["a: softlock"], (6, 1))


HIGH_UP = "x..... " + "...... " * 4 + "@....G ######"


@pytest.mark.parametrize(
    ("rule", "x", "goal"),
    [("pickup", item("red"), thing("goal", when="red")), ("room", door("b"), thing("mark"))],
)
def test_a_cause_that_the_rules_make_a_warning_does_not_excuse_the_goal(rule, x, goal):
    rooms = {"a": tmx(HIGH_UP, x=x, G=goal)} | ({"b": END} if rule == "room" else {})
    report = check(rooms, f'[rules]\n{rule}-unreachable = "warning"\n')
    assert finding(report, f"{rule}-unreachable").severity == "warning"
    assert finding(report, "goal-unreachable").severity == "error"


def test_a_shut_room_is_reported_though_the_rule_is_off_where_its_lock_is():
    rooms = {
        "a": tmx(HIGH_UP, x=door("c")),
        "b": tmx("@. ##"),
        "c": tmx("@D ##", D=door("b")),
    }
    off = '[[override]]\nlevels = ["a.tmx"]\nrules = { room-unreachable = "off" }\n'
    report = check(rooms, off)
    assert found(report) == ["b: room-unreachable", "c: room-unreachable"]
    assert report.levels[1].findings[0].cause.path == "c.tmx"


@pytest.mark.parametrize(("assume", "is_finishable"), [("[]", False), ('["red"]', True)])
def test_the_start_is_the_spawn_that_is_there_with_the_assumed_flags(assume, is_finishable):
    legend = {"S": thing("spawn", unless="red"), "T": thing("spawn", when="red"), "k": item("red")}
    report = check({"a": tmx("###### Sk#T.G ######", **legend)}, game=f"assume = {assume}")
    assert report.game.finishable == is_finishable


@pytest.mark.parametrize(("floor", "is_finishable"), [("wall", True), ("kill", False)])
def test_a_flag_can_change_the_edges_of_a_world(floor, is_finishable):
    first = tmx("############ .k.......... @k.......... ###.......##", k=item("red"))
    rooms, world = {"a": first, "b": tmx("### ... ..G ###")}, {"a": (0, 0), "b": (12, 0)}
    report = check(rooms, f'[flag.red]\nedges = {{ bottom = "{floor}" }}\n', world)
    assert report.game.finishable == is_finishable


def test_a_way_back_from_a_hub_to_another_entrance_of_the_same_room_is_noted():
    legend = {"D": door("b", unless="red"), "k": item("red"), "M": door("menu")}
    drawing = "########### D.@k.M#ER.G ###########"
    room = tmx(drawing, E=thing("mark", "east"), R=gate("red"), **legend)
    rooms = {"a": room, "b": tmx("@D ##", D=door("a", "east"))}
    [note] = check(rooms, game='hubs = ["menu"]').levels[0].notes
    assert "from menu back to a.tmx" in note
