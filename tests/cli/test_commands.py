from pathlib import Path

import pytest

from tests.cli.game import BROKEN, CONFIG, GOOD, add_level, edit, write

PNG = b"\x89PNG"


def test_render_draws_failing_levels_too_and_fails_only_on_unreadable_ones(reach):
    add_level("maps/far.tmx", BROKEN)
    assert reach("render", "maps/far.tmx", "--out", "out").status == 0
    assert Path("out/far.png").read_bytes().startswith(PNG)
    done = reach("render", "gone.tmx", "maps/good.tmx", "--out", "out", "--format=json")
    assert done.status == 2
    assert [level["picture"] for level in done.json["levels"]] == [None, "out/good.png"]


def test_render_draws_each_map_under_its_own_config(reach):
    for world, speed in (("slow", 120), ("fast", 400)):
        write(f"{world}/reach.toml", CONFIG.replace("120", str(speed)))
        add_level(f"{world}/maps/far.tmx", BROKEN)
    done = reach("render", "slow", "fast", "--out", "out", "--format=json")
    assert done.statuses == {"slow/maps/far.tmx": "fail", "fast/maps/far.tmx": "pass"}


@pytest.mark.parametrize(
    ("to", "x", "slack"), [([], 184, 14), (["--to", "2"], 88, 14), (["--to", "140,48"], 140, 2)]
)
def test_a_route_ends_at_the_goal_an_object_or_a_point(reach, to, x, slack):
    done = reach("route", "maps/good.tmx", "--format=json", *to)
    assert (done.status, done.json["start"]) == (0, [8, 48])
    assert done.json["end"][0] == pytest.approx(x, abs=slack)


def test_a_route_prefers_the_goal_that_can_be_reached(reach):
    add_level("maps/two.tmx", "G#.@..G\n#######")
    done = reach("route", "maps/two.tmx", "--set", "edges.top=wall", "--format=json")
    assert done.json["end"][0] > 80


def test_no_route_exits_1_with_the_findings_reason(reach):
    add_level("maps/far.tmx", BROKEN)
    findings = reach("check", "maps/far.tmx", "--format=json").json["levels"][0]["findings"]
    done = reach("route", "maps/far.tmx")
    assert (done.status, done.out) == (1, "")
    assert findings[0]["miss"]["text"] in done.err
    done = reach("route", "maps/far.tmx", "--to", "300,48", "--format=json")
    assert (done.status, done.json["inputs"]) == (1, None)


def test_a_route_in_an_inconclusive_level_gives_that_reason(reach):
    assert "search.budget" in reach("route", "maps/good.tmx", "--set", "search.budget=1").err


@pytest.mark.parametrize(
    "arguments", [["--to", "99"], ["--to", "nan,1"], ["--to", "exit"], ["--set", "search.budget=1"]]
)
def test_a_route_that_cannot_be_looked_for_exits_2(reach, arguments):
    done = reach("route", "maps/good.tmx", *arguments)
    assert (done.status, done.out) == (2, "")
    assert "Traceback" not in done.err


def test_a_route_in_a_level_without_a_goal_asks_for_a_destination(reach):
    add_level("maps/good.tmx", GOOD.replace("G", "."))
    done = reach("route", "maps/good.tmx")
    assert (done.status, "--to" in done.err) == (2, True)


def test_arc_gives_the_numbers_of_the_formulas(reach):
    sets = ["jump.height=256", "jump.time_to_apex=0.4", "jump.min_height=64"]
    arc = reach("arc", "--format=json", *(f"--set={each}" for each in sets)).json
    expected = {"jump_speed": 1280, "rise_gravity": 3200, "fall_gravity": 3200}
    expected |= {"release_gravity": 12800, "apex": 256, "min_apex": 64, "air_ticks": 48}
    assert {name: arc[name] for name in expected} == expected


def test_arcs_table_is_the_edge_between_gaps_that_pass_and_fail(reach):
    [flat] = [gap for gap in reach("arc", "--format=json").json["gaps"] if gap["rise"] == 0]
    whole = int(flat["gap_tiles"])
    for tiles, status in ((whole, 0), (whole + 1, 1)):
        add_level("maps/good.tmx", f"@.{'.' * tiles}.....G\n##{'.' * tiles}######")
        assert reach("check").status == status


def test_arc_takes_the_tile_size_from_the_first_level_unless_told(reach):
    edit("maps/good.tmx", 'tilewidth="16" tileheight="16"', 'tilewidth="32" tileheight="8"')
    assert "tiles of 32x8 px" in reach("arc").out
    assert reach("arc", "--tile-size=20", "--format=json").json["tile_size"] == [20, 20]
    write("maps/good.tmx", "")
    done = reach("arc")
    assert (done.status, "taking tiles to be 16 px" in done.err) == (0, True)


def test_arc_and_inspect_draw_to_a_file_or_a_folder_and_never_over_a_map(reach):
    assert reach("arc", "--out", "plot.png").status == 0
    assert reach("inspect", "maps/good.tmx", "--out", "pictures").status == 0
    for picture in ("plot.png", "pictures/good-roles.png"):
        assert Path(picture).read_bytes().startswith(PNG)
    assert reach("arc", "--out", "maps/good.tmx").status == 2
    assert Path("maps/good.tmx").read_text().startswith("<map")


def test_inspect_needs_no_config(reach):
    Path("reach.toml").unlink()
    assert "8 solid" in reach("inspect", "maps/good.tmx").out
    assert reach("inspect", "maps/good.tmx", "--format=json").json["tile_size"] == [16, 16]


def test_init_leads_to_a_verdict_and_never_overwrites(reach):
    before = Path("reach.toml").read_text()
    assert reach("init").status == 2
    assert Path("reach.toml").read_text() == before
    Path("reach.toml").unlink()
    assert reach("init").status == 0
    assert reach("check").status == 0


def test_init_takes_the_jump_from_a_godot_script(reach):
    write("player.gd", "const SPEED = 300.0\nconst JUMP_VELOCITY = -400.0\n")
    assert reach("init", "maps", "--from-godot", "player.gd").status == 0
    assert reach("arc", "--config=maps/reach.toml", "--format=json").json["jump_speed"] == 400


def test_a_maps_text_is_no_command_to_a_ci_runner(reach):
    flag = '<properties><property name="::error::x" value="##[group]"/></properties>'
    edit("maps/good.tmx", 'height="16"/>', f'height="16">{flag}</object>')
    listing = reach("inspect", "maps/good.tmx").out
    edit("maps/good.tmx", '"orthogonal"', '"##[group]"')
    refusal = reach("inspect", "maps/good.tmx").err
    for text in (listing, refusal):
        assert "group]" in text and "##[" not in text
        assert not any(line.lstrip().startswith("::") for line in text.splitlines())
