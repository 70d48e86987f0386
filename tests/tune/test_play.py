from dataclasses import replace

import pytest

from reach.analysis.routes import route_to
from reach.motion.physics import derive_physics
from reach.space.world import world_for
from reach.tune.movers import with_fine_paths
from reach.tune.play import Play, buttons, route_frames
from tests import kit

ROOM = """
    ...........
    ...........
    ...........
    ...........
    ...........
    ...........
    ...........
    @.........G
    #####.#####
"""


def rules(level, **tables):
    level, settings = kit.level(level) if isinstance(level, str) else level, kit.settings(**tables)
    fine = replace(level, things=with_fine_paths(level))
    return world_for(fine, settings), derive_physics(settings)


def ticks(play, amount):
    return [play.tick() for _ in range(amount)]


def test_the_buttons_are_those_that_the_rules_ask_about():
    assert buttons(*rules(ROOM)) == ["jump"]
    assert set(buttons(*rules(ROOM, dash={"speed": 400, "time": 0.1}))) == {"jump", "dash"}
    ladder = kit.level("H..\nH.@\n###", kit.box("link", 16, 0, 8, 8, to=(40, 32)))
    assert set(buttons(*rules(ladder, climb={"speed": 50}))) == {"jump", "up", "down", "use"}


def test_a_tap_between_two_ticks_is_a_short_jump_and_a_hold_a_full_one():
    play = Play(*rules(ROOM), None)
    play.steer(0, ["jump"])
    play.steer(0, [])
    assert 128 - min(player.y for player in ticks(play, 60)) == pytest.approx(24, abs=0.1)
    play.steer(0, ["jump"])
    flown = ticks(play, 120)
    assert 128 - min(player.y for player in flown) == pytest.approx(96, abs=0.1)
    assert [player.did for player in flown].count("jump") == 1


def test_new_numbers_take_hold_in_mid_jump():
    world, physics = rules(ROOM)
    play = Play(world, physics, None)
    play.steer(1, ["jump"])
    before = ticks(play, 5)[-1]
    play.change(world, derive_physics(kit.settings(run={"speed": 60})))
    after = play.tick()
    assert after.x - before.x == pytest.approx(1) and after.y < before.y


@pytest.mark.parametrize("bottom", ["kill", "open"])
def test_play_starts_on_the_ledge_that_was_clicked_and_again_after_a_fall(bottom):
    play = Play(*rules(ROOM, edges={"bottom": bottom}), (120, 119))
    assert play.tick()[:2] == (120, 128)
    play.steer(-0.2, [])
    fallen = next(player for player in iter(play.tick, None) if player.y > 130)
    play.steer(0, [])
    assert fallen.x < 96 and ticks(play, 120)[-1][:2] == (120, 128)


def ferry(path):
    shore, deck = kit.box("solid", 0, 200, 40, 20), kit.box("mover", 40, 200, 48, 6, path=path)
    return kit.built(300, 220, (30, 200), shore, deck, kit.box("goal", 290, 0, 10, 220))


@pytest.mark.parametrize("end", [(96, 0), (0, -96), (64, -64)])
def test_a_mover_carries_the_player_there_and_back(end):
    play = Play(*rules(ferry(((0, 0), end))), None)
    play.steer(1, [])
    start = ticks(play, 12)[-1]
    play.steer(0, [])
    ride = ticks(play, 7 * 60)
    far = max(ride, key=lambda player: abs(player.x - start.x) + abs(player.y - start.y))
    assert (far.x - start.x, far.y - start.y) == pytest.approx(end)
    assert pytest.approx(start[:2]) in [player[:2] for player in ride[ride.index(far) :]]


def test_a_rising_mover_catches_each_jump_and_a_wall_holds_its_rider_back():
    play = Play(*rules(ferry(((0, 0), (0, -150)))), None)
    play.steer(1, [])
    ticks(play, 12)
    for pause in range(22, 30):
        play.steer(0, ["jump"])
        play.steer(0, [])
        assert max(player.y for player in ticks(play, pause)) <= 200
    walled = ferry(((0, 0), (96, 0)))
    walled = replace(walled, things=(*walled.things, kit.box("solid", 100, 100, 10, 95)))
    play = Play(*rules(walled), None)
    play.steer(1, [])
    ticks(play, 12)
    play.steer(0, [])
    assert max(player.x for player in ticks(play, 120)) == pytest.approx(94)


def test_a_route_is_shown_with_its_mover_under_the_player():
    analysis = kit.analysis(ferry(((0, 0), (200, 0))))
    frames = route_frames(analysis.world, route_to(analysis, analysis.result.targets[0]))
    assert frames[-1].fate == "finished"
    afloat = [frame for frame in frames if frame.y == 200 and frame.x > 46]
    assert afloat and all(34 <= frame.x - frame.movers[0][0] <= 94 for frame in afloat)
