import os

import pytest

from tests.engine.install import VERSIONS, install, is_installed


@pytest.fixture(scope="session")
def _engines():
    """Outside CI, no test downloads an engine."""
    if not (os.environ.get("CI") or all(map(is_installed, VERSIONS))):
        pytest.skip("the real engines are not installed; run python -m tests.engine --install")
    for engine in VERSIONS:
        install(engine)
