"""Records which matches a map answers to."""

from reach.config.schema import Settings
from reach.level.holdings import names_by_selector
from reach.level.selectors import selects
from reach.level.unmatched import Usage
from reach.tiled.model import Map


def usage(tiled_map: Map, settings: Settings) -> Usage:
    matched = tuple(
        index
        for index, match in enumerate(settings.match)
        if any(selects(match, item) for item in tiled_map.items)
    )
    return Usage(matched, names_by_selector(tiled_map))
