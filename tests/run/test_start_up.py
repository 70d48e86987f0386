"""What a process imports is most of what a small check costs."""

import sys

from tests.cli.game import CONFIG, GOOD, REPOSITORY, add_level, process, write

HEAVY = "PIL concurrent jinja2 matplotlib rich scipy starlette tomlkit uvicorn watchfiles wcmatch"


def imported_by(code, *arguments):
    script = f"import sys; old = set(sys.modules); {code}; print(*set(sys.modules) - old)"
    done = process(sys.executable, "-c", script, *map(str, arguments), cwd=REPOSITORY)
    assert done.status == 0, done.err
    return set(done.out.splitlines()[-1].split())


def test_nothing_is_imported_before_ctrl_c_can_be_caught():
    assert imported_by("import reach.cli") == {"reach", "reach.version", "reach.cli"}


def test_a_plain_check_imports_no_heavy_library(tmp_path):
    write(tmp_path / "reach.toml", CONFIG)
    level = add_level(tmp_path / "maps/good.tmx", GOOD)
    found = imported_by("from reach.cli import main; assert not main()", "check", level)
    assert "numpy" in found
    assert found.isdisjoint(HEAVY.split())
