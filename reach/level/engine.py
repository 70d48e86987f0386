"""What an engine makes of a map's terrain."""

from dataclasses import replace

from reach.config.engines import EngineTable
from reach.level.geometry import bounds_of, footprint, rectangle
from reach.level.model import Thing
from reach.level.options import Subject


def as_engine_has_it(thing: Thing, subject: Subject, engine: EngineTable) -> Thing:
    if thing.role == "one-way" and not engine.has_one_ways:
        advice = 'give it role = "solid", or leave out `engine` if the game has code for them'
        raise subject.error(f"{engine.title} has no one-way platforms; {advice}")
    if thing.role in ("solid", "breakable", "one-way") and engine.has_only_rectangles:
        item = subject.item
        left, top, right, bottom = bounds_of(thing.shapes) if item.is_object else footprint(item)
        return replace(thing, shapes=(rectangle(left, top, right - left, bottom - top),))
    return thing
