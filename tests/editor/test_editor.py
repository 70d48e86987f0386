"""Saving, exporting and the menu action, in the editor."""

import json
import os
import signal
import sys
import time

import pytest

from reach.cli import main
from tests.editor.studio import HIGH, LOW, PATIENT, REAL, write
from tests.game.kit import door, thing, tmx, write_game

SAVE = 'const map = tiled.open(MAP); goalOf(map).x = 144; tiled.trigger("Save");'
ASK_FOR_THE_REPORT = 'answer = true; tiled.open(MAP); tiled.trigger("ReachCheck");'
EXPORT = """
    try { tiled.mapFormat("reach-json").write(map, OUT); note("exported"); }
    catch (error) { note(error.message); }
"""


def test_saving_lists_the_findings_and_a_double_click_goes_to_the_spot(studio):
    broken, other = studio.map("cassé.tmx", HIGH), studio.map("other.tmx", LOW)
    steps = """
        yield;
        tiled.open(OTHER);
        yield;
        doubleClicks[0]();
        yield;
        const centre = tiled.mapEditor.currentMapView.center;
        note([tiled.activeAsset.fileName, map.selectedObjects[0].id, centre.x, centre.y]);
    """
    seen = studio.edit(SAVE + steps, MAP=broken, OTHER=other)
    ((kind, text),) = seen.issues
    assert kind == "error"
    assert text.startswith("cassé.tmx: ")
    assert "porte é" in text
    ((path, selected, x, y),) = seen.values
    assert (path, selected) == (str(broken), 2)
    assert abs(x - 152) <= 2
    assert HIGH - 2 <= y <= HIGH + 18
    assert 'x="144"' in broken.read_text()


def test_saving_a_room_checks_it_from_its_doors_and_tells_of_the_other_rooms(studio):
    """The cave has no spawn, and its shelf is reached only through the hatch."""
    rooms = {
        "hall": tmx("@DH ###", D=door("cave", "floor"), H=door("cave", "hatch", name="up")),
        "cave": tmx(
            "H.o...... ###...... " + "......... " * 4 + "F.G...... #########",
            H=thing("x", "hatch"),
            F=thing("x", "floor"),
            o=thing("item", "gem"),
        ),
    }
    write_game(rooms, folder=studio.game)
    steps = """
        const named = (map, name) => map.layerAt(1).objects.find((each) => each.name === name);
        const map = tiled.open(CAVE);
        for (const [name, x] of [["gem", 16], ["hatch", 128], ["hatch", 0]]) {
            named(map, name).x = x;
            tiled.trigger("Save");
            note(seen.issues.length);
        }
        named(map, "hatch").name = "trap";
        tiled.trigger("Save");
    """
    seen = studio.edit(steps, CAVE=studio.game / "cave.tmx")
    assert seen.values == [0, 1, 2]
    (kind, lost), (_, mended), _, (last, broken) = seen.issues
    assert (kind, lost.startswith('cave.tmx: pickup "gem" cannot be reached')) == ("error", True)
    assert "no longer applies" in mended
    assert last == "warn"
    assert broken.startswith('cave.tmx: in other rooms: hall.tmx: link "up" leads nowhere')


def test_the_dialog_tells_of_the_other_rooms_once(studio):
    write_game({"hall": tmx("@.G ###"), "cave": tmx("@.G ###")}, folder=studio.game)
    seen = studio.edit(
        'tiled.open(MAP); tiled.trigger("ReachCheck");', MAP=studio.game / "hall.tmx"
    )
    assert seen.dialogs[0]["text"].count("in other rooms: cave.tmx") == 1


def test_a_mended_finding_is_marked_as_stale(studio):
    steps = f'goalOf(map).y = {LOW}; tiled.trigger("Save");'
    seen = studio.edit(SAVE + steps, MAP=studio.map("a.tmx", HIGH))
    (_, found), (kind, stale) = seen.issues
    assert (kind, stale) == ("warn", found.replace("a.tmx: ", "a.tmx: no longer applies: "))


