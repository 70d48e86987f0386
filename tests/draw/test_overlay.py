from itertools import combinations

import numpy as np
import pytest

from reach.analysis import envelope
from reach.analysis.analyse import analyse
from reach.analysis.routes import route_to
from reach.draw import overlay
from reach.draw.arcs import arcs_png
from reach.draw.headings import verdict_heading
from reach.draw.overlay import draw_overlay, overlay_png
from reach.draw.style import BLUE, GREEN, INK, ORANGE, PINK, PURPLE, RED, YELLOW
from reach.motion.physics import derive_physics
from reach.route.play import ReplayError
from reach.search.budget import COST_OF_A_TICK, checkpoint
from reach.search.edges import Edge
from reach.tiled.load import load_map
from tests import kit
from tests.draw.pixels import Shot, bare_map, coloured, decoded
from tests.levels.bundled import FOLDER, analysed
from tests.search.test_shipped_moves import EVEN, ferries

CLIFF = """
    ....................
    ....................
    ................o.G.
    ............########
    ............########
    ............########
    ............########
    ............########
    ............########
    .@...o......########
    ####################
"""
GAPS = """
    ..............................
    ..............................
    ..............................
    ..............................
    ..............................
    ..............................
    ..............................
    .@..........................G.
    ######...######......#########
"""
PIT = (
    """
    ....................
    ....................
    .@................G.
"""
    + "    ########....########\n" * 8
    + "    ####################"
)


def shot_of(text, **tables):
    level = kit.level(text)
    analysis = analyse(level, kit.settings(**tables))
    return Shot(draw_overlay(bare_map(level.bounds), analysis)), analysis


@pytest.fixture(scope="module")
def cliff():
    return shot_of(CLIFF)[0]


def test_the_envelope_stops_at_the_jumps_height_and_at_walls(cliff):
    def tinted(point):
        red, _, blue = cliff.around(point, 0)[0, 0]
        return blue - red > 30

    head = 160 - 96 - 24
    assert tinted((60, head + 3))
    assert not tinted((60, head - 3))
    assert not tinted((200, 140))


def test_ground_with_no_art_is_drawn_as_a_shape(cliff):
    assert cliff.around((260, 120)).max() < 230
    assert cliff.around((20, 10)).min() == 255


def test_ledges_differ_in_line_style_as_well_as_colour(cliff):
    assert cliff.share(BLUE, (8, 160), (20, 160)) == 1
    assert 0.2 < cliff.share(RED, (230, 48), (270, 48)) < 0.7
    pit, _ = shot_of(PIT)
    assert 0.5 < pit.share(PURPLE, (136, 176), (184, 176)) < 0.8
    assert "softlock" in pit.labels()


def test_targets_are_marked_as_reached_or_not(cliff):
    assert cliff.shows(BLUE, (24, 148), 0)
    assert cliff.shows(YELLOW, (88, 152), 0)
    assert cliff.shows(RED, (264, 40), 0)
    assert cliff.shows(RED, (296, 40), 0)


def test_targets_behind_one_failed_jump_share_an_arrow_and_its_shortfall(cliff):
    assert [text for text in cliff.labels() if "px" in text] == ["16 px too high (2 targets)"]
    assert cliff.share(RED, (186, 62), (186, 51)) > 0.9


def test_a_sealed_pickup_says_so():
    shot, _ = shot_of("....###\n....#o#\n.@.G###\n#######")
    assert "sealed off by solid terrain" in shot.labels()


def test_the_route_follows_its_flights_and_the_tightest_stands_out():
    shot, analysis = shot_of(GAPS)
    (goal,) = analysis.result.targets
    easy, tight = (leg.flight for leg in route_to(analysis, goal).legs[1:3])
    assert all(shot.shows(INK, point) for point in easy[3:-3])
    assert all(shot.shows(ORANGE, point) for point in tight[3:-3])
    assert shot.labels() == [f"tightest jump: {analysis.result.tightest_jump.window_ms:.0f} ms"]
    assert shot.shows(GREEN, (456, 120), 0)


def test_a_route_that_does_not_replay_is_owned_up_to(monkeypatch):
    def refuse(analysis, _):
        raise ReplayError(analysis.nodes, Edge(0, 1))

    monkeypatch.setattr(overlay, "route_to", refuse)
    assert "no route is drawn: it did not replay" in shot_of(GAPS)[0].labels()


