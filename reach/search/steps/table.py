"""The rules as a table, filled in as states are met, so that a tick of any move is a lookup.

The choices of input are found by listening: the rules are run with no key down, and again with
each key that they asked about.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from reach.errors import InputError
from reach.motion.physics import Physics, Step
from reach.moves.run import steer
from reach.moves.tick import PLAIN, PRESS, STICK, Area, Contacts, Keys, Motion, Steering
from reach.search.columns import Columns, FloatColumn, IntColumn, Lookup, Numbering, PairLookup
from reach.space.faces import CEILINGS, FLOORS, NONE, SOLID_FLOORS
from reach.space.intervals import Floats, Ints
from reach.units import EPSILON

STANDING, FALLING = 0, 1  # the first two motions
NO_EVENT, NEW_CHOICE, NEW_CONTACT, START_OR_APEX = range(4)
STOPPED_BY = {"nothing": FLOORS, "one-ways": SOLID_FLOORS, "floors": NONE}
# A run-up may begin with a part of one tick's acceleration, so as to end at the very edge.
# The parts are a hair under quarters, because a run-up that just fits ends past the edge.
EASINGS = {f"ease {quarters}": quarters / 4 - 0.01 for quarters in (1, 2, 3, 4)}
# The budget counts spans, but in a flight that lasts for minutes each of them is a situation too.
MOST_SITUATIONS = 1_000_000

Row = tuple[tuple[int, ...], tuple[float, ...]]  # of `Steps`
# The keys that were asked about, those of them that are down, and the range of the stick.
Stick = tuple[Keys, Keys, tuple[float, float]]


class Steps(Columns):
    """One row for each choice of keys in each situation. Sets of keys are bits."""

    after = IntColumn()  # the next motion
    on_floor = IntColumn()
    layer = IntColumn()  # of the faces that stop its move in y, or NONE
    is_direct = IntColumn()  # any stick in its range will do, so a span widens
    can_wait = IntColumn()
    state = IntColumn()  # equal for steps that differ only in their speeds and keys
    form = IntColumn()  # its number in the table
    kind = IntColumn()  # equal for steps that differ only in their speeds
    press = IntColumn()
    down = IntColumn()  # the keys that it needs held,
    up = IntColumn()  # and let go
    is_eased = IntColumn()
    timed = IntColumn()  # how many presses and releases of buttons it takes

    vy = FloatColumn()
    dy = FloatColumn()
    to_apex = FloatColumn()  # the move in y from here to the top of the arc
    step_height = FloatColumn()
    kept = FloatColumn()  # the speed before steering is `kept` of the old one, plus `added`
    added = FloatColumn()
    speed = FloatColumn()
    accelerate = FloatColumn()
    decelerate = FloatColumn()
    turn = FloatColumn()
    carry = FloatColumn()
    undragged = FloatColumn()
    stick_lo = FloatColumn()
    stick_hi = FloatColumn()
    least = FloatColumn()  # the move in x, apart from what the span's own speed adds
    most = FloatColumn()


class Situations(Columns):
    """A motion with its contacts."""

    first = IntColumn()  # its rows of `Steps`
    end = IntColumn()
    phase = IntColumn()


class Phase(NamedTuple):
    """What a player notices of a situation. A change in it is a cue to try other keys."""

    choices: frozenset[str]
    felt: frozenset[object]
    is_rising: bool


class MotionTable:
    def __init__(self, physics: Physics) -> None:
        self.physics = physics
        self.motions = Numbering(physics.standing, physics.falling)
        self.contacts = Numbering(Contacts(), Contacts(floor=True))
        self.steps, self.situations = Steps.zeros(), Situations.zeros()
        self.keys = Numbering(*STICK.values())
        self.stick = self.bits(STICK.values())
        self._kinds = Numbering[object]()
        self._phases = Numbering(Phase(frozenset(), frozenset(), False))  # that of a new span
        self.forms = Numbering(PLAIN)
        self._areas = Numbering[Area]()
        self._rows: list[Row] = []
        self._new: list[tuple[int, int, int]] = []
        self._answers: list[list[tuple[int, int, int]]] = []  # each situation's asked, yes and row

        self._situation = PairLookup(self._add_situation)
        self.steady = PairLookup(self._steady)  # the step that a situation takes if no key changes
        self.event = PairLookup(self._event)  # what lies between two phases
        self.with_wall = PairLookup(self._with_wall)  # on the left (0) or on the right
        self._with_speed = PairLookup(self._add_speed)
        self._with_area = PairLookup(self._add_area)
        motions, number = self.motions.values, self.motions.number
        self.landed = Lookup(lambda motion: number(physics.landed(motions[motion])))
        self.bumped = Lookup(lambda motion: number(physics.bumped(motions[motion])))
        self.is_in_area = Lookup(lambda contacts: bool(self.contacts.values[contacts].areas))
        self._has_coyote = Lookup(lambda motion: motions[motion].coyote > 0)

    def situation(self, motion: Ints, contacts: Ints) -> Ints:
        found = self._situation(motion, contacts)
        if self._new:
            ints, floats = zip(*self._rows, strict=True)
            self.steps.extend(Steps(np.array(ints).T, np.array(floats).T))
            self.situations.extend(Situations(np.array(self._new).T, np.zeros((0, len(self._new)))))
            self._rows, self._new = [], []
        return found

    def situation_at_speed(self, motion: Ints, contacts: int, vx: Floats) -> Ints:
        return self.situation(motion, self.feel_speed(motion, np.full(len(motion), contacts), vx))

    def feel_speed(self, motion: Ints, contacts: Ints, vx: Floats) -> Ints:
        """The contacts with the speed added, where a jump from the ground depends on it."""
        if not self.physics.feels_speed:
            return contacts
        steps = self.physics.speed_steps(vx).astype(np.int64)
        return self._with_speed(contacts, steps * self._has_coyote(motion))

    def with_area(self, contacts: Ints, area: Area) -> Ints:
        return self._with_area(contacts, np.full(len(contacts), self._areas.number(area)))

    def steered(self, step: Ints, vx: Floats) -> Floats:
        """The speed at which a step that is not direct moves."""
        steps = self.steps
        rates = (steps.speed, steps.accelerate, steps.decelerate, steps.turn)
        steering = Steering._make([*(rate[step] for rate in rates), 0, steps.undragged[step]])
        return steer(steering, vx * steps.kept[step] + steps.added[step], steps.stick_lo[step])

    def bits(self, keys: Iterable[str]) -> int:
        return self._bits(frozenset(keys))

    @lru_cache(maxsize=1024)  # noqa: B019
    def _bits(self, keys: Keys) -> int:
        return sum(1 << self.keys.number(key) for key in sorted(keys))

    @lru_cache(maxsize=1024)  # noqa: B019
    def names(self, bits: int) -> Keys:
        return frozenset(key for number, key in enumerate(self.keys.values) if bits >> number & 1)

    def _add_situation(self, motion_number: int, contacts_number: int) -> int:
        if len(self._answers) >= MOST_SITUATIONS:
            raise InputError(
                f"the player's moves have over {MOST_SITUATIONS:,} states, as a flight lasts too "
                "many ticks; the units are pixels and seconds"
            )
        motion, contacts = self.motions.values[motion_number], self.contacts.values[contacts_number]
        first, answers = len(self.steps) + len(self._rows), list[tuple[int, int, int]]()
        choices, stands = set[str](), motion == self.physics.standing
        for keys, step in _choices(self.physics, motion, contacts):
            sticks = _sticks(frozenset(step.asked), keys, step.steering, stands and not keys)
            for asked, yes, _ in sticks:
                answers.append((self._bits(asked), self._bits(yes), first + len(answers)))
                choices |= yes
            self._rows += self._rows_of(step, sticks)
            choices.add(step.did)
        self._answers.append(answers)
        felt = frozenset([*["floor"] * contacts.floor, *contacts.walls, *contacts.areas])
        phase = self._phases.number(Phase(frozenset(choices), felt, motion.vy < -EPSILON))
        self._new.append((first, first + len(answers), phase))
        return len(self._answers) - 1

    def _rows_of(self, step: Step, sticks: Iterable[Stick]) -> Iterator[Row]:
        steering, motion, physics = step.steering, step.motion, self.physics
        is_direct, layer = steering.is_direct, STOPPED_BY[step.passes]
        layer = CEILINGS if step.dy < 0 and layer != NONE else layer
        after, state = self.motions.number(motion), self._kinds.number(motion[1:])
        common = after, step.on_floor, layer, is_direct, step.can_wait, state
        form = self.forms.number(motion.form)
        arc = physics.arcs[min(motion.arc, len(physics.air_jumps))]
        to_apex = step.dy - min(motion.vy, 0) ** 2 / 2 / arc.gravities(motion.released)[0]
        speed_before = (1.0, 0.0) if step.vx is None else (0.0, step.vx)
        speeds = motion.vy, step.dy, to_apex, step.step_height, *speed_before, *steering
        stride = steering.speed * steering.undragged * physics.dt * is_direct
        for asked, yes, (left, right) in sticks:
            changes = self._key_changes(asked, yes)
            kind = self._kinds.number((state, changes[1], step.on_floor, step.vx))
            moves = left * stride + step.push, right * stride + step.push
            yield (*common, form, kind, *changes), (*speeds, left, right, *moves)

    @lru_cache(maxsize=1024)  # noqa: B019
    def _key_changes(self, asked: Keys, yes: Keys) -> tuple[int, int, int, bool, int]:
        """A step's columns from `press` to `timed`. A pressed button stays down unless tapped."""
        pressed = [key for key in yes if key.startswith(PRESS)]
        easing = [key for key in yes if key in EASINGS]
        up = [key for key in asked - yes if not key.startswith(PRESS)]
        down = {key.removeprefix(PRESS) for key in yes}.difference(up, easing)
        timed = len(pressed) + any(PRESS + key in self.keys.values + pressed for key in up)
        return (
            self.bits(pressed + easing),
            self.bits(list(down)),
            self.bits(up),
            bool(easing),
            timed,
        )

    def _steady(self, situation: int, keys: int) -> int:
        """The step that these keys give. A key that does nothing here is passed over."""
        fitting = [each for each in self._answers[situation] if not each[1] & ~keys]
        return min(fitting, key=lambda each: (keys & each[0] & ~each[1]).bit_count())[2]

    def _event(self, earlier: int, later: int) -> int:
        before, now = self._phases.values[earlier], self._phases.values[later]
        if earlier and now.felt - before.felt:
            return NEW_CONTACT
        if not earlier or (before.is_rising and not now.is_rising):
            return START_OR_APEX
        return NEW_CHOICE if now.choices - before.choices else NO_EVENT

    def _with_wall(self, number: int, is_right: int) -> int:
        contacts = self.contacts.values[number]
        return self.contacts.number(contacts._replace(walls=(*contacts.walls, 2 * is_right - 1)))

    def _add_speed(self, number: int, steps: int) -> int:
        contacts, speed = self.contacts.values[number], self.physics.felt_speed(steps)
        return self.contacts.number(contacts._replace(speed=speed))

    def _add_area(self, number: int, area: int) -> int:
        contacts = self.contacts.values[number]
        areas = (*contacts.areas, self._areas.values[area])
        return self.contacts.number(contacts._replace(areas=areas))


