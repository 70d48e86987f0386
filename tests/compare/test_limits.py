import math
import random
import sys
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path

import pytest
from msgspec import NODEFAULT
from msgspec.structs import replace
from PIL import Image

from reach.compare import trials
from reach.compare.scan import Scan, steps
from reach.compare.varied import parse_varied
from reach.config.arcs import FALL, LAUNCH, RISE
from reach.config.keys import entries_of, fields_of, number_type, table_of
from reach.config.load import load_config
from reach.config.numeric import numeric_key
from reach.config.schema import Settings
from reach.errors import InputError
from reach.motion.figures import flight
from reach.motion.physics import derive_physics
from reach.report.changes import changed_keys
from reach.run.limits import scan_level
from tests.compare.game import CONFIG, FLAT, GATED, STEPS

WIDE = """
    ..............
    ..............
    .@..........G.
    ###........###
"""


def limits(game, key, *more):
    return game.json(f"limits --vary {key} --step 50", *more)


GAP = WIDE.replace("#........#", "#.....####")


@pytest.mark.parametrize(
    ("key", "levels"),
    [
        ("jump.height", {"gated": GATED, "steps": STEPS}),
        ("run.speed", {"gap": GAP}),
        ("jump.time_to_apex", {"gap": GAP}),
    ],
)
def test_check_passes_at_each_limit_and_fails_just_outside(game, key, levels):
    game.draw(**levels)
    found = limits(game, f"{key}=-60%..+50%")
    bounds = [
        (level["path"], level[name], outward)
        for level in found["levels"]
        for name, outward in (("min", 0.995), ("max", 1.005))
        if level[name] is not None
    ]
    assert len(bounds) == len(levels)
    assert {found["min"], found["max"]} - {None} == {bound for _, bound, _ in bounds}
    for path, bound, outward in bounds:
        assert game.run(f"check {path} --set {key}={bound}") == 0
        assert game.run(f"check {path} --set {key}={bound * outward}") == 1


def test_each_bound_names_its_level_and_jump(game):
    game.draw(gated=GATED, steps=STEPS)
    assert game.run("limits --vary jump.height=46..82 --step 50 --out out") == 0
    assert "jump.height can drop to 48 before maps/steps.tmx breaks" in game.out
    assert "before maps/gated.tmx breaks" in game.out
    assert "no longer works" in game.out
    assert "is now possible" in game.out
    assert "steps of 50%" in game.out
    assert Image.open(game.root / "out/limits.png").width > 500


@pytest.mark.parametrize("seed", range(50))
def test_the_scan_finds_any_hole_wider_than_a_step_though_more_is_safe_beyond(seed):
    low = 100 * 4 ** random.Random(seed).uniform(0, 0.95) / (3.95 if seed % 2 else 1)
    high = low * 1.0511  # a step, and the rounding of its ends to four digits
    scan = Scan(100, 400 if low > 100 else 25, 0.05, False)
    while (value := scan.next_value()) is not None:
        scan.record(value, not low < value < high)
    assert low < scan.unsafe < high
    assert scan.safe == pytest.approx(low if low > 100 else high, rel=0.005)


@pytest.mark.parametrize(("start", "end"), [(5, 0), (5, -5), (-5, -20), (-5, 3), (0, -2), (1, 1e9)])
def test_steps_get_to_any_end(start, end):
    values = [start, *steps(start, end, 0.05, False)]
    assert values[-1] == end
    assert len(values) < 500
    assert all((later - earlier) * (end - start) > 0 for earlier, later in pairwise(values))


def test_no_bound_is_null_and_an_old_error_sets_none(game):
    game.draw(wide=WIDE)
    found = limits(game, "jump.height")
    assert (found["value"], found["min"], found["max"], game.status) == (56, None, None, 0)
    assert (found["below"]["safe"], found["above"]["safe"]) == (14, 224)


def test_a_count_is_varied_in_whole_steps(game):
    game.draw(wide=WIDE)
    dash = ["--set", "dash={speed=400, time=0.2, count=2}"]
    assert limits(game, "dash.count", *dash)["min"] == 1


def test_a_key_at_zero_is_scanned_upward(game):
    game.draw(gated=GATED.replace("..........F.", "...........F"))
    found = limits(game, "body.step_height=..11", "--set", "jump.height=70")
    assert (found["value"], found["min"]) == (0, None)
    assert found["max"] == pytest.approx(10, rel=0.01)


def test_an_invalid_config_and_a_spent_budget_are_not_called_breaks(game):
    game.draw(flat=FLAT)
    found = limits(game, "jump.height", "--set", "jump.min_height=30")
    assert (found["min"], found["below"]["outcome"], game.status) == (30, "invalid", 0)
    budget = next(4**n for n in range(20) if game.run(f"check --set search.budget={4**n}") == 0)
    found = limits(game, "search.budget", "--set", f"search.budget={budget}")
    assert (found["below"]["outcome"], game.status) == ("inconclusive", 2)


