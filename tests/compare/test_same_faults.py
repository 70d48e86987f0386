"""Which findings `diff` and a baseline take for the ones that were there before."""

import reach
from reach.compare.change import compare
from tests.compare.game import CONFIG, FLAT, GATED, tmx

TWO_SPAWNS = """
    ###########
    .....#..o..
    .....#.....
    .....#.....
    .@...#..@..
    ###########
"""


def test_a_fault_known_from_one_spawn_is_new_from_another(game):
    game.draw(a=TWO_SPAWNS)
    game.run("check --write-baseline known.json")
    for height, status in ((50, 0), (4, 1)):
        assert game.run(f"diff --set jump.height={height}") == status
        assert game.run(f"check --baseline known.json --set jump.height={height}") == status


def test_an_endless_fall_stays_known_though_it_leaves_the_map_elsewhere(game):
    game.write("reach.toml", f'{CONFIG}edges.bottom = "open"\nrules.endless-fall = "error"\n')
    game.draw(
        a="\n".join(["." * 16] * 2 + [".@......G.......", "###########....."] + ["." * 16] * 3)
    )
    [was], [now] = (
        game.json(f"check --set run.speed={speed}")["levels"][0]["findings"] for speed in (180, 200)
    )
    assert was["x"] != now["x"]
    assert game.outcomes("--set run.speed=200") == {"a": "same"}


def test_a_second_broken_link_is_new_though_neither_has_an_id(game):
    link = '[[place]]\nrole = "link"\nbox = [{}, 32, 16, 16]\nmap = "{}"\n'
    links = link.format(48, "nowhere") + link.format(80, "a")
    game.write("reach.toml", f'{CONFIG}game.start = "maps/a.tmx"\n{links}')
    game.draw(a=FLAT)
    assert game.outcomes("--set run.speed=200") == {"a": "same"}
    assert game.outcomes("--set place.1.map=gone") == {"a": "breaks"}


def test_a_level_that_only_the_other_config_lists_is_new(game):
    game.draw(a=FLAT)
    game.write("more/b.tmx", tmx(GATED.replace("F", "o")))
    game.write("other.toml", CONFIG.replace('"maps/*.tmx"', '"maps/*.tmx", "more/*.tmx"'))
    assert game.outcomes("--to other.toml") == {"a": "same", "b": "breaks"}


def compared(game, before, after):
    """The outcome of an edit."""
    old, new = (judged(game, drawing) for drawing in (before, after))
    return compare(old, new).change


def judged(game, drawing):
    game.draw(a=drawing)
    return reach.check(cache=False).levels[0]


def test_a_second_blocked_spawn_is_new(game):
    game.draw(a="........\n.@.G..@.\n########")
    place = '[[place]]\nrole = "hazard"\nbox = [{}, 0, 16, 32]\n'
    game.write("reach.toml", CONFIG + place.format(16) + place.format(400))
    assert game.outcomes("--set run.speed=200") == {"a": "same"}
    assert game.outcomes("--set place.1.box=[96,0,16,32]") == {"a": "breaks"}


PITS = """
    ..................
    .@................
    ##..####..........
    ##..####..........
    ##..####..........
    ##..####==........
    ##..####..........
    ##..####.@.G......
    ##############..##
    ##############..##
    ##############..##
    ##############..##
    ##############..##
    ##################
"""


def test_a_trap_that_a_second_spawn_now_leads_into_is_new(game):
    assert compared(game, PITS.replace("=", "."), PITS.replace("=", "-")) == "breaks"
    assert compared(game, PITS.replace("=", "."), PITS.replace("=", ".")) == "same"


def test_a_new_spawn_mends_no_fault_of_another(game):
    assert compared(game, TWO_SPAWNS.replace("@..\n", "...\n"), TWO_SPAWNS) == "opens"


def test_a_blocked_spawn_in_the_baseline_hides_no_loss_from_another(game):
    game.draw(a="......#.\n......#.\n......#.\n.....##.\n@.@..##G\n########")
    game.write(
        "reach.toml",
        f'{CONFIG}edges.top = "wall"\n[[place]]\nrole = "hazard"\nbox = [0, 48, 12, 32]',
    )
    game.run("check --write-baseline known.json")
    assert game.run("check --baseline known.json") == 0
    assert game.run("check --baseline known.json --set jump.height=10") == 1


def test_a_fresh_baseline_knows_two_tight_jumps_from_one_tile(game):
    game.write("reach.toml", f"{CONFIG}rules.min_window = 0.2")
    rows = ["." * 23] * 3 + ["o@.@...............@.G."] + ["######...........######"] * 2
    game.draw(a="\n".join([*rows, "######.....#.....######"]))
    assert game.run("check --strict --write-baseline known.json") == 0
