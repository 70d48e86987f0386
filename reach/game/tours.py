"""One room of a game in the form that an overlay is drawn from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from reach.analysis.analyse import Analysis
from reach.config.schema import Settings
from reach.game.rooms.model import Room
from reach.game.scenes.nodes import SceneNodes
from reach.game.scenes.scene import Scene
from reach.game.verdict import Verdict
from reach.game.work.tasks import Line, Seen
from reach.level.model import Level, Point
from reach.level.players import NO_FLAGS
from reach.motion.physics import derive_physics
from reach.results import Jump, LevelResult
from reach.search.graph import Graph
from reach.space.build import world_for


@dataclass(frozen=True)
class Tour:
    """What an overlay shows of one room. It can be sent to another process."""

    level: Level
    settings: Settings  # with the most flags that the player brings
    result: LevelResult
    entrances: tuple[Point, ...] = ()
    paths: tuple[Line, ...] = ()  # of the way to the goal
    arcs: Mapping[Jump, Line] = field(default_factory=dict)
    scene: Scene | None = None  # with those flags; None for a room that is not entered
    sources: tuple[int, ...] = ()  # the nodes of that scene which are reached
    others: tuple["Tour", ...] = ()  # from a level's other spawns

    def analysis(self) -> Analysis:
        """The tour as an `Analysis`, whose survey knows where the player gets to, but not how."""
        return replace(self._own_analysis(), others=tuple(map(Tour.analysis, self.others)))

    def _own_analysis(self) -> Analysis:
        physics = self.scene.physics if self.scene else derive_physics(self.settings, self.level)
        if not self.scene:
            bare = replace(self.level, things=())
            return Analysis(
                self.level, self.settings, physics, world_for(bare, self.settings), self.result
            )
        nodes = SceneNodes(self.scene)
        graph = Graph(nodes, tuple({} for _ in range(len(nodes))), 0)
        survey = Seen(graph, physics, 0, {}, False, entrances=self.sources)
        return Analysis(self.level, self.settings, physics, nodes.world, self.result, survey)


def tour(verdict: Verdict, room: Room) -> Tour:
    states, level, result = verdict.states, room.plan.level, verdict.results[room]
    if not states or room not in states.by_room or room.is_hub:
        held = states.fullest(room) if states and states.meets(room) else NO_FLAGS
        return Tour(level, room.players(held), result)
    page, sources = states.widest(room)
    respawns = dict.fromkeys(place.respawn for place in states.by_room[room])
    spots = (each.spot for each in respawns if not each.checkpoint)
    entrances = tuple(spot.point for spot in spots if spot.room is room)
    paths = tuple(verdict.paths.get(room, ()))
    player = room.players(states.fullest(room))
    scene = replace(page.scene, players={NO_FLAGS: player})  # a modest search had fewer moves
    return Tour(level, player, result, entrances, paths, verdict.arcs.get(room, {}), scene, sources)
