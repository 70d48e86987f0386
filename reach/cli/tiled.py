"""`reach tiled install` and `uninstall`, and `open`, which is for the extension's own use."""

import argparse
import math
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from reach.editor.install import install, project_extensions, uninstall, user_extensions
from reach.errors import InputError
from reach.text import log_line

LONGEST_WAIT = 3600  # seconds
BROWSER_WAIT = 2  # seconds; a command that has not failed by then is the browser itself
_OPEN = "import sys, webbrowser; sys.exit(not webbrowser.open(sys.argv[1]))"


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
    actions.add_parser("open").add_argument("page", type=Path)


def run(args: argparse.Namespace) -> int:
    if args.action == "open":
        _open_in_browser(args.page)
        return 0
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


def _open_in_browser(page: Path) -> None:
    """Open a page from a detached process: `webbrowser` may block, and Tiled waits for this one."""
    if not page.is_file():
        raise InputError("no such page", page)
    command = [sys.executable, "-I", "-c", _OPEN, page.resolve().as_uri()]
    nowhere = subprocess.DEVNULL  # the browser would outlive Tiled's pipes
    opener = subprocess.Popen(
        command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
    )
    with suppress(subprocess.TimeoutExpired):
        if opener.wait(BROWSER_WAIT):
            raise InputError("no browser could be started")


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= LONGEST_WAIT:
        raise argparse.ArgumentTypeError(f"expected seconds, up to {LONGEST_WAIT}, not {text!r}")
    return seconds
