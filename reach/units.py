"""Numbers with their units and ranges, and the tables of reach.toml that hold them."""

from typing import Annotated

from msgspec import Meta, Struct

# The one tolerance, in pixels and in pixels per second.
EPSILON = 1e-6
CONTACT = 100 * EPSILON  # how close a body is to what it touches
FAR = 1e6  # how far the map's edges extend
FASTEST = 1e6  # pixels a second; so no tick passes over an edge

Pixels = Annotated[float, Meta(gt=0, le=1e6, description="pixels")]
Seconds = Annotated[float, Meta(gt=0, le=60, description="seconds")]
Speed = Annotated[float, Meta(gt=0, le=FASTEST, description="pixels per second")]
Acceleration = Annotated[float, Meta(gt=0, le=1e9, description="pixels per second²")]
SpeedOrZero = Annotated[float, Meta(ge=0, le=FASTEST, description="pixels per second")]
SecondsOrZero = Annotated[float, Meta(ge=0, le=60, description="seconds")]


class Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass
