"""The commands, on a game."""

import json
import os
import pickle
import subprocess
from pathlib import Path

import pytest

from reach.config.load import load_config
from reach.game.work import tasks
from reach.run import rooms
from reach.search.budget import OutOfBudget
from tests.game.kit import BOOTS, door, gate, item, thing, tmx, write_game

# The crypt lies up a cliff of 3 tiles, which needs the boots.
ROOMS = {
    "cave": tmx("...... .....D ....## ....## b.@.## ######", D=door("crypt"), b=item("boots")),
    "crypt": tmx("@.. ###"),
    "lair": tmx("..G ###"),
}
WORLD = {"crypt": (0, 0), "lair": (3, 0)}


@pytest.fixture
def game():
    write_game(ROOMS, BOOTS, WORLD)


def test_json_has_the_game(reach, game):
    done = reach("check", "--format=json")
    assert (done.status, done.json["game"]) == (0, {"finishable": True, "order": [["boots"]]})


@pytest.mark.parametrize("form", ["text", "json", "github", "sarif", "junit", "markdown"])
def test_every_format_carries_the_new_findings(reach, form):
    write_game({"a": tmx("@.D ###", D=door("<b>\n::x")), "b": tmx("@.G ###")})
    done = reach("check", "--format", form)
    assert done.status == 1
    assert "link-broken" in done.out
    assert "room-unreachable" in done.out
    assert "\n::x" not in done.out


def test_a_baseline_knows_them(reach):
    write_game({"a": tmx("@GD ###", D=door("nowhere")), "b": tmx("@.. ###")})
    assert reach("check", "--write-baseline", "known.json").status == 0
    assert reach("check", "--baseline", "known.json").status == 0


def test_an_editors_copy_is_checked_from_the_rooms_entrances(reach, game):
    Path(".copy.tmx").write_text(tmx("#### .#.G ####"))
    done = reach("check", ".copy.tmx", "--as", "lair.tmx", "--format=json")
    [level] = done.json["levels"]
    assert (level["path"], level["status"]) == ("lair.tmx", "fail")
    assert reach("check", "lair.tmx").status == 0


def test_a_room_that_passes_tells_of_errors_in_the_others(reach):
    write_game({"a": tmx("@.G ###"), "b": tmx("@.. ###")})
    done = reach("check", "a.tmx")
    assert (done.status, "in other rooms: b.tmx: the room cannot be entered" in done.out) == (
        0,
        True,
    )
    assert "in other rooms" not in reach("check").out


def test_a_changed_room_brings_in_all_the_others(reach, game):
    assert len(reach("check", "--changed", "lair.tmx", "--format=json").json["levels"]) == 3


def test_only_the_edited_room_is_searched_again(reach, game, monkeypatch):
    assert reach("check").status == 0
    searched, real = [], tasks.run
    monkeypatch.setattr(tasks, "run", lambda task: searched.append(task.scene) or real(task))
    assert (reach("check").status, searched) == (0, [])
    Path("cave.tmx").write_text(ROOMS["cave"].replace('x="32"', 'x="48"'))
    assert reach("check", "--jobs", "1").status == 0
    assert {scene.view.level.bounds for scene in searched} == {(0, 0, 96, 96)}


def test_only_the_edited_room_is_read_again(reach, game, monkeypatch):
    first = reach("check", "--format=json").json
    read, real = [], rooms.load
    monkeypatch.setattr(rooms, "load", lambda path, *rest: read.append(path) or real(path, *rest))
    Path("lair.tmx").write_text(ROOMS["lair"] + "\n")
    assert (reach("check", "--format=json").json, read) == (first, [Path("lair.tmx")])


def test_a_room_is_read_again_when_anything_that_it_came_from_changes(reach):
    room = tmx("@.D ###", D=thing("door"))
    start, end = room.index("<tileset"), room.index("</tileset>") + len("</tileset>")
    Path("t.tsx").write_text(tiles := room[start:end].replace(' firstgid="1"', ""))
    room = f'{room[:start]}<tileset firstgid="1" source="t.tsx"/>{room[end:]}'
    write_game({"a": room, "b": tmx("@.G ###")})
    assert reach("check").status == 1  # the door has no map, until its class gives it one
    member = {"name": "map", "type": "string", "value": "b"}
    door_class = {"name": "door", "type": "class", "useAs": ["object"], "members": [member]}
    Path("g.tiled-project").write_text(json.dumps({"propertyTypes": [door_class]}))
    assert reach("check").status == 0
    Path("t.tsx").write_text(tiles.replace('"solid"', '"hazard"'))
    assert reach("check").status == 1
    Path("t.tsx").write_text(tiles)
    assert reach("check").status == 0
    Path("reach.toml").write_text(Path("reach.toml").read_text().replace('"$map"', '"$level"'))
    assert reach("check").status == 1


