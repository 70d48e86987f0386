import random

import numpy as np
import pytest

from reach.errors import InputError
from reach.fit import columns
from reach.fit.flights import find_flights
from reach.fit.recording import parse_recording
from reach.fit.target import target_arc
from tests import kit
from tests.fit.play import BARE, csv_text, play, script

CLEAN = "time,x,y,jump\n0,1.5,20,0\n0.02,3.25,-7.5,1\n0.04,5,-12,1\n"


def read(text, **options):
    return parse_recording(text if isinstance(text, bytes) else text.encode(), "run.csv", **options)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", " "),
        CLEAN.replace("\n", ",,\n,,,,\n\n"),
        CLEAN.replace("time,x,y,jump", '"Time (s)",X [px], Y ,JUMP'),
        CLEAN.replace(",1\n", ",TRUE\n").replace(",0\n", ",false\n"),
        CLEAN.replace("3.25", '"3,25"')
        .replace("1.5", '"1,5"')
        .replace("-7.5", '"-7,5"')
        .replace("0.02", '"0,02"')
        .replace("0.04", '"0,04"'),
        ('Caf\xe9, "x, y\n\n' + CLEAN).encode("cp1252"),
        CLEAN.replace("\n", ",\n").replace("jump,", "jump,move"),
        CLEAN.replace("0.04", "# a remark\n0.03,,,\n0.04"),
        CLEAN + "0.06,7",  # the game was closed in mid-row
        CLEAN.replace("0.04", "0.02,3.25,-7.5,1\n0.04"),  # a tick drawn twice
    ],
)
def test_a_spreadsheets_csv_reads_as_a_clean_one(text):
    recording = read(text)
    assert (recording.tick_rate, recording.ticks.tolist()) == (50, [0, 1, 2])
    assert (recording.x.tolist(), recording.y.tolist()) == ([1.5, 3.25, 5], [20, -7.5, -12])
    assert recording.jump.tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "run.csv: no header that names"),
        ("x,y\n1,2\n", "no header that names the columns tick"),
        ("tick,x,y\n", "run.csv:1: no row has a value"),
        ("tick,x,y,X\n0,1,2,3\n", "run.csv:1: two columns are named x"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN.replace("3.25", "3,25"), "run.csv:3: the row has 5 cells"),
        (CLEAN.replace("3.25", '"1,003.25"'), 'run.csv:3: "1,003.25" is ambiguous'),
        ('tick,x,y\n0,999,0\n1,"1,002",0\n', 'run.csv:3: "1,002" is ambiguous'),
        (CLEAN.replace("3.25", "nan"), 'run.csv:3: x is "nan"; expected a number'),
        (CLEAN.replace("3.25", "\x1b[2J"), r'x is "\x1b[2J"'),
        (CLEAN.replace("0.02", "#DIV/0!"), 'run.csv:3: time is "#DIV/0!"'),
        (CLEAN.replace("20,0", "20,"), 'run.csv:2: jump is ""; expected 0 or 1'),
        (CLEAN.replace("0.04", "0.01"), "run.csv:4: time goes back"),
        ("tick,x,y\n0.5,0,0\n", "expected a whole number"),
        ("tick,x,y,move\n0,0,0,180\n", "expected a number from -1 to 1"),
        ("time,x,y\n0,0,0\n16,0,0\n33,0,0\n", "is it in seconds?"),
        ("tick,time,x,y\n0,0,0,0\n1,0,0,0\n", "is it in seconds?"),
        ("tick,x,y\n0,0,0\n1,9000,0\n", "check --scale"),
        ("tick,x,y\n0,0,0\n", "no jump in the recording"),
        ('tick,x,y\n0,0,"' + "0" * 200_000, "not valid CSV"),
    ],
    ids=lambda value: value[:30],
)
def test_a_file_that_cannot_be_used_gets_its_cause_and_line(text, message):
    with pytest.raises(InputError) as error:
        read(text)
    assert message in str(error.value)


def test_a_recording_past_the_limit_is_refused():
    with pytest.raises(InputError, match="limit of 250,000 rows"):
        read("tick,x,y\n" + "0,0,0\n" * (columns.MOST_ROWS + 1))


@pytest.mark.parametrize("rate", [30, 50, 60, 144])
@pytest.mark.parametrize(("digits", "jitter"), [(6, 0), (3, 0), (6, 0.1)])
def test_times_give_the_ticks_through_dropped_frames_and_a_pause(rate, digits, jitter):
    rng = random.Random(rate)
    ticks = [0, *(tick for tick in range(1, 900) if rng.random() > 0.15 and not 400 < tick < 460)]
    times = [round(7 + (tick + rng.uniform(-jitter, jitter)) / rate, digits) for tick in ticks]
    recording = read("time,x,y\n" + "".join(f"{time},0,0\n" for time in times))
    assert (recording.tick_rate, recording.ticks.tolist(), recording.notes) == (rate, ticks, ())


def test_times_with_two_decimals_give_the_ticks():
    recording = read("time,x,y\n" + "".join(f"{tick / 60:.2f},0,0\n" for tick in range(600)))
    assert (recording.tick_rate, recording.ticks.tolist()) == (60, list(range(600)))


def test_an_assumed_tick_rate_is_said():
    text = "tick,x,y\n5,0,0\n6,0,0\n"
    assert "taken to be 60" in read(text).notes[0]
    assert (read(text, tick_rate=30).tick_rate, read(text, tick_rate=30).notes) == (30, ())


def test_rows_written_for_each_drawn_frame_are_remarked_on():
    rows = play(kit.settings(), script(0)[:7])
    drawn = [rows[frame * 60 // 144] | {"time": frame / 144} for frame in range(len(rows) * 2)]
    assert "record once in each physics tick" in read(csv_text(drawn, BARE)).notes[0]


def test_units_are_converted_and_their_rounding_with_them():
    recording = read("tick,x,y\n0,0,1\n1,1,4\n2,3,2\n", y_up=True, scale=2)
    assert (recording.x.tolist(), recording.y.tolist()) == ([0, 2, 6], [-2, -8, -4])
    assert recording.band == pytest.approx(2, abs=0.05)


@pytest.mark.parametrize("whole", [False, True])
def test_walking_over_hills_is_no_jump(whole):
    x = np.arange(600) * 3.0
    y = -np.clip(60 - np.abs(x % 300 - 150), 0, 20 + x // 300 * 10) * 0.7
    rows = [{"time": n / 60, "x": x[n], "y": y[n]} for n in range(600)]
    with pytest.raises(InputError, match="no jump in the recording: stand on the ground"):
        find_flights(read(csv_text(rows, BARE, whole)))


def test_a_recording_upside_down_names_the_flag():
    with pytest.raises(InputError, match="--y-up"):
        find_flights(read(csv_text(play(kit.settings(), script(0)), BARE), y_up=True))


def test_a_recording_that_opens_in_mid_air_does_not_shorten_the_jump():
    rows = play(kit.settings(), [(1, 1, True), (0.2, 1, False), (1, 1, True)])
    flights, _ = find_flights(read(csv_text(rows, BARE)))
    assert [round(flight.height) for flight in flights] == [96]


def test_the_target_is_the_full_running_jump():
    arc = target_arc(read(csv_text(play(kit.settings(), script(0)))))
    assert (arc[0], arc[-1]) == ((0, 0, 0), pytest.approx((0.65, 117, 0)))
    assert min(y for _, _, y in arc) == pytest.approx(-96, abs=0.05)
