"""What `engine` changes. These need no real engine; test_agreement.py plays their levels in one."""

import itertools
import math

import pytest

from reach.analysis.analyse import analyse
from reach.compare.causes import explained
from reach.compare.pair import Pair
from reach.motion.physics import derive_physics
from reach.route.margins import failed_replays, replay
from reach.route.pilot import Pilot
from reach.route.walk import walk
from reach.simulator.player import Input, Simulator
from reach.space.build import world_for
from reach.space.faces import NONE
from tests import kit
from tests.brute import JUMP
from tests.cli.conftest import game, reach  # noqa: F401
from tests.cli.game import REPOSITORY
from tests.engine.install import VERSIONS
from tests.engine.levels import seeded
from tests.engine.limits import LIMITS

UNDER_A_PLATFORM = """
    .......G
    ........
    ........
    ........
    ....----
    ........
    ........
    ........
    @.......
    ########
"""
PIT = """
    ..........
    @........G
    ###.######
    ##...#####
    ##...#####
    ##########
"""
HILL = """
    ..........
    .../##\\...
    @./####\\..
    ##########
"""


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit(name):
    limit = LIMITS[name]
    result = analyse(limit.level, limit.settings, explain=False).result
    assert result.status == ("pass" if limit.is_reached else "fail"), result.error


@pytest.mark.parametrize(
    ("suite", "seed", "corner"),
    [
        pytest.param(
            "arcade", 1093, (120, 160), id="a hop under the ceiling that a full jump meets"
        ),
        pytest.param("arcade", 1041, (360, 160), id="a way round a gap as wide as the body"),
        pytest.param("arcade", 1088, (120, 64), id="a second jump at a corner"),
        pytest.param("phaser", 1252, (217, 112), id="a start between two strides"),
    ],
)
def test_a_flight_unlike_the_searchs_own(suite, seed, corner):
    """Each reaches the ledge that begins at that corner."""
    ledges = analyse(*seeded(suite, seed), explain=False).result.ledges
    assert any(e.reachable and math.dist(e.points[0], corner) < 0.01 for e in ledges)


@pytest.mark.parametrize("suite", ["phaser", "godot-slopes", "arcade"])
def test_a_jump_is_held_longer_where_the_engine_fails_the_searchs_tap(suite):
    goal = analyse(*seeded(suite, 5370), explain=False).result.targets[0]
    assert (goal.role, goal.replayed) == ("goal", True)


def test_a_diff_names_a_jump_that_only_the_engine_makes():
    limit = LIMITS["phaser is lifted onto a static body"]
    lower = kit.settings(engine=limit.engine, jump=kit.SNAPPY | {"height": 80})
    pair = Pair(*(analyse(limit.level, each) for each in (limit.settings, lower)))
    [cause] = explained(pair).causes
    assert cause.text.startswith("the jump from") and cause.old_path[-1][1] < 115


@pytest.mark.parametrize(("bias", "is_reached"), [(16, True), (8, False)])
def test_a_phaser_one_way_catches_a_body_up_to_the_tile_bias_below_it(bias, is_reached):
    jump = {"height": 72, "time_to_apex": 0.4}  # it rises 69 px, and the platform is 80 px up
    tables = {"engine": "phaser-arcade", "phaser": {"tile_bias": bias}, "jump": jump}
    assert kit.reaches_goal(UNDER_A_PLATFORM, **tables) == is_reached


def test_a_way_out_that_the_engine_cannot_take_leaves_a_softlock():
    tables = {"body": {"width": 12, "height": 14}, "jump": {"height": 48, "time_to_apex": 0.3}}
    assert kit.findings(PIT, engine="godot-4", **tables) == []
    # Phaser's gravity comes before its first move, so that the same jump is 5 px lower.
    tables["jump"]["height"] = 46
    assert kit.findings(PIT, engine="godot-4", **tables) == []
    assert kit.findings(PIT, engine="phaser-arcade", **tables) == ["softlock"]


@pytest.mark.parametrize(
    ("is_cut_short", "rule", "status"),
    [(False, "error", "fail"), (True, "error", "inconclusive"), (True, "off", "pass")],
)
def test_a_way_out_that_stays_in_doubt_is_no_softlock(monkeypatch, is_cut_short, rule, status):
    kit.fail_trials(monkeypatch, lambda _, player: player.y > 64, is_cut_short)
    tables = {"body": {"width": 12, "height": 14}, "jump": {"height": 60, "time_to_apex": 0.3}}
    found = kit.verdict(PIT, engine="godot-4", rules={"softlock": rule}, **tables)
    assert found.result.status == status


