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
    from reach.starter.draft import draft_config

    file = args.folder / CONFIG_NAME
    if os.path.lexists(file):
        raise InputError("it exists already, and init never overwrites one", file)
    text = draft_config(args.folder, args.from_godot)
    write_atomically(file, text.encode())
    guesses = count(text.count("# GUESS"), "line")
    print(log_line(f"Wrote {file}, with {guesses} marked GUESS to compare with the game."))
    print("In that folder, `reach inspect LEVEL` shows the roles and `reach check` the verdicts.")
    return 0