def test_a_cached_room_cannot_call_a_function(reach, game, monkeypatch):
    class Call:
        def __reduce__(self):
            return os.mkdir, ("called",)

    with monkeypatch.context() as patched:
        patched.setattr("reach.run.readings.pickle.dumps", lambda *_, d=pickle.dumps: d(Call()))
        assert reach("check", "--jobs", "1").status == 0
    assert (reach("check", "lair.tmx").status, Path("called").exists()) == (0, False)


def test_the_route_goes_from_start_to_finish(reach, game):
    route = reach("route", "--format=json").json
    steps = [step for leg in route["legs"] for step in leg["then"]]
    assert steps == ['get "boots"', 'take "door" to crypt.tmx', "cross into lair.tmx"]
    assert [leg["level"] for leg in route["legs"]][:3] == ["cave.tmx", "cave.tmx", "crypt.tmx"]
    assert route["legs"][1]["start"] == pytest.approx(route["legs"][0]["end"], abs=1e-3)
    assert route["legs"][2]["start"] == route["legs"][1]["inputs"][-1]["link_to"]
    assert "then cross into lair.tmx" in reach("route", "cave.tmx").out
    assert reach("route", "crypt.tmx", "--to", "30,10").status == 0
    assert reach("route", "--set", "air_jump.0.height=1").status == 1


def test_a_route_may_die(reach):
    level = "......R.. " * 4 + "@.....R.G ##..##### ##..##### ##..##### ##.k..^## #########"
    write_game({"a": tmx(level, k=item("red"), R=gate("red"))}, game=None)
    assert "then die" in reach("route", "a.tmx").out


def test_a_leg_that_does_not_replay_is_no_pass(reach, game, monkeypatch):
    monkeypatch.setattr("reach.route.pilot.Pilot.fly", lambda *_: None)
    done = reach("check", "--jobs", "1", "--format=json")
    assert (done.status, done.json["game"]["finishable"]) == (2, None)


def test_a_story_that_runs_out_of_budget_when_it_is_played_again_is_no_crash(
    reach, game, monkeypatch
):
    def exhaust(*_):
        raise OutOfBudget

    monkeypatch.setattr("reach.game.stories.playthrough.Legs", exhaust)
    done = reach("route")
    assert (done.status, "raise search.budget" in done.err) == (2, True)
    assert reach("diff", "--set", "jump.height=52").status == 0


def test_diff_says_what_needs_other_flags_now(reach, game):
    done = reach("diff", "--set", "jump.height=52", "--out", "out")
    assert done.status == 0
    assert 'crypt.tmx can now be entered without "boots"' in done.out
    assert {file.stem for file in Path("out").iterdir()} == {"crypt", "lair", "summary", "index"}
    assert "crypt.png" in Path("out/index.html").read_text(encoding="utf-8")


def test_diff_draws_a_level_that_has_flags(reach):
    write_game(
        {"a": tmx("....R. ....RG ....## k.@.## ######", k=item("red"), R=gate("red"))}, game=None
    )
    assert reach("diff", "--set", "jump.height=20", "--out", "out").status == 1
    assert Path("out/a.png").exists()


def test_diff_reads_the_old_game_from_git(reach, game):
    for command in ("init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm a"):
        subprocess.run(["git", *command.split()], check=True)
    Path("all.world").write_text(Path("all.world").read_text().replace("48", "64"))
    done = reach("diff", "--since", "HEAD", "--format=json")
    assert done.status == 1
    assert (done.json["old_game"]["finishable"], done.json["game"]["finishable"]) == (True, False)


def test_limits_respects_a_sequence_break(reach):
    early = thing("forbidden", unless="boots")
    level = tmx("...... ....TG ....## ....## b.@.## ######", T=early, b=item("boots"))
    write_game({"a": tmx("@D ##", D=door("b")), "b": level}, BOOTS)
    found = reach("limits", "--vary", "jump.height=40..60", "--step", "30", "--format=json").json
    assert found["above"]["path"] == "b.tmx"
    assert 40 <= found["max"] < 48


def test_a_setting_of_one_flag_can_be_set_and_varied(reach, game):
    done = reach("diff", "--set", "flag.boots.air_jump.0.height=-90%")
    assert (done.status, 'change with "boots": air_jump.0.height 40 -> 4' in done.out) == (1, True)
    assert reach("check", "--set", "flag.bots.run.speed=1").err.count("did you mean boots") == 1
    assert "vary flag.boots.air_jump.0.height" in reach("limits", "--vary=air_jump.0.height").err
    assert "flag.boots.air_jump.0.height" in reach("check", "--set", "air_jump.0.height=9").err


def test_limits_varies_an_ability(reach, game):
    vary = "--vary", "flag.boots.air_jump.0.height=4..40", "--step", "100"
    found = reach("limits", *vary, "--format=json").json
    assert found["min"] == pytest.approx(8, abs=1)  # the cliff is 48 px high, and the jump 40
    assert "px too high from the ledge at tile" in found["below"]["reason"]


