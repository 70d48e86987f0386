"""Maps that refer to a tile, tileset or template that is not there."""

import pytest

from reach.errors import InputError
from reach.level.roles import refuse_gaps
from tests.level.samples import settings
from tests.tiled.maps import TILESET, case, layer, load, objects, tmx

# Tile 1 of the collection, gid 11, was deleted.
DECOR = """<tileset firstgid="10" name="decor" tilewidth="16" tileheight="16">
<tile id="0"><image source="a.png" width="16" height="16"/></tile></tileset>"""
GONE = '<tileset firstgid="20" source="gone.tsx"/>'
BODIES = {
    "deleted": objects('<object gid="11"/>'),
    "deleted cell": layer("11,0"),
    "deleted goal": objects('<object gid="11" type="goal"/>'),
    "past the sheet": layer("5,0"),
    "no tileset": layer("20,0"),
    "no tileset, own class": objects('<object gid="20" type="decor"/>'),
    "no template": objects('<object template="gone.tx"/>'),
    "unused": "",
}


def refused(*matches):
    names = set()
    for name, body in BODIES.items():
        tiled_map = load(tmx(body, TILESET + DECOR + GONE))
        assert (tiled_map.items, len(tiled_map.gaps)) == ((), bool(body))
        try:
            refuse_gaps(tiled_map, settings(*matches).match)
        except InputError:
            names.add(name)
    return names


CLASS_UNKNOWN = {"past the sheet", "no tileset", "no template"}
TILE_UNKNOWN = CLASS_UNKNOWN | {"no tileset, own class"}


@pytest.mark.parametrize(
    ("matches", "expected"),
    [
        ([], CLASS_UNKNOWN | {"deleted goal"}),
        (["role = 'solid', layer = 'Ground'"], set()),
        (["role = 'solid', layer = 'L'"], {"deleted cell", "past the sheet", "no tileset"}),
        (["role = 'goal', class = 'goal'"], CLASS_UNKNOWN | {"deleted goal"}),
        (["role = 'goal', name = 'exit'"], {"no template"}),
        (["role = 'solid', property = { a = 1 }"], TILE_UNKNOWN),
        (
            ["role = 'solid', tileset = 'decor', layer = 'L'"],
            {"deleted cell", "past the sheet", "no tileset"},
        ),
        (["role = 'ignore', layer = ['L', 'O']", "role = 'solid'"], set()),
        (["role = 'ignore', when = 'off'", "role = 'hazard'"], BODIES.keys() - {"unused"}),
        (["role = 'ignore', unless = 'on'", "role = 'hazard'"], BODIES.keys() - {"unused"}),
        (["role = 'ignore', tileset = 'decor'", "role = 'solid'"], TILE_UNKNOWN),
    ],
)
def test_a_gap_is_refused_only_where_a_role_depends_on_it(matches, expected):
    assert refused(*matches) == expected


@pytest.mark.parametrize("name", ["gid_out_of_range.tmx", "missing_tsx.tmx"])
def test_cells_that_may_be_anything_are_refused(name):
    with pytest.raises(InputError, match=f"{name}:[34]: .*; the default roles depend on it"):
        refuse_gaps(case(name), ())


def test_a_missing_file_is_noted_once_and_many_gaps_are_counted():
    [note] = load(tmx(layer("20,21"), GONE)).notes
    assert note.startswith("cannot read the tileset gone.tsx")
    notes = load(tmx(objects('<object gid="11"/>' * 9), DECOR)).notes
    assert notes[2:] == ("and 7 more of the kind",)


def test_a_collection_whose_every_tile_is_deleted_keeps_its_gids():
    empty = '<tileset firstgid="10" name="decor" tilewidth="0" tileheight="0"/>'
    [gap] = load(tmx(layer("10,0"), TILESET + empty)).gaps
    assert (gap.item.tileset, gap.unknown) == ("decor", set())
