"""Where letting a `once` mover go strands the player. It comes back when its room is left."""

from dataclasses import replace

from reach.analysis.findings import stranded
from reach.game.findings.notes import Notes
from reach.game.states.pages import Page
from reach.game.states.places import Place, Way
from reach.game.states.states import States
from reach.game.work.tasks import Leaving, Worker


def report_strandings(states: States, notes: Notes, work: Worker) -> None:
    if not states.is_finishable:
        return
    pages = {page: places for page, places in states.by_page.items() if _sets_one_off(page, places)}
    tasks = [_task(states, page, places) for page, places in pages.items()]
    told = set()
    for page, found in zip(pages, work(tasks), strict=True):
        for each in found.each:
            room, end = page.spot(each.end)
            if (mover := page.name(each.mover, room), room) not in told:
                told.add((mover, room))
                notes.add(room, each.rule, stranded(each.rule, mover), end, severity="warning")


def _sets_one_off(page: Page, places: list[Place]) -> bool:
    return any(page.chart.starts_of_movers(place.part for place in places))


def _task(states: States, page: Page, places: list[Place]) -> Leaving:
    def leads_on(way: Way) -> bool:
        if way.exit.kind in ("move", "death") or not states.taken(way):
            return False
        return way.exit.kind == "goal" or any(states.finishing[link.target] for link in way.links)

    exits = {way.exit.target for place in places for way in place.ways if leads_on(way)}
    nodes = {node for place in places for node in place.part.nodes}
    return Leaving(replace(page.scene, may_be_parked=()), (*sorted(nodes),), (*sorted(exits),))
