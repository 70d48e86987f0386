import pickle
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from reach.config.json_schema import generate
from reach.config.numeric import numeric_key
from tests.config.samples import BASE, config, refusal

SHARED = """\
vars = { jump = 900, kick = "0.5 * $jump" }
body = { width = 12, height = 24 }
run = { speed = 180 }
jump = { speed = "$jump", gravity = 1300 }
wall_jump = { speed = "0.8 * $jump", push = "$kick" }
"""
MOON = '[[override]]\nlevels = ["moon.tmx"]\n'
EVERYTHING = """
dash = { speed = 400, time = 0.2 }
climb = { speed = 60 }
wall_jump = { speed = 300, push = 100 }
air_jump = [{ height = 40 }]
match = [{ role = "spring", name = "pad", speed = 500 }]
"""
VALIDATOR = Draft202012Validator(generate())


def speeds(more="", sets=(), profile=None, level=None):
    settings = config(more, sets, profile, SHARED).settings(level and Path(level))
    return settings.jump.speed, settings.wall_jump.speed, settings.wall_jump.push


def test_keys_move_as_one_whichever_layer_sets_their_var():
    assert speeds() == (900, 720, 450)
    assert speeds(sets=["vars.jump=500"]) == (500, 400, 250)
    assert speeds("profile.weak.vars.jump = 500", profile="weak") == (500, 400, 250)
    assert speeds(f"{MOON}vars.jump = 500", level="moon.tmx") == (500, 400, 250)
    assert speeds(f"{MOON}vars.jump = 500", level="earth.tmx") == (900, 720, 450)


def test_a_key_given_a_number_stops_following_and_one_given_a_formula_starts():
    assert speeds(sets=["jump.speed=700", "vars.jump=500"]) == (700, 400, 250)
    assert speeds(sets=["wall_jump.push=$jump / 4", "vars.jump=500"]) == (500, 400, 125)


@pytest.mark.parametrize(
    ("text", "value"),
    [("$a*$b", 12), (" $a\xa0/ $b * 2 ", 6), ("-$a * -.5", 3), ("1e1/$b", 5), ("1.1 * $a", 6.6)],
)
def test_a_formula_is_a_product(text, value):
    found = config(f'vars = {{ a = 6, b = 2 }}\nclimb.speed = "{text}"')
    assert found.settings().climb.speed == value


def test_every_numeric_key_of_the_schema_can_follow_a_var():
    numbers = config(EVERYTHING).numbers()
    assert {"tick_rate", "dash.count", "air_jump.0.gravity", "match.0.speed"} <= set(
        map(str, numbers)
    )
    for key, value in numbers.items():
        named = config(f"{EVERYTHING}vars.half = {value / 2}", [f"{key}=2 * $half"])
        assert named.number(key) == pytest.approx(value)
        assert repr(named.settings()) == repr(
            config(EVERYTHING).with_value(str(key), named.number(key)).settings()
        )


def test_drag_in_the_air_is_that_on_the_ground_until_it_is_given():
    key = numeric_key("run.air_drag")
    assert config("", ["run.drag=2"]).number(key) == 2
    assert config("", ["run.drag=2", "run.air_drag=0"]).number(key) == 0


def test_numbers_in_lists_follow_too():
    text = 'vars.t = 16\nplace = [{ role = "goal", box = ["2 * $t", "-$t", "$t", 8] }]'
    assert config(text).settings().place[0].box == (32, -16, 16, 8)
    assert config(text, ["vars.t=+50%"]).roles()[1][0].box == (48, -24, 24, 8)
    assert "[x, y, w, h]" in refusal(text.replace(", 8]", "]"))
    assert "place.0.box.2" in refusal(text, ["vars.t=-1"])


def test_a_lone_name_in_a_match_is_a_property_unless_it_is_a_var():
    spring = 'match = [{ role = "spring", speed = "$boost", property = { price = "$boost" } }]\n'
    assert config(spring).settings().match[0].speed == "$boost"
    assert config(spring.replace('d = "$boost', 'd = "$a b')).settings().match[0].speed == "$a b"
    hidden = config(f"{spring}vars.boost = 700")
    [match] = hidden.settings().match
    assert (match.speed, match.property) == (700, {"price": "$boost"})
    [warning] = hidden.warnings()
    assert 'match.0.speed: "$boost" is read as the var' in warning
    assert config(spring.replace('d = "', 'd = "1 * ') + "vars.boost = 700").warnings() == []
    link = config('vars.door = 1\nmatch = [{ role = "link", to = "$door" }]')
    assert link.settings().match[0].to == "$door"


def test_a_var_that_moves_nothing_gets_a_warning():
    [warning] = config("profile.weak.vars.jmup = 5", base=SHARED).warnings()
    assert warning.endswith("profile.weak.vars.jmup: no key follows it")


