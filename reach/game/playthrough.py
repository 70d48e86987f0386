"""Plays a whole story in the simulator. Each leg begins where the one before it ended."""

from collections.abc import Iterator
from typing import NamedTuple

from reach.analysis.survey import Inconclusive
from reach.game.atlas import Undecided
from reach.game.legs import play_leg
from reach.game.places import Way
from reach.game.stories import Story
from reach.route.play import Route
from reach.simulator.player import NO_BUTTONS
from reach.space.faces import NONE


class Played(NamedTuple):
    way: Way  # with which it ends
    route: Route | None  # in the pixels of the room that it begins in; None in a hub


def play(story: Story) -> Iterator[Played]:
    """Raises Undecided if a leg does not replay."""
    resting, buttons = None, NO_BUTTONS
    for start, way in story.legs():
        page = way.place.page
        try:
            route = (
                None
                if page.room.is_hub
                else play_leg(page.scene, resting or start, way.exit, buttons).route
            )
        except Inconclusive as doubt:
            raise Undecided(page.room, str(doubt)) from None
        yield Played(way, route)
        resting, buttons = None, NO_BUTTONS
        if route and way.entry and not way.entry.is_put and route.states[-1].floor != NONE:
            end, (x, y) = route.states[-1], way.entry.spot.room.offset_of(page.room)
            resting, buttons = (end.x + x, end.y + y), end.held
