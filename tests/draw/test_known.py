from pathlib import Path

from reach.draw.style import RED
from tests.cli.conftest import game, reach  # noqa: F401
from tests.cli.game import add_level
from tests.draw.pixels import coloured, decoded

OUT_OF_REACH = """
    ....G.......
    ............
    ............
    ............
    ............
    @..........o
    ############
"""


def test_only_a_finding_that_is_new_is_drawn_red(reach):  # noqa: F811
    def has_red(*options):
        reach("check", "--out", "out", *options)
        below_the_heading = decoded(Path("out/good.png").read_bytes())[72:]
        return coloured(below_the_heading, RED).any()

    add_level("maps/good.tmx", OUT_OF_REACH)
    assert has_red()
    assert not has_red("--write-baseline", "known.json")
    assert not has_red("--baseline", "known.json")
    add_level(
        "maps/good.tmx",
        OUT_OF_REACH.replace("G.......", "G......o").replace(".o\n    #", "..\n    #"),
    )
    assert has_red("--baseline", "known.json")
