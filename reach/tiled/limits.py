"""How much a map may hold. Each limit is far above real use and is checked before the work."""

MAX_COORDINATE = 10_000_000  # pixels from the origin, for any position or size
MAX_CELLS = 2**24  # in all layers together, and in the span of an infinite map
MAX_NESTING = 64  # of groups, templates or classes
MAX_DEPTH = 200  # of XML elements or JSON objects
MAX_ELEMENTS = 200_000  # XML elements or JSON objects in one file
MAX_VALUES = 2_000_000  # XML tags and attributes, or JSON values, in one file
MAX_TAG_BYTES = 2**22  # of one XML tag with its attributes
MAX_POINTS = 10_000  # in one polygon or polyline
MAX_CROSSINGS = 1_000  # of one polygon with itself

# Totals for one map, because templates, classes and compression multiply what its files hold.
MAX_TOTALS = {
    "cells": MAX_CELLS,
    "objects": 100_000,
    "distinct tiles": 100_000,
    "polygon points": 100_000,
    "property values": 500_000,
}
