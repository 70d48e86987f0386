"""Work for the pool's tests. Other processes import this, so it stays light."""

import os
import sys
import time
from multiprocessing import parent_process
from pathlib import Path

from reach.run.pool import map_in_order


def meet(signal_file):
    """Holds the first process up until a helper has taken an item."""
    if parent_process():
        Path(signal_file).touch()
    deadline = time.monotonic() + 60
    while not Path(signal_file).exists() and time.monotonic() < deadline:
        time.sleep(0.01)


def shared(signal_file, work, item):
    meet(signal_file)
    return os.getpid(), work(item)


def die_in_a_helper(item):
    if parent_process():
        os._exit(1)
    return item


def fail_if_odd(item):
    return 1 / (1 - item % 2)


def announce_and_wait(_):
    os.write(1, b"%d\n" % os.getpid())
    time.sleep(60)


if __name__ == "__main__":
    try:
        list(map_in_order(announce_and_wait, range(9), jobs=2, patience=0))
    except KeyboardInterrupt:
        sys.exit(130)
