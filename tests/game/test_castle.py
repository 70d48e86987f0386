"""The bundled game, as the README shows it."""

import shlex
from pathlib import Path

from reach.config.load import load_config
from reach.game.stories.story import Stories, story
from reach.game.work.tasks import in_turn
from reach.run.rooms import Rooms
from tests.levels.bundled import FOLDER

ROOT = FOLDER.parent


def test_the_castle_has_no_finding(reach):
    done = reach("check", FOLDER / "castle", "--format=json")
    assert [level["findings"] for level in done.json["levels"]] == [[]] * 8
    order = [["red key"], ["boots"], ["dash", "gold key"]]
    assert (done.status, done.json["game"]) == (0, {"finishable": True, "order": order})


def test_the_number_in_the_readme_makes_the_softlock_in_the_docs(reach, monkeypatch):
    monkeypatch.chdir(ROOT)
    readme, docs = (Path(f).read_text(encoding="utf-8") for f in ("README.md", "docs/games.md"))
    [command] = (line for line in readme.splitlines() if "--config levels/castle" in line)
    done = reach(*shlex.split(command)[1:])
    [error] = (line for line in done.out.splitlines() if ": error: " in line)
    assert (done.status, error.endswith("[softlock]")) == (1, True)
    assert Path(error.partition(":")[0]).name + error[error.index(":") :] in docs


def test_stories_that_share_their_beginnings_are_as_short_as_each_alone(monkeypatch):
    monkeypatch.setattr("reach.game.stories.story.MOST_STATES", 10**6)
    verdict = Rooms.on_disk(load_config(FOLDER / "castle/reach.toml"), []).verdict(in_turn)
    states = verdict.states
    endings = list(states.touches.values())
    for some in (endings, endings[::-1]):
        shared = Stories(states)
        assert [shared.to(e).words() for e in some] == [story(states, e).words() for e in some]
