import codecs
import os
import sys

import pytest

from reach.errors import InputError
from reach.motion.physics import derive_physics
from reach.tune.export import godot_exports, gravity_and_velocity
from reach.tune.tuning import Tuning
from tests import kit
from tests.tune.game import CONFIG, config_file, moved

EDITED = (
    CONFIG.replace("height = 40 ", "height = 52.5 ")
    .replace("width = 12, height = 14", "width = 10, height = 14, step_height = 2")
    .replace("release_cut = 0.5\n", "release_cut = 0.5\ntime_to_fall = 0.2\n")
)
AS_SAVED = {
    "plain": str.encode,
    "by Notepad": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
}


def save(file, level, **values):
    return file.save(moved(file, level, **values).edits, [level])


@pytest.mark.parametrize("encode", AS_SAVED.values(), ids=AS_SAVED)
def test_save_changes_only_the_moved_keys(tmp_path, level, encode):
    file = config_file(tmp_path, encode(CONFIG))
    save(
        file, level, jump__height=52.5, body__width=10, body__step_height=2, jump__time_to_fall=0.2
    )
    assert file.path.read_bytes() == encode(EDITED)


@pytest.mark.parametrize(
    "jump",
    [
        "jump = { height = 40, time_to_apex = 0.3 }  # inline\n",
        "jump.height = 40  # dotted\ntick_rate = 60\njump.time_to_apex = 0.3\n",
        '["jump"]\n  "height" = 4_0  # quoted\n  time_to_apex = 3e-1',
        "[jump]\nspeed = 1\ngravity = 1\n[[override]]\nlevels = '*'\n"
        "[override.jump]\nheight = 40  # own\ntime_to_apex = 0.3\n\n"
        "[[match]]\nrole = 'solid'\n[[override]]\nlevels = 'b'\nrun.speed = 3\n",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_any_layout_takes_old_and_new_keys(tmp_path, level, jump, newline):
    text = f"body = {{ width = 12, height = 14 }}\nrun.speed = 120\n{jump}".replace("\n", newline)
    saved = save(config_file(tmp_path, text), level, jump__height=50, jump__coyote_time=1 / 7)
    found, after = saved.config.settings(level).jump, saved.path.read_bytes().decode()
    assert (found.height, found.coyote_time) == (50, 1 / 7)
    assert text[text.index("#") :].splitlines()[0] in after
    assert "\n" not in after.replace(newline, "")
    assert len(set(text.splitlines()) - set(after.splitlines())) == 1


def test_a_file_that_changed_meanwhile_is_left_alone(tmp_path, level):
    file = config_file(tmp_path, CONFIG)
    file.path.write_text(CONFIG + "# mine\n")
    with pytest.raises(InputError, match="has changed since"):
        save(file, level, run__speed=1)
    assert file.path.read_text() == CONFIG + "# mine\n"


@pytest.mark.skipif(sys.platform == "win32", reason="links and modes are Unix's")
def test_a_linked_config_stays_a_link_and_keeps_its_mode(tmp_path, level):
    file = config_file(tmp_path, CONFIG)
    real = file.path.rename(tmp_path / "shared.toml")
    real.chmod(0o640)
    file.path.symlink_to(real)
    save(file, level, run__speed=77)
    assert os.path.islink(file.path) and real.stat().st_mode & 0o777 == 0o640  # noqa: PTH114
    assert "speed = 77" in real.read_text()


def test_the_exports_hold_the_same_jump():
    jump = {"speed": 400, "gravity": 800, "fall_multiplier": 4, "release_cut": 0.4}
    physics = derive_physics(kit.settings(jump=jump))
    assert godot_exports(physics).splitlines() == [
        "@export var move_speed: float = 180.0",
        "@export var jump_height: float = 100.0",
        "@export var jump_time_to_peak: float = 0.5",
        "@export var jump_time_to_descent: float = 0.25",
        "@export var release_cut: float = 0.4",
    ]
    assert gravity_and_velocity(physics).splitlines()[1:] == [
        "run_speed = 180.0",
        "jump_velocity = -400.0",
        "gravity = 800.0",
        "fall_gravity = 3200.0",
        "release_cut = 0.4",
    ]


def test_another_kind_of_release_is_exported_as_the_cut_with_the_same_tap():
    physics = derive_physics(kit.settings(jump={"height": 100, "gravity": 800, "min_height": 25}))
    assert "release_cut: float = 0.5  # a tap is as high" in godot_exports(physics)
    assert "release_gravity = 3200.0" in gravity_and_velocity(physics)


def test_numbers_that_leave_another_level_with_no_settings_are_not_saved(tmp_path, level):
    text = CONFIG + '[[override]]\nlevels = "b.tmx"\njump = { min_height = 30 }\n'
    file = config_file(tmp_path, text)
    with pytest.raises(InputError, match=r"not saved: .*30 is above the jump's height of 20"):
        file.save(moved(file, level, jump__height=20).edits, [level, tmp_path / "b.tmx"])
    assert file.path.read_text() == text


OWN = '[[override]]\nlevels = "a.tmx"\njump.height = 56\n'
OTHER = OWN.replace("a.tmx", "b.tmx")
AIR = "[[air_jump]]\nheight = 20\n"
HEIGHT = ("override", 0, "jump", "height")


@pytest.mark.parametrize(
    ("old", "new", "place", "is_kept"),
    [
        (OWN, OWN.replace("56", "57") + OTHER, HEIGHT, True),
        (OWN, OTHER + OWN, HEIGHT, False),
        (OWN, OWN.replace("56", "57") + OWN, HEIGHT, False),
        (OWN, "", HEIGHT, False),
        (AIR, AIR + OTHER, ("air_jump", 0, "height"), True),
        (AIR, AIR.replace("20", "30") + AIR, ("air_jump", 0, "height"), False),
        ("[flag.b]\njump.height = 50\n", "", ("flag", "b", "jump", "height"), False),
        ("[dash]\nspeed = 300\ntime = 0.2\n", "", ("dash", "speed"), False),
    ],
)
def test_a_reload_drops_only_numbers_that_lost_their_place(
    tmp_path, level, old, new, place, is_kept
):
    tuning = Tuning(config_file(tmp_path, CONFIG + old), level)
    tuning.take(tuning.draft.restored({place: 70, ("run", "speed"): 150}))
    dropped = tuning.restore(tuning.edits, config_file(tmp_path, CONFIG + new))
    assert dropped == ([] if is_kept else [place])
    assert tuning.draft.edits == {("run", "speed"): 150} | ({place: 70} if is_kept else {})


def test_numbers_are_kept_beside_a_set_that_names_a_flag(tmp_path, level):
    file = config_file(tmp_path, CONFIG + "[flag.b]\njump.height = 50\n", ["flag.b.jump.height=60"])
    tuning = Tuning(file, level)
    tuning.take(moved(file, level, run__speed=150))
    assert tuning.restore(tuning.edits) == []
    assert tuning.described()["edits"][0]["before"] == 120


def test_tables_of_two_lists_stay_interleaved_under_their_comments(tmp_path, level):
    match = '[[match]]\nrole = "solid"\n'
    tables = [match, OTHER, match, '[[override]]\nlevels = "a.tmx"\n', match]
    tables += ["[override.jump]\nheight = 44\n", match]
    text = CONFIG + "".join(f"\n# Table {n}\n{table}" for n, table in enumerate(tables))
    file = save(config_file(tmp_path, text), level, jump__height=45, jump__coyote_time=0.1)
    assert file.path.read_text() == text.replace("44\n", "45\ncoyote_time = 0.1\n")


def test_numbers_that_a_flag_cannot_go_with_are_not_saved(tmp_path, level):
    file = config_file(tmp_path, CONFIG + OWN + "[flag.b]\njump.min_height = 30\n")
    with pytest.raises(InputError, match=r"not saved: .*30 is above the jump's height of 25"):
        save(file, level, jump__height=25)
    assert save(file, level, jump__height=35).config.settings(level).jump.height == 35


def test_a_key_in_a_table_that_only_a_set_gives_is_refused_with_the_cure(tmp_path, level):
    file = config_file(tmp_path, CONFIG, ["dash.speed=300", "dash.time=0.2"])
    with pytest.raises(InputError, match=r"only --set gives \[dash\]; write that table"):
        save(file, level, dash__count=2)
