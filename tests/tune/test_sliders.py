import pytest

from reach.errors import InputError
from reach.motion.physics import derive_physics
from reach.tune.draft import Draft
from reach.tune.sliders import Panel
from tests.tune.game import CONFIG, config_file, moved

BODY = "body = { width = 12, height = 14 }\nrun = { speed = 200 }\n"
IN_CODE = BODY + "jump = { speed = 900, gravity = 1500 }\n"


def sliders(draft, level):
    return {each.key: each for each in Panel(draft.saved, level).sliders(draft).values()}


def test_designers_terms_come_first_however_the_file_spells_the_jump(tmp_path, level):
    found = sliders(Draft(config_file(tmp_path, IN_CODE).config), level)
    assert [(each.label, each.value) for each in found.values()][:5] == [
        ("Jump height", 270),
        ("Time up", 0.6),
        ("Time down", 0.6),
        ("Release cut", 1),
        ("Run speed", 200),
    ]
    assert {"jump.speed", "jump.gravity"} <= found.keys()
    assert not {"jump.distance_to_apex", "dash.speed", "search.budget"} & found.keys()


def test_every_move_in_use_gets_sliders_that_work_from_end_to_end(tmp_path, level):
    text = IN_CODE + (
        "air_jump = [{ speed = 600 }]\ndash = { speed = 480, time = 0.2 }\nclimb = { speed = 90 }\n"
        "wall_jump = { speed = 400, push = 100, slide_speed = 50 }\n"
        '[[override]]\nlevels = "a.tmx"\nmatch = [{ role = "spring", class = "s", speed = 700 }]\n'
        '[[place]]\nrole = "region"\nbox = [0, 0, 9, 9]\nset = { jump = { gravity = 300 } }\n'
        "[glide]\nfall_speed = 40\n[crouch]\nheight = 6\nspeed = 50\n[ledge_grab]\n"
    )
    draft = Draft(config_file(tmp_path, text).config)
    found = Panel(draft.saved, level).sliders(draft)
    assert {each.key for each in found.values()} >= {
        *("air_jump.0.height", "dash.time", "dash.count", "climb.speed", "wall_jump.slide_speed"),
        *("override.0.match.0.speed", "jump.coyote_time", "body.width"),
        *("place.0.set.jump.gravity", "glide.fall_speed", "crouch.height", "ledge_grab.reach"),
    }
    for key, slider in found.items():
        assert slider.low <= slider.value <= slider.high
        for end in (slider.low, slider.high):
            edits = draft.moved(key, end, level).edits
            assert draft.restored(edits).number(key, level) == pytest.approx(end, 1e-4)


@pytest.mark.parametrize(
    "jump",
    [
        "height = 100, time_to_apex = 0.5, time_to_fall = 0.25",
        "speed = 400, gravity = 800, fall_gravity = 3200",
        "height = 100, gravity = 800, fall_multiplier = 4",
        "speed = 400, distance_to_apex = 100, distance_to_fall = 50",
    ],
)
def test_one_term_moves_alone_and_the_file_keeps_its_spelling(tmp_path, level, jump):
    file = config_file(tmp_path, f"{BODY}jump = {{ {jump} }}")
    terms = {"height": 100, "time_to_apex": 0.5, "time_to_fall": 0.25}
    for term, value in terms.items():
        draft = moved(file, level, **{f"jump__{term}": value * 1.3})
        now = {name: sliders(draft, level)[f"jump.{name}"].value for name in terms}
        assert now == pytest.approx(terms | {term: value * 1.3}, 1e-5)
        assert all(f"{name} =" in jump for _, name in draft.edits)
        assert moved(draft, level, **{f"jump__{term}": value}).edits == {}


def test_a_game_with_one_gravity_keeps_it_until_time_down_is_moved(tmp_path, level):
    draft = moved(config_file(tmp_path, IN_CODE), level, jump__time_to_apex=0.3)
    assert draft.edits == {("jump", "speed"): 1800, ("jump", "gravity"): 6000}
    arc = derive_physics(moved(draft, level, jump__time_to_fall=0.15).config.settings()).jump
    assert (arc.rise_gravity, arc.fall_gravity) == pytest.approx((6000, 24000))


def test_a_key_that_follows_a_var_moves_the_var(tmp_path, level):
    text = BODY + (
        'vars = { jump = 450 }\njump = { speed = "2 * $jump", gravity = 1500 }\n'
        'wall_jump = { speed = "$jump", push = 100 }'
    )
    draft = moved(config_file(tmp_path, text), level, jump__height=135)
    assert draft.edits == {("vars", "jump"): 225, ("jump", "gravity"): 750}
    found = sliders(draft, level)
    assert (found["wall_jump.speed"].value, found["wall_jump.speed"].remark) == (
        225,
        "follows $jump",
    )
    assert found["vars.jump"].remark == "moves jump.speed, wall_jump.speed"


def test_a_number_is_changed_in_the_layer_that_gives_it(tmp_path, level):
    text = IN_CODE + '[[override]]\nlevels = "a.tmx"\njump = { height = 120 }\n'
    file = config_file(tmp_path, text)
    draft = moved(file, level, jump__height=60, run__speed=99)
    own = ("override", 0, "jump")
    assert draft.edits == {(*own, "height"): 60, (*own, "gravity"): 750, ("run", "speed"): 99}
    assert draft.config.settings(tmp_path / "b.tmx").jump == file.config.settings().jump
    assert sliders(draft, level)["jump.height"].remark == "only for a.tmx"


def test_a_profile_and_a_held_flag_are_tuned_in_their_own_tables(tmp_path, level):
    text = CONFIG + "[flag.boots]\nair_jump = [{ height = 20 }]\n"
    config = config_file(tmp_path, text, profile="strong").config
    draft = moved(Draft(config.holding({"boots"})), level, jump__height=70, air_jump__0__height=30)
    assert draft.edits == {
        ("profile", "strong", "jump", "height"): 70,
        ("flag", "boots", "air_jump", 0, "height"): 30,
    }


@pytest.mark.parametrize(
    ("sets", "values", "words"),
    [
        ([], {"jump__height": -1}, "jump.height: expected a number above 0"),
        ([], {"jump__release_cut": 1.5}, "up to 1, got 1.5"),
        (["jump.height=50"], {"jump__height": 60}, "held by --set jump.height=50"),
    ],
)
def test_a_move_that_cannot_be_saved_is_refused(tmp_path, level, sets, values, words):
    with pytest.raises(InputError, match=words):
        moved(config_file(tmp_path, CONFIG, sets), level, **values)


@pytest.mark.parametrize(
    "place",
    [("jump", "hieght"), ("override", 3, "run", "speed"), ("air_jump", 0, "height"), ("a", 1)],
)
def test_kept_numbers_that_no_longer_fit_the_file_are_refused(tmp_path, place):
    with pytest.raises(InputError):
        Draft(config_file(tmp_path, CONFIG).config).restored({place: 5})
