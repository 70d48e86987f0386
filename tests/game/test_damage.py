"""Hazards that only hurt, in levels with flags and checkpoints."""

from pathlib import Path

import pytest

from reach.config.load import load_config
from reach.game.alone import shown
from reach.game.work import tasks
from reach.tiled.load import load_map
from reach.tune.game_looks import GameLook, Maps
from tests.game.kit import PLAYER, check, found, gate, item, thing, tmx, write_game
from tests.kit import fail_trials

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


def rated(severity):
    return f'[rules]\ndamage-required = "{severity}"\n'


def is_in_doubt(level):
    return any("without taking damage" in text for text in (*level.notes, level.error or ""))


@pytest.mark.parametrize(
    ("drop", "severity", "status", "doubts"),
    [
        (200, "error", "inconclusive", True),
        (200, "warning", "pass", True),
        (4, "error", "pass", False),
    ],
)
def test_a_platform_that_has_fallen_is_no_way_round_one(drop, severity, status, doubts):
    """The key lies across a pit. The way back is the platform, or the door behind the thorns."""
    rows = ".R.............## " * 3 + "GR@..........k.xD #####...m...##### #####.......#####"
    mover = f'[[match]]\nrole = "mover"\nclass = "m"\nonce = true\npath = [[0, {drop}]]\n'
    rooms = {"a": tmx(rows, m=thing("m"), **LEGEND)}
    player = PLAYER + "tick_rate = 30\n"
    [level] = check(rooms, rated(severity), game=None, first=THORNS + mover, player=player).levels
    assert (level.status, is_in_doubt(level)) == (status, doubts)


@pytest.mark.parametrize("first", ["", "C"], ids=["plain", "with a checkpoint"])
@pytest.mark.parametrize(
    ("is_cut_short", "severity", "status", "rules"),
    [
        (False, "error", "fail", ["damage-required"]),
        (True, "error", "inconclusive", []),
        (True, "warning", "pass", []),
    ],
)
def test_a_way_round_one_that_stays_in_doubt_is_no_finding(
    monkeypatch, first, is_cut_short, severity, status, rules
):
    fail_trials(monkeypatch, lambda pilot, _: pilot._path.y.min() < 48, is_cut_short)
    rooms = {"a": tmx(f"......... ......... {first or '.'}@..x...G #########", **LEGEND)}
    player = PLAYER + 'engine = "godot-4"\n'
    [level] = check(rooms, rated(severity), game=None, first=THORNS, player=player).levels
    assert (level.status, [each.rule for each in level.findings]) == (status, rules)
    assert is_in_doubt(level) == is_cut_short


def jumps_in_each_view(reach, rows):
    """Whether the feet leave the floor in `route`, in the overlay, and in `tune`."""
    write_game({"a": tmx(rows, **LEGEND)}, game=None, first=THORNS)
    inputs = reach("route", "a.tmx", "--format=json").json["inputs"]
    config, path = load_config(Path("reach.toml")), Path("a.tmx")
    maps = Maps({path: load_map(path)}, config, is_game=False, use_cache=False)
    result = maps.today.results[path]
    drawn = [point for line in shown(result, maps.today.plays).paths for point in line]
    stretches = GameLook(maps, config).route(path, result.targets[0].bounds)
    played = [point for stretch in stretches for point in stretch.route.path]
    rises = [len({y for _, y in points}) > 1 for points in (drawn, played)]
    return [any("jump" in each["press"] for each in inputs), *rises]


@pytest.mark.parametrize(
    ("roof", "floor", "jumps"),
    [
        ("............", "C@.x.......G", True),
        ("..###.......", "C@.x.......G", False),
        ("............", "C@.xx......G", False),  # that jump would need timing
    ],
)
def test_every_view_of_a_route_jumps_over_one_if_that_is_as_easy(reach, roof, floor, jumps):
    rows = f"{roof} {roof} {roof} {floor} ############"
    assert jumps_in_each_view(reach, rows) == [jumps] * 3
