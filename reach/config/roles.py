"""The keys of [[match]] and [[place]]: what selects a thing, and the role that it gets."""

from typing import Annotated, Any, Literal

from msgspec import Meta, field

from reach.units import Pixels, Speed, Table

Role = Literal[
    "solid", "one-way", "hazard", "spawn", "goal", "pickup", "forbidden",
    "ladder", "spring", "mover", "link", "switch", "checkpoint", "water", "region", "refill",
    "breakable", "unmodelled", "ignore",
]  # fmt: skip
Side = Literal["left", "right", "top", "bottom"]
Way = Literal["attack", "head", "stomp", "dash"]

Belt = Annotated[float, Meta(ge=-1e6, le=1e6, description="pixels per second, rightward")]
Period = Annotated[float, Meta(ge=0.1, le=120, description="seconds there and back")]
Phase = Annotated[float, Meta(ge=0, le=1, description="of the period")]
Coordinate = Annotated[float, Meta(ge=-1e9, le=1e9)]
Extent = Annotated[float, Meta(ge=0, le=1e9)]
Pair = Annotated[tuple[Coordinate, Coordinate], Meta(description="[x, y]")]
Box = Annotated[tuple[Coordinate, Coordinate, Extent, Extent], Meta(description="[x, y, w, h]")]
Corners = Annotated[tuple[Pair, ...], Meta(min_length=3, description="three or more [x, y]")]
Offsets = Annotated[tuple[Pair, ...], Meta(min_length=1, description="[[dx, dy], ...]")]
PROPERTY = r"^\$.|\{[^{}]+\}"  # "$property", or a template as "lever.{sprite}"
PropertyName = Annotated[str, Meta(pattern=PROPERTY, description='"$property"')]
TrackName = Annotated[str, Meta(pattern=f"{PROPERTY}|^self$", description='"$property" or "self"')]
Name = Annotated[str, Meta(pattern=r"\S", description='a name or "$property"')]
Flags = Name | Annotated[tuple[Name, ...], Meta(min_length=1)]
Heights = Annotated[
    tuple[Coordinate | PropertyName, ...],
    Meta(min_length=2, description='two or more heights, each a number or "$property"'),
]

Names = str | Annotated[tuple[str, ...], Meta(min_length=1)]
Id = Annotated[int, Meta(ge=0, le=2**32)]
IdRange = Annotated[
    str, Meta(pattern=r"^ *[0-9]{1,10} *(- *[0-9]{1,10} *)?$", description='a range as "26-51"')
]
Ids = Id | Annotated[tuple[Id, ...], Meta(min_length=1)]
TileIds = Id | IdRange
Tiles = TileIds | Annotated[tuple[TileIds, ...], Meta(min_length=1)]
Value = bool | Annotated[float, Meta(ge=-1e18, le=1e18)] | str
Wanted = Annotated[
    dict[str, Value | Annotated[tuple[Value, ...], Meta(min_length=1)]],
    Meta(min_length=1, description='a table of values, as { solid = true, "body.kind" = [1, 2] }'),
]


class Assignment(Table, frozen=True):
    """A role with its options."""

    role: Role
    drop: Annotated[bool, Meta(description="one-way: the player can drop through")] = False
    lethal: Annotated[bool, Meta(description="hazard: false if it only hurts")] = True
    solid: Annotated[bool, Meta(description="unmodelled: it also blocks")] = False
    speed: Speed | PropertyName | None = None
    path: Offsets | TrackName | None = None
    to: Pair | Name | None = None
    map: Name | None = None
    forced: Annotated[bool, Meta(description="link: a touch takes it")] | PropertyName = False
    gives: Flags | None = None
    when: Flags | None = None
    unless: Flags | None = None
    wall_jump: Annotated[bool, Meta(description="solid: false if it gives no hold")] = True
    conveyor: Belt | PropertyName | None = None
    set: Annotated[dict[str, Any], Meta(description="a table of moves' settings")] | None = None
    push: Pair | None = None
    by: Way | Annotated[tuple[Way, ...], Meta(min_length=1)] = "attack"
    period: Period | PropertyName | None = None
    phase: Phase | PropertyName = 0
    once: Annotated[bool, Meta(description="mover: it starts when stood on, and stays")] = False
    smooth: Annotated[bool, Meta(description="mover: the path is a B-spline")] = False

    @property
    def ways(self) -> tuple[Way, ...]:
        return (self.by,) if isinstance(self.by, str) else self.by


class Among(Table, frozen=True):
    """Selectors that narrow the objects which `to` or `path` may name."""

    # Match lists these again, as a struct can take fields from one base only.
    layer: Names | None = None
    id: Ids | None = None
    name: Names | None = None
    cls: Names | None = field(default=None, name="class")
    tileset: Names | None = None
    tiles: Tiles | None = None
    property: Wanted | None = None
    layer_property: Wanted | None = None


class Match(Assignment, frozen=True, kw_only=True):
    """Gives a role to each tile and object for which every selector holds. The first match wins."""

    layer: Names | None = None
    id: Ids | None = None
    name: Names | None = None
    cls: Names | None = field(default=None, name="class")
    tileset: Names | None = None
    tiles: Tiles | None = None
    property: Wanted | None = None
    layer_property: Wanted | None = None
    collider: Names | None = None
    collider_property: Wanted | None = None
    shape: Literal["bounds", "art", "outline"] | None = None
    box: Box | None = None
    polygon: Corners | None = None
    floor: Heights | PropertyName | None = None
    floor_range: (
        Annotated[tuple[Coordinate, Coordinate], Meta(description="[at the bottom, at the top]")]
        | None
    ) = None
    offset: Pair | None = None
    grow: Pair | None = None
    size: Annotated[tuple[Pixels, Pixels], Meta(description="[w, h]")] | None = None
    among: Among | None = None
    anchor: Literal["top-left", "centre"] = "top-left"
    also: Annotated[bool, Meta(description="later matches may give more roles")] = False
    optional: Annotated[bool, Meta(description="no warning if it matches nothing")] = False

    def __eq__(self, other: object) -> bool:
        # To Python, true equals 1. As the value of a property they select different things.
        return repr(self) == repr(other)

    def __hash__(self) -> int:
        # The property tables are dicts, which have no hash.
        return hash((self.role, self.layer, self.name, self.cls, self.tiles))


class Place(Assignment, frozen=True):
    """Something that exists only in the game's code: give one of at, box and edge."""

    name: str = ""
    at: Pair | None = None
    box: Box | None = None
    edge: Side | None = None

    def __hash__(self) -> int:
        # `set` is a dict, which has no hash.
        return hash((self.role, self.name, self.at, self.box))
