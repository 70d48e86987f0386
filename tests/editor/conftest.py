import os
import shutil

import pytest

from tests.editor.studio import Studio


@pytest.fixture
def studio(tmp_path):
    if not shutil.which("tiled"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Tiled is not installed")
    return Studio(tmp_path)
