import msgspec
import numpy as np
import pytest
import shapely
from PIL import Image

from reach.analysis.analyse import analyse
from reach.config.schema import Jump
from reach.errors import InputError
from reach.level.build import build_level
from reach.level.geometry import item_shapes
from reach.tiled.load import load_map
from tests.config.samples import refusal
from tests.level.samples import properties, settings, tiles

Y, X = np.mgrid[:16, :16]
FULL, RAMP = X >= 0, X + Y >= 15
LOW_HALF, HIGH_HALF = X // 2 + Y >= 15, X // 2 + Y >= 7


def write_map(folder, *layers, art=(FULL,), described=(), image=""):
    """Tile n is drawn as the mask art[n], and holds the XML described[n]."""
    sheet = np.hstack(art)[..., None] * np.uint8([90, 60, 30, 255])
    Image.fromarray(sheet).save(folder / "land.png")
    inside = "".join(f'<tile id="{n}">{each}</tile>' for n, each in enumerate(described))
    (folder / "level.tmx").write_text(
        '<map orientation="orthogonal" width="10" height="5" tilewidth="16" tileheight="16">'
        '<tileset firstgid="1" name="land" tilewidth="16" tileheight="16">'
        f'<image source="land.png" width="{16 * len(art)}" height="16" {image}/>{inside}</tileset>'
        f"{''.join(layers)}</map>"
    )
    return folder / "level.tmx"


def outline(path, options):
    match = settings(f"role = 'solid', {options}").match[0]
    return shapely.union_all(item_shapes(load_map(path).items[0], match))


def floor(folder, options, **held):
    path = write_map(folder, tiles("A", "1"), described=[properties(**held)])
    return outline(path, options)


def polygon(*corners):
    return shapely.Polygon(corners)


PAIR = "floor = ['$left', '$right']"
WEDGE = polygon((0, 16), (16, 8), (16, 16))


@pytest.mark.parametrize(
    ("options", "held"),
    [
        (PAIR, {"left": 0, "right": 8}),
        (PAIR, {"Left": "0", "RIGHT": " 8.0 "}),
        (PAIR + ", floor_range = [16, 0]", {"left": 16, "right": 8}),
        (PAIR + ", floor_range = [0, 1]", {"left": 0.0, "right": 0.5}),
        ("floor = '$heights'", {"heights": "0, 4, 8"}),
        ("floor = [0, '$rise']", {"rise": 8}),
        ("floor = [0, 8]", {}),
    ],
)
def test_floor_heights_give_a_slope(tmp_path, options, held):
    assert floor(tmp_path, options, **held).equals(WEDGE)


def test_a_tile_without_the_heights_keeps_its_shape_and_no_height_is_a_line(tmp_path):
    assert floor(tmp_path, PAIR, other=3).area == 256
    assert floor(tmp_path, PAIR, left=0, right=0).bounds == (0, 16, 16, 16)


@pytest.mark.parametrize(
    ("held", "message"),
    [
        ({"left": 3}, 'tile 0 of "land": it has no property "right"'),
        ({"left": 3, "right": "high"}, '"high", not a height'),
        ({"left": 3, "right": "nan"}, "not a height"),
        ({"left": 3, "right": 100}, r"outside \[0, 16\]; set floor_range"),
    ],
)
def test_bad_heights_are_refused_by_tile(tmp_path, held, message):
    with pytest.raises(InputError, match=message):
        floor(tmp_path, PAIR, **held)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("floor_range = [0, 1]", "only with floor"),
        ("floor = [0, 1], floor_range = [1, 1]", "must differ"),
        ("floor = [0, 1], shape = 'art'", "keep only one"),
        ("floor = ['left', 'right']", "two or more heights"),
    ],
)
def test_floor_keys_that_make_no_sense_are_refused(keys, message):
    assert message in refusal(f"match = [{{ role = 'solid', {keys} }}]")


@pytest.mark.parametrize(
    ("mask", "expected"),
    [
        (RAMP, polygon((0, 16), (16, 0), (16, 16))),
        (X + Y >= 16, polygon((0, 16), (16, 0), (16, 16))),
        (RAMP[:, ::-1], polygon((0, 0), (16, 16), (0, 16))),
        (Y < 5, shapely.box(0, 0, 16, 5)),
        (Y == 3, shapely.box(0, 3, 16, 4)),
        (X + Y > 0, shapely.box(0, 0, 16, 16)),
        (X < 0, shapely.box(0, 0, 16, 16)),
    ],
)
def test_art_gives_clean_edges(tmp_path, mask, expected):
    path = write_map(tmp_path, tiles("A", "2"), art=(FULL, mask))
    assert outline(path, "shape = 'art'").equals(expected)


def test_a_colour_key_is_clear_and_collision_shapes_win_over_art(tmp_path):
    path = write_map(tmp_path, tiles("A", "1"), image='trans="ff00ff"')
    Image.fromarray(np.uint8(np.where(RAMP[..., None], 9, (255, 0, 255)))).save(
        tmp_path / "land.png"
    )
    assert outline(path, "shape = 'art'").area == 128
    drawn = '<objectgroup><object width="4" height="4"/></objectgroup>'
    path = write_map(tmp_path, tiles("A", "1"), described=[drawn])
    assert outline(path, "shape = 'art'").area == 16


@pytest.mark.parametrize("content", [None, b"version https://git-lfs.github.com/spec/v1\n"])
def test_missing_art_is_an_error_only_where_it_gives_geometry(tmp_path, content):
    path = write_map(tmp_path, tiles("A", "1"))
    (tmp_path / "land.png").unlink()
    if content:
        (tmp_path / "land.png").write_bytes(content)
    assert outline(path, "shape = 'bounds'").area == 256
    with pytest.raises(InputError, match=r'land\.png: shape = "art" needs .*tile 0 of "land"'):
        outline(path, "shape = 'art'")


@pytest.mark.parametrize(("option", "status"), [("art", "pass"), ("bounds", "fail")])
def test_a_player_who_can_barely_jump_walks_up_drawn_slopes(tmp_path, option, status):
    hill = tiles("A", ".......... .......... .....34111 ..21111111 1111111111")
    path = write_map(tmp_path, hill, art=(FULL, RAMP, LOW_HALF, HIGH_HALF))
    places = "place = [{ role = 'spawn', at = [8, 64] }, { role = 'goal', at = [150, 30] }]"
    chosen = settings(f"role = 'solid', shape = '{option}'", more=places)
    chosen = msgspec.structs.replace(chosen, jump=Jump(height=0.5, time_to_apex=0.05))
    assert (
        analyse(build_level(load_map(path), chosen), chosen, explain=False).result.status == status
    )