def test_a_save_survives_a_check_that_hangs(studio):
    studio.install("--save-timeout", "0.2")
    studio.replace_reach("import time; time.sleep(600)")
    path = studio.map("a.tmx", LOW)
    seen = studio.edit(SAVE + "note(map.modified);", MAP=path)
    assert "more than 0.2 s" in seen.issues[0][1]
    assert seen.values == [False]
    assert 'x="144"' in path.read_text()


def test_a_map_with_no_config_above_it_is_saved_unchecked(studio):
    studio.replace_reach()
    (studio.game / "reach.toml").unlink()
    assert studio.edit(SAVE, MAP=studio.map("a.tmx", HIGH)).issues == []
    assert studio.runs == 0


def test_the_check_on_save_stays_off_until_it_is_switched_on(studio):
    studio.replace_reach()
    path, switch = studio.map("a.tmx", HIGH), 'tiled.trigger("ReachCheckOnSave");'
    assert studio.edit(switch + SAVE, MAP=path).issues == []
    assert studio.edit(SAVE, MAP=path).issues == []
    assert studio.runs == 0
    assert len(studio.edit(switch + SAVE, MAP=path).issues) == 1


def test_an_export_on_save_is_analysed_once_and_as_the_right_map(studio):
    studio.prefer("[Storage]\nExportOnSave=true")
    studio.replace_reach()
    target = studio.out / "lune.json"
    moon, twin = studio.map("lune.tmx", HIGH, export=target), studio.map("twin.tmx", HIGH)
    steps = """
        goalOf(tiled.open(MOON)).name = "renamed";
        tiled.open(TWIN);
        tiled.trigger("SaveAll");
    """
    assert studio.edit(steps, MOON=moon, TWIN=twin).issues == []
    assert studio.runs == 1
    assert "renamed" in target.read_text()


def test_an_export_from_the_editor_checks_the_unsaved_map(studio):
    target = studio.out / "a.json"
    steps = f"""
        const map = tiled.open(MAP);
        goalOf(map).y = {LOW};
        tiled.trigger("Export");
        goalOf(map).y = {HIGH};
    """
    path = studio.map("a.tmx", HIGH, name="<b>x</b>", export=target)
    seen = studio.edit(steps + EXPORT, MAP=path, OUT=target)
    assert json.loads(target.read_text())["layers"][1]["objects"][0]["name"] == "start"
    assert f'"y":{LOW}' in target.read_text()
    first_line, reason = seen.values[0].splitlines()
    assert first_line == "reach refused the export."  # markup here would make Qt render the rest
    assert "<b>x</b>" in reason
    assert len(seen.issues) == 1


def test_an_export_of_a_map_with_no_known_file_is_refused(studio):
    target = studio.out / "a.json"
    steps = 'tiled.open(OTHER); const map = tiled.mapFormat("tmx").read(MAP);'
    paths = {"MAP": studio.map("a.tmx", LOW), "OTHER": studio.map("lune.tmx", HIGH)}
    seen = studio.edit(steps + EXPORT, OUT=target, **paths)
    assert "own file is unknown" in seen.values[0]
    assert not target.exists()


def test_the_action_checks_the_unsaved_map_and_shows_the_overlay(studio):
    path = studio.map("a.tmx", LOW, name='<img src="x"> & $y\n[z]')
    before = path.read_bytes()
    steps = f'goalOf(tiled.open(MAP)).y = {HIGH}; tiled.trigger("ReachCheck");'
    seen = studio.edit(steps, MAP=path)
    assert '<img src="x"> & $y\\n[z]' in seen.issues[0][1]
    (dialog,) = seen.dialogs
    assert "The level fails." in dialog["text"]
    assert dialog["text"].count("<img") == 1
    assert dialog["picture_width"] > 200
    assert path.read_bytes() == before


