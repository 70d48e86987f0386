import random

import pytest

from reach.motion.physics import derive_physics
from reach.simulator.player import Input, Simulator
from reach.space.build import world_for
from reach.space.faces import NONE
from reach.space.seats import find_seats
from tests.generate import cluttered
from tests.kit import area, box, built, level, settings

LIFT = area("mover", 100, 100, 60, 8, ((0, 0), (0, 200)), period=2)


def seat(mover, *others):
    """Its ends at the first station. The body overhangs the deck by 6 px."""
    seats = find_seats(world_for(built(400, 400, (10, 10), mover, *others), settings()))
    return None if seats.ledge[0] == NONE else (round(seats.lo[0]), round(seats.hi[0]))


@pytest.mark.parametrize(
    ("other", "ends"),
    [
        (box("pickup", 100, 200, 60, 8), (94, 166)),
        (box("solid", 160, 200, 40, 40), (94, 154)),
        (box("hazard", 110, 200, 4, 4), (120, 166)),
        (box("one-way", 140, 200, 60, 4), (94, 134)),
        (box("one-way", 90, 200, 80, 4), None),
        (area("region", 150, 150, 60, 60, push=[60, 0]), (94, 150)),
        (area("mover", 150, 200, 40, 8, ((0, 0), (100, 0)), period=3), (94, 144)),
        (area("mover", 150, 200, 40, 8, ((0, 0), (100, 0))), (94, 166)),
    ],
)
def test_a_seat_is_what_nothing_takes_a_rider_from(other, ends):
    assert seat(LIFT, other) == ends


def test_a_mover_that_goes_only_once_has_none():
    assert seat(area("mover", 100, 100, 60, 8, ((0, 0), (0, 200)), once=True)) is None


def test_a_rider_at_either_end_of_a_seat_is_back_after_a_round():
    player, rides = settings(tick_rate=30), 0
    for seed in range(130):
        chance = random.Random(seed)
        movers = [
            area(
                "mover",
                *(chance.uniform(0, 300), chance.uniform(30, 150), chance.choice([16, 64]), 6),
                ((0, 0), (chance.choice([0, -70, 90]), chance.choice([0, -40, 60]))),
                period=chance.choice([1, 1.5, 2]),
                phase=chance.random(),
            )
            for _ in range(2)
        ]
        drawn = level(cluttered(seed, 24, 16, "/\\"), *movers)
        world = world_for(drawn, player)
        simulator, seats = Simulator(world, derive_physics(player, drawn)), find_seats(world)
        for first, period in world.timetable.firsts.items():
            deck = seats.ledge[first]
            for x in (seats.lo[first], seats.hi[first]) if deck != NONE else ():
                rider, rides = simulator.place(x, world.ledge_boxes[deck, 1], first), rides + 1
                for _ in range(period):
                    rider = simulator.tick(rider, Input())
                    assert (simulator.seat_under(rider), rider.dead) == (deck, False), seed
                assert rider.x == pytest.approx(x)
    assert rides > 100
