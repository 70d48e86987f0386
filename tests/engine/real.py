"""Plays scenes in the real engines, headless and blind: nothing corrects a run that goes astray."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from tests.engine.install import folder_of, godot_command, install

GAMES = Path(__file__).parent / "games"
TIMEOUT = 3600


def play(engine, scenes):
    """For each run of each scene, a row for each tick: the feet's x and y, and 1 on a floor."""
    with tempfile.TemporaryDirectory() as name:
        played = {"godot-4": _godot, "phaser-arcade": _phaser, "python-arcade": _arcade}[engine](
            Path(name), json.dumps(scenes)
        )
    return [[np.reshape(rows, (-1, 3)) for rows in runs] for runs in json.loads(played)]


def run_godot(project, *arguments):
    install("godot-4")
    homes = {f"XDG_{kind}_HOME": str(project / ".home") for kind in ("CONFIG", "DATA", "CACHE")}
    command = [*godot_command(), "--headless", "--fixed-fps", "60", "--path", project, *arguments]
    return _run(command, project, homes)


def run_phaser(folder, *scripts):
    """The text of a page's body, once its scripts have run."""
    install("phaser-arcade")
    sources = [folder_of("phaser-arcade") / "phaser.js", *scripts]
    tags = "".join(f'<script src="{source.as_uri()}"></script>' for source in sources)
    page = folder / "page.html"
    page.write_text(f"<script>onerror = (e) => {{ document.title = e }}</script>{tags}<pre></pre>")
    flags = (
        "headless disable-gpu disable-quic no-first-run disable-background-networking "
        f"disable-component-update disable-sync dump-dom virtual-time-budget={TIMEOUT}"
    )
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    options = [*(f"--{flag}" for flag in flags.split()), f"--user-data-dir={folder}/home", *as_root]
    ended = _run(["chromium", *options, page.as_uri()], folder, {})
    text = re.search("<pre>(.+)</pre>", ended.stdout, re.DOTALL)
    assert text, ended.stdout or ended.stderr
    return html.unescape(text[1])


def run_arcade(folder, script):
    install("python-arcade")
    paths = os.pathsep.join(map(str, [folder_of("python-arcade"), GAMES]))
    ended = _run([sys.executable, "-B", script], folder, {"PYTHONPATH": paths})
    assert not ended.returncode, ended.stderr
    return ended.stdout


def _godot(folder, scenes):
    shutil.copytree(GAMES / "godot", folder, dirs_exist_ok=True)
    (folder / "scenes.json").write_text(scenes)
    ended = run_godot(folder, "--script", "replay.gd")
    assert "SCRIPT ERROR" not in ended.stderr, ended.stderr
    return (folder / "played.json").read_text()


def _phaser(folder, scenes):
    (folder / "scenes.js").write_text(f"startGame((scene) => replayAll(scene, {scenes}));")
    return run_phaser(folder, GAMES / "phaser_game.js", folder / "scenes.js")


def _arcade(folder, scenes):
    (folder / "scenes.json").write_text(scenes)
    (folder / "main.py").write_text("import arcade_game\narcade_game.replay_all('scenes.json')")
    return run_arcade(folder, folder / "main.py")


def _run(command, folder, variables):
    return subprocess.run(
        command,
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=TIMEOUT,
    )
