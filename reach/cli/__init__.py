"""The `reach` command. Each subcommand is a module with `add_arguments(parser)` and `run(args)`.

Imports wait until `main` runs, because Ctrl-C gives a traceback before that.
"""

import os
import sys

TYPE_CHECKING = False  # stands in for typing.TYPE_CHECKING, to save the import
if TYPE_CHECKING:
    from argparse import ArgumentParser
    from collections.abc import Sequence

COMMANDS = {
    "check": "analyse levels and report findings",
    "render": "draw one overlay PNG for each level",
    "diff": "show what a change breaks",
    "limits": "find how far a number can move before a level breaks",
    "tune": "open a page with sliders, play and live verdicts",
    "route": "give the inputs that reach a goal, an object or a point",
    "arc": "show the jump's derived numbers and the gaps that it clears",
    "fit": "find the player's settings from a recording of the game",
    "inspect": "list what a map holds and the role that each part gets",
    "init": "draft a reach.toml from the maps in a folder",
    "tiled": "install or remove the Tiled extension",
}
UNUSABLE, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def main(argv: "Sequence[str] | None" = None) -> int:
    """Run a command and return its exit status. With no `argv`, also take over Ctrl-C handling."""
    try:
        from contextlib import nullcontext

        from reach.cli.process import clean_interrupts, guarded_streams

        if argv is None:  # pytmx would import pygame where it is installed, for nothing
            sys.modules.setdefault("pygame", None)  # type: ignore[arg-type]
        with clean_interrupts() if argv is None else nullcontext(), guarded_streams():
            return _exit_status(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        return INTERRUPTED


def _exit_status(argv: "Sequence[str]") -> int:
    from reach.cli.process import OutputLost
    from reach.errors import InputError
    from reach.text import log_line

    try:
        return _run(argv)
    except InputError as error:
        cause = str(error)
    except OutputLost as lost:
        if isinstance(lost.cause, BrokenPipeError):
            return PIPE_CLOSED
        cause = f"cannot write to standard output: {lost.cause.strerror}"
    except PermissionError as error:
        cause = str(InputError(error.strerror or "no permission", error.filename))
    except Exception as error:
        # Left alone, Python would exit with 1, which means that a level has a finding.
        sys.excepthook(type(error), error, error.__traceback__)
        cause = "this is a bug in reach; please report it"
    print(log_line(f"reach: error: {cause}"), file=sys.stderr)
    return UNUSABLE


def _run(argv: "Sequence[str]") -> int:
    import gc

    # No array here is large enough to repay starting a thread for each core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes many objects and no garbage, and collecting in vain delays every start.
    gc.set_threshold(300_000)
    # Once glibc has freed a block this large, it keeps smaller ones, so arrays need no new pages.
    bytes(30_000_000)
    try:
        args = build_parser(argv[:1]).parse_args(argv)
        status: int = args.run(args)
    finally:
        sys.stdout.flush()  # after --help too, while a failure can still be reported
    gc.freeze()  # skips the garbage collection at exit
    return status


def build_parser(loaded: "Sequence[str]") -> "ArgumentParser":
    """The argument parser. Only the commands in `loaded` are imported and get their arguments."""
    from argparse import ArgumentParser
    from importlib import import_module

    from reach.version import __version__

    parser = ArgumentParser(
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
