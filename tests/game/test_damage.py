"""Hazards that only hurt, in levels with flags and checkpoints."""

import pytest

from reach.game.work import tasks
from tests.game.kit import check, found, gate, item, thing, tmx, write_game

THORNS = '[[match]]\nrole = "hazard"\nclass = "x"\nlethal = false\n'
LEGEND = {"x": thing("x"), "k": item("red"), "R": gate("red")}
LEGEND |= {"@": thing("spawn", "home"), "D": thing("door", to="home")}


def findings(drawing):
    return found(check({"a": tmx(drawing, **LEGEND)}, game=None, first=THORNS))


def test_to_walk_into_one_is_no_way_back_to_the_spawn():
    """The key lies down a shaft, and the door back up lies behind thorns."""
    rows = "###### .@..RG " + "###.## " * 4 + "Dx.k## ######"
    assert findings(rows) == ["a: damage-required"]
    assert findings(rows.replace("x", ".")) == []


def test_a_real_death_is_not_put_down_to_one():
    rows = "......R.. " * 4 + "x@....R.G ##..##### ##..##### ##..##### ##.k..^## #########"
    assert "a: damage-required" not in findings(rows)


def test_nothing_is_searched_again_while_no_target_is_met(monkeypatch):
    scenes, real = [], tasks.chart_of
    monkeypatch.setattr(tasks, "chart_of", lambda each: scenes.append(each.scene) or real(each))
    assert findings("###### C@x.#G ######") == ["a: goal-unreachable"]
    assert {scene.hurt_kills for scene in scenes} == {False}


@pytest.mark.parametrize(("roof", "jumps"), [(".......", True), ("..###..", False)])
def test_a_route_jumps_over_one_if_it_can(reach, roof, jumps):
    rows = f"{roof} {roof} {roof} C@.x..G #######"
    write_game({"a": tmx(rows, **LEGEND)}, game=None, first=THORNS)
    inputs = reach("route", "a.tmx", "--format=json").json["inputs"]
    assert any("jump" in each["press"] for each in inputs) == jumps
