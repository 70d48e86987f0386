"""From the arguments of a command to the levels that it checks."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reach.cli import options
from reach.config.load import Config, load_config
from reach.run.changed import affected_levels, configs_for
from reach.run.job import Job, job_for
from reach.run.selection import level_paths


def plan(args: argparse.Namespace) -> tuple[list[Job], list[str]]:
    """The levels to check, and the warnings of their configs."""
    paths = [args.stands_at] if args.stands_at else args.paths
    if args.changed and not args.config:
        files: Sequence[Path | None] = configs_for(paths)
    else:
        files = [options.config_path(args, paths)]
    configs = [load_config(file, args.sets, args.profile) for file in files]
    jobs = [job for config in configs for job in _jobs(args, config)]
    return jobs, [warning for config in configs for warning in config.warnings()]


def _jobs(args: argparse.Namespace, config: Config) -> list[Job]:
    if args.stands_at:
        return [replace(job_for(args.stands_at, config, not args.no_cache), source=args.paths[0])]
    select = affected_levels if args.changed else level_paths
    return [job_for(path, config, not args.no_cache) for path in select(args.paths, config)]
