"""`reach fit`: the settings that a recording of the game shows."""

import argparse
import math
from pathlib import Path

from reach.cli import options, outputs
from reach.config.load import find_config
from reach.errors import InputError
from reach.files import read_file
from reach.fit.recording import parse_recording
from reach.motion.physics import derive_physics

DRIFTED = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    about = "tick or time, x and y; optionally move, jump and on_floor"
    add("recording", type=Path, metavar="RECORDING.csv", help=about)
    add("--y-up", action="store_true", help="y grows upward in the recording")
    add("--scale", type=_amount, default=1.0, metavar="N", help="pixels in one of its units")
    about = "ticks a second, if it has no time column (default: 60; with --check, the config's)"
    add("--tick-rate", type=_amount, metavar="N", help=about)
    add("--check", action="store_true", help="exit with 1 if the config does not replay it")
    about = "for --check: the map on which it was recorded, whose [[override]]s then apply"
    add("--level", type=Path, metavar="MAP", help=about)
    about = "for --check (default: 0.8, or 1.5 on whole pixels)"
    add("--tolerance", type=_amount, metavar="PX", help=about)
    options.add_picture(parser, "draw the recording over the fitted arc")
    options.add_common(parser)


def run(args: argparse.Namespace) -> int:
    if args.level and not args.check:
        raise InputError("--level is for --check")
    if args.level and not args.level.is_file():
        raise InputError("no such file", args.level)
    config = options.chosen_config(args, _beside(args)) if args.check else None
    physics = derive_physics(config.settings(args.level)) if config else None
    try:
        content = read_file(args.recording)
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror}", args.recording) from error
    tick_rate = args.tick_rate or (physics.tick_rate if physics else None)
    recording = parse_recording(content, args.recording, args.y_up, args.scale, tick_rate)

    # These bring in scipy, for which neither --help nor a file that is refused should wait.
    from reach.fit.drift import check_config
    from reach.fit.fit import fit_recording
    from reach.fit.report import check_lines, fit_json, fit_toml

    fit = fit_recording(recording)
    check = check_config(fit, physics, args.tolerance) if physics else None
    if args.format == "json":
        options.print_json(fit_json(fit, check))
    else:
        print(fit_toml(fit), end="", flush=True)
    if config and check:
        for line in check_lines(fit, check, str(config.path or "the config")):
            options.tell(line)
        if check.drift and config.overrides and not args.level:
            options.tell("  no [[override]] was applied; --level names the map that was played")
    if args.out:
        from reach.draw.fit import fit_png

        outputs.write_picture(args.out, "fit.png", fit_png(fit, check))
    return DRIFTED if check and check.drift else 0


def _beside(args: argparse.Namespace) -> list[Path]:
    """The path to find the config from: the level, else the recording, if it has one above it."""
    return [path for path in (args.level, args.recording) if path and find_config(path)][:1]


def _amount(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 1e-6 <= value <= 1e6:
        raise argparse.ArgumentTypeError(
            f"expected a number above 0, up to a million, not {text!r}"
        )
    return value
