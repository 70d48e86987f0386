"""What the first release wrote, for two bundled levels and a jump of 40 px, still holds."""

import json
import shutil
from pathlib import Path

import pytest

from tests.levels.bundled import FOLDER

RELEASED = Path(__file__).with_name("released")
CHECK = ("check", "--set", "jump.height=40")


@pytest.fixture(autouse=True)
def _released_game(game):
    shutil.copytree(RELEASED, game, dirs_exist_ok=True)
    for name in ("gaps.tmx", "tower.tmx", "tiles.tsx", "tiles.png"):
        shutil.copy(FOLDER / name, game)


def fields(value, path=""):
    if isinstance(value, dict):
        for name, inner in value.items():
            yield f"{path}.{name}"
            yield from fields(inner, f"{path}.{name}")
    elif isinstance(value, list):
        for inner in value:
            yield from fields(inner, path)


def test_its_config_and_baseline_open_whole(reach):
    assert reach(*CHECK).status == 1
    outcome = reach(*CHECK, "--baseline", "baseline.json")
    assert (outcome.status, outcome.err) == (0, "")


def test_its_json_keeps_its_fields_and_verdicts(reach):
    old = json.loads((RELEASED / "check.json").read_text())
    new = json.loads(reach(*CHECK, "--format", "json").out)
    assert set(fields(old)) <= set(fields(new))
    assert [level["ledges"] for level in new["levels"]] == [
        level["ledges"] for level in old["levels"]
    ]
