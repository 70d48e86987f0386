"""Warns of a [[match]] that no checked level answers to. Light enough for a fully cached run."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import msgspec

from reach.config.entries import describe, members
from reach.config.roles import Match
from reach.config.schema import Settings
from reach.config.toml import spell
from reach.level.names import fits
from reach.text import nearest


class Usage(msgspec.Struct, frozen=True):
    matched: tuple[int, ...]  # indices into the level's settings.match
    names: dict[str, list[str]]  # for each selector, the names that the map holds


def unmatched_warnings(levels: Iterable[tuple[Settings, Usage]]) -> list[str]:
    used: dict[Match, bool] = {}
    known: dict[str, set[str]] = defaultdict(set)
    for settings, usage in levels:
        for index, match in enumerate(settings.match):
            used[match] = used.get(match, match.optional) or index in usage.matched
        for selector, names in usage.names.items():
            known[selector].update(names)
    return [_warning(match, known) for match, is_used in used.items() if not is_used]


def _warning(match: Match, known: Mapping[str, set[str]]) -> str:
    parts = [
        f"the [[match]] for {match.role} ({describe(match)}) matches nothing in the checked levels"
    ]
    written = msgspec.to_builtins(match)
    for selector, names in known.items():
        value = written[selector]
        for pattern in value if isinstance(value, dict) else members(value):
            if pattern and not any(fits(pattern, name) for name in names):
                close = ", ".join(map(spell, nearest(pattern, sorted(names), 3)))
                hint = f" (nearest: {close})" if close else ""
                parts.append(f"there is no {selector} {spell(pattern)}{hint}")
    return "; ".join(parts)
