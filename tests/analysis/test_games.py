from pathlib import Path

import pytest

from reach.analysis.analyse import analyse
from reach.analysis.routes import route_to
from reach.config.load import load_config
from reach.level.build import build_level
from reach.tiled.load import load_map

GAMES = Path(__file__).parents[3] / "shared" / "games"
WEAKENED = {
    "arcade-tutorial": ["jump.speed=1500"],
    "melonjs-platformer": ["jump.speed=400", "air_jump.0.speed=400"],
    "sticker-knight": ["jump.speed=300"],
    "super-pirate-world": ["jump.speed=300", "wall_jump.speed=200"],
    "tiny-platformer": ["jump.speed=500"],
}
pytestmark = pytest.mark.skipif(not GAMES.is_dir(), reason="the sample games are not here")


def analyses(game, sets=()):
    config = load_config(GAMES / game / "reach.toml", sets)
    for path in config.level_paths():
        settings = config.settings(path)
        yield analyse(build_level(load_map(path), settings), settings, path.name)


@pytest.mark.parametrize("game", WEAKENED)
def test_a_shipped_game_passes_and_its_routes_replay(game):
    for found in analyses(game):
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
