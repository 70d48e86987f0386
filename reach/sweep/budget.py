"""A limit on a search. It counts work, not time, so that every machine gives the same verdict."""

from dataclasses import dataclass

# However few spans it holds, a tick takes as long as this many do.
COST_OF_A_TICK = 200
# Bounds memory: one tick may hold this many spans, or this share of a larger budget.
MOST_AT_ONCE, SHARE_AT_ONCE = 1_000_000, 1 / 60


class OutOfBudget(Exception):
    pass


@dataclass
class Budget:
    limit: float
    spent: int = 0

    def spend_a_tick(self, spans: int) -> None:
        self.spent += spans + COST_OF_A_TICK
        if self.spent > self.limit or spans > max(MOST_AT_ONCE, self.limit * SHARE_AT_ONCE):
            raise OutOfBudget
