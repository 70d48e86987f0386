"""The folder of `--out`, which may hold the user's files as well: naming, filing and tidying."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import chain, count
from pathlib import Path

import msgspec
from msgspec import Struct

from reach.files import is_foreign, own_content, write_atomically
from reach.files.signature import Note, View, sign, unsign


class Picture(Struct, frozen=True):
    """What a page needs to show a PNG that lies beside it."""

    name: str
    width: int
    height: int
    digest: str = ""
    views: tuple[View, ...] = ()

    @classmethod
    def of(cls, file: Path, png: bytes, views: tuple[View, ...] = ()) -> "Picture":
        width, height = int.from_bytes(png[16:20]), int.from_bytes(png[20:24])
        return cls(file.name, width, height, sha256(png).hexdigest()[:12], views)


class Overview(Struct, frozen=True):
    """The picture of a game, with each level's box in it."""

    picture: Picture
    rooms: Mapping[str, tuple[float, float, float, float]]


def free_files(folder: Path, names: Sequence[str]) -> tuple[list[Path], list[str]]:
    """A file for each name, and a remark for each that is renamed to spare a file of the user's."""
    taken = {name.casefold() for name in names}
    files, remarks = [], []
    for name in names:
        file = wanted = folder / name
        if is_foreign(wanted):
            spare = (each for each in _stand_ins(wanted) if each.name.casefold() not in taken)
            file = next(each for each in spare if not is_foreign(each))
            taken.add(file.name.casefold())
            remarks.append(f"{wanted} is not a file that reach wrote, so it writes {file} instead")
        files.append(file)
    return files, remarks


def _stand_ins(file: Path) -> Iterator[Path]:
    endings = chain([".reach"], (f".reach-{number}" for number in count(2)))
    return (file.with_stem(file.stem + ending) for ending in endings)


def save_picture(file: Path, png: bytes, note: Note, kind: str, level: Path) -> Picture:
    """Sign and write a picture, noting its kind and its level for `tidy`."""
    places = _seen_from(file.parent, level), level.as_posix()
    content = sign(png, msgspec.structs.replace(note, kind=kind, name=file.name, level=places))
    if own_content(file) != content:
        write_atomically(file, content)
    return Picture.of(file, png, note.views)


def tidy(folder: Path, kind: str, levels: Collection[Path], kept: Collection[str]) -> None:
    """Removes the pictures of levels that are gone, and those of `levels` that this run outdates.

    The folder may have been moved, or the run made from elsewhere, so a level is gone only if
    neither of its noted paths leads to it.
    """
    covered = {_seen_from(folder, level) for level in levels}
    for file in folder.glob("*.png"):
        if file.name in kept or not (signed := unsign(own_content(file) or b"")):
            continue
        _, note = signed
        if note.name == file.name and note.name not in kept:
            near, given = note.level
            is_gone = not (os.path.lexists(folder / near) or os.path.lexists(given))
            if is_gone or (note.kind == kind and near in covered):
                with suppress(OSError):
                    file.unlink()


def _seen_from(folder: Path, level: Path) -> str:
    place = Path(os.path.realpath(level.parent), level.name)
    with suppress(ValueError):  # on another Windows drive
        place = Path(os.path.relpath(place, os.path.realpath(folder)))
    return place.as_posix()