@pytest.mark.parametrize("then", ["pass", "time.sleep(60)"], ids=["a launcher", "a browser"])
def test_yes_opens_the_report_in_the_browser_and_frees_the_editor(studio, then):
    log = studio.out / "opened"
    code = f"print(os.getpid(), sys.argv[1], file=open({str(log)!r}, 'w'), flush=True); {then}"
    browser = studio.out.parent / "browser"
    write(browser, f"#!{sys.executable}\nimport os, sys, time\n{code}").chmod(0o755)
    studio.environment["BROWSER"] = str(browser)
    seen = studio.edit(ASK_FOR_THE_REPORT, MAP=studio.map("a.tmx", HIGH))
    process, url = line_in(log).split()
    if then != "pass":
        os.kill(int(process), signal.SIGKILL)  # which fails unless it has outlived the editor
    assert url == (studio.report / "index.html").as_uri()
    assert "porte é" in (studio.report / "index.html").read_text(encoding="utf-8")
    assert len(seen.dialogs) == 1


def test_with_no_browser_the_editor_says_where_the_report_is(studio):
    studio.environment |= dict.fromkeys(("BROWSER", "DISPLAY", "WAYLAND_DISPLAY", "TERM"), "")
    # A busy machine may take longer to find no browser than reach usually waits for one.
    studio.replace_reach(f"import reach.cli.tiled as command; command.BROWSER_WAIT = 12; {REAL}")
    _, refusal = studio.edit(ASK_FOR_THE_REPORT, MAP=studio.map("a.tmx", LOW)).dialogs
    assert "no browser could be started" in refusal["text"]
    assert str(studio.report / "index.html") in refusal["text"]


@pytest.mark.parametrize(
    ("rule", "verdict"),
    [("dead-end", "passes with warnings."), ("nothing-to-reach", "has nothing to reach.")],
)
def test_the_action_does_not_call_a_level_with_a_warning_a_plain_pass(studio, rule, verdict):
    level = {"status": "pass", "findings": [{"rule": rule, "severity": "warning", "message": "m"}]}
    studio.replace_reach(f"print({json.dumps({'levels': [level]})!r})")
    seen = studio.edit(
        'tiled.open(MAP); tiled.trigger("ReachCheck");', MAP=studio.map("a.tmx", LOW)
    )
    assert f"<b>The level {verdict}</b>" in seen.dialogs[0]["text"]


def test_the_action_checks_a_map_that_was_never_saved(studio):
    steps = 'tiled.activeAsset = tiled.mapFormat("tmx").read(MAP); tiled.trigger("ReachCheck");'
    seen = studio.edit(steps, MAP=studio.map("a.tmx", HIGH))
    assert seen.issues[0][1].startswith("untitled: ")
    assert seen.issues[0][1].endswith("[goal-unreachable]")


def test_unsaved_changes_to_a_tileset_are_pointed_out(studio):
    studio.replace_reach("""print('{"levels": [{"status": "pass", "findings": []}]}')""")
    steps = 'tiled.open(TILESET).setProperty("new", 1);'
    tileset = studio.game / "décor" / "rock.tsx"
    seen = studio.edit(steps + SAVE, MAP=studio.map("a.tmx", LOW), TILESET=tileset)
    assert seen.issues == [["warn", "a.tmx: checked without the unsaved changes to rock"]]


def test_with_both_installs_the_project_s_runs_and_only_once(studio):
    project = studio.game / "jeu.tiled-project"
    studio.replace_reach("raise SystemExit('the install of the user')")
    studio.prefer(f"[Scripting]\nEnabledProjects={escaped(project)}")
    (studio.game / "jeu.tiled-session").write_text(json.dumps({"project": project.name}))
    assert main(["tiled", "install", "--project", str(studio.game), *PATIENT]) == 0
    seen = studio.edit(SAVE, project, MAP=studio.map("a.tmx", HIGH))
    ((_, text),) = seen.issues
    assert text.endswith("[goal-unreachable]")


def line_in(log):
    """Nothing waits for the browser, so it may write after the editor has quit."""
    for _ in range(600):
        if log.exists() and (text := log.read_text()).endswith("\n"):
            return text
        time.sleep(0.1)
    pytest.fail("the browser was not started")


def escaped(path):
    """As Qt writes text in an INI file."""
    return "".join(char if char in "/.-_" else f"\\x{ord(char):x}" for char in str(path))
