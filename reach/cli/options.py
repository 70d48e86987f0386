"""The options and the plumbing that the commands share."""

import argparse
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from reach.config.load import Config, load_config
from reach.run.pool import map_in_order
from reach.run.selection import Configs, Levels
from reach.text import log_line, plain

Item = TypeVar("Item")
Result = TypeVar("Result")

FORMATS = ("text", "json")
GATE_FORMATS = (*FORMATS, "github", "sarif", "junit", "markdown")


def add_paths(parser: argparse.ArgumentParser) -> None:
    about = "a map or a folder of maps (default: the config's levels)"
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help=about)


def add_level(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("level", type=Path, metavar="LEVEL", help="a map")


def add_picture(parser: argparse.ArgumentParser, about: str) -> None:
    parser.add_argument("--out", type=Path, metavar="FILE", help=f"{about}, as a PNG")


def add_common(parser: argparse.ArgumentParser, formats: Sequence[str] = FORMATS) -> None:
    """Gives `args` its config, sets, profile, format, jobs and no_cache."""
    add = parser.add_argument_group("common options").add_argument
    add("--config", type=Path, metavar="FILE", help="default: each map's nearest reach.toml")
    add(
        "--set",
        dest="sets",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="replace a key of the config, as jump.height=80 or vars.jump=-10%%; repeatable",
    )
    add("--profile", metavar="NAME", help="apply the config's [profile.NAME]")
    add("--format", choices=formats, default="text", help="default: text")
    add("--jobs", type=positive, metavar="N", help="most processes (default: one for each core)")
    add("--no-cache", action="store_true", help="neither read nor write cached results")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)


def configs(args: argparse.Namespace, paths: Sequence[Path]) -> Configs:
    """The configs for `paths`, with --profile and --set applied to each."""
    return Configs(paths, args.config, partial(load_config, sets=args.sets, profile=args.profile))


def config_path(args: argparse.Namespace, paths: Sequence[Path] = ()) -> Path | None:
    return configs(args, paths).file()


def chosen_config(args: argparse.Namespace, paths: Sequence[Path] = ()) -> Config:
    """The config of a command that takes one map or none. Its warnings are printed."""
    found = configs(args, paths)
    config = found.at(found.file())
    for warning in found.warnings():
        warn(warning)
    return config


def chosen_levels(args: argparse.Namespace) -> Levels:
    """The maps of a command that takes many, with their configs. Their warnings are printed."""
    found = configs(args, args.paths)
    levels = found.levels()
    for warning in found.warnings():
        warn(warning)
    return levels


def parallel(
    work: Callable[[Item], Result], items: Sequence[Item], jobs: int | None, label: str
) -> list[Result]:
    """Map `work` over `items` in order, with progress. Work, items and results must pickle."""
    return list(progress(map_in_order(work, items, jobs), len(items), label))


def progress(steps: Iterable[Item], total: int | None, label: str) -> Iterator[Item]:
    """Passes `steps` through, with a bar if there are several."""
    with nullcontext(Bar()) if total in (0, 1) else progress_bar(total, label) as bar:
        for done, step in enumerate(steps, 1):
            yield step
            bar.show(done)


class Bar(NamedTuple):
    """The controls of a progress bar. The defaults show nothing."""

    show: Callable[..., None] = lambda *_: None  # takes the amount done, and optionally a remark
    say: Callable[[str], None] = lambda _: None  # prints a line above the bar


@contextmanager
def progress_bar(total: int | None, label: str) -> Iterator[Bar]:
    """Show a progress bar on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield Bar()
        return
    from rich import progress
    from rich.console import Console
    from rich.table import Column

    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(20),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        *([] if total == 1 else [progress.MofNCompleteColumn()]),
        progress.TextColumn("{task.fields[remark]}", markup=False, table_column=Column(ratio=1)),
    )
    with progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=False, expand=True
    ) as bar:
        task = bar.add_task(plain(label), total=total, remark="")
        yield Bar(
            lambda done, remark="": bar.update(task, completed=done, remark=plain(remark)),
            lambda line: console.print(log_line(line)),
        )


def print_json(document: object) -> None:
    """Print a document, which may hold structs, as ASCII JSON, which suits any console."""
    print(json.dumps(msgspec.to_builtins(document)))


def tell(message: str) -> None:
    print(log_line(message), file=sys.stderr)


def warn(message: str) -> None:
    tell(f"reach: warning: {message}")
