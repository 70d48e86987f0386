import pytest

from reach.errors import InputError
from reach.tune.arcs import curves, dragged, drawn, symmetric
from reach.tune.draft import Draft
from reach.tune.matching import Aim, aims, match, recorded, solved
from tests import kit
from tests.fit.play import csv_text, play, script
from tests.tune.game import CONFIG, config_file

IN_CODE = (
    'integrator = "semi-implicit"\nbody = { width = 12, height = 14 }\nrun = { speed = 200 }\n'
    "jump = { speed = 500, gravity = 1500, min_height = 30 }\n"
    '[profile.other]\nintegrator = "godot"\njump = { speed = 420, max_fall_speed = 250 }'
)


def test_the_arc_is_drawn_full_tapped_and_under_symmetric_gravity():
    settings = kit.settings()
    arc, ghost = (drawn(*curves(each)) for each in (settings, symmetric(settings)))
    assert arc.apex == pytest.approx((0.38 * 180, 96), abs=0.5)
    assert arc.full[-1] == pytest.approx((0.64 * 180, 0), abs=0.1)
    assert max(y for _, y in arc.tap) == pytest.approx(24, abs=0.1)
    assert ghost.full[-1] == pytest.approx((0.76 * 180, 0), abs=0.1)


@pytest.mark.parametrize("text", [CONFIG, IN_CODE], ids=["terms", "code"])
def test_the_apex_and_the_landing_go_where_they_are_dragged(tmp_path, level, text):
    draft = dragged(Draft(config_file(tmp_path, text).config), level, "apex", (50, 70))
    draft = dragged(draft, level, "landing", (85, 0))
    arc = drawn(*curves(draft.config.settings(level)))
    assert (*arc.apex, arc.full[-1][0]) == pytest.approx((50, 70, 85), abs=1)


def test_a_drag_past_the_take_off_leaves_a_small_jump(tmp_path, level):
    draft = dragged(Draft(config_file(tmp_path, CONFIG).config), level, "apex", (-50, -50))
    assert draft.edits == {("jump", "height"): 1, ("jump", "time_to_apex"): 0.03}


@pytest.mark.parametrize("text", [CONFIG, IN_CODE], ids=["terms", "code"])
def test_each_practice_arc_and_profile_is_solved(tmp_path, level, text):
    draft = Draft(config_file(tmp_path, text).config)
    assert [aim.kind for aim in aims(draft.saved)] == [*["practice"] * 4, "profile"]
    for aim in aims(draft.saved):
        assert match(aim, draft, level).score < 90
        assert match(aim, solved(aim, draft, level), level).score >= 99


def test_a_recording_is_solved_to_the_numbers_that_made_it(tmp_path, level):
    content = csv_text(play(kit.settings(), script(0))).encode()
    aim, draft = recorded(content, "run.csv", False, 1), Draft(config_file(tmp_path, CONFIG).config)
    settings = solved(aim, draft, level).config.settings(level)
    found = settings.jump.height, settings.jump.time_to_apex, settings.jump.time_to_fall
    assert (*found, settings.run.speed) == pytest.approx((96, 0.38, 0.26, 180), rel=0.02)


@pytest.mark.parametrize("aim", [Aim("recording", "empty"), Aim("profile", "gone")])
def test_an_arc_that_is_not_there_is_refused(tmp_path, level, aim):
    with pytest.raises(InputError):
        match(aim, Draft(config_file(tmp_path, CONFIG).config), level)
