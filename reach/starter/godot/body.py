"""A script's body on a flat floor, with the little of Godot that its movement needs."""

import operator
import re
from collections.abc import Callable, Collection
from typing import Any

from reach.starter.godot.machine import Lost, Machine
from reach.starter.godot.project import Script
from reach.starter.godot.syntax import folded
from reach.starter.godot.values import Unknown, Vector, calculate

RIGHT = "right"  # stands for every action that moves right
SETTLING_TICKS = 3
ASSUMED_WAIT = 0.1  # seconds, for a Timer that only its scene describes
_NUDGE = 1.25


class Body:
    """A running script. The member `nudged` starts a little larger, to show what it affects."""

    def __init__(self, script: Script, nudged: str = ""):
        self.rate = script.tick_rate
        self.has_floor = self.on_floor = True
        self.height = 0.0
        self.actions: dict[str, None] = {}  # that the script has asked about, in order
        self.timers: dict[Unknown, float] = {}  # seconds left
        self.moves = 0
        self.uses_project_gravity = False
        self._script, self._nudged = script, nudged
        self._held: Collection[str] = ()
        self._before: Collection[str] = ()
        self._moved = Vector()
        self.machine = Machine(script.statements, self._engine())
        self.machine.members |= {"velocity": Vector(), "up_direction": Vector(0.0, -1.0)}
        self.machine.declare(self._adjust)

    def start(self) -> "Body":
        self._notify(("_init", "_enter_tree", "_ready"))
        for _ in range(SETTLING_TICKS):
            self.tick()
        return self

    def tick(self, *held: str) -> Vector:
        """Run one tick with these actions held, and return the velocity at which the body moved."""
        self._before, self._held, self._moved = self._held, held, Vector()
        self._run_timers()
        if held != self._before or not self.moves:
            self._notify(("_input", "_unhandled_input"), self.machine.outside("event"))
        self._notify(("_physics_process", "_process"), 1 / self.rate)
        return self._moved

    def _run_timers(self) -> None:
        """Count down each Timer. Its handler is found by the name that Godot's editor gives it."""
        for timer, left in list(self.timers.items()):
            self.timers[timer] = max(round(left - 1 / self.rate, 9), 0)
            if left and not self.timers[timer]:
                handler = f"on{timer.name.rpartition('/')[2].lstrip('$')}timeout"
                self._notify([n for n in self.machine.functions if folded(n) == folded(handler)])

    def _notify(self, names: Collection[str], *arguments: Any) -> None:
        for name in names:
            if name in self.machine.functions:
                self.machine.call(name, *arguments)

    def _adjust(self, name: str, value: Any) -> Any:
        value = self._script.scene_values.get(name, value)
        return calculate(operator.mul, value, _NUDGE) if name == self._nudged else value

    def _engine(self) -> dict[str, Callable[..., Any]]:
        def is_down(action: Any, *_: Any) -> bool:
            return self._is_among(action, self._held)

        def went_down(action: Any, *_: Any) -> bool:
            return is_down(action) and not self._is_among(action, self._before)

        def went_up(action: Any, *_: Any) -> bool:
            return self._is_among(action, self._before) and not is_down(action)

        def axis(low: Any, high: Any) -> float:
            return float(is_down(high) - is_down(low))

        def gravity() -> float:
            self.uses_project_gravity = True
            return self._script.gravity

        def setting(name: str, *_: Any) -> Any:
            if name == "physics/2d/default_gravity":
                return gravity()
            return Vector(0.0, 1.0) if name.endswith("gravity_vector") else Unknown(name)

        return {
            **dict.fromkeys(("is_on_floor", "is_on_floor_only"), lambda: self.on_floor),
            **dict.fromkeys(("is_on_wall", "is_on_wall_only", "is_on_ceiling"), lambda: False),
            **dict.fromkeys(("move_and_slide", "move_and_slide_with_snap"), self._move),
            **dict.fromkeys(("ProjectSettings.get", "ProjectSettings.get_setting"), setting),
            **dict.fromkeys(("Input.is_key_pressed", "Input.is_physical_key_pressed"), is_down),
            "get_gravity": lambda: Vector(0.0, gravity()),
            "get_physics_process_delta_time": lambda: 1 / self.rate,
            "get_floor_normal": lambda: Vector(0.0, -1.0),
            "is_multiplayer_authority": lambda: True,
            "set_velocity": lambda value: self.machine.members.update(velocity=value),
            "Engine.is_editor_hint": lambda: False,
            "Time.get_ticks_msec": lambda: round(self.moves * 1000 / self.rate),
            "Input.is_action_pressed": is_down,
            "Input.is_action_just_pressed": went_down,
            "Input.is_action_just_released": went_up,
            "Input.get_action_strength": lambda action: float(is_down(action)),
            "Input.get_axis": axis,
            "Input.get_vector": lambda a, b, c, d, *_: Vector(axis(a, b), axis(c, d)),
            "event.is_action_pressed": went_down,
            "event.is_action_released": went_up,
            ".start": self._start_timer,
            ".stop": lambda timer: self.timers.pop(timer, None),
            ".is_stopped": lambda timer: not self.timers.get(timer),
            ".time_left": lambda timer: self.timers.get(timer, 0.0),
        }

    def _is_among(self, action: Any, held: Collection[str]) -> bool:
        name = action.name if isinstance(action, Unknown) else str(action)
        if re.search(r"(?i)right|^(key_)?d$", name):
            name = RIGHT
        self.actions[name] = None
        return name in held

    def _start_timer(self, timer: Unknown, wait: Any = None) -> None:
        wait = wait or timer.members.get("wait_time")
        self.timers[timer] = wait if isinstance(wait, int | float) else ASSUMED_WAIT

    def _move(self, given: Any = None, *_: Any) -> Any:
        """Do `move_and_slide`. Godot 3 passes the velocity in and out; 4 keeps it in a member."""
        velocity = self.machine.members["velocity"] if given is None else given
        parts = (velocity.x, velocity.y) if isinstance(velocity, Vector) else (velocity,)
        for part in parts:
            if len(parts) == 1 or not isinstance(part, int | float) or not abs(part) < 1e9:
                name = part.name if isinstance(part, Unknown) else "a number out of range"
                raise Lost(f"the velocity depends on {name}")
        self.moves += 1
        self._moved = velocity
        self.height -= velocity.y / self.rate
        self.on_floor = self.has_floor and self.height <= 0
        if self.on_floor:
            self.height, velocity = 0.0, Vector(velocity.x, 0.0)
        if given is None:
            self.machine.members["velocity"] = velocity
        return velocity
