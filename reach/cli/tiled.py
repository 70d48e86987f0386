"""`reach tiled install` and `reach tiled uninstall`."""

import argparse
import math
from pathlib import Path

from reach.editor.folders import project_extensions, user_extensions
from reach.editor.install import install, uninstall
from reach.text import log_line

LONGEST_WAIT = 3600  # seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    adding = actions.add_parser("install", help="install or update it", allow_abbrev=False)
    removing = actions.add_parser("uninstall", help="remove it", allow_abbrev=False)
    for action in (adding, removing):
        where = action.add_mutually_exclusive_group().add_argument
        where(
            "--project",
            nargs="?",
            const=Path(),
            type=Path,
            metavar="PATH",
            help="for one project: its .tiled-project or folder (default: the working folder's)",
        )
        where(
            "--extensions",
            type=Path,
            metavar="DIR",
            help="the extensions folder of a portable, Flatpak or Snap Tiled",
        )
    for flag, default, what in (
        ("--timeout", 60, "an export or the menu action"),
        ("--save-timeout", 5, "the check after a save"),
    ):
        about = f"how long {what} may take (default: {default})"
        adding.add_argument(flag, type=_seconds, default=default, metavar="SECONDS", help=about)


def run(args: argparse.Namespace) -> int:
    if args.project:
        extensions = project_extensions(args.project)
    else:
        extensions = args.extensions or user_extensions()
    if args.action == "uninstall":
        removed = uninstall(extensions)
        print(
            log_line(f"Removed {removed}" if removed else f"Nothing is installed in {extensions}")
        )
        return 0
    folder = install(extensions, bool(args.project), args.timeout, args.save_timeout)
    print(log_line(f"Installed in {folder}"))
    if args.project:
        print("Open the project in Tiled, and choose Enable Extensions when it asks.")
    print("In Tiled, see Map > Check reachability, and the reach formats in File > Export As.")
    return 0


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= LONGEST_WAIT:
        raise argparse.ArgumentTypeError(f"expected seconds, up to {LONGEST_WAIT}, not {text!r}")
    return seconds
