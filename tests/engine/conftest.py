import os
import shutil

import pytest

from tests.engine.godot import GODOT


@pytest.fixture(autouse=True)
def godot_is_installed():
    if not shutil.which(GODOT):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{GODOT} is not installed")
