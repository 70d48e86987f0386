"""`once` movers in games: a chart has one at its end only if some player gets onto it, and the
replay knows which have left."""

from pathlib import Path

import pytest

from reach.config.load import load_config
from reach.tune import checks
from reach.tune.cases import Case
from tests.game.kit import PLAYER, check, door, gate, item, thing, tmx

LEGEND = {"m": thing("m"), "k": item("red"), "R": gate("red")}


def first_level(rooms, drop, aside=0, run="speed = 120", **options):
    mover = f'[[match]]\nrole = "mover"\nclass = "m"\nonce = true\npath = [[{aside}, {drop}]]\n'
    player = PLAYER.replace("speed = 120", run) + "tick_rate = 30\n"
    return check(rooms, first=mover + "period = 1\n", player=player, **options).levels[0]


def is_proved(result):
    return [each.replayed for each in result.targets if each.role == "goal"] == [True]


def there_and_back(drop):
    drawing = """
        .R.............
        .R.............
        .R.............
        GR@...........k
        #####...m...###
        #####.......###
    """
    return first_level({"a": tmx(drawing, **LEGEND)}, drop, game=None)


def test_a_platform_that_has_fallen_is_no_way_back():
    result = there_and_back(drop=200)
    assert result.status == "inconclusive"
    assert 'needs mover "m" again' in result.error


@pytest.mark.parametrize("has_neighbour", [False, True], ids=["in the room", "over another"])
def test_a_door_is_the_way_back_that_it_no_longer_is(has_neighbour):
    hall = ".R.............## " * 3 + "GR@..........k..D #####...m...##### #####.......#####"
    legend = LEGEND | {"@": thing("spawn", "home"), "D": door("b" if has_neighbour else "a")}
    rooms = {"a": tmx(hall, **legend)}
    rooms |= {"b": tmx("@.D ###", D=door("a", "home"))} if has_neighbour else {}
    assert is_proved(first_level(rooms, drop=200))


def test_one_that_has_only_sunk_is():
    assert is_proved(there_and_back(drop=12))


def test_a_watched_route_shows_it_where_it_was_left():
    goal = next(each for each in there_and_back(drop=12).targets if each.role == "goal")
    here = Path.cwd()
    config = load_config(here / "reach.toml")
    frames = checks.route(Case(here / "a.tmx", (), here, config, config), goal.bounds)
    drops = [frame.movers[0][1] for frame in frames]
    assert (drops[0], drops[-1]) == (0, 12)
    assert drops == sorted(drops)


def test_it_is_back_when_its_room_is_entered_again():
    hall = "............. ............. @..........DG ###...m...### ###.......###"
    rooms = {
        "a": tmx(hall, D=door("b", "in"), G=thing("goal", when="red"), **LEGEND),
        "b": tmx("EkD ###", E=thing("mark", "in"), D=door("a"), **LEGEND),
    }
    assert is_proved(first_level(rooms, drop=200))


def step_up(start):
    """The mover ends as a step to the goal, on the far side of a checkpoint."""
    rows = [".m......." if row == start else "........." for row in range(2, 6)]
    drawing = " ".join([".........", "......G..", *rows, "@..C..... #########"])
    return first_level({"a": tmx(drawing, **LEGEND)}, 80 - 16 * start, aside=80, game=None)


def test_one_that_nobody_can_set_off_is_no_step():
    assert is_proved(step_up(start=5))
    assert [finding.rule for finding in step_up(start=2).findings] == ["goal-unreachable"]


@pytest.mark.parametrize("last", "Go")
@pytest.mark.parametrize(("drop", "is_reached"), [(120, False), (4, True)])
def test_a_flight_goes_on_from_where_it_has_landed_on_a_falling_platform(last, drop, is_reached):
    """From the far end of a fresh one a jump would do, but the way there costs too much height."""
    room = tmx(
        f"{'.' * 20} " * 3 + f"@C................{last}. ##.....m.....#######",
        o=thing("item"),
        **LEGEND,
    )
    result = first_level({"a": room}, drop, game=None)
    assert (result.error, [each.reachable for each in result.targets]) == (None, [is_reached])


@pytest.mark.usefixtures("either_way")
def test_the_first_of_a_row_is_no_seeming_trap_from_which_to_start_afresh():
    drawing = """
        ..................................
        ..................................
        ..................................
        GC@.............................o.
        ####...m.....m.....m...m...#######
    """
    room, run = tmx(drawing, o=thing("item"), **LEGEND), "speed = 120, acceleration = 4000"
    result = first_level({"a": room}, 120, run=run, game=None)
    assert {each.role: each.reachable for each in result.targets} == {"goal": True, "pickup": False}