def test_a_level_with_its_own_value_is_scanned_around_it(game):
    game.draw(flat=FLAT, steps=STEPS)
    game.write("reach.toml", f'{CONFIG}[[override]]\nlevels=["maps/steps.tmx"]\njump.height=60')
    found = limits(game, "jump.height=46..56")
    assert (found["value"], found["min"]) == (56, None)
    assert found["levels"][1]["value"] == 60
    assert found["levels"][1]["min"] == pytest.approx(48, rel=0.005)


def test_an_unreadable_level_does_not_stop_the_rest(game):
    game.draw(steps=STEPS)
    game.write("maps/torn.tmx", "<map")
    assert (limits(game, "jump.height=47.5..56", "--out", "out")["min"], game.status) == (48, 2)


@pytest.mark.parametrize("name", [*LAUNCH, *RISE, *FALL, "release_cut", "min_height"])
def test_a_key_that_is_left_out_starts_from_the_same_arc(game, name):
    config = load_config(game.root / "reach.toml", ["jump.time_to_fall=0.21"])
    today = config.number(numeric_key(f"jump.{name}"))
    same = config.with_value(f"jump.{name}", today)
    old, new = (derive_physics(each.settings()) for each in (config, same))
    for release in (None, 0):
        assert flight(new, release) == pytest.approx(flight(old, release))


@pytest.mark.parametrize(
    ("key", "complaint"),
    [
        ("jump.hieght", "did you mean height"),
        ("integrator", "one number"),
        ("jump", "one number"),
        ("jump.height.x", "one number"),
        ("air_jump.height", "name an entry"),
        ("air_jump.0.height", "no finite value"),
        ("run.acceleration", "no finite value"),
        ("dash.speed", "no finite value"),
        ("vars.jump", "[vars] has no such name"),
        ("vars", "vars.NAME"),
        ("jump.height=60..120", "must hold 56"),
        ("jump.height=60", "expected a range"),
        ("jump.height=1...60", "expected a range"),
        ("jump.height=low..", "a number up to"),
        ("jump.height=..inf", "a number up to"),
        ("jump.height=50%..", "+50% or -50%"),
        ("jump.height=..1e6 --vary run.speed=..1e6 --step 0.5", "the limit is 100,000"),
        ("jump.height --vary jump.speed", "the same thing"),
    ],
)
def test_a_key_that_cannot_be_varied_is_explained(game, key, complaint):
    game.draw(flat=FLAT)
    assert game.run(f"limits --vary {key}") == 2
    assert complaint in game.err


def test_two_keys_give_a_chart_that_agrees_with_check(game):
    game.draw(gated=GATED, steps=STEPS)
    command = "limits --vary jump.height --vary run.air_speed=..180 --step 100"
    chart = game.json(command, "--out", "out")
    assert (chart["values"], chart["axes"]) == ([56, 180], [[28, 56, 112], [90, 180]])
    for speed, row in zip(chart["axes"][1], chart["cells"], strict=True):
        for height, cell in zip(chart["axes"][0], row, strict=True):
            status = game.run(f"check --set jump.height={height} --set run.air_speed={speed}")
            assert cell == ["safe", "breaks"][status]
    assert (game.root / "out/limits.png").exists()
    game.run(command)
    assert ["180", "1", "@", "1"] in [line.split() for line in game.out.splitlines()]


TIED = (
    CONFIG.replace("height = 56", 'height = "$jump"')
    + """
vars = { jump = 56 }
air_jump = [{ height = "0.5 * $jump" }]
"""
)


def test_a_var_moves_its_keys_as_one(game):
    game.draw(steps=STEPS)
    game.write("reach.toml", TIED)
    alone = limits(game, "jump.height=19.5..21", "--set", "jump.height=21")["min"]
    limits(game, "jump.height=56..56")
    assert "--vary vars.jump moves air_jump.0.height with it" in game.err
    tied = limits(game, "vars.jump=31..33", "--set", "vars.jump=33")
    assert (tied["moves"], game.err) == (["jump.height", "air_jump.0.height"], "")
    assert (alone, tied["min"]) == pytest.approx((48 - 28, 48 / 1.5), rel=0.05)
    assert game.run(f"check --set vars.jump={tied['min']}") == 0
    assert game.run(f"check --set vars.jump={tied['below']['tried']}") == 1


