"""Flags and seams, with each kind of move and terrain."""

import pytest

from tests.game.kit import PLAYER, check, door, finding, found, gate, item, thing, tmx

RED = {"k": item("red"), "R": gate("red")}


def role(name, options=""):
    return f'[[match]]\nrole = "{name}"\nclass = "x"\n{options}\n'


def is_owed(refiner, question, ticks, _is_cheap):
    sources, wanted = refiner._open(question)
    return bool(sources and wanted) and refiner._is_owed(question, ticks, wanted)


def test_a_ladder_climbs_over_a_seam():
    rooms = {
        "a": tmx("#x# #x# #x# @x# ###", x=thing("x")),
        "b": tmx("#.G #x# #x# #x#", x=thing("x")),
    }
    first = "climb = { speed = 200 }\n" + role("ladder")
    assert found(check(rooms, world={"a": (0, 4), "b": (0, 0)}, first=first)) == []


@pytest.mark.parametrize("is_dear", [False, True])
def test_a_bounce_that_has_to_be_steered_lands_beyond_a_seam(monkeypatch, is_dear):
    """It is no simple flight, and the room above is touched whether it lands there or not."""
    if is_dear:  # as in a large room, where only what is at stake gets a finer search
        monkeypatch.setattr("reach.search.explorers.refiner.Refiner._is_due", is_owed)
    above = "########## #........# #......G.# #........# #........# #........#"
    below = "#....##..# #........# #@.......# #...s....# ##########"
    spring = '[[match]]\nrole = "spring"\nclass = "s"\nspeed = 380\n'
    player = PLAYER.replace("120", "120, acceleration = 500") + "tick_rate = 30\n"
    rooms = {"a": tmx(below, s=thing("s")), "b": tmx(above)}
    assert found(check(rooms, world={"a": (0, 6), "b": (0, 0)}, first=spring, player=player)) == []


def test_a_forbidden_place_beyond_a_seam_is_searched_for_as_promised(monkeypatch):
    monkeypatch.setattr("reach.search.explorers.refiner.Refiner._is_due", is_owed)
    above = "########## #........# #......F.# #........# #........# #........#"
    below = "#....##..# #........# #@.G.....# #...s....# ##########"
    spring = '[[match]]\nrole = "spring"\nclass = "s"\nspeed = 380\n'
    player = PLAYER.replace("120", "120, acceleration = 500") + "tick_rate = 30\n"
    rooms = {"a": tmx(below, s=thing("s")), "b": tmx(above, F=thing("forbidden"))}
    report = check(rooms, world={"a": (0, 6), "b": (0, 0)}, first=spring, player=player)
    assert found(report) == ["b: forbidden-reachable"]


def test_a_leap_over_a_seam_is_made_again_if_it_lands_too_fast_to_stop():
    above = ".G......... ........... ..........."
    below = ".#........@ ......##### ........... ..........."
    player = PLAYER.replace("120", "120, acceleration = 300").replace(
        "0.3", "0.3, release_cut = 0.5"
    )
    rooms, world = {"a": tmx(below), "b": tmx(above)}, {"a": (0, 3), "b": (0, 0)}
    assert found(check(rooms, world=world, player=player + "tick_rate = 30\n")) == []


def test_a_slope_runs_over_a_seam():
    slope = role("solid", "polygon = [[0, 16], [192, -80], [192, 16]]")
    sky = "........ " * 7
    rooms = {
        "a": tmx(sky + "@.x..... ########", x=thing("x")),
        "b": tmx("...... .....G " + "...... " * 7),
    }
    assert found(check(rooms, world={"a": (0, 0), "b": (8, 0)}, first=slope)) == []


def test_a_mover_carries_the_player_over_a_seam_and_through_a_key():
    ferry = role("mover", "path = [[224, 0]]")
    rooms = {
        "a": tmx(".......... @......k.. ##x.......", x=thing("x"), **RED),
        "b": tmx(".......... .........G .......###"),
    }
    rooms["b"] = rooms["b"].replace(
        "<properties>", '<properties><property name="when" value="red"/>'
    )
    report = check(rooms, world={"a": (0, 0), "b": (10, 0)}, first=ferry)
    assert (found(report), report.levels[1].targets[0].assumes) == ([], ("mover",))


@pytest.mark.parametrize(
    ("level", "first"),
    [
        ("####### @.k.R.G xxxxxxx", role("solid", "conveyor = 40")),
        ("####### @xk.R.G #######", role("breakable")),
        (
            "####### @xkxR.G #######",
            "crouch = { height = 6, speed = 60 }\n" + role("solid", "box = [0, 0, 32, 8]"),
        ),
        ("####### @.k.R.G #######", 'engine = "godot-4"\n'),
    ],
    ids=["conveyor", "breakable", "crouch", "engine"],
)
def test_a_key_is_taken(level, first):
    report = check({"a": tmx(level, x=thing("x"), **RED)}, first=first, game=None)
    assert (found(report), report.game.order) == ([], (("red",),))


