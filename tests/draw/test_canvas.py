import random
import warnings
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
import shapely

from reach.draw.canvas import Canvas
from reach.draw.frame import Heading
from reach.draw.lettering import Font
from reach.draw.strips import lay_out
from reach.draw.style import RED, Style
from reach.tiled.load import load_map
from tests.draw.pixels import Shot, bare_map, decoded
from tests.levels.bundled import FOLDER

DOT = Style("", RED, marker="o")


def strips_of(columns, rows):
    return lay_out((0, 0, columns * 16, rows * 16), (16, 16))


@pytest.mark.parametrize(
    ("columns", "rows", "along"), [(200, 27, 0), (2000, 27, 0), (20, 300, 1), (30, 3000, 1)]
)
def test_long_and_tall_maps_wrap_with_nothing_lost_and_tiles_of_8_px(columns, rows, along):
    strips = strips_of(columns, rows)
    assert len(strips) > 1
    assert strips[0].scale * 16 >= 8
    assert strips[0].window[:2] == (0, 0)
    assert np.all(np.add(strips[-1].window[2:], 1e-6) >= (columns * 16, rows * 16))
    for one, following in pairwise(strips):
        assert following.window[along] == pytest.approx(one.window[along + 2])
        assert following.box[1 - along] > one.box[3 - along]


@pytest.mark.parametrize("size", [(1, 1), (4000, 4000), (20_000, 20), (10**6, 1), (1, 10**6)])
def test_no_map_makes_a_picture_too_large_to_hold(size):
    *_, width, height = strips_of(*size)[-1].box
    assert width * height < 30e6
    assert max(width, height) < 2**15


@pytest.mark.parametrize("point", [(100, 50), (3000, 400)])
def test_a_mark_lands_on_its_own_strip_only(point):
    canvas = Canvas(bare_map((0, 0, 3200, 432)))
    canvas.marks([point], DOT)
    shot = Shot(canvas)
    assert shot.shows(RED, point, 0)
    assert not shot.shows(RED, ((point[0] + 1600) % 3200, point[1]), 12)


def test_translucent_tiles_meet_without_a_seam():
    canvas = Canvas(bare_map((0, 0, 1111, 320)))
    cells = np.array([(x, y) for x in range(0, 160, 16) for y in range(0, 160, 16)], float)
    canvas.shapes([(shapely.box(0, 0, 16, 16), cells)], Style("", RED, width=0, fill=0.5))
    patch = Shot(canvas).around((80, 80), 40)
    assert np.ptp(patch, axis=(0, 1)).max() <= 2
    assert patch[..., 2].max() < 140


def test_a_ledge_of_one_point_still_shows():
    canvas = Canvas(bare_map((0, 0, 320, 320)))
    canvas.lines([[(100, 100), (100, 100)]], Style("", RED, width=3))
    assert Shot(canvas).shows(RED, (100, 100))


def test_art_is_shown_dimmed_and_a_black_background_turns_pale():
    shot = Shot(Canvas(replace(load_map(FOLDER / "gaps.tmx"), background="#000000")))
    red, _, blue = shot.around((64, 296), 10).mean(axis=(0, 1))
    assert 130 < blue < red - 20  # brown earth
    assert shot.around((180, 296)).min() > 215


def test_crowded_labels_never_overlap_or_leave_the_sheet():
    canvas, draw = Canvas(bare_map((0, 0, 3200, 432))), random.Random(1)
    for index in range(200):
        canvas.label((draw.uniform(1400, 1800), draw.uniform(-50, 200)), f"label {index} " * 2)
    placed = canvas.placed_labels()
    boxes = [shapely.box(*box) for _, box in placed]
    assert len(boxes) > 20
    assert placed[0][0].text.startswith("label 0 ")
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
    assert all(any(shapely.box(*s.box).covers(box) for s in canvas.strips) for box in boxes)


def test_a_label_steps_aside_for_marks():
    canvas = Canvas(bare_map((0, 0, 640, 320)))
    above = [(x, 150) for x in range(300, 341, 10)]
    canvas.marks(above, DOT)
    canvas.label((320, 160), "here")
    shot = Shot(canvas)
    assert shot.labels() == ["here"]
    assert all(shot.shows(RED, point, 0) for point in above)


def test_text_from_a_map_is_drawn_as_it_is_spelled():
    def drawn(text):
        canvas = Canvas(bare_map((0, 0, 320, 160)))
        canvas.label((160, 80), text)
        with warnings.catch_warnings(action="error"):
            return decoded(canvas.png(Heading(text, text, lines=(text,))))

    assert drawn("$\\frac{$ 水 \udcff <b>" * 500).shape == drawn("x").shape
    assert np.array_equal(drawn("a\nb"), drawn("a\\nb"))
    assert (drawn("$x$") < 128).sum() > (drawn("xx") < 128).sum()  # the dollars are drawn


def test_text_that_is_too_wide_keeps_both_ends():
    font = Font(14)
    text = font.fitted("maps/" + "deep/" * 99 + "cave.tmx", 200)
    assert text.startswith("maps/")
    assert text.endswith("cave.tmx")
    assert font.width(text) <= 200