@pytest.mark.parametrize(
    ("is_cut_short", "rules", "status"),
    [
        (True, {}, "pass"),
        (False, {"dead-end": "error"}, "fail"),
        (True, {"dead-end": "error", "softlock": "off"}, "inconclusive"),
    ],
)
def test_a_way_out_that_stays_in_doubt_fails_no_level_as_a_dead_end(
    monkeypatch, is_cut_short, rules, status
):
    def is_upward(pilot, player):
        return player.y > 64 > pilot._path.y[-1]

    kit.fail_trials(monkeypatch, is_upward, is_cut_short)
    tables = {"body": {"width": 12, "height": 14}, "jump": {"height": 60, "time_to_apex": 0.3}}
    spiked = kit.level(PIT, kit.box("hazard", 76, 76, 4, 4))
    assert kit.verdict(spiked, engine="godot-4", rules=rules, **tables).result.status == status


@pytest.mark.parametrize(("cap", "notes"), [({}, 1), ({"max_fall_speed": 900}, 0)])
def test_a_fall_that_phaser_may_not_stop_is_noted(cap, notes):
    found = kit.analysis(UNDER_A_PLATFORM, engine="phaser-arcade", jump=kit.SNAPPY | cap)
    assert sum("pass through a floor" in note for note in found.result.notes) == notes


@pytest.mark.parametrize(
    ("godot", "slowest", "hops"),
    [
        ({}, 1.5, True),
        ({"floor_snap_length": 8}, 1.5, False),
        ({"floor_snap_length": 8, "floor_constant_speed": True}, 3 / 2**0.5, False),
    ],
)
def test_a_run_over_a_hill_in_godot(godot, slowest, hops):
    settings = kit.settings(engine="godot-4", godot=godot | {"gravity_on_floor": False})
    simulator = Simulator(world_for(kit.level(HILL), settings), derive_physics(settings))
    states = [simulator.place(8, 48)]
    while states[-1].x < 140:
        states.append(simulator.tick(states[-1], Input(1)))
    climbing = [b.x - a.x for a, b in itertools.pairwise(states) if 34 < a.x < 50]
    assert climbing == pytest.approx([slowest] * len(climbing), abs=0.1)
    assert any(not state.drift.floor for state in states[2:]) == hops


def test_a_phaser_tile_is_its_whole_cell(game, reach):  # noqa: F811
    thin = '[[match]]\nrole = "solid"\nclass = "solid"\nbox = [0, 12, 16, 4]\n'
    others = "".join(f'[[match]]\nrole = "{r}"\nclass = "{r}"\n' for r in ("spawn", "goal"))
    with (game / "reach.toml").open("a") as config:
        config.write(thin + others)

    def heights(*options):
        [level] = reach("check", "--format", "json", *options).json["levels"]
        return {y for ledge in level["ledges"] for _, y in ledge["points"]}

    assert (heights(), heights("--set", "engine=phaser-arcade")) == ({60}, {48})


def test_arcade_refuses_a_one_way(reach):  # noqa: F811
    outcome = reach("check", REPOSITORY / "levels/treetops.tmx", "--set", "engine=python-arcade")
    assert outcome.status == 2
    assert "Arcade has no one-way platforms" in outcome.out + outcome.err


@pytest.mark.parametrize("engine", VERSIONS)
@pytest.mark.parametrize(
    ("level", "tables"),
    [
        ("..G\n#H#\n" + "#H#\n" * 7 + ".H#\n@H#\n###", {"climb": {"speed": 90}}),
        ("@..\n===\n...\n...\n..G\n###", {}),
        ("@.B.G\n#####", {"edges": {"top": "wall"}, "body": {"width": 12, "height": 14}}),
        ("....G\n...##\n" + ".....\n" * 8 + "@....\n##S##", {}),
        ("...G\n#..#\n" + "#..#\n" * 9 + "#@.#\n####", {"wall_jump": {"speed": 440, "push": 180}}),
        ("@...............G\n##.............##", {"dash": {"speed": 600, "time": 0.25}}),
    ],
    ids=["ladder", "drop", "breakable", "spring", "wall jump", "dash"],
)
def test_other_moves_go_through_an_engine(engine, level, tables):
    assert kit.reaches_goal(level, engine=engine, **tables)


