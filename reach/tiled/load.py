"""From a map file to placed tiles and objects."""

import os
from collections.abc import Callable
from pathlib import Path

from reach.files import Reader, read_file
from reach.tiled import discover
from reach.tiled.cells import blocks
from reach.tiled.documents import Documents
from reach.tiled.items import Placer
from reach.tiled.layers import flatten
from reach.tiled.model import Bounds, Map
from reach.tiled.node import Budget
from reach.tiled.properties import Classes


def load_map(
    path: Path,
    read: Reader = read_file,
    find_project: Callable[[Path], Path | None] = discover.find_project,
) -> Map:
    """Read a TMX or JSON map, or raise InputError. Every file that counts goes through `read`."""
    documents, budget = Documents(read), Budget()
    root = documents.tree(Path(os.path.normpath(path)), "map")
    classes = Classes(find_project(root.file), documents, budget)
    placer = Placer(root, documents, classes, budget)
    layers = flatten(root, classes)
    for flat in layers:
        budget.spend("objects", len(flat.node.all("object")), flat.node)
        if flat.layer.kind == "tiles":
            budget.spend("cells", sum(w * h for _, w, h in blocks(flat.node)), flat.node)
    items = tuple(item for flat in layers for item in placer.items(flat))
    background = root.colour("backgroundcolor")
    return Map(
        path=path,
        bounds=_bounds(placer),
        tile_size=placer.tile_size,
        layers=tuple(flat.layer for flat in layers),
        items=items,
        backdrops=tuple(item for flat in layers if (item := placer.backdrop(flat))),
        tilesets=placer.tileset_names,
        properties=classes.properties(root.cls, root),
        background=f"#{background[0]}" if background else None,
        render_order=placer.header.renderorder,
    )


def _bounds(placer: Placer) -> Bounds:
    left = top = 0.0
    tile_width, tile_height = placer.tile_size
    right, bottom = placer.header.width * tile_width, placer.header.height * tile_height
    if placer.infinite and placer.extents:
        lefts, tops, rights, bottoms = zip(*placer.extents, strict=True)
        left, top, right, bottom = min(lefts), min(tops), max(rights), max(bottoms)
    right, bottom = max(right, left + tile_width), max(bottom, top + tile_height)
    return float(left), float(top), float(right), float(bottom)
