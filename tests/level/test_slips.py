import pytest

from reach.level.roles import assign
from reach.level.usage import slips
from tests.level.samples import objects, properties, settings, thing, tiled

WIDE = "\uff47\uff4f\uff41\uff4c"  # "goal", as a Japanese keyboard may type it
GOAL = "role = 'goal', class = 'goal'"


def texts(matches, *things, layer="Things"):
    return [slip.text for slip in slips(tiled(objects(layer, *things)), settings(*matches).match)]


@pytest.mark.parametrize("name", ["goal ", " Goal", "goal\xa0", "goal&#10;"])
@pytest.mark.parametrize("matches", [[GOAL], ["role = 'goal', property = { kind = 'goal ' }"], []])
def test_outer_spaces_make_no_difference(name, matches):
    tiled_map = tiled(objects("Things", thing(properties(**{" kind": name}), type=name)))
    assert [each.role for each in assign(tiled_map, settings(*matches))] == ["goal"]


@pytest.mark.parametrize("name", ["gaol", "gol", "goall", "goak", "Goals", "goal_2", WIDE])
@pytest.mark.parametrize("matches", [[GOAL], ["role = 'goal', class = ['exit', 'goal']"]])
def test_a_near_miss_is_named_although_another_goal_answers(name, matches):
    assert texts(matches, thing(type="goal"), thing(type=name)) == [
        f'the class "{name}" is nearly "goal", which gives the role goal'
    ]


@pytest.mark.parametrize(
    ("matches", "attributes", "start"),
    [
        ([], {"type": "gaol"}, 'the class "gaol" is nearly "goal"'),
        ([], {"name": "eixt"}, 'the name "eixt" is nearly "exit"'),
        (["role = 'goal', class = 'goal*'"], {"type": "gaol 1"}, 'the class "gaol 1"'),
        (["role = 'solid', layer = 'Thnigs'"], {}, 'the layer "Things"'),
        (
            ["role = 'goal', property = { exit = true }"],
            {"inside": properties(exti=True)},
            "the property",
        ),
        (
            ["role = 'goal', property = { a = 'exit' }"],
            {"inside": properties(a="exti")},
            "the property",
        ),
        ([GOAL, "role = 'pickup', layer = 'Things'"], {"type": "gaol"}, 'the class "gaol"'),
    ],
)
def test_every_kind_of_name_is_watched(matches, attributes, start):
    [text] = texts(matches, thing(**attributes))
    assert text.startswith(start)


@pytest.mark.parametrize(
    ("matches", "name"),
    [
        ([GOAL], "tree"),
        ([GOAL, "role = 'ignore', class = 'goat'"], "goat"),
        ([GOAL, "role = 'hazard', class = 'coal'"], "coal"),
        ([GOAL, "role = 'goal', layer = 'Things'"], "gaol"),
        (["role = 'hazard', layer = 'Things'", GOAL], "gaol"),
        ([f"{GOAL}, layer = 'Exits'"], "gaol"),
        (["role = 'goal', class = 'door1'"], "door2"),
        ([], "ball"),
    ],
)
def test_a_name_that_is_accounted_for_or_would_change_nothing_is_no_slip(matches, name):
    assert texts(matches, thing(type=name)) == []
