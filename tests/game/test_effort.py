"""How many searches a game takes, and what they look for."""

import pytest

from reach.game.triggers import proposals
from reach.game.triggers.touches import Touches
from reach.game.work import search, tasks
from reach.game.work.search import Search
from reach.search.explorers.easing import Easing
from reach.search.explorers.refiner import Refiner
from tests.game.kit import PLAYER, check, found, gate, item, thing, tmx

STEP, DROP = 16, 3  # tiles; no jump leads back up
ONCE = '[[match]]\nrole = "mover"\nclass = "m"\nonce = true\npath = [[32, 0]]\nperiod = 1\n'
KEYED = {"k": item("red"), "R": gate("red"), "m": thing("m")}


def stairs(count, first="."):
    """Down to the right, with a checkpoint at the foot of each cliff."""
    rows = [["."] * STEP * (count + 1) for _ in range(DROP * count + 5)]
    for step in range(count + 1):
        left, floor = STEP * step, 4 + DROP * step
        for row in rows[floor:]:
            row[left : left + STEP] = "#" * STEP
        rows[floor - 1][left + 2] = "C" if step else "@"
    rows[floor - 1][-1], rows[3][6] = "G", first
    return rows


def judged(rows, **options):
    drawn = tmx(" ".join(map("".join, rows)), m=thing("m"))
    return found(check({"a": drawn}, game=None, player=PLAYER + "tick_rate = 30\n", **options))


@pytest.fixture
def charted(monkeypatch):
    searches = []
    monkeypatch.setattr(
        tasks, "Search", lambda scene: searches.append(Search(scene)) or searches[-1]
    )
    return searches


@pytest.mark.usefixtures("minded")
def test_the_flights_through_a_checkpoint_are_sought_once_whichever_is_in_force(monkeypatch):
    asked, real = [], proposals.landings
    monkeypatch.setattr(proposals, "landings", lambda *of: asked.append(of[1].through) or real(*of))
    assert judged(stairs(5)) == []
    assert len(asked) == len(set(asked)) == 5


@pytest.mark.usefixtures("minded")
def test_a_once_mover_does_not_have_each_later_scene_charted_twice(charted):
    assert judged(stairs(3, first="m"), first=ONCE) == []
    # The first chart, and the search for where a player is left who lets it go.
    assert len([each for each in charted if not each.scene.may_be_parked]) == 2


@pytest.fixture
def begun(monkeypatch):
    """The scenes whose search begins afresh."""
    scenes, real = [], search._explorer
    monkeypatch.setattr(search, "_explorer", lambda scene: scenes.append(scene) or real(scene))
    return scenes


@pytest.mark.parametrize(
    ("drawing", "finding"),
    [
        ("####### C@..#.G #######", "goal-unreachable"),
        ("C@..G " + "##.## " * 4 + "#####", "softlock"),
    ],
)
def test_a_miss_or_a_trap_takes_over_the_search_of_the_chart(begun, monkeypatch, drawing, finding):
    monkeypatch.setattr(tasks.Proving, "_proof", lambda *_: tasks.Proof())
    assert judged(drawing.split()) == [f"a: {finding}"]
    assert len([scene for scene in begun if not scene.is_modest]) == 1


def test_a_key_is_not_flown_through_for_a_chart_that_a_once_mover_replaces(monkeypatch):
    asked, real = [], Touches.exits
    monkeypatch.setattr(Touches, "exits", lambda *of: asked.append(of[0]._scene) or real(*of))
    rooms = {"a": tmx(".........R. " * 5 + "@.k.m....RG ###########", **KEYED)}
    assert found(check(rooms, game=None, first=ONCE)) == []
    assert {bool(scene.may_be_parked) for scene in asked} == {True}


@pytest.mark.usefixtures("minded")
def test_a_pit_has_no_other_ledges_searched_from(charted):
    rows = stairs(4)
    for row in rows:
        row[:] = "".join(row).replace("C", ".")
    rows[3][4] = "C"
    for row in rows[-4:]:
        row[STEP * 3 + 8 : STEP * 3 + 10] = ".."
    rows.append(["#"] * len(rows[0]))
    assert judged(rows) == ["a: softlock"]
    thorough = [each for each in charted if each.scene.is_closer]
    assert thorough
    assert all(each.reached() - each.settled for each in thorough)


