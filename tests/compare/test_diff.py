import json
import random
from xml.etree import ElementTree

import pytest
from PIL import Image

from tests.compare.game import CONFIG, FLAT, GATED, STEPS, TILESET, tmx
from tests.generate import cluttered


@pytest.mark.parametrize("seed", range(4))
def test_diff_is_the_difference_of_two_checks(game, seed):
    rng = random.Random(seed)
    game.draw(level=cluttered(10 * seed, 24, 12))
    key, value = rng.choice([("jump.height", 56), ("run.speed", 180), ("jump.time_to_apex", 0.3)])
    setting = f"--set {key}={value * rng.choice([0.4, 0.6, 1.7]):g}"
    checks = (game.json(command)["levels"] for command in ("check", f"check {setting}"))
    for old, new, found in zip(*checks, game.changes(setting).values(), strict=True):
        assert places(found["lost"]) == reached(old) - reached(new)
        assert places(found["gained"]) == reached(new) - reached(old)
        assert faults(found["new_findings"]) == faults(new["findings"]) - faults(old["findings"])
        assert faults(found["fixed_findings"]) == faults(old["findings"]) - faults(new["findings"])
        traps = [finding for finding in found["new_findings"] if finding["rule"] == "softlock"]
        assert bool(traps) <= bool(trapped(new) - trapped(old))
        assert bool(traps) >= bool(trapped(new) and not trapped(old))
        assert (found["change"] == "breaks") == bool(traps or faults(found["new_findings"]))


def places(ledges):
    return {str(ledge["points"]) for ledge in ledges}


def reached(level):
    return places(ledge for ledge in level["ledges"] if ledge["reachable"])


def trapped(level):
    return places(ledge for ledge in level["ledges"] if ledge["trap"] == "softlock")


def faults(findings):
    return {(f["rule"], f["object_id"]) for f in findings if f["rule"].endswith("reachable")}


def test_a_weaker_jump_breaks_and_degrades(game):
    game.draw(flat=FLAT, steps=STEPS, empty=STEPS.replace("o", ".").replace("G", "."))
    outcomes = game.outcomes("--set jump.height=40")
    assert (outcomes, game.status) == ({"flat": "same", "steps": "breaks", "empty": "degrades"}, 1)


def test_a_stronger_jump_fixes_opens_and_breaks_a_gate(game):
    game.draw(gated=GATED, goal=GATED.replace("F", "o"), roof=GATED.replace("F", "."))
    changes = game.changes("--set jump.height=90")
    assert [level["change"] for level in changes.values()] == ["breaks", "fixed", "opens"]
    assert [cause["kind"] for cause in changes["gated"]["causes"]] == ["opened"]


def test_the_text_opens_with_the_arcs_and_names_one_jump(game):
    game.draw(flat=FLAT, steps=STEPS)
    game.run("diff --set jump.height=40")
    lines = game.out.splitlines()
    assert lines[0].startswith("before: 56 px high")
    assert lines[1].startswith("after:  40 px high")
    assert lines[2:4] == ["change: jump.height 56 -> 40", "1 of 2 levels breaks"]
    assert game.out.count("no longer works") == game.out.count("8 px too high") == 1


@pytest.mark.parametrize(
    "stone",
    [
        'role = "water"\nbox = [{}, 152, 32, 40]',
        'role = "spring"\nspeed = 373\nbox = [{}, 160, 32, 8]',
        'role = "mover"\npath = [[0, 8]]\nperiod = 1\nbox = [{}, 160, 32, 8]',
    ],
)
def test_in_a_row_the_hop_that_breaks_is_the_cause(game, stone):
    """Only the third gap, from x = 208 to 304, is too wide for the slower player."""
    air = "." * 28
    game.draw(row="\n".join([*[air] * 9, f"@{air[2:]}G", f"####{air[8:]}####", *[air] * 3]))
    places = "".join(f"[[place]]\n{stone.format(x)}\n" for x in (104, 176, 304))
    game.write("reach.toml", f"{CONFIG}swim = {{ speed = 90 }}\n{places}")
    [cause] = game.changes("--set run.speed=110")["row"]["causes"]
    assert 170 <= cause["start"][0] <= 215
    assert 297 <= cause["end"][0] <= 343
    assert cause["new_path"][0] == cause["start"]
    before, after = (min(y for _, y in cause[path]) for path in ("old_path", "new_path"))
    assert after == pytest.approx(before)


def test_another_config_is_the_after_side(game):
    game.draw(steps=STEPS)
    game.write("weak.toml", CONFIG.replace("56", "40"))
    assert game.outcomes("--to weak.toml") == {"steps": "breaks"}
    assert game.outcomes("--to weak.toml --set jump.height=57") == {"steps": "same"}


def test_a_level_with_no_verdict_after_is_never_the_same(game):
    game.draw(steps=STEPS)
    [level] = game.changes("--set search.budget=1").values()
    assert (level["change"], level["status"], game.status) == ("breaks", "inconclusive", 2)
    game.write("maps/torn.tmx", "<map")
    assert game.outcomes("--set jump.height=57") == {"steps": "same", "torn": "breaks"}
    assert game.status == 2
    assert "torn.tmx" in game.err


