"""Processes that search, so that play never waits. A call that is cancelled stops within a tick."""

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from typing import Any, ParamSpec, TypeVar

from reach.errors import InputError
from reach.run.levels import failure

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class _Cancelled(BaseException):
    pass


class Worker:
    """A process that takes one call at a time. Any error in a call is raised as an InputError."""

    def __init__(self, is_urgent: bool) -> None:
        self._is_urgent = is_urgent
        self._turn = asyncio.Lock()
        self._listener = ThreadPoolExecutor(1)
        self._reply: asyncio.Future[tuple[str | None, Any]]
        self._start()

    async def call(
        self,
        function: Callable[Arguments, Result],
        *arguments: Arguments.args,
        **named: Arguments.kwargs,
    ) -> Result:
        async with self._turn:
            await asyncio.shield(self._reply)  # the reply to a cancelled call, or to the start
            if not self._process.is_alive():
                self._start()
                await asyncio.shield(self._reply)
            self._send((function, arguments, named))
            self._listen()
            try:
                error, result = await asyncio.shield(self._reply)
            except asyncio.CancelledError:
                self._send(None)
                raise
        if error:
            raise InputError(error)
        typed: Result = result
        return typed

    def close(self) -> None:
        self._process.kill()
        self._process.join()

    def _start(self) -> None:
        context = get_context("spawn")
        self._pipe, theirs = context.Pipe()
        arguments = theirs, self._is_urgent, gc.get_threshold()[0]
        self._process = context.Process(target=_serve, args=arguments, daemon=True)
        # The child inherits the ignored signal, so Ctrl-C cannot catch it starting up.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            self._process.start()
        finally:
            signal.signal(signal.SIGINT, handler)
        theirs.close()
        self._listen()

    def _send(self, message: object) -> None:
        with suppress(OSError):  # `_receive` will find that the process has died
            self._pipe.send(message)

    def _listen(self) -> None:
        self._reply = asyncio.get_running_loop().run_in_executor(self._listener, self._receive)

    def _receive(self) -> Any:
        try:
            return self._pipe.recv()
        except (EOFError, OSError):
            self._process.join()
            return "the process that checks it was stopped; it may have run out of memory", None


def _serve(pipe: Any, is_urgent: bool, gc_threshold: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if not is_urgent and sys.platform != "win32":
        os.nice(3)
    gc.set_threshold(gc_threshold)
    import reach.tune.checks  # noqa: F401 (so that the first call need not wait for it)
    from reach.search.budget import checkpoint

    def stop_if_told() -> None:
        if pipe.poll():  # also once the server is gone
            raise _Cancelled

    checkpoint.set(stop_if_told)
    with suppress(EOFError, OSError):
        pipe.send((None, None))
        while True:
            if call := pipe.recv():
                pipe.send(_outcome(*call))


def _outcome(
    function: Callable[..., object], arguments: tuple[object, ...], named: dict[str, object]
) -> tuple[str | None, object]:
    try:
        return None, function(*arguments, **named)
    except _Cancelled:
        return "cancelled", None
    except Exception as error:
        return failure(error), None
