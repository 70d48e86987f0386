"""Does the tasks of a game, over processes and the cache."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from reach.game.work import tasks
from reach.run import cache
from reach.run.pool import Pool

BATCH = 4  # tasks per process in one batch, so that few processes idle at its end


@contextmanager
def worker(processes: int | None = 1, use_cache: bool = True) -> Iterator[tasks.Worker]:
    """A worker that does each task once. Processes start only for work that the cache lacks."""
    done: dict[str, Any] = {}
    pools: list[Pool[tasks.Task[Any], Any]] = []

    def known(task: tasks.Task[tasks.Result]) -> tasks.Result | None:
        key = task.key
        if key not in done and use_cache and (found := cache.recall_value(key, task.returns)):
            done[key] = found
        return done.get(key)

    def work(
        some: Sequence[tasks.Task[tasks.Result]], likely: tasks.Likely[tasks.Result] | None = None
    ) -> list[tasks.Result]:
        if fresh := {task.key: task for task in some if not known(task)}:
            pools[:] = pools or [stack.enter_context(Pool(tasks.run, processes))]
            for task in likely(known) if likely and pools[0].helpers else ():
                if len(fresh) >= BATCH * (pools[0].helpers + 1):
                    break
                if not known(task):
                    fresh[task.key] = task
            for key, result in zip(fresh, pools[0].map([*fresh.values()]), strict=True):
                done[key] = result
                if use_cache:
                    cache.remember_value(key, result)
        return [done[task.key] for task in some]

    with ExitStack() as stack:
        yield work
