"""A map that a game has already loaded with pytmx, as the Python API accepts it."""

from pathlib import Path

from reach.errors import InputError
from reach.tiled.tmx import TiledMap, pytmx


def saved_file(held: object) -> Path:
    """pytmx has dropped the map's templates and group offsets, so its file is what gets checked.

    A verdict on the file would mislead if the two differ.
    """
    if not isinstance(held, pytmx.TiledMap):
        raise TypeError(f"expected a path or a pytmx.TiledMap, not {type(held).__name__}")
    if not held.filename:
        raise InputError("this pytmx.TiledMap was not loaded from a file; save it as one first")
    allowed = pytmx.TiledElement.allow_duplicate_names
    try:
        saved = pytmx.TiledMap(
            held.filename,
            held.custom_property_filename,
            invert_y=held.invert_y,
            allow_duplicate_names=True,
        )
    except Exception as error:  # pytmx raises many kinds, the base class among them
        raise InputError(f"pytmx can no longer load it: {error}", held.filename) from error
    finally:
        pytmx.TiledElement.allow_duplicate_names = allowed
    if _layout(held) != _layout(saved):
        cause = "its tiles or objects differ from those of the pytmx.TiledMap; load it afresh"
        raise InputError(cause, held.filename)
    return Path(held.filename)


def _layout(tiled_map: TiledMap) -> object:
    """Its cells and objects, by the gids of the file: pytmx numbers them anew on each load."""
    gids = {own: (gid, flips) for gid, uses in tiled_map.gidmap.items() for own, flips in uses}
    layers = [each for each in tiled_map.layers if isinstance(each, pytmx.TiledTileLayer)]
    return [[gids.get(gid) for row in layer.data for gid in row] for layer in layers], [
        (each.name, each.type, each.rotation, each.as_points, gids.get(each.gid))
        for each in tiled_map.objects
    ]
