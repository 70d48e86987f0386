"""The `reach` command. Each subcommand is a module with `add_arguments(parser)` and `run(args)`."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from reach.errors import InputError
from reach.text import log_line
from reach.version import __version__

COMMANDS = {
    "check": "analyse levels and report findings",
    "render": "draw one overlay PNG for each level",
    "diff": "show what a change breaks",
    "limits": "find how far a number can move before a level breaks",
    "route": "give the inputs that reach a goal, an object or a point",
    "arc": "show the jump's derived numbers and the gaps that it clears",
    "inspect": "list what a map holds and the role that each part gets",
    "init": "draft a reach.toml from the maps in a folder",
    "tiled": "install or remove the Tiled extension",
}
UNUSABLE, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    # No array here is large enough to repay starting a thread for each core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes many objects and no garbage, and collecting in vain delays every start.
    gc.set_threshold(100_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    argv = sys.argv[1:] if argv is None else argv
    try:
        args = build_parser(argv[:1]).parse_args(argv)
        status: int = args.run(args)
        sys.stdout.flush()
        gc.freeze()  # nor need anything be collected on the way out
    except InputError as error:
        print(log_line(f"reach: error: {error}"), file=sys.stderr)
        return UNUSABLE
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except Exception as error:
        # Left alone, Python would exit with 1, which means that a level has a finding.
        sys.excepthook(type(error), error, error.__traceback__)
        print("reach: error: this is a bug in reach; please report it", file=sys.stderr)
        return UNUSABLE
    return status


def build_parser(loaded: Sequence[str]) -> argparse.ArgumentParser:
    """Only the commands in `loaded` are imported and get their arguments."""
    parser = argparse.ArgumentParser(
        prog="reach",
        description="Reachability analyzer for 2D platformer levels made in Tiled.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"reach {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, job in COMMANDS.items():
        description = f"{job[0].upper()}{job[1:]}."
        command = commands.add_parser(name, help=job, description=description, allow_abbrev=False)
        if name in loaded:
            module = import_module(f"reach.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