def test_ice_conveyors_and_slick_walls_each_look_unlike_plain_ground():
    shot = shot_of("......\n......\n@....G\n##I>%#\n##I>%#")[0]
    looks = [shot.around((x, 64), 6).mean(axis=(0, 1)) for x in (24, 40, 56, 72)]
    assert all(np.abs(one - other).max() > 8 for one, other in combinations(looks, 2))


def test_a_smooth_track_is_drawn_where_the_mover_goes():
    lift = kit.area("mover", 100, 300, 16, 8, ((0, 0), (90, -270), (180, 0)), smooth=True)
    level = kit.built(400, 400, (20, 390), kit.box("solid", 0, 390, 400, 10), lift)
    analysis = analyse(level, kit.settings(jump={"height": 8, "time_to_apex": 0.1}))
    shot = Shot(draw_overlay(bare_map(level.bounds), analysis))
    assert shot.shows(GREEN, (198, 304 - 180), 6)
    assert not shot.shows(GREEN, (198, 304 - 270), 6)


def test_an_envelope_that_would_cost_too_much_is_drawn_from_simple_flights(monkeypatch):
    monkeypatch.setattr(envelope, "ALLOWANCE", 60_000)
    monkeypatch.setattr(envelope, "FOR_A_LEDGE", 0)
    found = kit.verdict(GAPS, run={"speed": 180, "acceleration": 900}, air_jump=[kit.SNAPPY])
    tried = []
    token = checkpoint.set(lambda: tried.append(1))
    inside = envelope.envelope(found, (0, 0, 480, 144), 1)
    checkpoint.reset(token)
    assert len(tried) <= 3 * (60_000 / COST_OF_A_TICK + 1)
    assert inside[60, 24:456].all()


def test_a_ride_is_dashed_and_a_link_is_no_part_of_the_route():
    analysis = analysed("moves/machines.tmx")
    shot = Shot(draw_overlay(load_map(FOLDER / "moves/machines.tmx"), analysis))
    route = route_to(analysis, next(t for t in analysis.result.targets if t.role == "goal"))
    ridden = [given.ride_to for given in route.inputs if given.ride_to]
    assert 0.15 < shot.share(INK, ridden[0], ridden[-1]) < 0.85
    through_the_wall = shot.around((768, 232), 40)
    assert coloured(through_the_wall, PINK).any()
    assert not coloured(through_the_wall, INK).any()


@pytest.mark.parametrize(("height", "colour", "other"), [(96, GREEN, RED), (80, RED, GREEN)])
def test_the_heading_gives_the_verdict_and_the_arc(height, colour, other):
    analysis = analysed("tower.tmx", f"jump.height={height}")
    top = decoded(overlay_png(load_map(FOLDER / "tower.tmx"), analysis))[:50]
    assert coloured(top, colour).sum() > 1000
    assert not coloured(top, other).any()
    assert verdict_heading(analysis, "").lines[1].startswith(f"jump {height} px high")


def test_a_blocked_spawn_is_drawn():
    assert "spawn blocked" in shot_of("#####\n#####\n##@##\n#####")[0].labels()


def test_an_inconclusive_level_claims_nothing():
    shot, analysis = shot_of(GAPS, search={"budget": 1})
    assert verdict_heading(analysis, "").verdict == "INCONCLUSIVE"
    assert not coloured(shot.pixels, RED).any()


def test_the_arc_plot_keeps_the_jumps_proportions():
    plot = decoded(arcs_png(derive_physics(kit.settings()), (16, 16)))[77:-60]
    (full_y, full_x), (tap_y, _) = (np.nonzero(coloured(plot, each)) for each in (BLUE, RED))
    assert np.ptp(full_x) / np.ptp(full_y) == pytest.approx(117 / 96, rel=0.12)
    assert tap_y.min() > full_y.min() + np.ptp(full_y) / 2


def test_a_fixed_jump_has_no_tap():
    fixed = kit.settings(jump={"height": 96, "time_to_apex": 0.38})
    assert not coloured(decoded(arcs_png(derive_physics(fixed), (16, 16))), RED).any()


def test_a_mover_that_is_out_of_step_gets_a_label_short_enough_to_be_read_whole():
    level = ferries(period=4)
    shot = Shot(draw_overlay(bare_map(level.bounds), kit.analysis(level, jump=EVEN)))
    assert [text.partition(":")[0] for text in shot.labels()] == ["never there in time"]
