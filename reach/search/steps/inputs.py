"""A flight's inputs, as the changes of keys in order of time."""

from typing import NamedTuple

from reach.moves.tick import PRESS
from reach.search.steps.table import MotionTable


class Change(NamedTuple):
    """A change of keys, which are bits of the MotionTable. It comes before the move of its tick."""

    tick: int
    press: int  # for this tick alone
    down: int
    up: int


Inputs = tuple[Change, ...]


def buttons(table: MotionTable, press: int) -> int:
    return table.bits([key[1:] for key in table.names(press) if key.startswith(PRESS)])


def first_press(table: MotionTable, inputs: Inputs) -> int:
    """The tick of the first press of a button, or 0 if there is none."""
    return next((change.tick for change in inputs if buttons(table, change.press)), 0)


def separated(table: MotionTable, inputs: Inputs) -> Inputs:
    """The same inputs, with the start of a run-up and the release of a tap as changes of their own,
    so that each can be shifted. Only keys that are held are let go."""
    changes, held = list[Change](), 0
    for tick, press, down, up in inputs:
        pressed, stick = buttons(table, press), down & table.stick
        if pressed and stick and not changes and table.physics.has_momentum:
            changes.append(Change(tick, 0, stick, 0))
        tapped = pressed & up
        changes.append(Change(tick, press, down | pressed, up & held & ~tapped))
        changes += [Change(tick, 0, 0, tapped)] if tapped else []
        held = held & ~up | down
    return tuple(changes)


def timed_changes(table: MotionTable, inputs: Inputs) -> list[int]:
    """The indices of presses and their releases. A key that is only held can be held early."""
    timed, held = [], 0
    for index, change in enumerate(inputs):
        pressed = buttons(table, change.press)
        if pressed or change.up & held:
            timed.append(index)
        held = held & ~change.up | pressed
    return timed


def shifted(inputs: Inputs, moved: int, shift: int) -> list[Inputs]:
    """The inputs with one change made later, in two ways: what follows moves along, or stays."""
    late = tuple(Change(tick + shift, *keys) for tick, *keys in inputs[moved:])
    ways = inputs[:moved] + late, inputs[:moved] + late[:1] + inputs[moved + 1 :]
    return [tuple(sorted(way, key=lambda change: change.tick)) for way in ways[: len(late)]]
