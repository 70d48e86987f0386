import ast
from pathlib import Path

import pytest

import reach

PACKAGE = Path(reach.__file__).parent
STAGES = [
    "version errors text files units results",
    "tiled",
    "moves",
    "config",
    "level",
    "motion",
    "space",
    "engines",
    "simulator",
    "search.budget search.columns search.nodes search.seen",
    "search.steps",
    "search.spans",
    "search.edges search.graph",
    "search.sweeps",
    "search.windows",
    "search.explorers",
    "route",
    "analysis",
    "game.holdings",
    "game.rooms",
    "game.scenes",
    "game.triggers",
    "game.work",
    "game.states",
    "game.stories",
    "game.findings",
    "game",
    "compare",
    "fit",
    "report",
    "draw",
    "starter",
    "run",
    "editor",
    "tune",
    "cli",
    "__init__ __main__",
]
RANK = {name: rank for rank, names in enumerate(STAGES) for name in names.split()}


def stage_of(name):
    """Of a dotted name under `reach`, as a list."""
    return next((each for each in (".".join(name[:2]), *name[:1]) if each in RANK), "__init__")


def imports():
    """Each import anywhere in the package: the stage that makes it, and the name that it takes."""
    for path in sorted(PACKAGE.rglob("*.py")):
        stage = stage_of(path.relative_to(PACKAGE).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((stage, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                yield from ((stage, [*node.module.split("."), alias.name]) for alias in node.names)


def test_a_stage_imports_only_those_before_it():
    backwards = {
        (stage, ".".join(name))
        for stage, name in imports()
        if name[0] == "reach" and RANK[stage_of(name[1:])] > RANK[stage]
    }
    assert backwards == set()


@pytest.mark.parametrize(("library", "owner"), [("pytmx", "tiled"), ("matplotlib", "draw")])
def test_only_one_stage_knows_a_library(library, owner):
    assert {stage for stage, name in imports() if name[0] == library} == {owner}
