"""A checkpoint on the spawn changes no play, so it should change nothing that is said."""

import json
import random
from collections import defaultdict
from pathlib import Path

import pytest

from reach.analysis.envelope import envelope
from reach.config.load import load_config
from reach.draw.style import ORANGE
from reach.game.alone import judge_level, shown
from reach.game.holdings import Holdings
from reach.game.stories import story
from reach.game.work import tasks
from reach.level.players import Players
from reach.route.pilot import Pilot
from reach.tiled.load import load_map
from tests.draw.pixels import coloured, decoded
from tests.game.kit import PLAYER, check, door, found, item, thing, tmx, write_game
from tests.generate import cluttered
from tests.kit import fail_trials, refuse_flights

STRICT = PLAYER.replace("height = 40", "height = 52") + "tick_rate = 30\nrules.min_window = 0.1\n"
CHECKPOINT_TOO = '[[match]]\nrole = "checkpoint"\nclass = "spawn"\nalso = true\n'
LEGEND = {"o": item(""), "x": thing("x")}


def role(name, options=""):
    return f'[[match]]\nrole = "{name}"\nclass = "x"\n{options}\n'


def said(level):
    findings = [(f.rule, f.severity, f.message, f.tile, f.object_id) for f in level.findings]
    targets = [(t.reachable, t.assumes, t.tightest_jump) for t in level.targets]
    return level.status, findings, targets, level.tightest_jump, level.notes


def both(drawing, first="", player=STRICT):
    """The level as it is, once the one with the checkpoint has been found to agree."""
    rooms = {"a": tmx(drawing, **LEGEND)}
    plain, other = (
        check(rooms, game=None, player=player, first=first + each) for each in ("", CHECKPOINT_TOO)
    )
    assert (plain.game, bool(other.game)) == (None, True)
    assert said(other.levels[0]) == said(plain.levels[0])
    return plain.levels[0]


SIDE_TRIP = "........... " * 4 + "G@......o.o ###.....###"


def test_a_tight_jump_to_pickups_is_one_warning():
    [finding] = both(SIDE_TRIP).findings
    assert finding.message.startswith('the way to pickup "item" and 1 more target needs a jump')


def test_a_search_for_easier_jumps_that_is_cut_short_is_noted():
    [note] = both(SIDE_TRIP, player=STRICT + "search.budget = 120_000\n").notes
    assert "cut short" in note
    assert both(SIDE_TRIP).notes == ()


def test_a_tight_jump_to_the_door_of_a_bonus_room_is_reported_where_it_lies():
    a = tmx(SIDE_TRIP.replace("o.o", "..D"), D=door("b"))
    b = tmx(".... @.oD ####", D=door("a"), **LEGEND)
    report = check({"a": a, "b": b}, player=STRICT)
    assert found(report) == ["a: tight-jump"]
    [pickup] = report.levels[1].targets
    assert (pickup.replayed, pickup.tightest_jump) == (True, None)


def test_only_what_lies_across_a_ferry_assumes_it():
    drawing = "............... " * 3 + "Go@...........o ###x.........##"
    level = both(drawing, role("mover", "path = [[128, 0]]"))
    assert [each.assumes for each in level.targets] == [(), (), ("mover",)]
    assert level.notes == ("1 target reached only by waiting for a mover",)


def test_a_ferry_that_only_spares_a_tight_jump_is_not_assumed():
    drawing = "........... " * 4 + ".@........G ###x....###"
    level = both(drawing, role("mover", "path = [[64, 0]]"))
    assert (level.findings, level.targets[0].assumes) == ((), ())


def test_a_pickup_behind_a_block_assumes_it():
    level = both("###### G@.x.o ######", role("breakable"))
    assert level.notes == ("1 target reached only by breaking blocks",)


def test_a_fall_that_an_engine_may_get_wrong_is_noted():
    drawing = "@... #... " + ".... " * 20 + "...G ####"
    [note] = both(drawing, player=STRICT + 'engine = "phaser-arcade"\n').notes
    assert "may let it pass through a floor" in note


def test_a_spawn_on_a_conveyor_is_played_from_where_it_is():
    drawing = "............ " * 3 + ".@.........G xxxxxx..####"
    assert both(drawing, role("solid", "conveyor = 40")).status == "pass"


@pytest.mark.parametrize("seed", [5, 7, 11, 14, 17, 21])
def test_cluttered_levels_have_the_same_tight_jumps(seed):
    rng = random.Random(seed)
    drawing = cluttered(seed, 30, 12, "", density=1).replace("-", "#")
    coins = "".join("o" if char == "." and rng.random() < 0.02 else char for char in drawing)
    rooms = {"a": tmx(coins, **LEGEND)}
    plain, other = (
        [f.message for f in report.levels[0].findings if f.rule == "tight-jump"]
        for report in (
            check(rooms, game=None, player=STRICT, first=x) for x in ("", CHECKPOINT_TOO)
        )
    )
    assert other == plain