@pytest.mark.parametrize("engine", VERSIONS)
@pytest.mark.parametrize(("correction", "passes"), [(4, True), (0, False)])
def test_a_corner_is_corrected_before_an_engine_moves(engine, correction, passes):
    body = {"width": 12, "height": 24, "corner_correction": correction}
    settings = kit.settings(engine=engine, body=body)
    things = kit.box("solid", 0, 200, 200, 16), kit.box("solid", 0, 140, 97, 16)
    world = world_for(kit.built(200, 216, (100, 200), *things), settings)
    simulator = Simulator(world, derive_physics(settings))
    inputs = [Input()] * 3 + [Input(press=frozenset({"jump"}))] + [Input()] * 20
    highest = min(state.y for state in replay(simulator, simulator.place(100, 200), inputs))
    assert (highest < 150) == passes


@pytest.mark.parametrize("engine", [None, "phaser-arcade"])
def test_a_ledge_of_one_point_between_a_goal_and_a_wall_is_reached(engine):
    drawn = """
        .....
        .....
        @..G.
        #####
    """
    found = kit.verdict(drawn, engine=engine, body={"width": 16, "height": 24})
    assert [(ledge.points[0], ledge.reachable) for ledge in found.result.ledges][1] == (
        (72, 48),
        True,
    )


def test_no_route_goes_on_after_a_walk_has_strayed_into_the_goal():
    survey = analyse(*seeded("arcade", 1084), explain=False).survey
    routes = [survey.route(node) for node in survey.nodes.with_role("pickup")]
    assert len(routes) == 3
    assert not any(state.finished for route in routes for state in route.states[:-1])


@pytest.mark.parametrize(("seed", "ledge"), [(2077, 4), (2189, 3)])
def test_a_jump_in_coyote_time_is_tried_from_a_point_that_holds_the_player(seed, ledge):
    """In Phaser, a ledge's very end does not."""
    assert ledge in analyse(*seeded("phaser", seed), explain=False).survey.reached


@pytest.mark.parametrize("seed", [3254, 3450], ids=["after a flight", "after a walk"])
def test_a_route_does_not_rest_where_the_body_has_just_slid_off_its_floor(seed):
    assert analyse(*seeded("godot-slopes", seed), explain=False).result.error is None


def test_a_walk_goes_on_over_a_phaser_one_way_that_lifts_the_body():
    assert analyse(*seeded("phaser", 5269), explain=False).result.targets[0].replayed


def test_a_longer_trial_settles_the_doubt_that_a_verdict_rests_on():
    result = analyse(*seeded("phaser", 3008), explain=False).result
    assert (result.status, result.targets[0].reachable) == ("fail", False)


@pytest.mark.parametrize("engine", VERSIONS)
def test_a_trial_gets_going_from_a_standstill_however_slowly(monkeypatch, engine):
    monkeypatch.setattr(Pilot, "steered", lambda *_: iter(()))
    room = kit.level("@......G\n########", kit.box("solid", 0, -25, 128, 16))
    run = {"speed": 180, "acceleration": 200}
    found = kit.verdict(room, engine=engine, run=run, jump={"height": 1, "time_to_apex": 0.05})
    assert found.result.status == "pass", found.result.error


def test_a_walk_takes_a_run_at_a_seam_on_which_phaser_stops_it():
    config = kit.settings(engine="phaser-arcade", run={"speed": 180, "acceleration": 200})
    simulator = Simulator(world_for(kit.level("@.....\n---###"), config), derive_physics(config))
    at_the_seam = simulator.place(42, 16)
    assert simulator.tick(at_the_seam, Input(1)).x == 42
    assert 70 <= walk(simulator, at_the_seam, (70, 80), analog=False)[-1][1].x <= 80


@pytest.mark.parametrize(("room", "run"), [(2, {}), (3, {}), (9, {"acceleration": 900})])
def test_a_coin_is_reached_behind_a_spring_onto_which_phaser_lifts_a_walk(room, run):
    drawn = "##########\n" + "..........\n" * (room - 1) + "@...S..o..\n##########"
    found = kit.verdict(drawn, engine="phaser-arcade", run={"speed": 180} | run)
    assert [coin.replayed for coin in found.result.targets] == [True]


def test_a_run_off_a_ferry_comes_to_rest_at_a_wall_that_leaves_arcade_its_speed():
    ferry = kit.box("mover", 48, 48, 48, 8, path=((0, 0), (136, 0)))
    drawn = kit.level(f"{'.' * 23}G\n{'.' * 24}\n@{'.' * 19}####\n###{'.' * 12}#########", ferry)
    run = {"speed": 180, "acceleration": 400, "deceleration": 1500}
    assert kit.reaches_goal(drawn, engine="python-arcade", run=run, tick_rate=50)