def test_there_must_be_a_change_to_compare(game):
    assert game.run("diff") == 2
    assert "--set" in game.err


def test_the_gate_formats_hold_only_what_is_new(game):
    game.draw(old=GATED.replace("F", "o"), steps=STEPS)
    command = "diff --set jump.height=40 --format"
    assert game.run(command, "github") == 1
    [annotation] = [line for line in game.out.splitlines() if line.startswith("::")]
    assert annotation.startswith("::error file=maps/steps.tmx,line=")
    assert "no longer works" in annotation
    game.run(command, "junit")
    assert ElementTree.fromstring(game.out.encode()).get("failures") == "1"
    game.run(command, "sarif")
    assert len(json.loads(game.out)["runs"][0]["results"]) == 3
    game.run(command, "markdown")
    assert "1 of 2 levels breaks" in game.out


def test_each_changed_level_is_drawn_and_names_stay_text(game):
    game.draw(flat=FLAT)
    game.write("maps/summary.tmx", tmx(STEPS, name="<b>$x^$\n::error::"))
    assert game.run("diff --set jump.height=40 --out out") == 1
    assert not any(line.lstrip().startswith("::") for line in game.out.splitlines())
    page = (game.root / "out/index.html").read_text("utf-8")
    assert "<b>$x" not in page
    pictures = sorted((game.root / "out").glob("*.png"))
    assert [picture.name for picture in pictures] == ["summary-2.png", "summary.png"]
    for picture in pictures:
        assert picture.name in page
        assert (213, 67, 0) in {colour for _, colour in Image.open(picture).getcolors(2**24)}


def test_a_property_of_true_that_becomes_1_is_a_change(game):
    flag = '<properties><property name="firm" type="bool" value="true"/></properties>'
    game.write("tiles.tsx", TILESET.replace('"solid"/>', f'"solid">{flag}</tile>'))
    game.draw(flat=f".@{'.' * 30}G\n{'#' * 33}")
    roles = "".join(f'[[match]]\nrole="{r}"\nclass="{r}"\n' for r in ("spawn", "goal"))
    roles += '[[match]]\nrole="solid"\nproperty={firm=true}\n'
    game.write("reach.toml", f'{CONFIG}{roles}[[place]]\nrole="solid"\nbox=[16, 16, 16, 16]')
    assert game.outcomes("--set match.2.property={firm=true}") == {"flat": "same"}
    assert game.outcomes("--set match.2.property={firm=1}") == {"flat": "breaks"}


def test_an_old_side_that_was_checked_is_recalled_and_says_the_same(game, analysed):
    game.draw(steps=STEPS)
    fresh = game.json("diff --set jump.height=40")
    game.uses_cache = True
    game.run("check")
    analysed.clear()
    assert (game.json("diff --set jump.height=40"), analysed) == (fresh, [40])
    game.draw(steps=FLAT)
    assert game.outcomes("--set jump.height=40") == {"steps": "same"}
    assert game.outcomes("--set jump.height=41") == {"steps": "same"}
    assert analysed == [40, 40, 56, 41]


def test_a_finding_in_the_baseline_is_not_new(game):
    game.draw(steps=STEPS)
    game.run("check --set jump.height=40 --write-baseline known.json")
    game.draw(other=STEPS)
    changes = game.changes("--set jump.height=40 --baseline known.json")
    assert [level["change"] for level in changes.values()] == ["breaks", "degrades"]
    assert (changes["steps"]["status"], changes["steps"]["new_findings"]) == ("pass", [])
    assert game.run("diff maps/steps.tmx --set jump.height=40 --baseline known.json") == 0
    assert "3 known findings" in game.out
    assert game.run("diff --set jump.height=40 --baseline none.json") == 2
    assert "none.json" in game.err


def test_a_known_fault_hides_no_new_loss_and_can_be_fixed(game):
    game.draw(
        tower="""
        ...........G.
        ..........###
        ..........###
        ..........###
        ..........###
        .....########
        .....########
        .@...########
        #############
        """
    )
    game.run("check --write-baseline known.json")
    assert game.outcomes("--set jump.height=40") == {"tower": "degrades"}
    assert game.run("check --set jump.height=40 --baseline known.json") == 1
    assert game.outcomes("--set jump.height=40 --baseline known.json") == {"tower": "breaks"}
    assert game.outcomes("--set jump.height=70 --baseline known.json") == {"tower": "fixed"}


def test_jumps_from_one_ledge_are_one_cause_and_levels_alike_share_it(game):
    coins = "\n".join([".o." * 10, *["." * 30] * 3, f"@{'.' * 28}G", "#" * 30])
    game.draw(one=coins, two=coins)
    assert game.run("diff --set jump.height=30") == 1
    assert game.out.count("no longer works, nor do 9 more from that ledge") == 1
    assert game.out.count("error:") == game.out.count("in each of these 2 levels") == 1


def test_an_error_that_levels_share_is_said_once(game):
    game.draw(flat=FLAT, steps=STEPS)
    assert game.run("diff --set search.budget=1") == 2
    assert game.out.count("search.budget (now") == game.err.count("search.budget") == 1
