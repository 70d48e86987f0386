"""`reach check --watch` in a process of its own, read one round at a time."""

import os
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path
from queue import SimpleQueue

from tests.cli.game import COMMAND, REPOSITORY


def save(path, text):
    """In one step, as Tiled does, so that no round sees half a file."""
    draft = Path(path).with_name(".draft")
    draft.parent.mkdir(parents=True, exist_ok=True)
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


class Watcher:
    def __init__(self, arguments):
        self.process = subprocess.Popen(
            [*COMMAND, "check", "--watch", "--jobs=1", *arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=os.environ | {"PYTHONPATH": str(REPOSITORY)},
        )
        self._lines = SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(None)

    def until(self, words):
        """All that is printed up to the line that holds `words`."""
        text = ""
        while words not in text:
            line = self._lines.get(timeout=120)
            assert line is not None, text
            text += line
        return text

    def round(self):
        """The verdicts of the next round."""
        return re.findall(r"\S+: (?:pass|FAIL|NOT CHECKED)", self.until("watching for changes"))

    def stop(self):
        self.process.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
        return self.process.wait(60)
