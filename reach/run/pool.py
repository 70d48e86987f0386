"""Spreads work over processes, once it has taken long enough to repay starting them."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")

PATIENCE = 0.8  # seconds of working alone; a new process spends about half of that on imports
STAGGER = 0.05  # seconds between starts, so that a short run never starts one for every core

_work: Callable[[Any], Any]  # in a worker process, what it does with each item


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_in_order(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    jobs: int | None = None,
    patience: float = PATIENCE,
) -> Iterator[Result]:
    """As `map`, in at most `jobs` processes, this one included. All that is passed must pickle.

    An item on which another process fails is done again here, so errors are raised as by `map`.
    """
    with Pool(work, max(1, min(jobs or cores(), len(items))), patience) as pool:
        yield from pool.map(items)


class Pool(Generic[Item, Result]):
    """The caller and the workers take items from one queue, each only when it is free.

    Each worker has an executor of its own, because one process that dies breaks a whole executor.
    """

    def __init__(
        self, work: Callable[[Item], Result], jobs: int | None = None, patience: float = PATIENCE
    ):
        self._work = work
        self._items: Sequence[Item] = ()
        self._waiting: deque[int] = deque()
        self._news = threading.Condition()
        self._returned: SimpleQueue[dict[int, Result]] = SimpleQueue()
        self._workers: list[ProcessPoolExecutor] = []
        self._closed = threading.Event()
        self._starting = threading.Lock()
        for rank in range((jobs or cores()) - 1):
            delay = patience + rank * STAGGER
            threading.Thread(target=self._feed_worker, args=[delay], daemon=True).start()

    def __enter__(self) -> "Pool[Item, Result]":
        return self

    def __exit__(self, *_: object) -> None:
        with self._starting, self._news:
            self._closed.set()
            self._news.notify_all()
        for worker in self._workers:
            _kill(worker)

    @property
    def helpers(self) -> int:
        """How many other processes have been started."""
        return len(self._workers)

    def map(self, items: Sequence[Item]) -> Iterator[Result]:
        """Yield the results in order. Workers stay for the next call, which must not overlap."""
        with self._news:
            self._items = items
            self._waiting.extend(range(len(items)))
            self._news.notify_all()
        done: dict[int, Result] = {}
        for index in range(len(items)):
            while index not in done:
                done.update(self._next_result())
            yield done.pop(index)

    def _next_result(self) -> dict[int, Result]:
        if self._returned.empty() and (index := self._take()) is not None:
            return {index: self._work(self._items[index])}
        try:
            return self._returned.get(timeout=0.1)  # Windows cannot interrupt an endless wait
        except Empty:
            return {}

    def _feed_worker(self, delay: float) -> None:
        if self._closed.wait(delay) or not self._await_work():
            return
        index = None
        try:
            with self._starting:
                if self._closed.is_set():
                    return
                self._workers.append(worker := _executor())
                ready = worker.submit(_prepare, self._work)
            ready.result()
            while self._await_work():
                if (index := self._take()) is not None:
                    self._returned.put({index: worker.submit(_do, self._items[index]).result()})
        except Exception:
            if index is not None:
                self._waiting.appendleft(index)

    def _await_work(self) -> bool:
        """Wait until an item is queued. Returns False once the pool is closed."""
        with self._news:
            self._news.wait_for(lambda: self._waiting or self._closed.is_set())
        return not self._closed.is_set()

    def _take(self) -> int | None:
        try:
            return self._waiting.popleft()
        except IndexError:
            return None


def _executor() -> "ProcessPoolExecutor":
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    executor = ProcessPoolExecutor(1, get_context("spawn"), _follow_parent)
    if sys.platform != "win32":
        # The process inherits this thread's mask, so Ctrl-C cannot catch it starting up.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    return executor


def _kill(executor: Any) -> None:
    """Stops work under way, for which an executor has no public means before Python 3.14."""
    for process in list(executor._processes.values()):
        process.kill()
    executor._result_queue._writer.close()  # or shutdown waits for a half-sent result
    executor.shutdown()


def _follow_parent() -> None:
    """Leaves Ctrl-C to the parent, and ends this process if the parent is killed."""
    from multiprocessing import parent_process

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def _prepare(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work


def _do(item: Any) -> Any:
    return _work(item)