def test_a_notch_that_holds_the_player_in_godot_is_a_softlock():
    sides = [[[0, 0], [16, 32], [0, 32]], [[32, 0], [32, 32], [16, 32]]]
    first = 'engine = "godot-4"\n' + "".join(
        role("solid", f"polygon = {s}\nalso = true") for s in sides
    )
    level = tmx("........ ........ @C.....G ###x.### ###..### ########", x=thing("x"))
    report = check({"a": level}, first=first)
    assert found(report) == ["a: softlock"]
    assert "(wedged between steep faces)" in report.levels[0].findings[0].message


def test_a_key_is_taken_from_a_floor_on_which_a_wind_allows_no_walk():
    level = """
        ..................
        ..................
        ..................
        @......x..^.......
        ############..k..G
        R#################
    """
    first = "tick_rate = 30\n" + role("region", "box = [-16, -48, 48, 64]\npush = [-70, -200]")
    report = check({"a": tmx(level, x=thing("x"), **RED)}, first=first, game=None)
    assert (found(report), report.game.order) == ([], (("red",),))


def test_an_engine_is_asked_from_an_arrival_that_is_partly_in_a_wall():
    room = tmx("#....k# #...... #...... #...... #@...RG #######", **RED)
    room = room.replace('type="spawn" x="16" y="64"', 'type="spawn" x="11" y="40"')
    assert found(check({"a": room}, first='engine = "godot-4"\n')) == []


def test_a_key_over_a_gap_is_taken_with_momentum():
    level = tmx(".......R. ....k..R. @......RG ###...###", **RED)
    player = PLAYER.replace("120", "120, acceleration = 900")
    assert check({"a": level}, player=player).game.finishable


def test_a_room_with_an_open_bottom_warns_of_the_fall():
    report = check({"a": tmx("@..G #.##")}, first='edges = { bottom = "open" }\n')
    assert found(report) == ["a: endless-fall"]


def test_a_way_through_thorns_is_a_warning():
    report = check(
        {"a": tmx("#### @x.G ####", x=thing("x"))}, first=role("hazard", "lethal = false")
    )
    assert found(report) == ["a: damage-required"]


PIT = "@.....G ###.### ###.### ###{}### ###.### ###x### #######"


@pytest.mark.parametrize(
    ("speed", "inside", "findings"),
    [
        (450, ".", []),
        (200, ".", ["a: softlock"]),
        (200, "D", []),
        (200, "L", ["a: softlock"]),
        (200, "k", ["a: softlock"]),
    ],
)
def test_a_spring_that_nobody_gets_off_is_a_softlock(speed, inside, findings):
    things = {"D": door("a"), "L": door("a", unless="red"), "k": item("blue"), "x": thing("x")}
    room = tmx(PIT.format(inside), **things)
    game, first = 'assume = "red"', role("spring", f"speed = {speed}")
    more = "[flag.blue]\nrun = { speed = 130 }" * (inside == "k")
    assert found(check({"a": room}, more, game=game, first=first)) == findings


@pytest.mark.parametrize("game", ["", None])
def test_each_updraft_of_tiles_that_nobody_gets_out_of_is_a_softlock(game):
    """The first shaft lifts the player over its rim."""
    rows = "...^..... @C.^....G ###^##.## ###^##.## ###^##^## ###^##^## #########"
    wind = '[[match]]\nrole = "region"\ntiles = [1]\npush = [0, -300]\n'
    player = PLAYER.replace("0.3 }", "0.3, max_fall_speed = 200 }")
    report = check({"a": tmx(rows)}, game=game, first=wind, player=player)
    assert found(report) == ["a: softlock"]
    trap = finding(report, "softlock")
    assert (trap.tile[0], "(in an updraft)" in trap.message) == (6, True)


def test_a_spring_in_the_room_below_is_a_softlock_there():
    rooms = {"a": tmx("@...G ##.##"), "b": tmx("#.# #.# #.# #x# ###", x=thing("x"))}
    report = check(rooms, world={"a": (0, 0), "b": (1, 2)}, first=role("spring", "speed = 200"))
    assert found(report) == ["b: softlock"]
    trap = finding(report, "softlock")
    assert (trap.tile, "(on a spring)" in trap.message) == ((1, 2), True)


def test_no_estimate_is_shown_as_a_window_where_the_search_for_easier_ways_ran_out(monkeypatch):
    monkeypatch.setattr("reach.analysis.survey.WINDOWS_SHARE", 0)
    # A standing jump gets onto the shelf, which only a rehearsal tells.
    rooms = {"a": tmx("......... ......... .......G. ......### @........ ######...")}
    assert check(rooms).levels[0].jumps == ()