def test_a_var_takes_the_type_of_the_keys_that_follow_it(game):
    game.draw(wide=WIDE)
    game.write("reach.toml", f'{CONFIG}vars.n = 2\ndash = {{speed=400, time=0.2, count="$n"}}')
    found = limits(game, "vars.n=..3")
    assert (found["min"], found["below"]["tried"], found["above"]["safe"]) == (1, 0, 3)


def test_a_range_sets_where_the_scan_ends(game):
    game.draw(gated=GATED, steps=STEPS)
    found = limits(game, "jump.height=50..+25%")
    assert (found["min"], found["max"]) == (None, None)
    assert (found["below"]["safe"], found["above"]["safe"]) == (50, 70)
    chart = limits(game, "jump.height=40..56", "--vary", "run.speed=-0%..200")
    assert chart["axes"] == [[40, 56], [180, 200]]


def test_with_strict_a_new_warning_is_a_bound(game):
    game.draw(steps=STEPS)
    mild = ["--set", "rules={goal-unreachable='warning', pickup-unreachable='warning'}"]
    mild += ["--set", "rules.tight-jump=off"]
    assert limits(game, "jump.height=46..56", *mild)["min"] is None
    found = limits(game, "jump.height=46..56", *mild, "--strict")
    assert (found["min"], found["strict"]) == (48, True)
    assert "no longer works" in found["below"]["cause"]


def test_with_strict_a_jump_that_becomes_tight_is_a_bound(game):
    game.draw(gap=GAP)
    loose, strict = (limits(game, "run.speed=..180", *more) for more in ([], ["--strict"]))
    assert strict["min"] > loose["min"]
    assert game.run(f"check --strict --set run.speed={strict['min']}") == 0
    assert game.run(f"check --strict --set run.speed={strict['below']['tried']}") == 1


def test_a_scan_gives_a_growing_range_and_works_only_when_asked(game, monkeypatch):
    game.draw(steps=STEPS)
    analysed, analyse = [], trials.analyse
    monkeypatch.setattr(trials, "analyse", lambda *args: analysed.append(1) or analyse(*args))
    config = load_config(Path("reach.toml"))
    scan = scan_level(
        parse_varied("jump.height=46..62"), 0.1, False, Path("maps/steps.tmx"), config
    )
    early = list(islice(scan, 2))
    assert len(analysed) == 3  # today's, and one each way
    assert (early[1].found.below.safe, early[1].found.above.safe) == (50.91, 61.6)
    every = [*early, *scan]
    for (was, before), (now, after) in pairwise(every):
        assert now.below.safe <= was.below.safe
        assert now.above.safe >= was.above.safe
        assert before <= after
    assert [progress.found.min for progress in every if progress.share == 1] == [48]


def test_a_terminal_sees_each_level_as_it_is_done(game, monkeypatch):
    game.draw(**{"[red]": FLAT, "steps": STEPS})
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert limits(game, "jump.height=46..60")["min"] == 48
    assert "safe from 46 to 60 in maps/[red].tmx" in game.err
    assert "safe from 48 to 60 in maps/steps.tmx" in game.err


def test_a_bound_that_check_does_not_confirm_is_found_again(game, monkeypatch):
    game.draw(steps=STEPS)
    analyse = trials.analyse

    def too_hopeful(level, settings, path, explain, prove, *rest):
        jump = replace(settings.jump, height=settings.jump.height + (0 if explain else 0.5))
        return analyse(level, replace(settings, jump=jump), path, explain, prove, *rest)

    monkeypatch.setattr(trials, "analyse", too_hopeful)
    assert limits(game, "jump.height=47..56", "--set", "jump.height=49")["min"] == 48


@pytest.mark.parametrize(
    "table", [n for n, f in fields_of(Settings).items() if table_of(f) and not entries_of(f)]
)
def test_every_number_of_every_table_can_be_varied_and_is_named_by_diff(game, table):
    field, config = fields_of(Settings)[table], load_config(Path("reach.toml"))
    fields = fields_of(table_of(field))
    if field.default is None:
        required = [name for name, each in fields.items() if each.default is NODEFAULT]
        config = config.with_value(table, dict.fromkeys(required, 1))
    for name in (name for name in fields if number_type(fields[name])):
        varied = parse_varied(f"{table}.{name}")
        if span := varied.span(config, Path("map.tmx"), 4):
            assert span.low <= span.today <= span.high > span.low
            other = next(steps(span.today, span.low, 0.05, span.whole), None)
            other = other or next(steps(span.today, span.high, 0.05, span.whole), 0)
            with suppress(InputError):  # it may need another key
                after = config.with_value(str(varied.key), other).settings()
                named = [line.split()[0] for line in changed_keys(config.settings(), after)]
                assert str(varied.key) in named
        else:
            assert fields[name].default in (None, math.inf)
