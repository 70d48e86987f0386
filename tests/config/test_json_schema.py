import json
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from reach.config.json_schema import SCHEMA_PATH, generate
from reach.config.keys import fields_of, table_of
from reach.config.schema import File
from tests.config.samples import each_game

VALIDATOR = Draft202012Validator(generate())


def test_the_shipped_schema_is_valid_and_current():
    Draft202012Validator.check_schema(generate())
    shipped = json.loads(SCHEMA_PATH.read_text(encoding="utf-8"))
    assert shipped == generate(), "call reach.config.json_schema.write() to renew it"


@each_game
def test_the_schema_accepts_a_real_config(game):
    assert VALIDATOR.is_valid(tomllib.loads((game / "reach.toml").read_text(encoding="utf-8")))


@pytest.mark.parametrize(
    ("text", "valid"),
    [
        ("profile.early = { dash = false, body.width = 3 }", True),
        ("profile.early.air_jump = false", True),
        ("jump.hieght = 3", False),
        ("match = [{ role = 'slid' }]", False),
        ("match = [{ layer = 'a' }]", False),
        ("override = [{ tick_rate = 30 }]", False),
    ],
)
def test_the_schema_tells_a_partial_table_from_a_wrong_one(text, valid):
    assert VALIDATOR.is_valid(tomllib.loads(text)) == valid


def test_the_docs_name_every_key():
    docs = Path(__file__).parents[2] / "docs"
    text = "".join(
        (docs / page).read_text(encoding="utf-8") for page in ("config.md", "roles.md", "games.md")
    )
    tables = [File, *filter(None, map(table_of, fields_of(File).values()))]
    keys = {
        key for table in tables for key, field in fields_of(table).items() if not table_of(field)
    }
    assert [key for key in sorted(keys) if f"`{key}`" not in text] == []
