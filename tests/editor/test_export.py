"""`tiled --export-map` with the extension's formats."""

import json

import pytest

from tests.editor.studio import HIGH, LOW, write
from tests.game.kit import tmx, write_game

EARLIER = "an earlier export"


def refusal(studio, source):
    target = write(studio.out / "level.json", EARLIER)
    ended = studio.export("reach-json", source, target)
    assert ended.returncode == 1
    assert target.read_text() == EARLIER
    assert list(studio.out.iterdir()) == [target]
    return ended.stderr


@pytest.mark.parametrize(("format", "options"), [("json", []), ("tmx", ["--embed-tilesets"])])
def test_a_good_level_exports_as_the_built_in_format_does(studio, format, options):
    source = studio.map("très bon.tmx", LOW)
    ours, theirs = studio.out / f"ours.{format}", studio.out / f"theirs.{format}"
    assert studio.export(f"reach-{format}", source, ours, *options).returncode == 0
    assert studio.export(format, source, theirs, *options).returncode == 0
    assert ours.read_bytes() == theirs.read_bytes()


def test_a_broken_level_is_refused_with_the_reason_on_one_line(studio):
    said = refusal(studio, studio.map("cassé.tmx", HIGH, name="porte é 水\n::error::$x"))
    (line,) = [line for line in said.splitlines() if "::error::" in line]
    assert "porte é 水\\n::error::$x" in line
    assert line.endswith("[goal-unreachable]")


def test_an_export_into_another_folder_keeps_the_overrides_of_the_map(studio):
    studio.map("lune é.tmx", HIGH)
    write(studio.out / "reach.toml", "not the config of this map")
    target = studio.out / "terre.json"
    ended = studio.export("reach-json", "../niveaux/lune é.tmx", target, cwd=studio.game / "décor")
    assert ended.returncode == 0, ended.stderr
    assert json.loads(target.read_text())["width"] == 12


def test_a_level_with_a_warning_is_exported_but_not_in_silence(studio):
    with (studio.game / "reach.toml").open("a") as config:
        config.write('[rules]\ngoal-unreachable = "warning"')
    ended = studio.export("reach-json", studio.map("a.tmx", HIGH), studio.out / "a.json")
    assert (ended.returncode, "[goal-unreachable]" in ended.stderr) == (0, True)
    assert (studio.out / "a.json").exists()


def test_an_error_in_another_room_is_printed_and_refuses_nothing(studio):
    write_game({"hall": tmx("@.G ###"), "cave": tmx("@.G ###")}, folder=studio.game)
    ended = studio.export("reach-json", studio.game / "hall.tmx", studio.out / "a.json")
    assert (ended.returncode, ended.stderr.count("in other rooms: cave.tmx")) == (0, 1)


def test_a_map_with_no_config_is_refused(studio):
    (studio.game / "reach.toml").rename(studio.home / "reach.toml")
    assert "reach.toml" in refusal(studio, studio.map("good.tmx", LOW))


def test_a_mistake_in_the_config_is_refused_with_its_line(studio):
    write(studio.game / "reach.toml", "\n[jump]\nhieght = 3")
    assert "reach.toml:3" in refusal(studio, studio.map("good.tmx", LOW))


def test_python_files_in_the_game_are_not_run(studio):
    source = studio.map("good.tmx", LOW)
    for name in ("reach.py", "reach/__init__.py", "reach/__main__.py", "json.py"):
        write(source.parent / name, "raise SystemExit('the game has its own')")
    ended = studio.export("reach-json", source, studio.out / "a.json", cwd=source.parent)
    assert ended.returncode == 0, ended.stderr


def test_a_check_that_takes_too_long_is_stopped_and_refused(studio):
    studio.install("--timeout", "0.2")
    studio.replace_reach("import time; time.sleep(600)")
    assert "more than 0.2 s" in refusal(studio, studio.map("good.tmx", LOW))


PASS = '{"levels": [{"status": "pass", "findings": []}]}'
FAILURES = {
    "raise RuntimeError('out of luck')": "out of luck",
    "pass": "no result",
    "print('{\"levels\": []}')": "no result",
    f"print('{PASS}'); raise SystemExit(2)": "status 2",
    """print('{"levels": [{"status": "inconclusive", "error": "budget", "findings": []}]}')""": (
        "budget"
    ),
}


@pytest.mark.parametrize("code", FAILURES)
def test_a_check_that_fails_is_refused(studio, code):
    studio.replace_reach(code)
    assert FAILURES[code] in refusal(studio, studio.map("good.tmx", LOW))


def test_a_python_that_has_gone_is_refused_with_the_cure(studio):
    studio.set(python=str(studio.home / "gone"))
    assert "reach tiled install" in refusal(studio, studio.map("good.tmx", LOW))


def test_much_output_does_not_stall_the_check(studio):
    studio.replace_reach(f"import sys; sys.stderr.write('x' * 2**22); print(' ' * 2**22, '{PASS}')")
    source = studio.map("good.tmx", LOW)
    assert studio.export("reach-json", source, studio.out / "a.json").returncode == 0


def test_exports_that_name_no_format_work_as_before(studio):
    source = studio.map("broken.tmx", HIGH)
    for name in ("a.json", "a.tmx"):
        assert studio.tiled("--export-map", source, studio.out / name).returncode == 0