@pytest.mark.parametrize(("timing", "status"), [("", "pass"), ("period = 2", "inconclusive")])
def test_a_pickup_has_to_replay_only_where_the_search_is_unsure(monkeypatch, timing, status):
    monkeypatch.setattr(Pilot, "fly", lambda *_: None)
    first = role("mover", f"path = [[16, 0]]\n{timing}") + CHECKPOINT_TOO
    [level] = check({"a": tmx("x... .... .... @..o ####", **LEGEND)}, game=None, first=first).levels
    assert (level.status, any(each.replayed for each in level.targets)) == (status, False)


def test_the_coins_of_a_room_are_played_in_one_task(monkeypatch):
    played, real = [], tasks.Legs
    monkeypatch.setattr(tasks, "Legs", lambda *of: played.append(len(of[2])) or real(*of))
    check({"a": tmx("G@" + ".o" * 20 + " " + "#" * 42, **LEGEND)}, game=None, first=CHECKPOINT_TOO)
    assert played == [1, 20]


def test_a_story_that_has_to_die_does_not_try_every_order_of_its_flags(monkeypatch):
    names = "abcdefghijkl"
    locked = thing("goal", when=",".join([*names, "key"]))
    rooms = {
        "a": tmx("@D... ##... ##... ##... ##k.^ #####", k=item("key"), D=door("b", when="key")),
        "b": tmx(f"@{names}G", G=locked, **{name: item(name) for name in names}),
    }
    steps, real = [], Holdings.has
    monkeypatch.setattr(story, "MOST_STATES", 20)
    monkeypatch.setattr(Holdings, "has", lambda *of: steps.append(of) or real(*of))
    report = check(rooms, game='hubs = ["b.tmx"]')
    assert "it can be finished only by dying on the way" in report.levels[0].notes
    assert len(steps) < 2 ** len(names)


def test_the_tightest_jump_is_drawn_as_an_arc(reach):
    def orange(first):
        write_game({"a": tmx(SIDE_TRIP, **LEGEND)}, game=None, player=STRICT, first=first)
        reach("check", "--out", "out")
        return coloured(decoded(Path("out/a.png").read_bytes()), ORANGE).sum()

    assert orange(CHECKPOINT_TOO) == pytest.approx(orange(""), rel=0.2)


ONCE = role("mover", "path = [[0, -96]]\nonce = true\nperiod = 3")
SHELF = "........ .......G ......## " + "........ " * 5 + "D.@.x... ########"


def test_letting_a_lift_go_is_a_warning():
    [finding] = both(SHELF, ONCE).findings
    assert (finding.rule, finding.severity) == ("softlock", "warning")
    assert "after getting off the mover" in finding.message


@pytest.mark.parametrize(("other", "rules"), [("@.D", []), ("@..", ["a: softlock", "b: softlock"])])
def test_a_lift_comes_back_for_a_player_who_can_leave_its_room_and_return(other, rules):
    rooms = {"a": tmx(SHELF, D=door("b"), **LEGEND), "b": tmx(f"{other} ###", D=door("a"))}
    assert found(check(rooms, first=ONCE, player=STRICT)) == rules


def test_a_jump_is_called_tight_only_after_the_whole_search():
    """The easy way is over the lift where it has parked, which a first look does not show."""
    drawing = "........ " * 3 + "...o#... ........ ........ ..#####. ........ ........ .@x....G"
    assert both(f"{drawing} ########", ONCE.replace("96", "64")).findings == ()


def test_the_nearest_unmodelled_thing_is_named():
    rooms = {
        "a": tmx(
            ".....o " + "...... " * 5 + "@u..vG ######",
            u=thing("x", "far"),
            v=thing("x", "near"),
            **LEGEND,
        )
    }
    for first in ("", CHECKPOINT_TOO):
        [finding] = check(rooms, game=None, first=role("unmodelled") + first).levels[0].findings
        assert finding.message.endswith('; unmodelled "near" and 1 more may change that')


def test_a_tight_leg_is_played_once_however_many_ledges_lead_to_its_end(monkeypatch):
    played, real = [], tasks.Legs
    monkeypatch.setattr(tasks, "Legs", lambda *of: played.append(of) or real(*of))
    both("........... " * 4 + ".@.......G. ###.....###")
    assert len(played) == 1