@pytest.mark.parametrize(
    ("more", "sets", "complaint"),
    [
        ('climb.speed = "$jmup"', [], ":6: climb.speed: [vars] has no jmup; did you mean jump?"),
        ('profile.p.climb.speed = "$x"', [], ":6: profile.p.climb.speed: [vars] has no x"),
        ('climb.speed = "$jump + 1"', [], "or a product as"),
        (f'climb.speed = "$jump{" * 1" * 60}"', [], "at most 200 characters"),
        ('climb.speed = "$jump / 0"', [], "divides by zero"),
        ('climb.speed = "1 / $kick"', ["vars.kick=0"], "divides by zero"),
        ('climb.speed = "1e999 * $jump"', [], "is inf"),
        ('dash = { speed = 1, time = 1, count = "$jump / 600" }', [], "a whole number"),
        ('integrator = "$jump"', [], "unknown value"),
        ('place = [{ role = "spring", box = [0, 0, 1, 1], speed = "$x" }]', [], "[vars]"),
        ('profile.p.vars."a b" = 1', [], "a var's name"),
        ("profile.p.vars.a = true", [], "expected a number"),
        ("profile.p.vars.a = nan", [], "expected a number"),
        ("profile.p.vars = 3", [], "a table of named numbers"),
        ("", ["vars.jump=-5"], ":4: jump.speed: expected a number above 0 up to 1,000,000, but"),
        ("", ["vars.jump=$kick"], "it follows itself"),
        ("", ["vars.jmup=5"], "did you mean jump?"),
        ("", ["vars.jmup=-5%"], "did you mean jump?"),
        ("", ["jump.speed=0.8 * "], "single quotes"),
        ("", ["jump.speed=90%"], "+90% or -90%"),
        ("", ["jump.speed=-100%"], "--set jump.speed=-100%: jump.speed: expected a number above"),
        ("", ["dash.speed=-10%"], "no finite value to change"),
        ("", ["integrator=-10%"], "holds one number"),
        ("", ["jump.sped=-10%"], "did you mean speed?"),
    ],
)
def test_a_mistake_is_named_with_its_place(more, sets, complaint):
    assert complaint in refusal(more, sets, base=SHARED)


def test_a_long_chain_of_vars_is_no_deep_recursion():
    chain = "".join(f'vars.v{n} = "$v{n + 1}"\n' for n in range(1500))
    found = config(f'{chain}vars.v1500 = 7\nclimb.speed = "$v0"')
    assert (found.settings().climb.speed, list(found.followers("v1500"))) == (7, ["climb.speed"])


def test_a_percentage_changes_each_level_from_its_own_value():
    assert speeds(sets=["jump.speed=-10%"]) == (810, 720, 450)
    assert speeds(sets=["vars.jump=+10%"]) == (990, 792, 495)
    assert speeds(sets=["vars.kick=-50%", "vars.jump=-50%", "vars.jump=-50%"]) == (225, 180, 56.25)
    assert speeds(sets=["jump.speed=-10%", "vars.jump=500"]) == (450, 400, 250)
    assert speeds(f"{MOON}jump.speed = 400", ["jump.speed=-10%"], level="moon.tmx")[0] == 360


def test_a_percentage_starts_from_a_default_or_from_the_arc():
    sets = ["tick_rate=-50%", "run.air_speed=+10%", "jump.speed=-50%", "rules.min_window=+100%"]
    found = config(sets=sets).settings()
    assert (found.tick_rate, found.run.air_speed, found.rules.min_window) == (30, 198, 0.1)
    assert (found.jump.speed, found.jump.height) == (240, None)


def test_a_percentage_passes_over_a_level_without_the_move_and_rounds_a_count():
    found = config(f"{MOON}dash = {{ speed = 400, time = 1, count = 3 }}", ["dash.count=-30%"])
    assert (found.settings().dash, found.settings(Path("moon.tmx")).dash.count) == (None, 2)


def test_the_config_need_only_be_valid_after_the_last_percentage():
    sets = ["jump.min_height=80", "jump.height=-50%", "jump.min_height=-50%"]
    assert config(sets=sets).settings().jump.min_height == 40


def test_a_name_that_looks_like_a_percentage_stays_a_name():
    found = config('match = [{ role = "solid" }]', ['match.0.layer="-50%"'])
    assert found.settings().match[0].layer == "-50%"


def test_a_numbered_match_is_one_of_the_top_level():
    spring = '[{{ role = "spring", speed = {} }}]\n'.format
    found = config(f"match = {spring(100)}profile.p.match = {spring(700)}", profile="p")
    assert found.number(numeric_key("match.0.speed")) == 100
    scaled = found.with_value("match.0.speed", "+10%").settings()
    assert [match.speed for match in scaled.match] == [700, 110]


def test_a_config_tells_which_var_a_key_follows():
    found = pickle.loads(pickle.dumps(config(f"{MOON}jump.height = 50", base=SHARED)))
    assert found.formulas()["wall_jump.push"].names == ("kick",)
    assert list(found.followers("jump")) == ["jump.speed", "wall_jump.speed", "wall_jump.push"]
    assert "jump.speed" not in found.followers("jump", Path("moon.tmx"))
    assert found.numbers()[numeric_key("vars.kick")] == 450


@pytest.mark.parametrize(
    ("text", "valid"),
    [
        (SHARED, True),
        (f'{BASE}{MOON}vars.a = 1\ndash.count = "$a"', True),
        ('profile.p = { vars.a = "2 * $b", run.air_speed = "$a / 2" }', True),
        ('place = [{ role = "goal", at = ["$x", 3] }]', True),
        ('jump.height = "$a + 1"', False),
        ('jump.height = "96"', False),
        ("jump.height = -1", False),
        ('vars."a b" = 1', False),
        ('match = [{ role = "solid", tiles = "$a" }]', False),
    ],
)
def test_the_json_schema_knows_formulas(text, valid):
    assert VALIDATOR.is_valid(tomllib.loads(text)) == valid