def test_a_key_is_not_in_doubt_for_a_ride_that_cannot_be_waited_for_on_a_conveyor():
    drawing = """
        R#####################
        #....................#
        #....................#
        #...y###......##....##
        #..........#####..##.#
        #...........###....k.#
        #....................#
        #...........yyy......#
        #...................##
        #.....zzz....y.....x.#
        #............#...zzzG#
        #.@.......zzz......###
        #######............###
        ######################
    """
    first = role("mover", "path = [[0, -96]]\nperiod = 3")
    first += '[[match]]\nrole = "solid"\nclass = "y"\nconveyor = 60\n'
    first += '[[match]]\nrole = "one-way"\nclass = "z"\n'
    rooms = {"a": tmx(drawing, **RED, **{name: thing(name) for name in "xyz"})}
    player = PLAYER + 'tick_rate = 30\nrules = { tight-jump = "off" }\n'
    [level] = check(rooms, first=first, player=player, game=None).levels
    assert level.error is None
    assert all(target.reachable for target in level.targets)


def test_a_mover_that_comes_too_late_is_named_by_the_tile_in_its_own_room():
    air, lifts = "." * 8 + " ", role("mover", "path = [[0, 60]]\nperiod = 3")
    rooms = {
        "a": tmx(f"{air * 3} @....... ###..x.. {air * 4} {'^' * 8}", x=thing("x")),
        "b": tmx(f"{air * 3} .......G ....x.## {air * 4} {'^' * 8}", x=thing("x")),
    }
    report = check(rooms, first=lifts, world={"a": (0, 0), "b": (8, 0)})
    miss = finding(report, "goal-unreachable").miss
    assert miss.text.startswith("the mover at tile 4, 3 is never there in time: ")
    assert miss.text.endswith(" in a.tmx")


FERRY = role("mover", "path = [[160, 0]]\nperiod = 12")


def test_a_key_is_taken_by_a_hop_on_a_slow_ferry():
    drawing = """
        ..................R...
        ..................R...
        ..........k.......R...
        ..................R...
        @.................R..G
        ###.x............#####
        ^^^^^^^^^^^^^^^^^^^^^^
    """
    report = check({"a": tmx(drawing, **RED, x=thing("x"))}, first=FERRY)
    assert found(report) == []
    [goal] = (target for target in report.levels[0].targets if target.role == "goal")
    assert goal.replayed


def test_a_jump_over_a_seam_lands_on_a_ferry_and_goes_on_from_there():
    shore = ".... .... @... #### ^^^^"
    sea = "................ ................ ...............G .x............## ^^^^^^^^^^^^^^^^"
    rooms = {"a": tmx(shore), "b": tmx(sea, x=thing("x"))}
    assert found(check(rooms, world={"a": (0, 0), "b": (4, 0)}, first=FERRY)) == []


@pytest.mark.parametrize("seam", [5, 10])
def test_a_ferry_carries_the_player_over_a_seam(seam):
    rows = ["." * 19, "." * 19, "@" + "." * 17 + "G", "###.x" + "." * 12 + "##", "^" * 19]
    rooms = {
        name: tmx(" ".join(row[part] for row in rows), x=thing("x"))
        for name, part in (("a", slice(seam)), ("b", slice(seam, None)))
    }
    assert found(check(rooms, world={"a": (0, 0), "b": (seam, 0)}, first=FERRY)) == []


def test_a_jump_over_a_seam_lands_on_a_falling_platform_and_not_where_it_parks():
    deep = " ............" * 6
    pit = "............ ............ ...........G .x...x....##" + deep
    shore = ".... .... @... ####" + " ...." * 6
    first = role("mover", "path = [[0, 80]]\nonce = true\nperiod = 4")
    rooms, player = {"a": tmx(shore), "b": tmx(pit, x=thing("x"))}, PLAYER + "tick_rate = 30\n"
    report = check(rooms, world={"a": (0, 0), "b": (4, 0)}, first=first, player=player)
    assert found(report) == ["b: dead-end"]


@pytest.mark.parametrize(
    ("cellar", "height", "crouch"),
    [
        pytest.param("....G", 24, "crouch = { height = 14, speed = 90 }\n", id="in a crouch"),
        pytest.param("x#### ..... ....G", 32, "", id="as the head leaves the blocks"),
    ],
)
def test_a_stomp_lands_beyond_a_seam(cellar, height, crouch):
    rooms = {"a": "..### @.### x####", "b": f"x#### {cellar} #####"}
    rooms = {name: tmx(drawing, x=thing("x")) for name, drawing in rooms.items()}
    player = PLAYER.replace("height = 14", f"height = {height}") + crouch
    first = role("breakable", 'by = "stomp"')
    assert found(check(rooms, world={"a": (0, 0), "b": (0, 3)}, first=first, player=player)) == []
