"""Plays a whole story in the simulator. Each leg begins where the one before it ended."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reach.analysis.survey import Inconclusive
from reach.game.scenes.scene import Scene
from reach.game.states.atlas import Undecided
from reach.game.states.places import Way
from reach.game.stories.story import Leg
from reach.game.work.legs import Legs
from reach.route.play import Route
from reach.search.budget import OutOfBudget, exhausted
from reach.simulator.player import NO_BUTTONS
from reach.space.faces import NONE
from reach.space.timetable import Parked


class Played(NamedTuple):
    way: Way  # with which it ends
    scene: Scene  # with its movers where the legs before have left them
    route: Route | None  # in the pixels of the room that it begins in; None in a hub


def play(legs: Iterable[Leg]) -> Iterator[Played]:
    """Play each leg in turn. Raises Undecided if one does not replay."""
    resting, parked, buttons = None, Parked(), NO_BUTTONS
    for leg in legs:
        way, page, scene, route = leg.way, leg.page, leg.scene(parked), None
        if not page.room.is_hub:
            try:
                route = Legs(scene, resting or leg.start).play(way.exit, buttons).route
            except Inconclusive as doubt:
                raise Undecided(page.room, str(doubt)) from None
            except OutOfBudget:
                raise Undecided(page.room, exhausted(scene.settings.search.budget)) from None
            parked = leg.kept(parked + route.started)
        yield Played(way, scene, route)
        resting, buttons = None, NO_BUTTONS
        if route and way.entry and not way.entry.is_put and route.states[-1].floor != NONE:
            end, (x, y) = route.states[-1], way.entry.spot.room.offset_of(page.room)
            resting, buttons = (end.x + x, end.y + y), end.held
