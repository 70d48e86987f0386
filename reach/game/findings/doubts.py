"""Whether a verdict rests on a flight that was neither replayed nor ruled out."""

from reach.analysis.survey import minds_doubtful_traps
from reach.game.states.atlas import Undecided
from reach.game.states.pages import Page
from reach.game.states.places import Place
from reach.game.states.states import States
from reach.game.work.tasks import Doubting, Worker


def refuse_doubts(states: States, work: Worker, minds_traps: bool = True) -> None:
    pages = {page: places for page, places in states.by_page.items() if page.chart.has_doubts}
    for page, places in pages.items():
        [found] = work([_task(states, page, places, minds_traps)])
        if found.doubt:
            raise Undecided(page.room, found.doubt)


def _task(states: States, page: Page, places: list[Place], minds_traps: bool) -> Doubting:
    """The task that asks about what is never met, and about ways out of seeming traps."""
    scene, is_all_met = page.scene, states.meets_all()
    things = (i for i in range(len(scene.things)) if not states.meets(page.meaning(i)))
    # A door or a switch that is never met matters only if something is missed.
    unmet = (i for i in things if scene.things[i].role == "forbidden" or not is_all_met)
    minds_traps &= states.is_finishable and minds_doubtful_traps(scene.settings)
    stuck = [place for place in places if minds_traps and states.finishing[place] != place.reached]
    return Doubting(scene, _nodes(places), tuple(unmet), _nodes(stuck))


def _nodes(places: list[Place]) -> tuple[int, ...]:
    return tuple(sorted({node for place in places for node in place.part.nodes}))
