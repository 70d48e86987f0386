"""The maps of real games, which stand beside the repository where they are available."""

import pytest

from reach.draw.art import paint
from reach.tiled.discover import find_maps
from reach.tiled.load import load_map
from tests.games import GAMES, needs_games
from tests.tiled.maps import summary

pytestmark = needs_games


def test_every_map_is_found_loaded_and_painted():
    maps = find_maps(GAMES)
    by_content = [path for path in GAMES.rglob("*.json") if '"layers"' in path.read_text("utf-8")]
    assert maps == sorted([*GAMES.rglob("*.tmx"), *GAMES.rglob("*.tmj"), *by_content])
    for path in maps:
        tiled_map = load_map(path)
        assert paint(tiled_map, tiled_map.bounds, 0.05).std(axis=(0, 1)).any(), path


@pytest.mark.parametrize("stem", ["melonjs-platformer/data/map/map1", "tiny-platformer/level"])
def test_the_tmx_and_the_json_of_one_level_agree(stem):
    as_tmx, as_json = (load_map(GAMES / f"{stem}.{suffix}") for suffix in ("tmx", "json"))
    assert as_tmx.bounds == as_json.bounds
    assert summary(as_tmx) == summary(as_json)


def test_the_hero_of_sticker_knight_comes_from_its_template():
    items = load_map(GAMES / "sticker-knight/tiled/map/sandbox.tmx").items
    (hero,) = (item for item in items if item.cls == "hero")
    assert (hero.name, hero.size, hero.tile_id) == ("hero", (128, 160), 21)
