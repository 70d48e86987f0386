"""A room that needs no optional move is searched once, and that changes no verdict."""

import os
import random
from itertools import product
from pathlib import Path

import pytest

from reach.config.load import load_config
from reach.game.stories.playthrough import play
from reach.game.work import tasks
from reach.motion.physics import derive_physics
from reach.run.rooms import Rooms
from reach.simulator.player import Simulator
from tests.game.kit import BOOTS, check, door, finding, found, item, thing, tmx, write_game

SEEDS = int(os.environ.get("REACH_GAME_SEEDS", "1"))
DASH = "[flag.dash]\ndash = { speed = 360, time = 0.15 }\n"
START = tmx("..... b.@.D #####", D=door("b"), b=item("boots"))


@pytest.fixture
def charted(monkeypatch):
    scenes, real = [], tasks.Charting.answer
    monkeypatch.setattr(tasks.Charting, "answer", lambda t: scenes.append(t.scene) or real(t))
    monkeypatch.setattr("reach.run.pool.cores", lambda: 1)
    return scenes


def test_a_room_that_needs_no_ability_is_searched_once(charted):
    assert found(check({"a": START, "b": tmx("...... @.#..G ######")}, BOOTS)) == []
    assert sum(scene.view.level.bounds[2] == 96 for scene in charted) == 1


def test_a_jump_is_not_called_tight_where_an_ability_makes_it_easy():
    rooms = {"b": tmx("......... " * 5 + "@.......G ##.....##"), "a": START}
    more = BOOTS + "[rules]\nmin_window = 0.2\n"
    rules = 'assume = "boots"'
    assert "b: tight-jump" in found(check(rooms, more))
    assert "b: tight-jump" not in found(check(rooms, more, game=rules))


def test_an_ability_may_lead_to_a_shelf_of_the_next_room():
    a = tmx("#### #... #... #... #... #... #@.. ####")
    b = tmx("### .o# ### ### ### ### .G# ###", o=thing("item"))
    world = {"a": (0, 0), "b": (4, 0)}
    booted = check({"a": a, "b": b}, BOOTS, world, game='assume = "boots"')
    assert found(booted) == ["a: tight-jump"]  # the slot is 2 px higher than the body
    assert finding(booted, "tight-jump").tile == (3, 6)


def random_room(rng, index, is_world):
    grid = [list("#" * 14), *(list(f"#{'.' * 12}#") for _ in range(8)), list("#" * 14)]
    for _ in range(rng.randrange(3)):
        x, y = rng.randrange(2, 10), rng.choice([7, 7, 7, 5, 4])
        grid[y][x : x + 2], grid[y - 1][x] = "##", rng.choice("oT..")
    grid[8][rng.randrange(4, 10)] = ["b", "d", "G"][index]
    for char, x, is_end in (("W", 0, index == 0), ("E", 13, index == 2)):
        if is_world and not is_end:
            for y in range(bottom := rng.choice([9, 9, 9, 7]) - 3, bottom + 3):
                grid[y][x] = "."
        elif not is_end:
            grid[8][abs(x - 1)] = char
    grid[8][2] = "@" if index == 0 else grid[8][2]
    legend = {
        "W": door(f"r{index - 1}", "east", "west"),
        "E": door(f"r{index + 1}", "west", "east"),
    }
    legend |= {"b": item("boots"), "d": item("dash"), "o": thing("item")}
    return tmx(" ".join(map("".join, grid)), T=thing("forbidden", unless="dash"), **legend)


def judged():
    return Rooms.on_disk(load_config(Path("reach.toml")), []).verdict(tasks.in_turn)


def gist(verdict):
    return verdict.summary, [
        (
            sorted((f.rule, f.object_id or 0) for f in result.findings),
            [target.reachable for target in result.targets],
            {ledge.points for ledge in result.ledges if ledge.reachable},
        )
        for result in verdict.results.values()
    ]


@pytest.mark.parametrize(("seed", "is_world"), [*product(range(SEEDS), [False, True])])
def test_the_verdict_is_that_of_full_searches(seed, is_world, monkeypatch):
    rng = random.Random(seed)
    rooms = {f"r{index}": random_room(rng, index, is_world) for index in range(3)}
    world = {name: (14 * index, 0) for index, name in enumerate(rooms)}
    write_game(rooms, BOOTS + DASH, world if is_world else None)
    modest = judged()
    monkeypatch.setattr("reach.game.states.modest.ModestScenes.cases", lambda *_: [])
    assert gist(modest) == gist(judged())


def test_the_inputs_of_a_modest_search_work_for_the_player_with_all_moves():
    room = tmx("........... ........... ....#...... @.#.#....G. #####..####")
    write_game({"b": room}, BOOTS + DASH, game='assume = ["boots", "dash"]')
    verdict = judged()
    [replay] = verdict.replays.values()
    [(way, _, route)] = play(replay.story.legs())
    scene, full = way.place.page.scene, way.place.room.players(verdict.game.assumed)
    assert scene.is_modest
    simulator, player = Simulator(scene.world, derive_physics(full)), route.states[0]
    for given in route.inputs:
        player = simulator.tick(player, given)
    assert player.finished
