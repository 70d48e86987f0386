import io

import numpy as np
import pytest
from PIL import Image

from reach.draw.art import paint
from tests.tiled.maps import CASES, case, layer, load, objects, reader, tmx

RED, BLUE = [255, 0, 0, 255], [0, 0, 255, 255]
SHEET = '<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="s.png"/></tileset>'


def painted(body, window, scale, **attributes):
    """With a sheet of two tiles, red and blue."""
    sheet = io.BytesIO()
    Image.fromarray(np.uint8([[RED] * 16 + [BLUE] * 16] * 16)).save(sheet, "png")
    files = {"s.png": sheet.getvalue()}
    return paint(load(tmx(body, SHEET, **attributes), files), window, scale, reader(files))


@pytest.mark.parametrize("scale", [0.11, 0.37, 1, 2.53])
def test_tiles_leave_no_seams_at_any_scale(scale):
    picture = painted(layer(",".join("1" * 64), 8, 8), (0, 0, 128, 128), scale)
    assert picture.shape == (round(128 * scale), round(128 * scale), 4)
    assert (picture == RED).all()


def test_a_window_shows_its_part_of_the_map_on_the_background_colour():
    picture = painted(layer("1,2"), (8, 0, 40, 8), 1 / 8, backgroundcolor="#80010203")
    assert picture.tolist() == [[RED, BLUE, BLUE, [1, 2, 3, 255]]]


def test_opacity_thins_a_tile_without_darkening_it():
    body = objects('<object gid="1" y="16" opacity="0.5"/>', 'opacity="0.8"')
    assert painted(body, (0, 0, 1, 1), 1).tolist() == [[[255, 0, 0, 102]]]


def test_only_the_visible_part_of_a_huge_object_is_made():
    body = objects('<object gid="2" x="-4e6" y="4e6" width="8e6" height="8e6"/>')
    assert (painted(body, (0, 0, 50, 50), 1) == BLUE).all()


def test_a_sub_rectangle_shows_its_part_of_the_image():
    with Image.open(CASES / "t.png") as image:
        expected = np.array(image)[:, 16:, 3]
    assert (paint(case("subrect.tmx"), (16, 64, 32, 80), 1)[..., 3] == expected).all()


@pytest.mark.parametrize("content", [b"", b"not a picture", (CASES / "t.png").read_bytes()[:60]])
def test_broken_art_is_left_out(content):
    assert not paint(load(tmx(layer("1,2"))), (0, 0, 32, 16), 1, reader({"t.png": content})).any()


def test_missing_art_is_left_out():
    assert not paint(case("missing_image.tmx"), (0, 0, 128, 128), 1).any()
