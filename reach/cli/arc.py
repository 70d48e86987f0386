"""`reach arc`: the jump in numbers."""

import argparse

from reach.cli import options, outputs
from reach.config.load import Config
from reach.errors import InputError
from reach.motion.physics import derive_physics
from reach.report.arc import arc_json, arc_text

USUAL_TILE = 16


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = f"in pixels (default: that of the config's first level, else {USUAL_TILE})"
    parser.add_argument("--tile-size", type=options.positive, metavar="N", help=about)
    options.add_picture(parser, "plot the arcs from a tap to a full hold")
    options.add_common(parser)


def run(args: argparse.Namespace) -> int:
    config = options.chosen_config(args)
    settings = config.settings()
    physics = derive_physics(settings)
    tile_size = (args.tile_size, args.tile_size) if args.tile_size else _tile_size(config)
    if args.format == "json":
        options.print_json(arc_json(physics, settings.body.width, tile_size))
    else:
        print(arc_text(physics, settings.body.width, tile_size))
    if args.out:
        from reach.draw.arcs import arcs_png

        outputs.write_picture(args.out, "arc.png", arcs_png(physics, tile_size))
    return 0


def _tile_size(config: Config) -> tuple[int, int]:
    if config.levels:
        from reach.tiled.load import load_map

        try:
            level = config.level_paths()[0]
            return load_map(level, project=config.project(level)).tile_size
        except InputError as error:
            options.warn(f"{error}; taking tiles to be {USUAL_TILE} px")
    return USUAL_TILE, USUAL_TILE
