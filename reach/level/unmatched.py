"""Warns where the config and the maps miss each other. Light enough for a fully cached run."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import msgspec

from reach.config.entries import describe, members
from reach.config.roles import Match
from reach.config.schema import Settings
from reach.config.toml import spell
from reach.errors import InputError
from reach.level.synonyms import fits
from reach.text import nearest


class Slip(msgspec.Struct, frozen=True):
    """A name in a map that is nearly one that the config uses."""

    text: str
    line: int | None


class Usage(msgspec.Struct, frozen=True):
    matched: tuple[int, ...]  # indices into the level's settings.match
    names: dict[str, list[str]]  # for each selector, the names that the map holds
    path: str  # of the level
    slips: tuple[Slip, ...]


def unmatched_warnings(levels: Iterable[tuple[Settings, Usage]]) -> list[str]:
    """Warnings of misspelt names, then of matches that select nothing in any of the levels."""
    slips = []
    used: dict[Match, bool] = {}
    known: dict[str, set[str]] = defaultdict(set)
    for settings, usage in levels:
        for slip in usage.slips:
            cause = f"{slip.text}; correct one, or name both in the config"
            slips.append(str(InputError(cause, usage.path, slip.line)))
        for index, match in enumerate(settings.match):
            used[match] = used.get(match, match.optional) or index in usage.matched
        for selector, names in usage.names.items():
            known[selector].update(names)
    return slips + [_warning(match, known) for match, is_used in used.items() if not is_used]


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
