"""Compare verdicts with the first release's: python -m tests.benchmarks.released [SEEDS [off]]

It takes the example levels, the real games and random levels with random players, by default
those of seeds 22000-22999. Nothing that the release reached may be out of reach now, and whatever
is reached only now needs a route that replays. Exit status 1 says that one of these failed.

A verdict rests on every ledge of a random level, unless `off` is given for `ledge-unreachable`.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import shapely

from reach.analysis.analyse import analyse
from reach.analysis.routes import route_to
from reach.config.entries import tile_range
from reach.config.load import load_config
from reach.level.build import build_level
from reach.route.play import ReplayError
from reach.tiled.load import load_map
from tests.games import GAMES, REPOSITORY
from tests.kit import verdict
from tests.search.test_any_player import any_game

RELEASE = "17547cd"
# Run in the release's own tree, whose generator gives the same level for a seed.
ASK = """
import sys, msgspec, reach
from tests.kit import analysis
from tests.sweep.test_any_player import any_game
rules = {"tight-jump": "off", "ledge-unreachable": sys.argv[1]}
for case in sys.argv[2:]:
    if case.isdigit():
        drawn, tables = any_game(int(case))
        result = analysis(drawn, **tables | {"rules": rules}).result
    else:
        result = reach.check(case, cache=False).levels[0]
    print(msgspec.json.encode(result).decode(), flush=True)
"""


def today(case, severity):
    if case.isdigit():
        drawn, tables = any_game(int(case))
        return verdict(drawn, **tables | {"rules": {"ledge-unreachable": severity}})
    path = Path(case)
    config = next(folder / "reach.toml" for folder in path.parents if _has_config(folder))
    settings = load_config(config).settings(path)
    return analyse(build_level(load_map(path), settings), settings, explain=False)


def _has_config(folder):
    return (folder / "reach.toml").is_file()


def differences(old, found):
    """What became of each place. Ledges go by position, as the two may divide them differently."""
    new = found.result
    was = _reached([ledge["points"] for ledge in old["ledges"] if ledge["reachable"]])
    now = _reached([ledge.points for ledge in new.ledges if ledge.reachable])
    for ledge in old["ledges"]:
        if ledge["reachable"]:
            yield ("kept" if now.covers(_line(ledge["points"])) else "lost"), ledge["points"][0]
    gained = [each for each in new.ledges if each.reachable and not was.covers(_line(each.points))]
    for before, target in zip(old["targets"], new.targets, strict=False):  # none if inconclusive
        if before["reachable"]:
            yield ("kept" if target.reachable else "lost"), target.bounds
        elif target.reachable:
            gained.append(target)
    for place in gained:
        where = getattr(place, "bounds", None) or place.points[0]
        yield ("gained and replayed" if _replays(found, place) else "gained with no route"), where


def _replays(found, place):
    with suppress(ReplayError):
        return bool(route_to(found, place))
    return False


def _line(points):
    return shapely.LineString(points) if points[0] != points[-1] else shapely.Point(points[0])


def _reached(ledges):
    return shapely.GeometryCollection([_line(points) for points in ledges]).buffer(0.1)


def main(seeds="22000-22999", severity="warning"):
    counts = Counter()
    with tempfile.TemporaryDirectory() as tree:
        files = subprocess.check_output(["git", "archive", RELEASE], cwd=REPOSITORY)
        subprocess.run(["tar", "x"], input=files, cwd=tree, check=True)
        configs = [*Path(tree, "levels").rglob("reach.toml"), *GAMES.glob("*/reach.toml")]
        cases = [str(path) for config in configs for path in load_config(config).level_paths()]
        cases += map(str, tile_range(seeds))
        ask = [sys.executable, "-c", ASK, severity, *cases]
        with subprocess.Popen(ask, cwd=tree, stdout=subprocess.PIPE) as release:
            for case, line in zip(cases, release.stdout, strict=True):
                old, found = json.loads(line), today(case, severity)
                counts["levels"] += 1
                counts["inconclusive then"] += old["status"] == "inconclusive"
                facts = list(differences(old, found))
                facts += [("inconclusive now", "")] * (found.result.status == "inconclusive")
                for what, where in facts:
                    counts[what] += 1
                    if what != "kept":
                        print(f"{case}: {what} {where}", flush=True)
    print(", ".join(f"{count} {what}" for what, count in counts.items()))
    return bool(counts["lost"] or counts["gained with no route"] or counts["inconclusive now"])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
