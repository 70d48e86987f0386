"""Geometry and art, against what Tiled's own programs make of the same map."""

import os
import random
import shutil
import subprocess

import numpy as np
import pytest
import shapely
from PIL import Image

from reach.draw.art import paint
from reach.tiled.load import load_map
from tests.tiled.maps import CASES, geometry, headless, layer, objects, summary, tmx

TOLERANCE = 2  # px
DRAWABLE = """
    align_center align_topleft bit29 bom_crlf collection dup_layer_names embedded enc_base64 enc_csv
    enc_gzip enc_xml enc_zlib enc_zstd flips group_offsets image_nosize infinite offset_float
    tileobj tileobj_class tileobj_flip tileobj_nosize tileobj_rot tileobj_scaled tileoffset
    tileoffset_obj tileset_xml_ext
"""
# Where Tiled puts the picture's corner: it widens the picture to take in whole chunks.
CORNERS = {"infinite": (-256, -256)}
ALIGNMENTS = ["topleft", "top", "topright", "left", "center", "right", "bottom", "bottomright"]


@pytest.fixture
def folder(tmp_path):
    if not (shutil.which("tmxrasterizer") and shutil.which("tiled")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Tiled is not installed")
    return shutil.copytree(CASES, tmp_path / "cases")


def run(folder, *command):
    subprocess.run(command, env=headless(folder.parent), check=True, capture_output=True)


def rasterize(path):
    run(path.parent, "tmxrasterizer", "--no-smoothing", path, path.parent / "out.png")
    with Image.open(path.parent / "out.png") as image:
        return np.array(image.convert("RGBA"))


def assert_same_region(shapes, picture, corner=(0, 0)):
    rows, columns = np.indices(picture.shape[:2])
    x, y = columns + 0.5 + corner[0], rows + 0.5 + corner[1]
    drawn = picture[..., 3] > 127
    assert drawn.any()
    assert not (drawn & ~shapely.contains_xy(shapes.buffer(TOLERANCE), x, y)).any()
    assert drawn[shapely.contains_xy(shapes.buffer(-TOLERANCE), x, y)].all()


@pytest.mark.parametrize("name", [*DRAWABLE.split(), "niveau é 水"])
def test_shapes_and_art_lie_where_tiled_draws_the_tiles(folder, name):
    path = folder / f"{name}.tmx"
    tiled_map, picture = load_map(path), rasterize(path)
    left, top = CORNERS.get(name, (0, 0))
    assert_same_region(geometry(tiled_map), picture, (left, top))
    window = (left, top, left + picture.shape[1], top + picture.shape[0])
    assert_same_region(geometry(tiled_map), paint(tiled_map, window, 1), (left, top))


@pytest.mark.parametrize("alignment", ALIGNMENTS)
def test_random_flipped_scaled_turned_and_offset_tiles_lie_where_tiled_draws(folder, alignment):
    rng = random.Random(alignment)
    offset = f'<tileoffset x="{rng.randint(-9, 9)}" y="{rng.randint(-9, 9)}"/>'
    # An L of whole pixels, so that art and shape stay the same however far they are scaled.
    picture = Image.new("RGBA", (32, 48))
    picture.paste("red", (0, 0, 12, 48))
    picture.paste("red", (0, 36, 24, 48))
    picture.save(folder / "l.png")
    shapes = '<object width="12" height="48"/><object y="36" width="24" height="12"/>'
    tile = f'<tile id="5"><image source="l.png"/><objectgroup>{shapes}</objectgroup></tile>'
    header = f'firstgid="1" tilewidth="32" tileheight="48" objectalignment="{alignment}"'
    cells = [0] * 48 * 8
    for flips in range(8):
        cells[48 * 5 + 2 + 5 * flips] = flips << 29 | 6
    things = "".join(
        f'<object gid="{flips << 30 | 6}" x="{110 + 170 * flips}" y="260" '
        f'width="{rng.uniform(20, 70)}" height="{rng.uniform(20, 70)}" '
        f'rotation="{rng.uniform(-180, 180)}"/>'
        for flips in range(4)
    )
    body = layer(",".join(map(str, cells)), 48, 8) + objects(things)
    path = folder / "random.tmx"
    path.write_text(tmx(body, f"<tileset {header}>{offset}{tile}</tileset>", width=48, height=24))
    tiled_map = load_map(path)
    assert_same_region(geometry(tiled_map), rasterize(path))
    assert_same_region(geometry(tiled_map), paint(tiled_map, tiled_map.bounds, 1))


@pytest.mark.parametrize("order", ["right-down", "right-up", "left-down", "left-up"])
def test_art_has_the_colours_that_tiled_gives_it(folder, order):
    pixels = np.random.default_rng(1).integers(0, 2, (54, 54, 3), np.uint8) * 255
    Image.fromarray(pixels).save(folder / "sheet.png")
    image = '<image source="sheet.png" trans="ff00ff" width="54" height="54"/>'
    size = 'tilewidth="24" tileheight="24" margin="2" spacing="2"'
    body = (
        f'<imagelayer name="I" repeatx="1" opacity="0.5">{image}</imagelayer>'
        + layer("0,0,0,1,2,3,4,2147483650,1", 3, 3)
        + f'<group opacity="0.8" tintcolor="#ff8040">{layer("0,0,0,0,0,2", 6, 1)}</group>'
        + layer("1,1", more='visible="0"')
        + objects('<object gid="1" x="60" y="90"/><object gid="2" x="70" y="80"/>')
        + objects('<object gid="3" x="9" y="120" visible="0"/>')
    )
    path = folder / "art.tmx"
    tileset = f'<tileset firstgid="1" name="s" {size}>{image}</tileset>'
    path.write_text(tmx(body, tileset, renderorder=order))
    ours, theirs = paint(load_map(path), (0, 0, 128, 128), 1), rasterize(path)
    assert np.abs(ours.astype(int) - theirs).max() <= 4


@pytest.mark.parametrize(
    "name", ["tpl_override", "tpl_poly_override", "tpl_rect", "tpl_tile", "tpl_tile_flip"]
)
def test_an_instance_equals_the_object_that_tiled_detaches_from_its_template(folder, name):
    source, detached = folder / f"{name}.tmx", folder / "detached.json"
    run(folder, "tiled", "--export-map", "json", "--detach-templates", source, detached)
    assert "template" not in detached.read_text()
    assert summary(load_map(source)) == summary(load_map(detached))
