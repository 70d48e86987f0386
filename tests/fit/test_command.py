import json
import tomllib

import pytest
from PIL import Image

from reach.cli import main
from tests import kit
from tests.fit.play import csv_text, play

JUMP = {"speed": 520, "gravity": 1300, "fall_gravity": 2600}
BODY = "[body]\nwidth = 12\nheight = 24\n"


@pytest.fixture(autouse=True)
def rows(tmp_path, monkeypatch):
    """The working folder holds run.csv, and no config."""
    monkeypatch.chdir(tmp_path)
    steps = [(0.3, 0, False), (0.8, 1, False), (1, 1, True)]
    rows = play(kit.settings(jump=JUMP, tick_rate=50), steps)
    (tmp_path / "run.csv").write_text(csv_text(rows))
    return rows


def test_the_output_is_a_config_that_passes_until_it_drifts(tmp_path, capsys):
    assert main(["fit", "run.csv"]) == 0
    toml = capsys.readouterr().out
    assert tomllib.loads(toml)["jump"] == JUMP
    assert "# - no short jump: tap the button once" in toml
    (tmp_path / "reach.toml").write_text(toml + BODY)
    assert main(["fit", "run.csv", "--check"]) == 0
    assert "replays the recording within 0.8 px" in capsys.readouterr().err
    assert main(["fit", "run.csv", "--check", "--set", "jump.speed=+3%", "--format", "json"]) == 1
    out, err = capsys.readouterr()
    assert json.loads(out)["ok"] is False
    assert "[jump]: 1 of 1 jump off by up to" in err


def test_a_level_brings_its_overrides_to_the_check(tmp_path, capsys):
    main(["fit", "run.csv"])
    toml = capsys.readouterr().out.replace("speed = 520", "speed = 400")
    moon = '[[override]]\nlevels = ["moon.tmx"]\njump = { speed = 520 }\n'
    (tmp_path / "reach.toml").write_text(toml + BODY + moon)
    (tmp_path / "moon.tmx").touch()
    assert main(["fit", "run.csv", "--check"]) == 1
    assert "no [[override]] was applied" in capsys.readouterr().err
    assert main(["fit", "run.csv", "--check", "--level", "moon.tmx"]) == 0


def test_json_has_the_settings_in_pixels_whatever_the_units(tmp_path, capsys, rows):
    in_tiles = [row | {"x": row["x"] / 16, "y": -row["y"] / 16} for row in rows]
    (tmp_path / "run.csv").write_text(csv_text(in_tiles, ("tick", "x", "y")))
    units = ["--y-up", "--scale", "16", "--tick-rate", "50"]
    assert main(["fit", "run.csv", *units, "--format", "json"]) == 0
    document = json.loads(capsys.readouterr().out)
    assert document["settings"]["run.speed"] == 180
    assert {key: document["settings"][f"jump.{key}"] for key in JUMP} == JUMP
    assert document["error_px"] < 0.01


def test_the_picture_has_the_recording_and_its_arc(tmp_path):
    assert main(["fit", "run.csv", "--out", "arc.png"]) == 0
    colours = {colour for _, colour in Image.open(tmp_path / "arc.png").getcolors(2**24)}
    assert {(0xF5, 0xD3, 0x27), (0x00, 0x72, 0xB2)} <= colours


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gone.csv"], "gone.csv: cannot read"),
        (["walk.csv"], "walk.csv: no jump in the recording"),
        (["run.csv", "--check"], "no reach.toml found"),
        (["run.csv", "--check", "--level", "gone.tmx"], "gone.tmx: no such file"),
        (["run.csv", "--level", "run.csv"], "--level is for --check"),
    ],
)
def test_what_cannot_be_used_exits_with_2(tmp_path, capsys, rows, arguments, message):
    (tmp_path / "walk.csv").write_text(csv_text(rows[:50]))
    assert main(["fit", *arguments]) == 2
    assert message in capsys.readouterr().err
