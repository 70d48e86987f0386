"""Whether a verdict rests on a flight that was neither replayed nor ruled out."""

from collections.abc import Iterator

from reach.analysis.findings import severity_of
from reach.game.states.atlas import Undecided
from reach.game.states.pages import Page
from reach.game.states.places import Place
from reach.game.states.states import States
from reach.game.work.tasks import Doubting, Worker


def refuse_doubts(states: States, work: Worker) -> None:
    for page, places in states.by_page.items():
        for found in work([*_tasks(states, page, places)]) if page.chart.has_doubts else ():
            if found.doubt:
                raise Undecided(page.room, found.doubt)


def _tasks(states: States, page: Page, places: list[Place]) -> Iterator[Doubting]:
    """For what is never met, and for the ways out of what seems to be a trap."""
    scene, nodes, is_all_met = page.scene, _nodes(places), states.meets_all()
    things = (i for i in range(len(scene.things)) if not states.meets(page.meaning(i)))
    # A door or a switch that is never met matters only if something is missed.
    unmet = (i for i in things if scene.things[i].role == "forbidden" or not is_all_met)
    yield Doubting(scene, nodes, things=tuple(unmet))
    stuck = [place for place in places if states.finishing[place] != place.reached]
    if stuck and states.is_finishable and severity_of("softlock", scene.settings) != "off":
        yield Doubting(scene, _nodes(stuck), free=nodes)


def _nodes(places: list[Place]) -> tuple[int, ...]:
    return tuple(sorted({node for place in places for node in place.part.nodes}))
