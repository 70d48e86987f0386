import pytest

from reach.analysis.analyse import analyse
from reach.analysis.routes import route_to
from reach.config.load import load_config
from reach.level.build import build_level
from reach.tiled.load import load_map
from tests.games import GAMES

WEAKENED = {
    "arcade-tutorial": ["jump.speed=1500"],
    "melonjs-platformer": ["jump.speed=400", "air_jump.0.speed=400"],
    "sticker-knight": ["jump.speed=300"],
    "super-pirate-world": ["jump.speed=300", "wall_jump.speed=200"],
    "tiny-platformer": ["jump.speed=500"],
}
pytestmark = pytest.mark.skipif(not GAMES.is_dir(), reason="the sample games are not here")


def analyses(game, sets=(), explain=True):
    config = load_config(GAMES / game / "reach.toml", sets)
    for path in config.level_paths():
        settings = config.settings(path)
        yield analyse(build_level(load_map(path), settings), settings, path.name, explain)


@pytest.mark.parametrize("game", WEAKENED)
def test_a_shipped_game_passes_and_its_routes_replay(game):
    for found in analyses(game, ["rules.tight-jump=off", "rules.damage-required=off"], False):
        assert found.result.status == "pass", found.result
        assert all(target.reachable for target in found.result.targets)
        for target in found.result.targets[:3]:
            assert route_to(found, target).states[-1].touching


@pytest.mark.parametrize("game", WEAKENED)
def test_a_weakened_jump_leaves_something_out_of_reach_and_says_why(game):
    findings = (
        finding for found in analyses(game, WEAKENED[game]) for finding in found.result.findings
    )
    missed = next(finding for finding in findings if finding.rule.endswith("-unreachable"))
    assert missed.miss.shortfall > 0


def test_a_route_is_as_forgiving_as_the_check_says():
    config = load_config(
        GAMES / "super-pirate-world/reach.toml", ["jump.speed=630", "wall_jump.speed=630"]
    )
    [path] = [path for path in config.level_paths() if path.name == "2.tmx"]
    found = analyse(build_level(load_map(path), config.settings(path)), config.settings(path))
    [goal] = [target for target in found.result.targets if target.role == "goal"]
    flown = min(leg.jump.window_ms for leg in route_to(found, goal).legs if leg.jump)
    assert min(flown, 250) == min(goal.tightest_jump.window_ms, 250)


def test_a_wall_jump_off_a_corner_does_not_hide_one_that_leaves_room():
    config = load_config(GAMES / "super-pirate-world/reach.toml", ["run.acceleration=3000"])
    [path] = [path for path in config.level_paths() if path.name == "2.tmx"]
    settings = config.settings(path)
    found = analyse(build_level(load_map(path), settings), settings, explain=False)
    assert [finding.rule for finding in found.result.findings] == []
