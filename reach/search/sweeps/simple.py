"""A sweep of only the simple flights. Each source has its own, so each gets all of its edges."""

from reach.search.spans.span import Spans
from reach.search.steps.table import NEW_CONTACT
from reach.search.sweeps.sweep import SIMPLE, Choices, Sweep
from reach.space.faces import NONE
from reach.space.intervals import Ints, Mask

# Longer flights are left to a sweep in which sources can share them.
LONG_FALL = 2.25  # in jump speeds
LONG_FLIGHT = 4  # in full jumps


class SimpleSweep(Sweep):
    @property
    def _ignores_cues(self) -> bool:
        return False

    def _carry_on(self, spans: Spans, situation: Ints, steady: Ints, event: Ints) -> None:
        """Whoever has landed lets go of all keys, as it only remains to come to rest."""
        super()._carry_on(spans, situation, steady, event)
        if (has_landed := (spans.face != NONE) & (event == NEW_CONTACT) & (spans.vx != 0)).any():
            no_keys = 0 * steady[has_landed]
            spans.step[has_landed] = self._table.steady(situation[has_landed], no_keys)
            spans.has_changed = spans.step != steady
            spans.changes[has_landed] += SIMPLE

    def _tried(self, choices: Choices) -> Mask:
        steps, step = self._table.steps, choices.step
        stick, before = steps.stick_lo[step], steps.stick_lo[choices.steady]
        holds_course = (stick != 0) & (choices.is_at_start | (stick == before))
        needs_no_steering = (steps.is_direct[step] == 1) | holds_course | (steps.speed[step] == 0)
        tried: Mask = (choices.changes <= SIMPLE) & needs_no_steering
        return tried

    def _worth_following(self, spans: Spans, age: Ints) -> Mask:
        steps, is_young = self._table.steps, age < LONG_FLIGHT * self._resolution.flight
        is_slow = steps.vy[spans.step] < LONG_FALL * self._table.physics.jump.speed
        worth: Mask = is_slow & (
            is_young | (spans.face != NONE) | (steps.can_wait[spans.step] == 1)
        )
        return worth

    def _group(self, spans: Spans) -> Ints:
        return self._scripts.source[spans.script]

    def _by_presses(self, spans: Spans, is_due: bool) -> Spans:
        return spans
