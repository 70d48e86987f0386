"""Levels that lie just within an engine's limits, or just past them, worked out from its source."""

from typing import NamedTuple

import shapely

from reach.level.model import Level, Thing
from tests import kit

# The apex of the usual player, whose stride is 3 px, with gravity before or after the jump's tick.
APEX = {"godot-4": 100.24, "phaser-arcade": 91.82, "python-arcade": 91.82}


class Limit(NamedTuple):
    engine: str
    level: Level
    is_reached: bool
    tables: dict | None = None

    @property
    def settings(self):
        return kit.settings(engine=self.engine, **self.tables or {})


def high(engine, role, above_apex, is_reached, **tables):
    """A platform above the apex, under a goal that only a player who stands on it touches."""
    top = 208 - APEX[engine] - above_apex
    floor = kit.level("\n".join(["." * 12] * 13 + ["#" * 12])).things[-1]
    platform = kit.box(role, 96, top, 96, 16, object_id=1)
    goal = kit.box("goal", 176, top - 100, 8, 8)
    return Limit(engine, kit.built(192, 224, (24, 208), floor, platform, goal), is_reached, tables)


CORRIDOR = kit.level("""
    ..######..
    ..######..
    ..######..
    @........G
    ##########
""")
UNDER_A_ROOF = {"edges": {"top": "wall"}}
SNUG = UNDER_A_ROOF | {"body": {"width": 16, "height": 16}}
RIGHT_EDGE = Thing("goal", (shapely.LineString([(96, 0), (96, 64)]),), edge="right")
EAGER = {"jump": kit.SNAPPY | {"coyote_time": 0.1}, "arcade": {"coyote_while_rising": True}}
ROOMY = UNDER_A_ROOF | {"body": {"width": 15, "height": 15.5}}

LIMITS = {
    "godot mounts a ledge under its apex": high("godot-4", "solid", -0.3, True),
    "godot misses one above it": high("godot-4", "solid", 0.5, False),
    "godot is caught within a one-way's margin": high("godot-4", "one-way", 0.7, True),
    "godot is not caught below that": high("godot-4", "one-way", 1.5, False),
    "godot's margin jams a body that just fits": Limit("godot-4", CORRIDOR, False, SNUG),
    "godot starts flush with a wall": Limit("godot-4", kit.level("..\n@G\n##"), True, SNUG),
    "godot passes with half a pixel to spare": Limit("godot-4", CORRIDOR, True, ROOMY),
    "phaser passes where the body just fits": Limit("phaser-arcade", CORRIDOR, True, SNUG),
    "phaser is lifted onto a static body": high("phaser-arcade", "solid", 3.5, True),
    "phaser is not lifted past the overlap bias": high("phaser-arcade", "solid", 4.5, False),
    "arcade jumps early and climbs a stride": high("python-arcade", "solid", 2.5, True),
    "arcade gets no higher than both allow": high("python-arcade", "solid", 10, False),
    "arcade's coyote time adds no height": high(
        "python-arcade", "solid", 15, False, jump=EAGER["jump"]
    ),
    "arcade jumps twice where it is renewed on the way up": high(
        "python-arcade", "solid", 15, True, **EAGER
    ),
    "arcade gains no more than it rises meanwhile": high(
        "python-arcade", "solid", 62, False, **EAGER
    ),
    "arcade runs past an open edge that whole strides end at": Limit(
        "python-arcade",
        kit.built(96, 64, (30, 48), kit.box("solid", 0, 48, 200, 16), RIGHT_EDGE),
        True,
        {"edges": {"right": "open"}},
    ),
}
