"""Small maps for tests, and ways to look at what was loaded."""

import os
from pathlib import Path

import shapely
from shapely.affinity import affine_transform, translate

from reach.tiled.load import load_map

CASES = Path(__file__).parent / "cases"
# Tile 0 is a solid square. Tile 1 is the triangle (0, 0), (0, 16), (8, 16), in art and in shape.
TILESET = '<tileset firstgid="1" source="t.tsx"/>'


def tmx(body, tilesets=TILESET, **attributes):
    header = {"orientation": "orthogonal", "width": 8, "height": 8}
    header |= {"tilewidth": 16, "tileheight": 16} | attributes
    pairs = " ".join(f'{key}="{value}"' for key, value in header.items())
    return f"<map {pairs}>\n{tilesets}\n{body}\n</map>"


def layer(data, width=2, height=1, encoding='encoding="csv"', more=""):
    size = f'width="{width}" height="{height}"'
    return f'<layer name="L" {size} {more}><data {encoding}>{data}</data></layer>'


def objects(body, more=""):
    return f'<objectgroup name="O" {more}>{body}</objectgroup>'


def reader(files):
    """Reads from a dictionary by path, and then from the cases."""

    def read(path):
        content = files.get(path.as_posix())
        if content is None:
            return (CASES / path).read_bytes()
        return content.encode() if isinstance(content, str) else content

    return read


def load(content, files=None, name="m.tmx"):
    files = {name: content, **(files or {})}
    project = next((Path(each) for each in files if each.endswith(".tiled-project")), None)
    return load_map(Path(name), reader(files), lambda _: project)


def case(name):
    return load_map(CASES / name, find_project=lambda _: None)


def placed(item):
    shapes = [affine_transform(shape, item.transform) for shape in item.shapes]
    return [translate(shape, x, y) for x, y in item.offsets for shape in shapes]


def geometry(tiled_map):
    return shapely.union_all([shape for item in tiled_map.items for shape in placed(item)])


def summary(tiled_map):
    """All that an analysis can see of a map, in an order that no file format changes."""
    return [
        (
            item.layer.name,
            item.layer.groups,
            item.layer.visible,
            (item.kind, item.cls, item.name, item.object_id, item.tileset, item.tile_id),
            dict(item.properties),
            [shapely.to_wkt(shape, rounding_precision=6) for shape in placed(item)],
        )
        for item in tiled_map.items
    ]


def headless(home):
    """The environment in which Tiled's programs run without a screen or the user's settings."""
    folders = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"), str(home))
    return os.environ | folders | {"QT_QPA_PLATFORM": "offscreen"}