def test_a_godot_test_of_a_game_is_refused_with_the_reason(reach, game):
    done = reach("route", "--format=godot")
    assert (done.status, "--format json" in done.err) == (2, True)


def test_init_finds_the_world_and_the_doors(reach, game):
    Path("reach.toml").unlink()
    assert reach("init").status == 0
    config = load_config(Path("reach.toml"))
    assert (config.game.start, config.game.world) == ("cave.tmx", "all.world")
    assert [(m.role, m.map) for m in config.settings().match[:1]] == [("link", "$map")]
    assert reach("check", "--set", "jump.height=60").status == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[flag.bots]\nrun = { speed = 1 }", 'flag.bots: it is the layer of the flag "bots"'),
        ("[flag.boots]\nrun = { sped = 1 }", "did you mean speed"),
        ("hubs = 3", "game.hubs: expected"),
    ],
)
def test_a_bad_config_is_refused(reach, text, message):
    write_game(ROOMS, text)
    done = reach("check")
    assert done.status == 2
    assert message in done.err


def test_a_door_to_another_map_needs_a_game(reach):
    write_game(ROOMS, game=None, first='[[match]]\nrole = "link"\nmap = "$map"\n')
    assert "needs a [game]" in reach("check").err


@pytest.mark.parametrize("more", [".", "C"])
def test_a_route_begins_at_the_spawn_that_gets_there(reach, more):
    write_game({"a": tmx(f"######## @{more}G#@.FG ########", F=thing("forbidden"))}, game=None)
    findings = reach("check", "--format=json").json["levels"][0]["findings"]
    [number] = [each["object_id"] for each in findings if each["rule"] == "forbidden-reachable"]
    assert reach("route", "a.tmx", "--to", str(number), "--format=json").json["start"] == [72, 32]


def test_no_route_is_explained_by_its_own_finding_and_the_lock_before_it(reach):
    a = tmx("o....D " + "...... " * 5 + "@..... ######", o=item(""), D=door("b"))
    write_game({"a": a, "b": tmx("@oG ###", o=item(""))})
    lines = reach("route").err.splitlines()[:-1]
    assert [(line[:5], line.rpartition(" ")[2]) for line in lines] == [
        ("a.tmx", "[room-unreachable]"),
        ("b.tmx", "[goal-unreachable]"),
    ]
    assert "too high" in reach("route", "a.tmx", "--to", "40,0").err


@pytest.mark.parametrize(
    ("room", "reason"),
    [("b", 'cannot be passed without "red"'), ("a", "px too high from the ledge at tile")],
)
def test_a_route_to_a_switch_says_why_there_is_none(reach, room, reason):
    legend = {"s": thing("switch", gives="red"), "D": door("b", when="red")}
    first = tmx(".s.. .#.. .#.. .#.. .#.. @#DG ####".replace("@#DG", "G#D@"), **legend)
    write_game({"a": first, "b": tmx("@s ##", **legend)})
    ran = reach("route", f"{room}.tmx", "--to=2")
    assert (ran.status, reason in ran.err) == (1, True)


def test_a_hub_that_levels_leaves_out_is_checked_too(reach):
    Path("hubs").mkdir()
    shop = tmx("@.D.E #####", D=door("../a.tmx"), E=door("nowhere"))
    rooms = {"a": tmx("G.@.D #####", D=door("hubs/shop.tmx")), "hubs/shop": shop}
    write_game(rooms, game='hubs = ["hubs/*.tmx"]')
    assert reach("check", "--format=json").statuses == {"a.tmx": "pass", "hubs/shop.tmx": "fail"}


def test_the_cache_minds_a_map_that_only_the_world_lists(reach):
    Path("art").mkdir()
    write_game({"a": tmx("@.G ###"), "art/sky": tmx(".")}, world={"a": (0, 0), "art/sky": (9, 0)})
    assert reach("check").status == 0
    Path("art/sky.tmx").unlink()
    assert reach("check").status == 2


def test_a_room_keeps_its_override_while_limits_varies_the_key(reach):
    rooms = {"a": tmx("@.D ###", D=door("b")), "b": tmx("...G ..## ..## ..## @.## ####")}
    write_game(rooms, "[[override]]\nlevels = ['b.tmx']\njump.height = 72\n")
    found = reach("limits", "--vary=jump.height=40..44", "--step=10", "--jobs=1", "--format=json")
    assert [level["above"]["outcome"] for level in found.json["levels"]] == ["safe"]


@pytest.mark.usefixtures("game")
def test_a_room_of_a_game_that_has_no_verdict_names_no_picture(reach):
    Path("lair.tmx").write_text("<map")
    levels = reach("render", "--out=o", "--format=json").json["levels"]
    assert [level["picture"] for level in levels] == [None] * 3
