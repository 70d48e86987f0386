"""Presses a body's buttons, and gives what it does as keys of reach.toml."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from itertools import pairwise, takewhile
from math import inf, isclose

from reach.moves.run import FOLLOWS
from reach.starter.godot.body import ASSUMED_WAIT, RIGHT, Body
from reach.starter.godot.machine import Lost

LONGEST = 4  # seconds for which a move is watched
MOST_AIR_JUMPS = 7


class Moves:
    """A script's measured moves: `values` by dotted key, and in `doubts` why any is inexact."""

    def __init__(self, new_body: Callable[[], Body]):
        self.values: dict[str, float | str] = {}
        self.doubts: dict[str, str] = {}
        self.bodies: list[Body] = []
        self._new_body = new_body
        idle = self._body()
        if not idle.moves:
            raise Lost("it never calls move_and_slide")
        self._rate, self._ticks = idle.rate, round(LONGEST * idle.rate)
        self._button = self._jump_button(idle)
        held = self._rise()
        self._fall()
        self._release(held)
        self._coyote(self._air_jumps())
        self._run()

    def _body(self) -> Body:
        self.bodies.append(self._new_body().start())
        return self.bodies[-1]

    def _jump_button(self, idle: Body) -> str:
        for action in sorted(idle.actions, key=lambda name: "jump" not in name.lower())[:20]:
            body = self._body()
            if min(body.tick(action).y for _ in range(3)) < 0:
                return action
        raise Lost("no button makes it jump")

    def _upward(self, body: Body, hold: float = inf) -> list[float]:
        """The upward speed in each tick of a rise, with the button held for `hold` of them."""
        speeds: list[float] = []
        for tick in range(self._ticks):
            speed = -(body.tick(self._button) if len(speeds) < hold else body.tick()).y
            if speed > 1e-6:
                speeds.append(speed)
            elif speeds or tick > 2:
                return speeds
        raise Lost("its jump never comes down")

    def _rise(self) -> list[float]:
        body = self._body()
        body.machine.stored.clear()
        speeds = self._upward(body)
        if len(speeds) < 3:
            raise Lost("its jump is over at once")
        losses = [a - b for a, b in pairwise(speeds)]
        if not _is_steady(losses):
            self.values |= {"integrator": "exact", "jump.height": sum(speeds) / self._rate}
            self.values["jump.time_to_apex"] = len(speeds) / self._rate
            self._doubt("its gravity varies during the rise", "jump.height", "jump.time_to_apex")
            return speeds
        launch = speeds[0] + losses[0]
        pulled_first = any(isclose(-y, launch) for y in body.machine.stored)
        self.values["integrator"] = "semi-implicit" if pulled_first else "godot"
        self.values["jump.speed"] = launch if pulled_first else speeds[0]
        self.values["jump.gravity"] = losses[0] * self._rate
        return speeds

    def _fall(self) -> None:
        body = self._body()
        self._upward(body)
        body.has_floor = False
        speeds = self._until_steady(body.tick(self._button).y for _ in range(self._ticks))
        gains = [b - a for a, b in pairwise(speeds)]
        if len(speeds) < self._ticks:
            self.values["jump.max_fall_speed"] = speeds[-1]
        if not (gains := gains[:-2]):
            return
        gravity = max(gains) * self._rate
        if not isclose(gravity, float(self.values.get("jump.gravity", 0)), rel_tol=1e-6):
            self.values["jump.fall_gravity"] = gravity
        if not _is_steady(gains):
            self.values["jump.fall_gravity"] = gravity
            self._doubt("its gravity varies during the fall", "jump.fall_gravity")

    def _release(self, held: list[float]) -> None:
        tap, later = (self._upward(self._body(), hold) for hold in (1, 2))
        if isclose(sum(tap), sum(held)):
            return
        # A script that moves before it reads the button answers a tick late.
        first = next((i for i, pair in enumerate(zip(tap, held)) if not isclose(*pair)), len(tap))  # noqa: B905
        pull = held[0] - held[1]
        losses = [a - b for a, b in pairwise(tap[first:])]
        if len(tap) == first:
            self.values["jump.release_cut"] = 0
        elif "jump.speed" in self.values and len(later) > first + 1 and _is_steady([pull, *losses]):
            cut = (tap[first] - later[first + 1]) / pull
            if isclose(cut, 0, abs_tol=1e-6):
                pulled = self.values["integrator"] == "semi-implicit"
                self.values["jump.release_speed"] = tap[first] + pull * pulled
            else:
                self.values["jump.release_cut"] = cut
        else:
            self.values["jump.min_height"] = min(sum(tap), 0.9 * sum(held)) / self._rate
            self._doubt("the height of a tap", "jump.min_height")

    def _presses(self, body: Body) -> list[float]:
        """The first speed of each jump that the body can make before it lands."""
        speeds: list[float] = []
        while len(speeds) <= MOST_AIR_JUMPS + 1 and (rise := self._upward(body)):
            speeds.append(rise[0])
            body.has_floor = False
            body.tick()
        return speeds

    def _air_jumps(self) -> int:
        first, *more = self._presses(self._body())
        for index, speed in enumerate(more[:MOST_AIR_JUMPS]):
            key = f"air_jump.{index}.speed"
            self.values[key] = speed + float(self.values.get("jump.speed", first)) - first
            if len(more) > MOST_AIR_JUMPS:
                self._doubt("it seems to jump in the air without limit", key)
        return len(more)

    def _coyote(self, air_jumps: int) -> None:
        def is_late(ticks: int) -> bool:
            body = self._body()
            body.has_floor = False
            for _ in range(ticks):
                body.tick()
            return len(self._presses(body)) <= air_jumps

        second = round(self._rate)
        if air_jumps > MOST_AIR_JUMPS or is_late(1):
            return
        ticks = bisect_left(range(1, second + 1), True, key=is_late)
        self.values["jump.coyote_time"] = ticks / self._rate if ticks < second else inf
        if any(body.timers or body.machine.assumed for body in self.bodies):
            self._doubt("a Timer or a wait may end it", "jump.coyote_time")
            if ticks == second:
                self.values["jump.coyote_time"] = ASSUMED_WAIT

    def _run(self) -> None:
        ground = self._steering(has_floor=True)
        if not ground:
            return
        air = self._steering(has_floor=False)
        found = ground | {f"air_{name}": each for name, each in air.items()}
        at_once = max(found[name][0] for name in found if name.endswith("speed")) * self._rate
        for name, (value, is_exact) in found.items():
            default = found[FOLLOWS[name]][0] if name in FOLLOWS else inf
            if not isclose(value, default, rel_tol=1e-3):
                self.values[f"run.{name}"] = at_once if value == inf else value
                if not is_exact:
                    self._doubt("the script's speed does not change evenly", f"run.{name}")

    def _steering(self, has_floor: bool) -> dict[str, tuple[float, bool]]:
        body = self._body()
        body.has_floor = has_floor
        body.tick()
        speeds = self._until_steady(body.tick(RIGHT).x for _ in range(self._ticks))
        if (top := speeds[-1]) <= 0:
            return {}
        slowing = self._until_steady(top - body.tick().x for _ in range(self._ticks))
        return {
            "speed": (top, len(speeds) < self._ticks),
            "acceleration": self._rate_of(speeds, top),
            "deceleration": self._rate_of(slowing, top),
        }

    def _rate_of(self, speeds: list[float], top: float) -> tuple[float, bool]:
        """The acceleration that gives these speeds, and whether it does so exactly."""
        way = [0, *takewhile(lambda speed: speed < top * (1 - 1e-3), filter(None, speeds))]
        gains = [b - a for a, b in pairwise(way)]
        if not gains:
            return (inf, True) if any(speeds) else (1, False)
        if _is_steady(gains):
            return gains[0] * self._rate, True
        ticks = sum(speed < 0.9 * top for speed in way)
        return 0.9 * top / ticks * self._rate, False

    def _until_steady(self, speeds: Iterable[float]) -> list[float]:
        seen: list[float] = []
        for speed in speeds:
            seen.append(speed)
            if len(seen) > 2 and isclose(speed, seen[-2], rel_tol=1e-5):
                break
        return seen

    def _doubt(self, reason: str, *keys: str) -> None:
        self.doubts |= dict.fromkeys(keys, reason)


def _is_steady(changes: list[float]) -> bool:
    return changes[0] > 0 and all(isclose(each, changes[0], rel_tol=1e-6) for each in changes)
