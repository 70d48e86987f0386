"""How far a draft agrees with a careful config: `python -m tests.starter.agreement CONFIG...`"""

import sys
from pathlib import Path

import msgspec
import numpy as np
import shapely

from reach.analysis.analyse import analyse
from reach.config.load import load_config
from reach.errors import InputError
from reach.level.build import build_level
from reach.starter.draft import draft_config
from reach.tiled.load import load_map

NEARLY = 0.85  # of each side's reachable ledges lie along the other's


def agreement(careful_file):
    """Each level, and (same goals, share of ledges) with the careful player and the drafted."""
    careful, text = load_config(careful_file), draft_config(careful_file.parent)
    draft = load_config(careful_file, read=lambda _: text.encode())
    for path in filter(draft.lists, careful.level_paths()):
        tiled_map, true, guessed = load_map(path), careful.settings(path), draft.settings(path)
        climb = true.climb or guessed.climb
        roles = msgspec.structs.replace(true, match=guessed.match, place=guessed.place, climb=climb)
        expected = outcome(tiled_map, true)
        yield (
            path,
            *(compare(expected, outcome(tiled_map, each), tiled_map) for each in (roles, guessed)),
        )


def outcome(tiled_map, settings):
    """The goals and the ledges that can be reached."""
    rules = msgspec.structs.replace(settings.rules, tight_jump="off")
    settings = msgspec.structs.replace(settings, rules=rules)
    try:
        result = analyse(build_level(tiled_map, settings), settings, explain=False).result
    except InputError:
        return [], []
    goals = [shapely.box(*t.bounds) for t in result.targets if t.role == "goal" and t.reachable]
    return goals, [shapely.LineString(each.points * 2) for each in result.ledges if each.reachable]


def compare(expected, found, tiled_map):
    slack = max(tiled_map.tile_size) / 2
    goals, ledges = (
        min(share(a, b, slack), share(b, a, slack)) for a, b in zip(expected, found, strict=True)
    )
    return goals == 1, ledges


def share(shapes, others, slack):
    if not shapes:
        return 1.0
    if shapes[0].geom_type == "LineString":
        lines = shapely.segmentize(shapely.union_all(shapes), slack)
        shapes = shapely.points(shapely.get_coordinates(lines))
    return float(np.mean([any(shapely.dwithin(shape, others, slack)) for shape in shapes]))


def agrees(scores):
    return all(goals for goals, _ in scores) and np.mean([ledges for _, ledges in scores]) >= NEARLY


if __name__ == "__main__":
    for name in sys.argv[1:]:
        _, by_roles, whole = zip(*agreement(Path(name)), strict=True)
        for label, scores in (("roles", by_roles), ("whole", whole)):
            levels = " ".join(f"{ledges:.2f}{'' if goals else '!'}" for goals, ledges in scores)
            sys.stdout.write(f"{name}: {label}: {'yes' if agrees(scores) else 'no'} ({levels})\n")