def motion_table(physics: Physics) -> MotionTable:
    """The player's one table. It lives as long as the physics, since edges refer to its rows."""
    if "table" not in physics.learnt:
        physics.learnt["table"] = MotionTable(physics)
    table: MotionTable = physics.learnt["table"]
    return table


def _choices(physics: Physics, motion: Motion, contacts: Contacts) -> Iterator[tuple[Keys, Step]]:
    """Each set of keys that the rules tell from the others, with its step."""
    waiting: list[tuple[Keys, int]] = [(frozenset(), 0)]
    while waiting:
        keys, settled = waiting.pop()
        step = physics.step(motion, contacts, keys)
        if step.did or not any(key.startswith(PRESS) for key in keys):
            yield keys, step
        asked = list(dict.fromkeys(step.asked))
        for index in range(settled, len(asked)):
            if not (more := keys | {asked[index]}) >= {"left", "right"}:
                waiting.append((more, index + 1))


@lru_cache(maxsize=4096)
def _sticks(asked: Keys, keys: Keys, steering: Steering, may_ease: bool) -> Sequence[Stick]:
    """The ways in which a step can be steered."""
    sides = [side for side, key in STICK.items() if key in keys]
    sides = sides or [0, *(side for side, key in STICK.items() if key not in asked)]
    if steering.is_direct:
        return [(asked, keys, (min(sides), max(sides)))]
    if not steering.speed:
        return [(asked, keys, (sides[0], sides[0]))]
    asked, sticks = asked.union(STICK.values()), list[Stick]()
    for side in sides:
        pushed = keys | {STICK[side]} if side else keys
        for key, share in EASINGS.items() if side and may_ease else ():
            stick = side * share * min(steering.accelerate / steering.speed, 1)
            sticks.append((asked | {key}, pushed | {key}, (stick, stick)))
        sticks.append((asked, pushed, (side, side)))
    return sticks
