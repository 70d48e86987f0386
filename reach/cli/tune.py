"""`reach tune`: a page with sliders, play and live verdicts."""

import argparse
import sys
import threading
from pathlib import Path

from reach.cli import options
from reach.config.load import NO_CONFIG, Config, load_config
from reach.errors import InputError
from reach.files import Reader
from reach.run.pool import cores
from reach.run.selection import Configs, room_paths

MOST_JOBS = 5  # the cap without --jobs, so that background searches do not overheat a laptop


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    about = "a map or a folder of maps; the first is opened (default: the config's levels)"
    add("paths", nargs="*", type=Path, metavar="LEVEL", help=about)
    add("--port", type=_port, metavar="N", help="default: 8417, or any free one if that is busy")
    add("--no-browser", action="store_true", help="only print the address")
    options.add_common(parser)


def run(args: argparse.Namespace) -> int:
    from reach.tune.project import Project
    from reach.tune.saving import ConfigFile
    from reach.tune.server import listen, serve

    path = options.config_path(args, args.paths)
    if path is None:
        raise InputError(f"nothing to tune: {NO_CONFIG}")

    def load(file: Path, read: Reader) -> Config:
        return load_config(file, args.sets, args.profile, read)

    def find_levels(config: Config) -> list[Path]:
        """The maps under the one config that is tuned. A room brings in the rest of its game."""
        found = Configs(args.paths, args.config, lambda f: config if f == path else load_config(f))
        if own := [level for level, each in found.levels().items() if each is config]:
            rooms = room_paths(config, own) if any(map(config.has_room, own)) else []
            start = Path(config.game.start.partition("#")[0]).stem if config.game else None
            own.sort(
                key=lambda level: bool(rooms) and level not in args.paths and level.stem != start
            )
            return list(dict.fromkeys([*own, *rooms]))
        raise InputError("none of the maps is under this config", path)

    everything = options.chosen_levels(args)
    for level in everything:
        if level in args.paths and not level.exists():
            raise InputError("no such file or folder", level)
    project = Project(ConfigFile.read(path, load), find_levels, not args.no_cache)
    if others := len(everything.keys() - {each.path for each in project.sources.values()}):
        options.warn(f"{others} of the maps have another config than {path}, and are left out")
    with listen(args.port) as listener:
        address = "http://{}:{}/".format(*listener.getsockname())
        jobs = args.jobs or min(cores(), MOST_JOBS)
        serve(project, listener, jobs, lambda: _announce(args, address))
    return 0


def _announce(args: argparse.Namespace, address: str) -> None:
    if args.format == "json":
        options.print_json({"version": 1, "address": address})
    else:
        print(f"Tuning at {address} (Ctrl-C stops)")
    sys.stdout.flush()
    if not args.no_browser:
        import webbrowser

        # A browser that runs in the terminal would otherwise hold up the server.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"expected a port from 0 to 65535, not {text!r}")
    return int(text)
