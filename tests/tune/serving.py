"""`reach tune` in a process of its own, and a client that talks to it as the page does."""

import json
import os
import re
import signal
import subprocess
import sys
from itertools import count

from websockets.sync.client import connect

from tests.cli.game import COMMAND, REPOSITORY

PATIENCE = 120  # seconds; a busy machine is no failure


class Server:
    def __init__(self, folder, *arguments, port=0):
        self.process = subprocess.Popen(
            [*COMMAND, "tune", "--no-browser", "--jobs=2", f"--port={port}", *arguments],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONPATH": str(REPOSITORY)},
        )
        found = re.search(r"http://127\.0\.0\.1:(\d+)/", self.process.stdout.readline())
        assert found, self.process.communicate()
        self.address, self.port = found[0], int(found[1])
        self.socket_address = f"ws://127.0.0.1:{self.port}/socket"

    def stop(self):
        """Its exit status, and what it wrote to standard error."""
        self.process.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
        _, errors = self.process.communicate(timeout=PATIENCE)
        return self.process.returncode, errors


class Client:
    def __init__(self, socket):
        self.socket, self.heard, self._serials = socket, [], count(1)
        self.project = self.until("project")

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def change(self, kind, **fields):
        """Gives the answer, and remembers its revision."""
        self.send(kind, serial=(serial := next(self._serials)), **fields)
        tuning = self.until("tuning", serial=serial)
        self.revision = tuning["revision"]
        return tuning

    def until(self, kind, holds=lambda message: True, **fields):
        while True:
            self.heard.append(message := json.loads(self.socket.recv(PATIENCE)))
            wanted = {"type": kind, **fields}.items() <= message.items()
            if wanted and holds(message):
                return message


def open_socket(server, **options):
    return connect(server.socket_address, proxy=None, max_size=None, max_queue=None, **options)