@pytest.mark.parametrize("named", [True, False])
def test_a_known_tight_jump_stays_known_with_a_first_checkpoint(reach, named):
    """Stored entries of games name no target."""
    rooms = {"a": tmx(SIDE_TRIP, **LEGEND)}
    write_game(rooms, game=None, player=STRICT)
    reach("check", "--write-baseline", "known.json")
    known = json.loads(Path("known.json").read_text())
    [entry] = known["findings"]
    entry |= {} if named else {"name": "", "object_id": None}
    Path("known.json").write_text(json.dumps(known))
    for first in (CHECKPOINT_TOO, ""):
        write_game(rooms, game=None, player=STRICT, first=first)
        [level] = reach("check", "--baseline", "known.json", "--format=json").json["levels"]
        assert level["findings"] == []


@pytest.mark.parametrize("first", ["", CHECKPOINT_TOO])
def test_a_picture_has_the_envelope_from_each_spawn(first):
    rows = "########### " + ".....#..... " * 3 + "@...G#G...@ ###########"
    write_game({"a": tmx(rows)}, game=None, first=first)
    path = Path("a.tmx")
    judged = judge_level(load_map(path), Players.of(load_config(Path("reach.toml")), path), "a.tmx")
    seen = shown(judged.result, judged.plays)
    mask = envelope(seen.analysis() if first else seen, (0, 0, 176, 96), 1)
    assert mask[40, [24, 88, 152]].tolist() == [True, False, True]
    assert len(seen.entrances if first else seen.spawns) == 2


@pytest.mark.parametrize("first", ["", CHECKPOINT_TOO])
@pytest.mark.parametrize("to", ["2", "56,32", "56,8"], ids=["forbidden", "a ledge", "the air"])
def test_a_route_that_is_not_there_says_what_it_misses_by(reach, first, to):
    rows = ".... ...F ...# ...# ...# .@.# ####"
    write_game({"a": tmx(rows, F=thing("forbidden"))}, game=None, first=first)
    ran = reach("route", "a.tmx", f"--to={to}")
    assert ran.status == 1
    assert "px too high from the ledge at tile 2, 5" in ran.err


def test_a_miss_is_put_down_only_to_the_spawns_that_have_it():
    rows = "....... ...G... ...#... ...#... ...#... ...#..@ @..#### #######"
    report = check({"a": tmx(rows)}, game=None)
    [finding] = report.levels[0].findings
    assert finding.message.endswith('spawn "spawn", object 3; also from "spawn", object 1)')


@pytest.mark.parametrize("first", ["", CHECKPOINT_TOO])
@pytest.mark.parametrize(("refused", "rules"), [(99, ["a: softlock"]), (1, [])])
def test_the_way_out_of_a_pit_is_tried_in_the_engine(monkeypatch, first, refused, rules):
    """To each place, the engine refuses so many flights from the pit's floor."""
    tried = defaultdict(list)

    def is_refused(pilot, player):
        flights, flight = tried[pilot._edge[:2]], pilot._edge.script
        flights += [flight] * (flight not in flights)
        return player.y == 80 and flights.index(flight) < refused

    refuse_flights(monkeypatch, is_refused)
    rooms = {"a": tmx("......... ......... @.......G ###..#### ###..#### #########")}
    player = PLAYER.replace("0.3 }", "0.3, release_cut = 0.5 }") + 'engine = "godot-4"\n'
    assert found(check(rooms, game=None, first=first, player=player)) == rules


@pytest.mark.parametrize("first", ["", CHECKPOINT_TOO])
@pytest.mark.parametrize("is_cut_short", [False, True])
@pytest.mark.parametrize(
    ("drawing", "floor", "if_ruled_out"),
    [
        ("........ .......x .....### G.@..### ########", 64, "pass"),
        ("........ .......o .....### G.@..### ########", 64, "fail"),
        ("........ ........ @......G ###..### ###..### ########", 80, "fail"),
        ("...... ...... @....G ##v### #...## ######", 80, "fail"),
    ],
    ids=["forbidden", "pickup", "pit", "cellar"],
)
def test_no_verdict_rests_on_a_flight_in_doubt(
    monkeypatch, first, is_cut_short, drawing, floor, if_ruled_out
):
    def is_upward(pilot, player):
        return player.y == floor and pilot._path.y[-1] < floor - 8

    fail_trials(monkeypatch, is_upward, is_cut_short)
    first = 'engine = "phaser-arcade"\n' + role("forbidden", "optional = true") + first
    first += '[[match]]\nrole = "breakable"\nclass = "v"\nby = "stomp"\noptional = true\n'
    rooms = {"a": tmx(drawing, v=thing("v"), **LEGEND)}
    [level] = check(rooms, game=None, first=first).levels
    assert level.status == ("inconclusive" if is_cut_short else if_ruled_out)