def test_a_closer_search_that_gets_to_the_rim_is_made_again_in_a_wider_view(charted, monkeypatch):
    def is_cramped(search):
        return search.scene.is_closer and search.scene.view is charted[0].scene.view

    monkeypatch.setattr(Search, "is_cramped", is_cramped)
    a = tmx("........ ........ G@...... ###..### ###..### ###..### ###..### ########")
    b = tmx(" ".join(["." * 60] * 3 + ["#" * 60] * 5))
    assert found(check({"a": a, "b": b}, world={"a": (0, 0), "b": (8, 0)})) == ["a: softlock"]
    first, *_, last = (each.is_cramped() for each in charted if each.scene.stuck)
    assert (first, last) == (True, False)


def test_the_outside_of_a_walled_top_is_not_searched_for_by_way_of_a_pit(charted):
    rooms = {"a": tmx("...... ...... .@.... ##..##"), "b": tmx("...... ...... ....G. ######")}
    world, walled = {"a": (0, 0), "b": (6, 0)}, 'edges = { top = "wall" }\n'
    assert found(check(rooms, world=world, first=walled)) == []
    sought = (
        each.nodes.world.ledge_boxes[ledge, 1]
        for each in charted
        for ledge in each.nodes.unsealed(each.nodes.ledges, each.reached())
    )
    assert set(sought) == {48}


def test_the_walls_at_the_sides_of_a_world_are_not_searched_for_a_way_on_top(monkeypatch):
    sought, real = [], Refiner._refine

    def refine(self, question):
        sought.extend(self.nodes.boxes(question.ask(self.graph)[1])[:, 1])
        real(self, question)

    monkeypatch.setattr(Refiner, "_refine", refine)
    sky = "......... " * 4
    rooms = {
        "a": tmx(f"{sky} @..m..... ###...###", **KEYED),
        "b": tmx(f"{sky} ...G..... #########"),
    }
    assert found(check(rooms, world={"a": (0, 0), "b": (9, 0)}, first=ONCE)) == []
    assert min(sought) == 0  # the top of the next room


def judge_a_world_with_a_shut_room():
    sky = "...... " * 5
    rooms = {"a": tmx(f"{sky} @..... ######"), "b": tmx(f"{sky} .....G ######")}
    rooms["c"] = tmx("...... ...... .#..#.")
    world = {"a": (0, 0), "b": (6, 0), "c": (3, -3)}
    assert "c: room-unreachable" in found(check(rooms, world=world))


def test_the_miss_of_a_room_takes_over_the_closer_search(begun, monkeypatch):
    monkeypatch.setattr(tasks.Proving, "_proof", lambda *_: tasks.Proof())
    judge_a_world_with_a_shut_room()
    assert len(begun) == len({scene.key for scene in begun})


def test_a_shut_room_has_no_death_searched_for(monkeypatch):
    """With momentum, that search would use up the budget of a room in which nobody can die."""
    deaths, real = [], Refiner._refine

    def refine(self, question):
        sources, wanted = question.ask(self.graph)
        deaths.append(bool(sources) and self.nodes.death in wanted)
        real(self, question)

    monkeypatch.setattr(Refiner, "_refine", refine)
    judge_a_world_with_a_shut_room()
    assert deaths
    assert not any(deaths)


def test_a_tight_jump_is_eased_by_one_search_only(monkeypatch):
    easing, real = set(), Easing.find_easier_ways
    monkeypatch.setattr(Easing, "find_easier_ways", lambda *of: easing.add(of[0]) or real(*of))
    rows = ["........."] * 3 + ["@C......G", "##.....##"]
    assert judged(rows, more="[rules]\nmin_window = 0.2\n") == ["a: tight-jump"]
    assert len(easing) == 1


def test_falling_platforms_on_both_sides_of_a_seam_do_not_keep_adding_scenes(charted):
    """Each new point of landing is a new scene, whose own flights land a little differently."""
    sky, falling = "........ " * 4, ONCE.replace("[[32, 0]]", "[[0, 200]]").replace("= 1", "= 4")
    rooms = {"a": f"{sky} @....... ##..m...", "b": f"{sky} .......G .m....##"}
    rooms = {
        name: tmx(drawing, **KEYED).replace('y="80" width="16"', 'y="80" width="48"')
        for name, drawing in rooms.items()
    }
    player = PLAYER.replace("120", "120, acceleration = 700") + "tick_rate = 30\n"
    assert check(rooms, world={"a": (0, 0), "b": (8, 0)}, first=falling, player=player).ok
    assert len(charted) < 10
