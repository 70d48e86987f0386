import re

import pytest

from reach.config.load import load_config
from reach.errors import InputError
from reach.files import read_file
from reach.level.build import build_level
from reach.level.roles import assign
from reach.starter.draft import draft_config
from reach.tiled.load import load_map
from tests.config.samples import config, each_game
from tests.level.samples import bounds, objects, properties, thing, tiles, tmx

HERO = objects("Things", thing(name="mainPlayer", width=10, height=20))


def drafted(folder, *layers, script=None):
    """The draft's text, its settings for a map of these layers, and the map."""
    path = folder / "level.tmx"
    folder.mkdir(exist_ok=True)
    path.write_text(tmx(*layers), encoding="utf-8")
    text = draft_config(folder, script)
    return text, config(base=text, folder=folder).settings(path), load_map(path, read_file)


def roles(folder, *layers):
    _, settings, tiled_map = drafted(folder, *layers)
    return [each.role for each in assign(tiled_map, settings)]


def test_the_body_is_the_size_of_the_spawn_and_is_marked_as_a_guess(tmp_path):
    text, settings, _ = drafted(tmp_path, tiles("Ground", "1"), HERO, tiles("Trees", "1"))
    assert (settings.body.width, settings.body.height, settings.jump.height) == (10, 20, 56)
    assert "width = 10  # GUESS" in text
    assert '#   layer = ["Trees"]' in text


def test_platforms_are_one_way_only_beside_other_ground(tmp_path):
    assert roles(tmp_path, tiles("Platforms", "1")) == ["solid"]
    assert roles(tmp_path, tiles("Platforms", "1"), tiles("Walls", "1")) == ["one-way", "solid"]


def test_a_property_picks_the_solids_out_of_a_layer(tmp_path):
    layer = objects("Ground", thing(properties(collides=True), width=9, height=9), thing())
    assert roles(tmp_path, layer) == ["solid", "ignore"]


def test_collision_shapes_then_size_tell_the_ground_when_no_name_does(tmp_path):
    assert roles(tmp_path, tiles("A", "111"), tiles("B", "3")) == ["ignore", "solid"]
    assert roles(tmp_path, tiles("A", "111"), tiles("B", "1")) == ["solid", "ignore"]


def test_a_role_that_needs_numbers_is_drafted_as_unmodelled(tmp_path):
    assert roles(tmp_path, tiles("Ground", "1"), tiles("Springs", "1")) == ["solid", "unmodelled"]


def test_a_map_with_no_spawn_gets_one_on_free_ground_at_the_bottom_left(tmp_path):
    _, settings, tiled_map = drafted(tmp_path, tiles("Ground", "1... 1... 1111"))
    assert bounds(build_level(tiled_map, settings).things[0]) == (24, 32, 24, 32)


def test_odd_names_stay_text_and_match_only_themselves(tmp_path):
    odd = "ground [a]* &quot;\\&#10;水"
    assert roles(tmp_path, tiles(odd, "1"), tiles("&#10;[oops", "1")) == ["solid", "ignore"]


def test_levels_are_found_in_oddly_named_folders_and_broken_ones_are_noted(tmp_path):
    drafted(tmp_path / "world [1]", tiles("Ground", "1"))
    (tmp_path / "broken.tmx").touch()
    text = draft_config(tmp_path)
    loaded = config(base=text, folder=tmp_path)
    assert [path.name for path in loaded.level_paths()] == ["broken.tmx", "level.tmx"]
    assert loaded.warnings() == []
    assert "# Could not be read:" in text


def test_a_folder_with_no_map_is_refused(tmp_path):
    with pytest.raises(InputError, match="no Tiled map"):
        draft_config(tmp_path)


def test_a_godot_script_gives_the_jump_and_the_integrator(tmp_path):
    script = tmp_path / "player.gd"
    script.write_text("const SPEED = 300.0\nconst JUMP_VELOCITY = -400.0\n")
    _, settings, _ = drafted(tmp_path, tiles("Ground", "1"), script=script)
    assert (settings.integrator, settings.run.speed) == ("godot", 300)
    assert (settings.jump.speed, settings.jump.gravity, settings.jump.height) == (400, 980, None)
    script.write_text("var jump_height = 9\nvar release_cut = 7")
    with pytest.raises(InputError, match=r"player\.gd: .*release_cut"):
        draft_config(tmp_path, script)


@each_game
def test_the_draft_for_a_real_game_finds_most_of_its_solids_and_little_else(game, monkeypatch):
    monkeypatch.setattr("reach.starter.trials.MOST_LEVELS", 1)  # trials choose the jump, not roles
    draft, true = config(base=draft_config(game), folder=game), load_config(game / "reach.toml")
    listed = list(filter(draft.lists, true.level_paths()))
    assert sorted(path.stem for path in listed) == sorted({p.stem for p in true.level_paths()})
    for path in listed:
        tiled_map = load_map(path, read_file)
        assert build_level(tiled_map, draft.settings(path)).things[0].role == "spawn"
        guessed, actual = (
            {a.item for a in assign(tiled_map, c.settings(path)) if a.role in ("solid", "one-way")}
            for c in (draft, true)
        )
        assert guessed <= actual
        assert len(guessed) >= 0.8 * len(actual)


def test_a_map_whose_tileset_is_missing_is_not_drafted_as_an_empty_one(tmp_path):
    drafted(tmp_path, tiles("Ground", "1"))
    lost = '<tileset firstgid="900" source="lost.tsx"/>' + objects("Exit", thing(gid=900))
    (tmp_path / "other.tmx").write_text(tmx(lost))
    assert re.search(r"# Could not be read: .*lost\.tsx", draft_config(tmp_path))
