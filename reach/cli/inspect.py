"""`reach inspect`: what a map holds, and the role that each part gets."""

import argparse

from reach.cli import options, outputs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_level(parser)
    options.add_picture(parser, "draw the roles over the map's art")
    options.add_common(parser)


def run(args: argparse.Namespace) -> int:
    from reach.report.inventory import inventory, inventory_text
    from reach.tiled.load import load_map

    config = options.chosen_config(args, [args.level])
    matches, places = config.roles(args.level)
    tiled_map = load_map(args.level, project=config.project(args.level))
    if args.format == "json":
        options.print_json(inventory(tiled_map, matches, places))
    else:
        print(inventory_text(tiled_map, matches, places))
    if args.out:
        from reach.draw.roles import roles_png

        picture = roles_png(tiled_map, matches, places)
        outputs.write_picture(args.out, f"{args.level.stem}-roles.png", picture)
    return 0
