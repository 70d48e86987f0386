"""The names that a map offers to selectors, and which matches it answers to."""

from reach.config.schema import Settings
from reach.config.toml import spell
from reach.level.selectors import selects
from reach.level.slips import slips
from reach.level.unmatched import Usage
from reach.tiled.model import Map

MOST_LISTED = 15


def usage(tiled_map: Map, settings: Settings) -> Usage:
    matched = tuple(
        index
        for index, match in enumerate(settings.match)
        if any(selects(match, item) for item in tiled_map.items)
    )
    return Usage(matched, names_by_selector(tiled_map), slips(tiled_map, settings.match))


def names_by_selector(tiled_map: Map) -> dict[str, list[str]]:
    layers, items = tiled_map.layers, tiled_map.items
    colliders = [collider for item in items for collider in item.colliders]
    names = {
        "layer": {name for layer in layers for name in (layer.name, *layer.groups)},
        "class": {item.cls for item in items},
        "name": {item.name for item in items},
        "tileset": set(tiled_map.tilesets),
        "property": {name for item in items for name in item.properties},
        "layer_property": {name for layer in layers for name in layer.properties},
        "collider": {label for collider in colliders for label in collider.labels},
        "collider_property": {name for collider in colliders for name in collider.properties},
    }
    return {selector: sorted(found - {""}) for selector, found in names.items()}


def holdings(tiled_map: Map) -> str:
    """One sentence for an error message."""
    parts = []
    for selector, names in names_by_selector(tiled_map).items():
        rest = len(names) - MOST_LISTED
        if names:
            more = f" and {rest} more" if rest > 0 else ""
            parts.append(f"{selector} {', '.join(map(spell, names[:MOST_LISTED]))}{more}")
    return f"The map holds {'; '.join(parts) or 'nothing'}"
