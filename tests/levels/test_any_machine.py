"""A designer's laptop and the CI server have to agree, whatever their processors."""

import os

import numpy as np
import pytest

from reach.space.intervals import order_of
from tests.cli.game import COMMAND, process
from tests.levels.bundled import FOLDER


def test_results_depend_on_neither_vector_instructions_nor_hashes():
    found = np.show_config("dicts")["SIMD Extensions"].get("found", [])
    one, other = (
        process(
            *(*COMMAND, "check", FOLDER / "precision/spire.tmx", "--no-cache", "--format", "json"),
            env=os.environ | {"NPY_DISABLE_CPU_FEATURES": " ".join(off), "PYTHONHASHSEED": seed},
        )
        for off, seed in (([], "1"), (found, "2"))
    )
    assert one.status == 0
    assert one.out == other.out


@pytest.mark.parametrize("count", [0, 50, 5000])
def test_equal_values_keep_their_order(count):
    values = np.random.default_rng(count).integers(-9, 9, count) / 2
    assert order_of(values).tolist() == sorted(range(count), key=values.__getitem__)
