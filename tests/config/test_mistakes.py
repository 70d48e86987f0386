import pytest

from reach.config.load import load_config
from reach.errors import InputError
from tests.config.samples import BASE, config, refusal

NO_JUMP = BASE[: BASE.index("jump")] + "[jump]\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[edgs]", "4: edgs: unknown key; did you mean edges?"),
        ("[rules]\ndead_end = 'off'", "5: rules.dead_end: unknown key; did you mean dead-end?"),
        ("[edges]\ntick_rate = 30", "5: edges.tick_rate: unknown key; it belongs at the top"),
        ("coyote_time = 1", "4: coyote_time: unknown key; it belongs in [jump]"),
        ("tick_rate = '60'", "4: tick_rate: expected a number from 1 up to 1,000"),
        ("tick_rate = nan", "4: tick_rate: expected a number"),
        ("tick_rate = true", "4: tick_rate: expected a number"),
        ("climb.speed = inf", "4: climb.speed: expected a number above 0"),
        ("climb.speed = 1e-300", "4: climb.speed: 1e-300 is too small"),
        ("integrator = 'Godot'", '4: integrator: unknown value "Godot"; did you mean godot?'),
        ("[[dash]]", "4: dash: expected a table"),
        ("[dash]\nspeed = 1", "4: dash.time: this key is required"),
        ("[air_jump]", "4: air_jump: expected a list of tables, each headed [[air_jump]]"),
        ("[[air_jump]]\nheight = 9\nmin_height = 10", "6: air_jump.0.min_height: 10 is above"),
        ("[[air_jump]]\nheight = 9\nspeed = 10", "6: air_jump.0.speed: the arc is over-determ"),
        ("[[override]]\ntick_rate = 1", "4: override.0: it needs levels"),
        ("[[override]]\nlevels = 'a'\n[override.run]\nsped = 1", "7: override.0.run.sped: unknown"),
        ("[[override]]\nlevels = 'a'\njump.min_height = 97", "6: override.0.jump.min_height: 97"),
        ("[profile.a]\n[profile.b]\ndash.time = 1", "6: profile.b.dash.speed: this key is req"),
        ("[[match]]\nrole = 'ladder'", " climb: the role ladder needs [climb]"),
        ("a = 1\nb = ", "5: not valid TOML"),
        ("a = 1\nb = = 2\n", "5: not valid TOML"),
        ("<<<<<<< HEAD\na = 1\n=======\n", "4: unresolved merge conflict"),
    ],
)
def test_a_mistake_names_its_line_and_key(text, message):
    assert refusal(text).startswith(f"reach.toml:{message}")


@pytest.mark.parametrize(
    ("text", "named"), [("a =\xa01", "no-break space"), ("a = \u201cb\u201d", "quotation mark")]
)
def test_a_character_that_only_looks_right_is_named(text, named):
    assert named in refusal(text)


@pytest.mark.parametrize(
    ("table", "keys", "message"),
    [
        ("match", "layer = 'a'", "match.0: it needs a role"),
        ("match", "role = 'oneway'", "did you mean one-way?"),
        ("match", "role = 'solid', drop = false", "option of the role one-way, not of solid"),
        ("match", "role = 'solid', layer = false", "match.0.layer: expected text"),
        ("match", "role = 'solid', layer = []", "match.0.layer: expected text"),
        ("match", "role = 'solid', tiles = ['9-3']", "runs backwards"),
        ("match", "role = 'solid', tiles = ['3..9']", 'a range as "26-51"'),
        ("match", "role = 'solid', box = [0, 0, -1, 1]", "expected [x, y, w, h]"),
        ("match", "role = 'solid', offset = [0, nan]", "expected [x, y]"),
        ("match", "role = 'solid', shape = 'bounds', box = [0, 0, 1, 1]", "only one of shape and"),
        ("match", "role = 'spring'", "a spring needs the key speed"),
        ("match", "role = 'spring', speed = 'power'", '"$property"'),
        ("match", "role = 'mover', path = 'self'", "needs the platform's size"),
        ("match", "role = 'mover', path = '$a', size = [1, 1]", 'only with path = "self"'),
        ("place", "role = 'goal'", "needs one of at, box, edge"),
        ("place", "role = 'goal', at = [0, 0], edge = 'top'", "only one of at and edge"),
        ("place", "role = 'solid', at = [0, 0]", "a placed solid needs box"),
        ("place", "role = 'spawn', edge = 'top'", "a placed spawn needs at"),
        ("place", "role = 'ignore', at = [0, 0]", "nothing to ignore"),
        ("place", "role = 'link', at = [0, 0], to = '$a'", "no object or properties"),
    ],
)
def test_an_entry_whose_keys_do_not_go_together_is_refused(table, keys, message):
    assert message in refusal(f"{table} = [{{ {keys} }}]")


