"""From the arguments of a command to the levels that it checks."""

import argparse
from dataclasses import replace

from reach.cli import options
from reach.run.changed import changed_levels
from reach.run.job import Job, job_for


def plan(args: argparse.Namespace) -> tuple[list[Job], list[str]]:
    """The levels to check, and the warnings of their configs."""
    use_cache = not args.no_cache
    if args.stands_at:
        configs = options.configs(args, [args.stands_at])
        job = job_for(args.stands_at, configs.at(configs.file()), use_cache)
        return [replace(job, source=args.paths[0])], configs.warnings()
    if args.changed:
        configs = options.configs(args, [])  # the paths are no maps to check
        levels = changed_levels(args.paths, configs, args.config)
    else:
        configs = options.configs(args, args.paths)
        levels = configs.levels()
    return [job_for(path, config, use_cache) for path, config in levels.items()], configs.warnings()
