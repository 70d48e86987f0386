"""`reach init`: a first reach.toml."""

import argparse
import os
from pathlib import Path

from reach.config.load import CONFIG_NAME
from reach.errors import InputError
from reach.files import write_atomically
from reach.text import count, log_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", nargs="?", type=Path, default=Path(), metavar="DIR", help="default: here")
    add("--from-godot", type=Path, metavar="SCRIPT", help="take the jump from a player's .gd file")


def run(args: argparse.Namespace) -> int:
    from reach.starter.draft import make_draft

    file = args.folder / CONFIG_NAME
    if os.path.lexists(file):
        raise InputError("it exists already, and init never overwrites one", file)
    draft = make_draft(args.folder, args.from_godot)
    write_atomically(file, draft.text.encode())
    guesses = count(draft.text.count("# GUESS"), "line")
    print(log_line(f"Wrote {file}, with {guesses} marked GUESS to compare with the game."))
    for remark in draft.remarks:
        print(log_line(remark))
    print("In that folder, `reach inspect LEVEL` shows the roles and `reach check` the verdicts.")
    return 0
