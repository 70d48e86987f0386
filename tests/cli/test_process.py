"""Ctrl-C and broken output streams, in a real process."""

import json
import os
import sys

import pytest

from tests.cli.game import BROKEN, COMMAND, add_level, process

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and /dev/full")

# Runs the command as its script does, and presses Ctrl-C when a module is about to be imported.
INTERRUPTED_AT = """
import os, signal, sys, time
from reach.cli import main

def hook(event, arguments, pressed=[]):
    if event == "import" and arguments[0] == {module!r} and not pressed:
        pressed.append(True)
        try:
            os.kill(os.getpid(), signal.SIGINT)
            time.sleep(0.02)
        except KeyboardInterrupt:
            if {converted}:
                raise ImportError("as a C extension reports it") from None
            raise

sys.addaudithook(hook)
sys.exit(main())
"""


def shell(arguments, **environment):
    return process("sh", "-c", f'"$@" {arguments}', "sh", *COMMAND, env=os.environ | environment)


@pytest.mark.parametrize(
    ("module", "converted"),
    [("reach.cli.process", False), ("argparse", False), ("msgspec", True), ("numpy", True)],
)
def test_ctrl_c_during_an_import_exits_130_in_silence(module, converted):
    code = INTERRUPTED_AT.format(module=module, converted=converted)
    done = process(sys.executable, "-c", code, "check", "--watch", "--no-cache")
    assert (done.status, "Traceback" in done.err, "error" in done.err) == (130, False, False)


def test_ctrl_c_on_the_way_out_leaves_the_verdict():
    press = (
        "import atexit, os, signal; atexit.register(lambda: os.kill(os.getpid(), signal.SIGINT))"
    )
    done = process(
        sys.executable, "-c", f"{press}; from reach.cli import main; exit(main())", "arc"
    )
    assert (done.status, done.err) == (0, "")


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("arguments", ["check", "--help"])
def test_a_full_output_is_an_error_and_no_pass(arguments, unbuffered):
    done = shell(f"{arguments} > /dev/full", PYTHONUNBUFFERED=unbuffered)
    message = "reach: error: cannot write to standard output: No space left on device\n"
    assert (done.status, done.err) == (2, message)


def test_with_both_streams_full_the_status_still_tells():
    assert shell("check > /dev/full 2>&1").status == 2


def test_with_the_output_closed_the_status_is_the_verdict():
    add_level("maps/far.tmx", BROKEN)
    done = shell("check >&-")
    assert (done.status, done.err) == (1, "")


@pytest.mark.parametrize("redirection", ["2>&-", "2> /dev/full"])
def test_messages_that_cannot_be_written_spoil_neither_the_output_nor_the_status(redirection):
    add_level("maps/far.tmx", BROKEN)
    done = shell(f"check --format json --write-baseline known.json {redirection}")
    assert (done.status, json.loads(done.out)["ok"]) == (0, True)