def test_lines_are_counted_through_nested_lists_and_long_values():
    text = """[[override]]
        levels = [
            "a",  # [[override]]
        ]
        [[override.match]]
        role = "solid"
        [[override]]
        levels = "b"
        [[override.match]]
        role = "solid"
        [[override.match]]
        role = "slid"
    """
    assert refusal(text).startswith("reach.toml:15: override.1.match.1.role:")


@pytest.mark.parametrize(
    "arc",
    [
        "height = 100\ntime_to_apex = 0.5",
        "height = 100\ndistance_to_apex = 90",
        "height = 100\ngravity = 800",
        "speed = 400\ntime_to_apex = 0.5",
        "speed = 400\ndistance_to_apex = 90",
        "speed = 400\ngravity = 800",
    ],
)
def test_min_height_may_equal_the_height_of_any_arc_but_not_pass_it(arc):
    assert config(f"{arc}\nmin_height = 100", base=NO_JUMP).settings().jump.min_height == 100
    assert "above the jump's height of 100" in refusal(f"{arc}\nmin_height = 100.01", base=NO_JUMP)


def test_distance_to_apex_is_flown_at_air_speed():
    arc = "speed = 400\ndistance_to_apex = 90\nmin_height = 60"
    assert "height of 50" in refusal(arc, ["run.air_speed=360"], base=NO_JUMP)


@pytest.mark.parametrize(
    ("arc", "message"),
    [
        ("height = 9", "jump: the arc needs one of time_to_apex, distance_to_apex, gravity"),
        ("gravity = 9", "jump: the arc needs one of height, speed"),
        ("height = 9\ngravity = 9\ntime_to_apex = 1", "keep only one of gravity and time_to_apex"),
        ("speed = 310\ngravity = 10", "would last 62 s"),
        ("height = 9\ntime_to_apex = 1\ntime_to_fall = 60", "would last 61 s"),
        ("height = 90\ntime_to_apex = 1\nmax_fall_speed = 1", "would last 91 s"),
        ("height = 9\ngravity = 9\ncoyote_time = nan", "jump.coyote_time: expected a number"),
    ],
)
def test_an_impossible_arc_is_refused(arc, message):
    assert message in refusal(arc, base=NO_JUMP)


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("jump.height", "expected KEY=VALUE"),
        ("jump.height=1,5", "expected a TOML value"),
        ("jump.hieght=1", "did you mean height?"),
        ("jump.height=-1", "expected a number above 0"),
        ("jump.min_height=97", "above the jump's height"),
        ("air_jump.height=1", "name an entry, as air_jump.0.height"),
        ("air_jump.0.height=1", "no such entry"),
        ("dash.speed=1", "dash.time: this key is required"),
    ],
)
def test_a_bad_set_is_blamed_on_the_set(argument, message):
    error = refusal(sets=[argument])
    assert error.startswith(f"--set {argument}: ")
    assert message in error


def test_a_byte_order_mark_and_windows_line_ends_change_nothing():
    windows = "\ufeff" + BASE.replace("\n", "\r\n")
    assert config(base=windows).settings() == config().settings()
    assert refusal("\r\nx = 1\r\n", base=windows).startswith("reach.toml:5: x:")


def test_a_missing_or_wrongly_encoded_file_is_an_input_error(tmp_path):
    path = tmp_path / "reach.toml"
    with pytest.raises(InputError, match="cannot read"):
        load_config(path)
    path.write_text(BASE, encoding="utf-16")
    with pytest.raises(InputError, match="not UTF-8"):
        load_config(path)
