"""Handles Ctrl-C, and an output stream that is full or closed, for every command."""

import _thread
import io
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from types import FrameType
from typing import Any, TextIO


class OutputLost(BaseException):
    """Standard output cannot be written. Like Ctrl-C, this must get past `except Exception`."""

    def __init__(self, cause: OSError):
        self.cause = cause


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Make a failed write raise OutputLost on standard output, and be ignored on standard error."""
    with open(os.devnull, "w", encoding="utf-8") as nowhere:  # noqa: PTH123
        # A stream that was closed from the start is None, and `print` would take that for stdout.
        out, err = sys.stdout or nowhere, sys.stderr or nowhere
        if isinstance(out, io.TextIOWrapper):
            out.reconfigure(errors="backslashreplace")
        with redirect_stdout(_Guarded(out, True)), redirect_stderr(_Guarded(err, False)):
            yield


class _Guarded:
    def __init__(self, stream: TextIO | Any, is_vital: bool):
        self._stream = stream
        self._is_vital = is_vital

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str, /) -> int:
        with self._guard():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._guard():
            self._stream.flush()

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # Point the stream at the null device, as Python flushes once more when it exits.
            with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), self._stream.fileno())
            if self._is_vital:
                raise OutputLost(error) from None


@contextmanager
def clean_interrupts() -> Iterator[None]:
    """Make Ctrl-C raise KeyboardInterrupt only where it can be caught, until the process ends."""
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield  # another handler is set, as in a background job, which is meant to ignore Ctrl-C
        return
    signal.signal(signal.SIGINT, _interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # only the exit is left


def _interrupt(_signal: int, frame: FrameType | None) -> None:
    """Raise KeyboardInterrupt, but after any import, as libraries would make it an ImportError."""
    while frame and frame.f_globals.get("__name__") != "reach.cli":
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            _thread.start_new_thread(_interrupt_soon, ())  # `threading` may be half imported
            return
        frame = frame.f_back
    raise KeyboardInterrupt


def _interrupt_soon() -> None:
    time.sleep(0.005)
    _thread.interrupt_main()
