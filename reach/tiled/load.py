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

MOST_NOTES = 2  # of one kind, before the rest are only counted


def load_map(
    path: Path,
    read: Reader = read_file,
    find_project: Callable[[Path], Path | None] = discover.find_project,
    project: str | None = None,
) -> Map:
    """Read a TMX or JSON map, or raise InputError. Every file that counts goes through `read`.

    `project` names the Tiled project, in place of a search for it.
    """
    documents, budget = Documents(read), Budget()
    root = documents.tree(Path(os.path.normpath(path)), "map")
    classes = Classes(Path(project) if project else find_project(root.file), documents, budget)
    placer = Placer(root, documents, classes, budget)
    layers = flatten(root, placer.header, classes)
    for flat in layers:
        budget.spend("objects", len(flat.node.all("object")), flat.node)
        if flat.layer.kind == "tiles":
            budget.spend("cells", sum(w * h for _, w, h in blocks(flat.node)), flat.node)
    items = tuple(item for flat in layers for item in placer.items(flat))
    background = root.colour("backgroundcolor")
    properties = classes.properties(root.cls, "map", root)
    missing = [f"{error.cause}; no role depends on it" for error in placer.missing]
    return Map(
        path=path,
        bounds=_bounds(placer),
        tile_size=placer.tile_size,
        layers=tuple(flat.layer for flat in layers),
        items=items,
        backdrops=tuple(item for flat in layers if (item := placer.backdrop(flat))),
        tilesets=placer.tileset_names,
        properties=properties,
        background=f"#{background[0]}" if background else None,
        render_order=placer.header.renderorder,
        gaps=tuple(placer.gaps),
        notes=(*_first_few(list(classes.notes)), *_first_few(missing)),
    )


def _first_few(notes: list[str]) -> list[str]:
    rest = len(notes) - MOST_NOTES
    return [*notes[:MOST_NOTES], f"and {rest:,} more of the kind"] if rest > 1 else notes


def _bounds(placer: Placer) -> Bounds:
    left = top = 0.0
    tile_width, tile_height = placer.tile_size
    right, bottom = placer.header.width * tile_width, placer.header.height * tile_height
    if placer.infinite and placer.extents:
        lefts, tops, rights, bottoms = zip(*placer.extents, strict=True)
        left, top, right, bottom = min(lefts), min(tops), max(rights), max(bottoms)
    right, bottom = max(right, left + tile_width), max(bottom, top + tile_height)
    return float(left), float(top), float(right), float(bottom)