@pytest.mark.parametrize("engine", VERSIONS)
def test_a_lift_picks_the_body_up_at_its_very_apex(engine):
    lift = kit.area("mover", 0, 84, 32, 8, path=((0, 0), (0, -80)), period=4)
    drawn = kit.built(64, 116, (16, 100), kit.box("solid", 0, 100, 64, 16), lift)
    jump = {"height": 56, "time_to_apex": 0.4}

    def are_caught(**tables):
        settings = kit.settings(jump=jump, integrator="semi-implicit", **tables)
        simulator = Simulator(world_for(drawn, settings), derive_physics(settings))
        for clock in range(25, 40):
            player = simulator.place(16, 100)._replace(clock=clock)
            inputs = [Input(press=frozenset({"jump"})), *[Input()] * 30]
            yield [*replay(simulator, player, inputs)][-1].floor != NONE

    assert [*are_caught(engine=engine)] == [*are_caught()]
    assert {*are_caught()} == {True, False}


def upsets_of(drawn, x, moves, **tables):
    """Of a fall onto the ledge at y = 48, with these sticks."""
    settings = kit.settings(**tables)
    simulator = Simulator(world_for(drawn, settings), derive_physics(settings))
    start, inputs = simulator.place(x, 40), [Input(move) for move in moves]
    played = [*zip(inputs, replay(simulator, start, inputs), strict=True)]
    assert played[-1][1].y == 48
    return failed_replays(simulator, start, played, lambda player: player.floor != NONE)


@pytest.mark.parametrize(("x", "count"), [(26.4, 0.5), (30, 0)])
def test_a_route_shuns_a_rim_from_which_phaser_lets_no_walk_lead_in(x, count):
    drawn = kit.level(".....@\n......\n......\n..####")
    tables = {
        "engine": "phaser-arcade",
        "tick_rate": 30,
        "run": {"speed": 130, "acceleration": 400},
    }
    assert upsets_of(drawn, x, [0] * 9, **tables) == count


@pytest.mark.parametrize(("x", "count"), [(60, 0.5), (50, 0)])
def test_a_route_shuns_a_once_mover_that_it_has_no_use_for(x, count):
    ferry = kit.area("mover", 48, 48, 48, 8, path=((0, 0), (64, 0)), once=True)
    drawn = kit.level("@.........\n..........\n..........\n###.......", ferry)
    assert upsets_of(drawn, x, [0] * 9 + [-1] * 6, engine="phaser-arcade") == count


@pytest.mark.parametrize(("is_refused", "rules"), [(False, []), (True, ["softlock"])])
def test_the_way_back_through_a_hole_is_tried_in_the_engine(monkeypatch, is_refused, rules):
    kit.refuse_flights(monkeypatch, lambda _, player: is_refused and player.y == 96)
    drawn = "......\n......\n@....G\n##v###\n#...##\n#...##\n######"
    found = kit.verdict(drawn, engine="phaser-arcade").result.findings
    assert [each.rule for each in found] == rules


@pytest.mark.parametrize(("is_refused", "rules"), [(False, []), (True, ["damage-required"])])
def test_the_way_round_what_hurts_is_tried_in_the_engine(monkeypatch, is_refused, rules):
    kit.refuse_flights(monkeypatch, lambda pilot, _: is_refused and pilot._path.y.min() < 48)
    drawn, rule = "........\n........\n@..~...G\n########", {"damage-required": "error"}
    found = kit.verdict(drawn, engine="phaser-arcade", rules=rule).result.findings
    assert [each.rule for each in found] == rules


def counted_window(found, far):
    """The most ticks in a row on which a runner may jump, by the engine's rules."""
    simulator, run, longest = Simulator(found.world, found.physics), 0, 0
    runner = simulator.place(260, 600)
    while runner.motion.coyote:
        states = replay(simulator, runner, [Input(1, JUMP), *[Input(1)] * 60])
        run = (run + 1) * any(state.floor != NONE and state.x > far for state in states)
        longest, runner = max(longest, run), simulator.tick(runner, Input(1))
    return longest


@pytest.mark.parametrize("width", [104, 109])
@pytest.mark.parametrize(
    ("engine", "most"), [("godot-4", 1.5), ("python-arcade", 1.5), ("phaser-arcade", 4)]
)
def test_a_window_is_as_near_to_the_engines_own_as_the_manual_says(engine, most, width):
    player = {"run": {"speed": 160}, "jump": {"height": 96, "time_to_apex": 0.35}}
    found = kit.analysis(kit.gap(width), engine=engine, **player)
    assert (
        -2 <= found.result.tightest_jump.window_ticks - counted_window(found, 300 + width) <= most
    )
