"""What the page may ask for. web/protocol.js describes these, and the answers."""

from typing import Annotated

from msgspec import Meta, Struct

from reach.tune.arcs import Handle
from reach.tune.matching import Aim

Coordinate = Annotated[float, Meta(ge=-1e9, le=1e9)]
Name = Annotated[str, Meta(max_length=32)]


class Edit(Struct, frozen=True):
    place: Annotated[tuple[str | int, ...], Meta(min_length=2, max_length=8)]
    value: float
    entry: Name = ""  # `ConfigFile.entry_at` the place, in the file that the edit was made to


class Request(Struct, frozen=True, tag_field="type", tag=str.lower):
    pass


class Change(Request, frozen=True, kw_only=True):
    """A request that changes the tuning. The "tuning" message that answers repeats its `serial`."""

    serial: int


class Open(Change, frozen=True):
    """Opens a level, restores edits, or both. A field that is left out changes nothing."""

    level: str | None = None
    edits: Annotated[list[Edit], Meta(max_length=500)] | None = None


class Move(Change, frozen=True):
    key: str
    value: float


class Drag(Change, frozen=True):
    handle: Handle
    to: tuple[Coordinate, Coordinate]


class Hold(Change, frozen=True):
    flags: Annotated[list[str], Meta(max_length=1000)]


class Target(Change, frozen=True):
    aim: Aim | None


class Solve(Change, frozen=True):
    pass


class Save(Change, frozen=True):
    pass


class Reload(Change, frozen=True):
    """Takes reach.toml as it is on disk, and keeps the unsaved numbers."""


class Start(Request, frozen=True):
    near: tuple[Coordinate, Coordinate] | None = None


class Steer(Request, frozen=True):
    move: Annotated[float, Meta(ge=-1, le=1)]
    held: Annotated[list[Name], Meta(max_length=32)]


class Stop(Request, frozen=True):
    pass


class Watch(Request, frozen=True):
    bounds: tuple[float, float, float, float]  # of a target


class Upload(Struct, frozen=True):
    """The query that comes with a recording, as the flags of `reach fit`."""

    name: Annotated[str, Meta(max_length=255)] = "the recording"
    y_up: bool = False
    scale: Annotated[float, Meta(gt=0, le=1e6)] = 1


AnyChange = Open | Move | Drag | Hold | Target | Solve | Save | Reload
AnyRequest = AnyChange | Start | Steer | Stop | Watch
