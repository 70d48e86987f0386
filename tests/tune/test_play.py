import asyncio

import pytest

from reach.analysis.routes import route_to
from reach.motion.physics import derive_physics
from reach.space.world import world_for
from reach.tune.play import Play, buttons, playable, route_frames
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
    return world_for(playable(level), settings), derive_physics(settings, level)


def ticks(play, amount):
    return [play.tick() for _ in range(amount)]


def test_the_buttons_are_those_that_the_rules_ask_about():
    assert buttons(*rules(ROOM)) == ["jump"]
    assert set(buttons(*rules(ROOM, dash={"speed": 400, "time": 0.1}))) == {"jump", "dash"}
    ladder = kit.level("H..\nH.@\n###", kit.box("link", 16, 0, 8, 8, to=(40, 32)))
    assert set(buttons(*rules(ladder, climb={"speed": 50}))) == {"jump", "up", "down", "use"}


@pytest.mark.parametrize(
    ("tables", "things", "added"),
    [
        ({"glide": {"fall_speed": 40}}, [], {"glide"}),
        ({"crouch": {"height": 14, "speed": 50}}, [], {"down"}),
        ({"ledge_grab": {}}, [], {"up"}),
        ({"swim": {"speed": 80}}, [kit.area("water", 32, 64, 32, 64)], {"up", "down"}),
        ({}, [kit.area("breakable", 32, 64, 16, 64)], {"attack", "down"}),
        ({}, [kit.area("breakable", 32, 64, 16, 16, by=["head", "stomp"])], {"up", "down"}),
    ],
)
def test_each_move_brings_its_buttons(tables, things, added):
    assert set(buttons(*rules(kit.level(ROOM, *things), **tables))) == {"jump", *added}


def test_a_frame_shows_a_crouch():
    play = Play(*rules(ROOM, crouch={"height": 14, "speed": 50}), None)
    play.steer(0, ["down"])
    assert asyncio.run(anext(play.frames())).size == (12, 14)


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


@pytest.mark.parametrize("end", [(96, 0), (0, -96), (64, -64), (0, 0)])
def test_a_mover_with_no_period_carries_the_player_there_and_back(end):
    play = Play(*rules(ferry(((0, 0), end))), (60, 200), is_exact=True)
    ride = [(player.x - 60, player.y - 200) for player in ticks(play, 5 * 60)]
    far = max(ride, key=lambda at: abs(at[0]) + abs(at[1]))
    assert far == pytest.approx(end, abs=2)
    assert pytest.approx((0, 0), abs=2) in ride[ride.index(far) :]


def test_a_route_is_shown_with_its_mover_under_the_player():
    analysis = kit.analysis(ferry(((0, 0), (200, 0))))
    frames = route_frames(analysis.world, route_to(analysis, analysis.result.targets[0]))
    assert frames[-1].fate == "finished"
    afloat = [frame for frame in frames if frame.y == 200 and frame.x > 46]
    assert afloat and all(34 <= frame.x - frame.movers[0][0] <= 94 for frame in afloat)


def test_a_checkpoint_moves_the_start_and_a_forced_link_is_taken_once():
    there, back = (
        kit.box("link", x, 100, 8, 28, to=(to, 128), forced=True) for x, to in ((30, 64), (60, 34))
    )
    play = Play(*rules(kit.level(ROOM, there, back, kit.area("checkpoint", 66, 120, 8, 8))), None)
    play.steer(1, [])
    xs = [player.x for player in ticks(play, 7)]
    play.steer(0, [])
    assert xs[-2:] == [26, 64] and ticks(play, 30)[-1].x == 64
    play.steer(0.3, [])
    assert next(player for player in iter(play.tick, None) if player.dead)
    play.steer(0, [])
    assert ticks(play, 60)[-1][:2] == (70, 128)
