import asyncio
import io
from pathlib import Path

import pytest
from PIL import Image

from reach.analysis.routes import route_to
from reach.config.load import load_config
from reach.motion.physics import derive_physics
from reach.space.build import world_for
from reach.tiled.load import load_map
from reach.tune.play import Play, Rules, buttons, playable, route_frames
from reach.tune.rooms import Exit, Rooms
from reach.tune.scene import Scene
from tests import kit
from tests.game import kit as games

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
    return Rules(world_for(playable(level), settings), derive_physics(settings, level))


def ticks(play, amount):
    return [play.tick() for _ in range(amount)]


def test_the_buttons_are_those_that_the_rules_ask_about():
    assert buttons(rules(ROOM)) == ["jump"]
    assert set(buttons(rules(ROOM, dash={"speed": 400, "time": 0.1}))) == {"jump", "dash"}
    ladder = kit.level("H..\nH.@\n###", kit.box("link", 16, 0, 8, 8, to=(40, 32)))
    assert set(buttons(rules(ladder, climb={"speed": 50}))) == {"jump", "up", "down", "use"}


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
    assert set(buttons(rules(kit.level(ROOM, *things), **tables))) == {"jump", *added}


def test_a_frame_shows_a_crouch():
    play = Play(rules(ROOM, crouch={"height": 14, "speed": 50}), None)
    play.steer(0, ["down"])
    assert asyncio.run(anext(play.frames())).size == (12, 14)


def test_a_tap_between_two_ticks_is_a_short_jump_and_a_hold_a_full_one():
    play = Play(rules(ROOM), None)
    play.steer(0, ["jump"])
    play.steer(0, [])
    assert 128 - min(player.y for player in ticks(play, 60)) == pytest.approx(24, abs=0.1)
    play.steer(0, ["jump"])
    flown = ticks(play, 120)
    assert 128 - min(player.y for player in flown) == pytest.approx(96, abs=0.1)
    assert [player.did for player in flown].count("jump") == 1


def test_new_numbers_take_hold_in_mid_jump():
    play = Play(first := rules(ROOM), None)
    play.steer(1, ["jump"])
    before = ticks(play, 5)[-1]
    play.change(first._replace(physics=derive_physics(kit.settings(run={"speed": 60}))))
    after = play.tick()
    assert after.x - before.x == pytest.approx(1) and after.y < before.y


@pytest.mark.parametrize("bottom", ["kill", "open"])
def test_play_starts_on_the_ledge_that_was_clicked_and_again_after_a_fall(bottom):
    play = Play(rules(ROOM, edges={"bottom": bottom}), (120, 119))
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
    play = Play(afloat := rules(ferry(((0, 0), end))), None)
    play.exit = Exit("by a door onto the deck", (60, 200))
    play.arrive(afloat)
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
    play = Play(rules(kit.level(ROOM, there, back, kit.area("checkpoint", 66, 120, 8, 8))), None)
    play.steer(1, [])
    xs = [player.x for player in ticks(play, 7)]
    play.steer(0, [])
    assert xs[-2:] == [26, 64] and ticks(play, 30)[-1].x == 64
    play.steer(0.3, [])
    assert next(player for player in iter(play.tick, None) if player.dead)
    play.steer(0, [])
    assert ticks(play, 60)[-1][:2] == (70, 128)


class Tour:
    """Play in a world of three rooms, each opened when it is entered, as the page does."""

    def __init__(self, folder):
        drawings = {
            "west": "....\n....\n....\n.@..\n####",
            "east": "....\n....\n....\n....\n##.#",
            "cellar": "....\n....\n####",
        }
        rooms = {name: games.tmx(drawing) for name, drawing in drawings.items()}
        places = {"west": (0, 0), "east": (4, 0), "cellar": (4, 5)}
        games.write_game(rooms, world=places, folder=folder)
        self.config, paths = load_config(folder / "reach.toml"), sorted(folder.glob("*.tmx"))
        self.rooms, self.path = Rooms(self.config, paths), folder / "west.tmx"
        self.play = Play(self.rules(), None)

    def rules(self):
        settings, around = self.config.settings(self.path), self.rooms.around(self.path)
        scene = Scene(load_map(self.path), settings, frozenset(), is_room=True)
        return Rules(scene.world(settings, around), derive_physics(settings), around)

    def go(self, move, held, amount):
        self.play.steer(move, held)
        for _ in range(amount):
            player = self.play.tick()
            yield self.path.stem, player.x, player.y
            if way := self.play.exit:
                self.path = Path(way.level)
                self.play.arrive(self.rules())


def test_a_jump_over_a_seam_is_the_same_as_within_a_room(tmp_path):
    flown = list(Tour(tmp_path).go(1, ["jump"], 30))
    assert [flown[0][0], flown[-1][0]] == ["west", "east"]
    settings = load_config(tmp_path / "reach.toml").settings()
    level = kit.built(128, 80, (24, 64), kit.box("solid", 0, 64, 128, 16))
    whole = Play(Rules(world_for(level, settings), derive_physics(settings)), None)
    whole.steer(1, ["jump"])
    joined = [(x + 64 * (room == "east"), y) for room, x, y in flown]
    assert joined == [pytest.approx(player[:2]) for player in ticks(whole, 30)]


def test_a_world_has_edges_only_where_it_has_no_seam(tmp_path):
    tour = Tour(tmp_path)
    assert list(tour.go(-1, [], 30))[-1] == ("west", 6, 64)
    list(tour.go(1, [], 49))
    assert list(tour.go(0, [], 60))[-1] == ("cellar", 40, 32)
    assert list(tour.go(-1, [], 30))[-1] == ("cellar", 6, 32)


def test_a_gate_with_no_art_is_tinted_until_it_opens_and_plain_ground_never(tmp_path):
    drawn = games.tmx("@|SG\n####", S=games.thing("solid"), **{"|": games.gate("key")})
    games.write_game({"yard": drawn}, folder=tmp_path)
    tiled_map, settings = (
        load_map(tmp_path / "yard.tmx"),
        load_config(tmp_path / "reach.toml").settings(),
    )

    def tinted(*held):
        png = Scene(tiled_map, settings, frozenset(held), is_room=True).bare_png()
        return Image.open(io.BytesIO(png)).getbbox()

    assert tinted() == pytest.approx((16, 0, 32, 16), abs=1) and tinted("key") is None
