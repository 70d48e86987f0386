"""File names for the pictures of levels."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import count, groupby
from pathlib import PurePath

LONGEST = 60  # characters, each of up to four of the 255 bytes that a file name may have


def picture_names(paths: Sequence[str], taken: Sequence[str] = ()) -> list[str]:
    """One name for each level, distinct from the others and from `taken` on any file system.

    >>> picture_names(["maps/cave.tmx", "maps/ice/1.tmx", "maps/lava/1.tmx", "maps/lava/1.tmj"])
    ['cave.png', 'ice-1.png', 'lava-1.png', 'lava-1-2.png']
    """
    files = [PurePath(path) for path in paths]
    stems = Counter(_folded(file.stem) for file in files)
    used = set(map(_folded, taken))
    names = []
    for file in files:
        stem = file.stem if stems[_folded(file.stem)] == 1 else f"{file.parent.name}-{file.stem}"
        stem = unicodedata.normalize("NFC", stem)
        runs = groupby(stem, _suits_a_name)
        stem = "".join("".join(run) if suits else "_" for suits, run in runs)
        stem = stem[-LONGEST:].strip(".-") or "level"
        candidates = (f"{stem}.png" if n == 1 else f"{stem}-{n}.png" for n in count(1))
        names.append(next(name for name in candidates if _folded(name) not in used))
        used.add(_folded(names[-1]))
    return names


def _suits_a_name(char: str) -> bool:
    """Whether a file name may keep a character. Marks count: they are vowels in Hindi and Thai."""
    return unicodedata.category(char)[0] in "LNM" or char in "._-"


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
