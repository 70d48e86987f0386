from pathlib import Path

import msgspec
import pytest

from reach.level.roles import assign
from reach.level.synonyms import SYNONYMS, role_spelled
from reach.level.unmatched import Usage, unmatched_warnings
from reach.level.usage import usage
from tests.level.samples import objects, properties, settings, thing, tiled, tiles

INNER = objects(
    "Props [old]",
    thing(properties(hard=True, level=5), id=1, name="Crate", type="Box"),
    thing(properties(hard="True", level="5.0"), id=2, name="crate 2"),
    thing(properties(hard="false", level=1), id=3, gid=5),
    thing(properties(hard=False), id=4),
)
MAP = tiled(
    f'<group name="World" visible="0">{properties(depth=2)}{INNER}</group>',
    objects("Top", thing(id=5, gid=1)),
)


@pytest.mark.parametrize(
    ("selector", "ids"),
    [
        ("layer = 'top'", {5}),
        ("layer = 'WORLD'", {1, 2, 3, 4}),
        ("layer = 'Props [old]'", {1, 2, 3, 4}),
        ("id = 2", {2}),
        ("id = [2, 5]", {2, 5}),
        ("name = 'crate'", {1}),
        ("name = 'crate*'", {1, 2}),
        ("class = ['box', 'spike']", {1, 3}),
        ("class = ''", {2, 4, 5}),
        ("tileset = '*'", {3, 5}),
        ("tiles = 0", {5}),
        ("tiles = [8, '2-4']", {3}),
        ("property = { hard = true }", {1, 2}),
        ("property = { hard = false }", {3, 4}),
        ("property = { hard = 'false' }", {3}),
        ("property = { Hard = '*' }", {1, 2, 3, 4}),
        ("property = { hard = 1 }", set()),
        ("property = { level = 5 }", {1, 2}),
        ("property = { level = true }", set()),
        ("property = { level = [1, 5], power = 500 }", {3}),
        ("layer_property = { depth = 2 }", {1, 2, 3, 4}),
        ("layer = 'World', tileset = 'land'", {3}),
    ],
)
def test_a_selector_takes_exactly_what_it_names(selector, ids):
    assigned = assign(MAP, settings(f"role = 'solid', {selector}"))
    assert {each.item.object_id for each in assigned if each.role == "solid"} == ids


def test_the_first_match_wins_and_turns_the_default_roles_off():
    rules = settings("role = 'ignore', id = 1", "role = 'goal', id = [1, 2]")
    roles = [each.role for each in assign(MAP, rules)]
    assert roles == ["ignore", "goal", "ignore", "ignore", "ignore"]


def test_by_default_class_beats_name_beats_layer_class_beats_layer():
    sample = tiled(
        objects("Coins", thing(type="Exit", name="player"), thing(name="player"), thing()),
        tiles("Ground", "1", 'class="OneWay"'),
        f'<group name="Collision">{tiles("Cave", "1")}{tiles("Decor", "1")}</group>',
    )
    roles = [each.role for each in assign(sample, settings())]
    assert roles == ["goal", "spawn", "pickup", "one-way", "solid", "ignore"]


def test_every_synonym_spells_its_own_role_and_is_documented():
    page = (Path(__file__).parents[2] / "docs/roles.md").read_text(encoding="utf-8")
    for role, words in SYNONYMS.items():
        assert {role_spelled(word) for word in (role, *words)} == {role}
        assert f"| `{role}` | {', '.join(words)} |" in page


def test_only_a_match_that_no_level_answers_to_is_a_warning():
    rules = settings(
        "role = 'solid', layer = 'Cave'",
        "role = 'goal', layer = 'Top'",
        "role = 'hazard', class = 'spiek'",
        "role = 'pickup', class = 'coin', optional = true",
    )
    usages = [usage(each, rules) for each in (MAP, tiled(tiles("Cave", "1")))]
    stored = msgspec.json.decode(msgspec.json.encode(usages), type=list[Usage])
    assert unmatched_warnings((rules, each) for each in stored) == [
        'test.tmx:13: the class "Spike" is nearly "spiek", which gives the role hazard; '
        "correct one, or name both in the config",
        'the [[match]] for hazard (class = "spiek") matches nothing in the checked levels; '
        'there is no class "spiek" (nearest: "Spike")',
    ]


def shapes_by_role(*matches):
    assigned = assign(tiled(tiles("Ground", "61")), settings(*matches))
    return [(each.role, [shape.bounds for shape in each.item.shapes]) for each in assigned]


BASE, THORNS, SHELF, WHOLE = (0, 8, 16, 16), (4, 0, 12, 8), (0, 4, 2, 6), (0, 0, 16, 16)


@pytest.mark.parametrize("label", ["thorns", "TIP", "t*"])
def test_a_collider_selector_takes_some_shapes_and_leaves_the_rest_to_later_matches(label):
    found = shapes_by_role(
        f"role = 'hazard', collider = '{label}'",
        "role = 'one-way', collider_property = { one_way = true }",
        "role = 'solid', layer = 'ground'",
    )
    expected = [("hazard", [THORNS]), ("one-way", [SHELF]), ("solid", [BASE]), ("solid", [WHOLE])]
    assert sorted(found) == sorted(expected)


def test_shapes_that_no_match_takes_are_scenery_and_a_plain_tile_has_no_collider():
    found = shapes_by_role("role = 'solid', collider = ''")
    assert sorted(found) == [("ignore", [WHOLE]), ("ignore", [THORNS]), ("solid", [BASE, SHELF])]


def test_without_a_collider_selector_a_tile_stays_whole():
    assert ("solid", [BASE, THORNS, SHELF]) in shapes_by_role("role = 'solid', tiles = 5")


def test_a_misspelt_collider_is_told_the_nearest_name():
    chosen = settings("role = 'hazard', collider = 'thorn'")
    slip, warning = unmatched_warnings([(chosen, usage(tiled(tiles("Ground", "6")), chosen))])
    assert 'the collider "Thorns" is nearly "thorn"' in slip
    assert warning.endswith('there is no collider "thorn" (nearest: "Thorns")')
