import asyncio

import pytest

from reach.tune.project import Source
from tests.cli.game import write
from tests.tune.game import CONFIG, config_file, write_game


def noted(folder, *configs):
    source = Source(write_game(folder) / "flat.tmx")
    for text in configs:
        asyncio.run(source.note_files(config_file(folder, text).config))
    assert source.is_current()
    return source


@pytest.mark.parametrize(
    "text",
    [f'project = "new"\n{CONFIG}', f'{CONFIG}[game]\nstart = "flat.tmx"\nworld = "new"\n'],
    ids=["project", "world"],
)
def test_a_file_that_a_later_config_names_is_followed(tmp_path, text):
    write(tmp_path / "new", "{}")
    source = noted(tmp_path, CONFIG, text)
    write(tmp_path / "new", "{ }")
    assert not source.is_current()


def test_a_project_that_appears_beside_a_map_is_noticed(tmp_path):
    source = noted(tmp_path, CONFIG)
    write(tmp_path / "new.tiled-project", "{}")
    assert not source.is_current()
