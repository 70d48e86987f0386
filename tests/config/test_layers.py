import math
import pickle
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from reach.config.load import load_config
from reach.config.schema import AirJump, Jump
from reach.errors import InputError
from tests.config.samples import BASE, config, refusal

CAVE = Path("maps/cave.tmx")
LAYERED = """
[[match]]
role = "spring"
speed = 100

[[override]]
levels = ["maps/*.tmx"]
body = { width = 1, height = 1, max_slope = 1, step_height = 1 }
match = [{ role = "goal" }]

[[override]]
levels = "maps/cave.tmx"
body = { height = 2, max_slope = 2, step_height = 2 }
match = [{ role = "pickup" }]

[profile.small]
body = { max_slope = 3, step_height = 3 }
match = [{ role = "forbidden" }]
place = [{ role = "forbidden", edge = "top" }]
"""
MOVES = """
air_jump = [{ height = 40 }]
dash = { speed = 400, time = 0.2 }
wall_jump = { speed = 300, push = 100 }
"""


def test_overrides_then_the_profile_then_set_each_beat_what_came_before():
    body = config(LAYERED, ["body.step_height=4"], "small").settings(CAVE).body
    assert msgspec.structs.astuple(body)[:4] == (1, 2, 3, 4)


def test_an_override_leaves_other_levels_alone():
    assert config(LAYERED).settings(Path("other/cave.tmx")) == config(LAYERED).settings()
    assert config(LAYERED).settings().body.width == 12


def test_the_matches_of_a_higher_layer_come_first():
    settings = config(LAYERED, profile="small").settings(CAVE)
    assert [match.role for match in settings.match] == ["forbidden", "pickup", "goal", "spring"]
    assert [place.role for place in settings.place] == ["forbidden"]
    assert config(LAYERED).settings(CAVE).place == ()


def test_a_match_index_counts_the_top_level_entries_for_every_level():
    assert config(LAYERED, ["match.0.speed=7"]).settings(CAVE).match[-1].speed == 7


def test_setting_one_alternative_clears_the_others():
    jump = config(sets=["jump.min_height=20", "jump.speed=500"]).settings().jump
    assert jump == Jump(speed=500, time_to_apex=0.4, min_height=20)


def test_a_profile_can_take_moves_away():
    early = "[profile.early]\nair_jump = []\ndash = false\nwall_jump = false"
    assert config(MOVES + early, profile="early").settings() == config().settings()
    assert config(MOVES + early).settings().dash.speed == 400


def test_false_takes_the_air_jumps_away():
    assert config(MOVES, ["air_jump=false"]).settings().air_jump == ()


def test_false_clears_an_optional_key_and_spares_its_alternatives():
    assert config(sets=["jump.release_cut=false"]).settings().jump.release_cut is None
    assert config(sets=["jump.min_height=false"]).settings().jump.release_cut == 0.5


def test_an_air_jump_is_filled_in_from_the_jump():
    [air] = config("air_jump = [{ speed = 300 }]").settings().air_jump
    assert air == AirJump(speed=300, time_to_apex=0.4, release_cut=0.5)


@pytest.mark.parametrize(("least", "inherited"), [(40, 40), (41, None)])
def test_an_air_jump_inherits_min_height_only_if_it_jumps_that_high(least, inherited):
    settings = config(MOVES, [f"jump.min_height={least}"]).settings()
    assert settings.air_jump[0].min_height == inherited


def test_with_value_indexes_arrays_and_leaves_the_original_alone():
    before = config(MOVES)
    assert before.with_value("air_jump.0.height", 55.5).settings().air_jump[0].height == 55.5
    assert before.settings().air_jump[0].height == 40


def test_varying_an_air_jump_gives_none_to_a_level_without_it():
    varied = config('[[override]]\nlevels = "maps"\nair_jump = [{}]', ["air_jump.0.height=9"])
    assert varied.settings(CAVE).air_jump[0].height == 9
    assert varied.settings().air_jump == ()


def test_a_key_that_only_overrides_give_is_missed_only_by_the_other_levels():
    base = BASE.replace("run = { speed = 180 }", "")
    partial = config('[[override]]\nlevels = "maps"\nrun.speed = 5', base=base)
    assert partial.settings(CAVE).run.speed == 5
    with pytest.raises(InputError, match=r"run\.speed: this key is required"):
        partial.settings()


def test_set_takes_a_bare_word_as_text():
    settings = config(sets=["integrator=godot", "rules.dead-end = off"]).settings()
    assert (settings.integrator, settings.rules.dead_end) == ("godot", "off")


def test_a_whole_number_may_be_written_as_a_float():
    assert config("search.budget = 1e8").settings().search.budget == 100_000_000


def test_set_alone_makes_a_config():
    sets = [line.replace(" ", "") for line in BASE.splitlines()]
    assert load_config(None, sets).settings() == config().settings()
    assert load_config(None, sets).root == Path.cwd()


def test_with_no_config_the_roles_are_known_and_the_settings_are_not():
    assert load_config(None).roles() == ((), ())
    with pytest.raises(InputError, match=r"no reach\.toml found.*body\.width"):
        load_config(None).settings()


def test_an_unknown_profile_suggests_the_nearest():
    assert 'unknown profile "smal"; did you mean small?' in refusal(LAYERED, profile="smal")


def test_settings_can_key_a_cache():
    text = '[[match]]\nrole = "solid"\nproperty = { a = [1, 2] }'
    endless = config(text, ["jump.coyote_time=inf"])
    settings = endless.settings()
    assert settings.jump.coyote_time == math.inf
    assert len({settings, pickle.loads(pickle.dumps(endless)).settings()}) == 1
    assert msgspec.json.encode(settings) != msgspec.json.encode(config(text).settings())


def test_config_and_its_warnings_load_without_the_heavy_libraries():
    code = "import sys, reach.config.load, reach.level.unmatched; print(*sys.modules)"
    root = Path(__file__).parents[2]
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=root).split()
    assert not {"numpy", "shapely", "pytmx"} & set(loaded)


def test_a_set_into_a_table_of_a_match_keeps_the_tables_other_keys():
    text = """match = [
        { role = "region", set = { run.speed = 9, jump = { speed = 200, time_to_apex = 1 } } },
        { role = "link", to = "$to", property = { a = 1 }, among = { id = 3, property.a = 1 } },
    ]"""
    sets = ["match.0.set.jump.gravity=800", "match.1.property.b=2", "match.1.among.property.b=2"]
    region, link = config(text, sets).settings().match
    assert region.set == {"run": {"speed": 9}, "jump": {"speed": 200, "gravity": 800}}
    assert (link.property, link.among.property, link.among.id) == ({"a": 1, "b": 2},) * 2 + (3,)
