"""A script's moves as keys of reach.toml, each with where it came from and how sure it is."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from reach.errors import InputError
from reach.starter.godot.body import Body
from reach.starter.godot.machine import Lost
from reach.starter.godot.moves import Moves
from reach.starter.godot.names import read_names, speed_name
from reach.starter.godot.project import Script, load_script
from reach.starter.godot.syntax import folded
from reach.starter.godot.values import Vector
from reach.starter.player import Reading

MOST_TRACED = 40  # numbers whose effect is looked for, as each takes a run of every move
_OTHER_MOVES = {"[wall_jump]": "walljump", "[dash]": "dash", "[climb]": "climb"}


@dataclass(frozen=True)
class Player:
    readings: dict[str, Reading]  # by dotted key
    unused: list[str]  # the script's numbers that bear on none of them
    undrafted: list[str]  # tables of reach.toml for moves that it seems to have too


def read_godot(path: Path) -> Player:
    try:
        script = load_script(path)
        members = Body(script).machine.members
        try:
            readings, used = _stepped(script, _numbers(script, members))
        except Lost as reason:
            readings, used = _named(script, members, str(reason))
    except (RecursionError, Lost) as error:
        raise InputError("the script nests or repeats too deeply to be read", path) from error
    if "run.speed" not in readings and (name := speed_name(members)):
        source = f"GUESS: from the name {name}, as no button makes the script run"
        readings["run.speed"], used = Reading(abs(members[name]), source), used | {name}
    is_given = any(name.startswith("common/physics_") for name in script.settings)
    source = "from project.godot" if is_given else "Godot's default"
    readings["tick_rate"] = Reading(script.tick_rate, source)
    unused = [name for name in _numbers(script, members) if name not in used]
    words = folded(" ".join(f"{s.name} {s.text}" for top in script.statements for s in top.walk()))
    return Player(
        readings, unused, [table for table, word in _OTHER_MOVES.items() if word in words]
    )


def _numbers(script: Script, members: Mapping[str, object]) -> list[str]:
    """The names of the script's numeric settings. A variable that starts at zero is only state."""
    names = dict.fromkeys(each.name for each in script.statements if each.kind == "var")
    return [name for name in names if type(members[name]) in (int, float, Vector) and members[name]]


def _stepped(script: Script, numbers: list[str]) -> tuple[dict[str, Reading], set[str]]:
    moves = Moves(partial(Body, script))
    read = {name for body in moves.bodies for name in body.machine.read}
    traced = [name for name in numbers if name in read]
    sources: dict[str, list[str]] = {key: [] for key in moves.values}
    for name in traced[:MOST_TRACED]:
        for key in _keys_moved_by(name, script, moves):
            sources[key].append(name)
    assumed = {name: line for body in moves.bodies for name, line in body.machine.assumed.items()}
    unknowns = [f"{name} (line {line})" for name, line in assumed.items()]
    general = f"the script also depends on {', '.join(unknowns[:3])}" if unknowns else ""
    readings = {}
    for key, value in moves.values.items():
        source = _source(script, sources[key])
        if key == "integrator":
            source = f"by the order of jump, gravity and move in {script.path.name}"
        if key == "jump.gravity" and any(body.uses_project_gravity for body in moves.bodies):
            source += ", with the project's gravity"
            if not script.has_project:
                moves.doubts[key] = f"no project.godot was found, so that is {script.gravity}"
        if doubt := moves.doubts.get(key, general):
            source = f"GUESS: {source}; {doubt}"
        readings[key] = Reading(value if isinstance(value, str) else round(value, 4), source)
    used = {name for names in sources.values() for name in names}
    return readings, used | set(traced[MOST_TRACED:])


def _keys_moved_by(name: str, script: Script, moves: Moves) -> Iterator[str]:
    with suppress(Lost):
        nudged = Moves(partial(Body, script, name)).values
        for key, value in moves.values.items():
            other = nudged.get(key)
            if isinstance(value, str) or isinstance(other, str):
                continue
            # A key may drop out only because it has come to equal its default.
            if other is None or abs(other - value) > 1e-3 * abs(value):
                yield key


def _source(script: Script, names: list[str]) -> str:
    spelled = [f"{n} (set in {script.scene})" if n in script.scene_values else n for n in names]
    return f"as {script.path.name} moves" + (f", by {', '.join(spelled)}" if names else "")


def _named(
    script: Script, members: Mapping[str, object], reason: str
) -> tuple[dict[str, Reading], set[str]]:
    try:
        found = read_names(script, members)
    except InputError as error:
        raise InputError(f"{error.cause}, and {reason}", script.path, error.line) from None
    cause = f"{script.path.name} is read by its names alone, as {reason}"
    readings = {"integrator": Reading("godot", f"GUESS: {cause}")}
    for key, (value, name, remark) in found.items():
        readings[key] = Reading(round(value, 4), f"GUESS: from the name {name}{remark}")
    if not found.keys() & {"jump.time_to_apex", "jump.gravity"}:
        readings["jump.gravity"] = Reading(script.gravity, "GUESS: the project's gravity")
    return readings, {name for _, name, _ in found.values()}
