"""How real engines move a box through a level, one engine to a file. `engine` says what one is."""

from functools import lru_cache

from reach.config.engines import Arcade, EngineTable, Godot, Phaser
from reach.engines.arcade import PhysicsEnginePlatformer
from reach.engines.engine import Engine
from reach.engines.godot import CharacterBody2D
from reach.engines.phaser import ArcadePhysics
from reach.space.world import World


@lru_cache(maxsize=16)
def engine_for(world: World, table: EngineTable) -> Engine:
    match table:
        case Godot():
            return CharacterBody2D(world, table)
        case Phaser():
            return ArcadePhysics(world, table)
    assert isinstance(table, Arcade)
    return PhysicsEnginePlatformer(world, table)
