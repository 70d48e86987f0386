"""Where the flights through a mark land, for a player with momentum."""

from reach.motion.physics import derive_physics
from reach.search.budget import Budget
from reach.search.explorers.explorer import Explorer
from reach.search.nodes import Nodes
from reach.space.build import world_for
from tests.kit import box, built, settings


def last_landing(width, **moves):
    """Of twelve pillars. The player's run-up is 40 px."""
    player = settings(tick_rate=30, run={"speed": 180, "acceleration": 400}, **moves)
    pillars = [box("solid", 280 + (width + 80) * n, 200, width, 99) for n in range(12)]
    things = box("pickup", 220, 0, 20, 200), box("solid", 0, 200, 200, 99), *pillars
    nodes = Nodes(world_for(built(2600, 299, (20, 200), *things), player), through=1)
    first, *others = sorted(nodes.ledges, key=lambda ledge: nodes.start_boxes[ledge, 0])
    nodes.sources = frozenset([first])
    explorer = Explorer(nodes, derive_physics(player), 0.05, Budget(1e7))
    explorer.look_from_everywhere()
    explorer.find_landings([first])
    landed = {node % nodes.first_visit for node in explorer.graph.leaving[first]}
    return max(n for n, ledge in enumerate(others, 1) if ledge in landed)


def test_they_do_not_go_on_from_a_ledge_with_room_to_stop_and_to_start():
    """No bound tells how far a player with a wall jump can get."""
    assert last_landing(100, wall_jump={"speed": 200, "push": 100}) <= 2


def test_they_go_on_over_ledges_that_are_too_short_for_that():
    assert last_landing(16) > 5
