"""Spreads work over processes, once it has taken long enough to repay starting them."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

Item = TypeVar("Item")
Result = TypeVar("Result")

PATIENCE = 0.8  # seconds of working alone; a new process spends about half of that on imports
STAGGER = 0.05  # seconds between starts, so that a short run never starts one for every core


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
    crew = _Crew(work, items)
    done: dict[int, Result] = {}
    try:
        for rank in range(min(jobs or cores(), len(items)) - 1):
            delay = patience + rank * STAGGER
            threading.Thread(target=crew.help_after, args=[delay], daemon=True).start()
        for index in range(len(items)):
            while index not in done:
                done.update(crew.next_result())
            yield done.pop(index)
    finally:
        crew.dismiss()


class _Crew(Generic[Item, Result]):
    """One thread for each helping process takes items from the same queue as the caller."""

    def __init__(self, work: Callable[[Item], Result], items: Sequence[Item]):
        self._work = work
        self._items = items
        self._waiting = deque(range(len(items)))
        self._returned: SimpleQueue[dict[int, Result]] = SimpleQueue()
        self._processes: list[BaseProcess] = []
        self._dismissed = threading.Event()
        self._hiring = threading.Lock()

    def next_result(self) -> dict[int, Result]:
        if self._returned.empty() and (index := self._take()) is not None:
            return {index: self._work(self._items[index])}
        try:
            return self._returned.get(timeout=0.1)  # Windows cannot interrupt an endless wait
        except Empty:
            return {}

    def help_after(self, delay: float) -> None:
        if self._dismissed.wait(delay):
            return
        index = None
        try:
            with self._hiring:
                if self._dismissed.is_set() or not self._waiting:
                    return
                connection = self._start_process()
            with connection:
                connection.send(self._work)
                connection.recv()  # it is ready
                while (index := self._take()) is not None:
                    connection.send(self._items[index])
                    self._returned.put({index: connection.recv()})
        except Exception:
            if index is not None:
                self._waiting.appendleft(index)

    def dismiss(self) -> None:
        with self._hiring:
            self._dismissed.set()
        for process in self._processes:
            process.kill()
            process.join()

    def _take(self) -> int | None:
        try:
            return self._waiting.popleft()
        except IndexError:
            return None

    def _start_process(self) -> "Connection[Any, Any]":
        from multiprocessing import get_context, resource_tracker

        if sys.platform != "win32":
            # The child inherits this thread's mask, so Ctrl-C cannot catch it starting up. The
            # tracker comes first because starting it clears the mask.
            resource_tracker.ensure_running()
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        context = get_context("spawn")  # the one method that every system has
        ours, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_serve, args=[theirs], daemon=True)
            process.start()
        self._processes.append(process)
        return ours


def _serve(connection: "Connection[Any, Any]") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(Exception):
        work = connection.recv()
        connection.send(None)
        while True:
            connection.send(work(connection.recv()))
