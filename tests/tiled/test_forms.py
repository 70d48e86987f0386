import itertools
import random

import pytest

from tests.tiled.forms import PACKERS, SUFFIXES, Form, random_level, save
from tests.tiled.maps import load, summary

PLAINEST = Form("xml", "csv", False, None, None, "type", False)


def loaded(level, form):
    name, files = save(level, form)
    return load(files[name], files, name)


@pytest.mark.parametrize("seed", range(3))
def test_a_random_level_gives_one_result_in_every_form(seed):
    rng = random.Random(seed)
    level = random_level(rng)
    plainest = loaded(level, PLAINEST)
    filled = sum(gid != 0 for row in level["cells"] for gid in row)
    assert sum(len(item.offsets) for item in plainest.items) == filled + len(level["objects"])
    expected = summary(plainest)
    # Each form of the map is paired at random with a form of its tileset and templates.
    maps = list(itertools.product(SUFFIXES, ["csv", "tiles", *PACKERS], [False, True]))
    parts = list(itertools.product([None, *SUFFIXES], repeat=2))
    rng.shuffle(maps)
    for own, others in zip(maps, itertools.cycle(parts), strict=False):
        form = Form(*own, *others, rng.choice(["type", "class"]), rng.random() < 0.5)
        assert summary(loaded(level, form)) == expected, form
