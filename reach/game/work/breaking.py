"""The steps that stand for an exit which breaks blocks, where its holes have to be kept."""

from collections.abc import Sequence

from msgspec import structs

from reach.analysis.breaches import breaches
from reach.game.scenes.chart import Exit
from reach.game.scenes.holes import through
from reach.game.triggers.touches import at_rest
from reach.game.work.charting import exit_for
from reach.game.work.search import Search
from reach.route.play import Stage


def holed_steps(search: Search, before: Sequence[int], behind: Sequence[int]) -> tuple[Exit, ...]:
    """A step for each hole between those nodes. Empty if a flight needs none, or none replays."""
    scene, nodes, found = search.scene, search.nodes, dict[object, Exit]()
    leaving = (search.graph.leaving[source] for source in before)
    edges = [some[target] for some in leaving for target in behind if target in some]
    edges.sort(key=lambda edge: (edge.changes, -edge.window))
    stage = Stage(nodes, scene.physics)
    stage.measured(edges)  # rehearsals cost less together
    for edge in edges:
        start = at_rest(stage.simulator, nodes, edge.source, edge.start_x)
        for breach in breaches(stage, scene.breakables, start, edge):
            if not breach.blocks:
                return ()
            (x, _), end = breach.ends
            step = exit_for(search, "step", edge._replace(start_x=x))
            step = structs.replace(step, end=end, ledge=breach.ledge, breaks=False)
            if breach.ledge not in nodes.decks and (
                kept := through(step, breach.blocks, nodes.world)
            ):
                found.setdefault((kept.blocks, kept.ledge), kept)
    arrives = {*map(nodes.visited, behind)}.intersection(each.ledge for each in found.values())
    return tuple(found.values()) if arrives else ()
