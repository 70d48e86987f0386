"""What users' scripts rest on. These lists may grow; nothing may leave them."""

import re
import sys

import pytest
import pytmx

import reach as api
from tests.cli.game import BROKEN, CONFIG, DEAD_END, add_level, edit, process, write

COMMON = "--config --set --profile --format --jobs --no-cache"
FLAGS = {
    "check": f"{COMMON} --strict --out --watch --baseline --write-baseline --as --changed",
    "render": f"{COMMON} --out",
    "diff": f"{COMMON} --to --since --out",
    "limits": f"{COMMON} --vary --out",
    "route": f"{COMMON} --to",
    "arc": f"{COMMON} --out --tile-size",
    "inspect": f"{COMMON} --out",
    "init": "--from-godot",
    "tiled": "install uninstall",
}
FIELDS = {
    "check": {
        "": "version ok levels",
        "levels": "path status error ledges targets findings jumps tightest_jump notes",
        "levels ledges": "id points reachable finishes trap",
        "levels targets": "role name object_id bounds reachable assumes tightest_jump",
        "levels findings": "rule severity message x y object_id tile name line miss",
        "levels findings miss": "kind text take_off closest needed shortfall",
        "levels jumps": "start end window_ticks window_ms",
    },
    "render maps/good.tmx --out out": {"": "version levels", "levels": "path status error picture"},
    "diff --set run.speed=20": {
        "": "version ok levels",
        "levels": "path change lost gained new_findings fixed_findings",
    },
    "limits maps/good.tmx --vary body.width": {
        "": "version key value min max levels",
        "levels": "path min max",
    },
    "route maps/good.tmx": {
        "": "version start end inputs jumps",
        "inputs": "ticks move press release",
    },
    "arc": {
        "": "version jump_speed rise_gravity fall_gravity release_gravity apex min_apex air_ticks "
        "rise_ticks distance tile_size gaps",
        "gaps": "rise rise_tiles gap gap_tiles",
    },
    "inspect maps/good.tmx": {
        "": "version path bounds tile_size count roles layers classes names tilesets properties "
        "places unused",
    },
}


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_keeps_its_flags(reach, command):
    assert set(re.findall(r"[\w-]+", reach(command, "--help").out)) >= set(FLAGS[command].split())


@pytest.mark.parametrize("command", FIELDS)
def test_a_command_keeps_its_json_fields(reach, command):
    add_level("maps/far.tmx", BROKEN)
    document = reach(*command.split(), "--format=json").json
    assert document["version"] == 1
    for trail, names in FIELDS[command].items():
        records = [document]
        for key in trail.split():
            values = [record[key] for record in records]
            records = [each for v in values for each in (v if isinstance(v, list) else [v])]
        assert records
        assert all(record.keys() >= set(names.split()) for record in records)


def test_the_package_keeps_its_names():
    names = {"check", "Report", "InputError", "__version__"}
    names |= {"LevelResult", "Finding", "Ledge", "Target", "Jump", "Miss"}
    assert set(api.__all__) == names
    assert all(getattr(api, name) for name in names)


def test_importing_the_package_loads_no_library():
    script = "import reach, sys; print(sorted({'numpy', 'msgspec'} & set(sys.modules)))"
    assert process(sys.executable, "-c", script).out == "[]\n"


def test_the_api_reports_what_the_command_prints(reach):
    add_level("maps/far.tmx", BROKEN)
    report = api.check()
    assert (report.ok, bool(report)) == (False, False)
    assert [level.status for level in report.levels] == ["fail", "pass"]
    assert f"{report}\n" == reach("check").out


def test_the_api_takes_paths_settings_profiles_and_baselines(reach, game):
    far, pit = add_level("maps/far.tmx", BROKEN), add_level("maps/pit.tmx", DEAD_END)
    other = write("other.toml", f"{CONFIG}[profile.fast.run]\nspeed = 400\n")
    reach("check", "--write-baseline", "known.json")
    assert api.check("maps/good.tmx").ok
    assert api.check([far], settings={"run.speed": 400}, cache=False).ok
    assert api.check(far, config=other, profile="fast").ok
    assert api.check(game / "maps", baseline="known.json").ok
    assert (api.check(pit).ok, api.check(pit, strict=True).ok) == (True, False)


def test_the_api_raises_for_a_config_and_reports_for_a_level():
    with pytest.raises(api.InputError, match="height"):
        api.check(settings={"jump.hieght": 1})
    with pytest.raises(api.InputError, match="above the jump's height"):
        api.check(settings={"jump.min_height": 500})
    report = api.check("gone.tmx")
    assert (report.ok, report.levels[0].status) == (False, "error")
    assert "cannot read the map" in str(report)


def test_the_api_takes_maps_that_pytmx_has_loaded():
    add_level("maps/far.tmx", BROKEN)
    good, far = pytmx.TiledMap("maps/good.tmx"), pytmx.TiledMap("maps/far.tmx", invert_y=False)
    assert api.check(good).ok
    assert api.check([far, "maps/good.tmx"]) == api.check()


def test_a_pytmx_map_that_differs_from_its_file_gets_no_verdict():
    dug, moved, stale = (pytmx.TiledMap("maps/good.tmx") for _ in range(3))
    dug.layers[0].data[3][0] = 0
    moved.get_object_by_id(1).x += 16
    for held in (dug, moved):
        with pytest.raises(api.InputError, match=r"good\.tmx: its tiles or objects differ"):
            api.check(held)
    edit("maps/good.tmx", 'type="goal"', 'type="tree"')
    with pytest.raises(api.InputError, match="differ"):
        api.check(stale)
    with pytest.raises(api.InputError, match="not loaded from a file"):
        api.check(pytmx.TiledMap())
    with pytest.raises(TypeError, match="not int"):
        api.check(3)
