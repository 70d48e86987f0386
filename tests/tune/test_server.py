import asyncio
import json
import os
import signal
import socket
import sys
import time
from http.client import HTTPConnection
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from reach.cli import main
from reach.errors import InputError
from reach.search.budget import Budget
from reach.tune.server import MAX_MESSAGE_BYTES, MAX_RECORDING_BYTES, listen
from reach.tune.workers import Worker
from tests.cli.game import process
from tests.tune.game import write_game
from tests.tune.serving import Client, open_socket


def fetch(server, path, body=None, **headers):
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request("POST" if body else "GET", path, body, headers)
    with connection.getresponse() as answer:
        found = answer.status, answer.read()
    connection.close()
    return found


def test_it_answers_only_its_own_page(server):
    own = f"localhost:{server.port}"
    assert fetch(server, "/", Host=own, Origin=f"http://{own}")[0] == 200
    for host in ("game.example", f"localhost.example:{server.port}", ""):
        assert fetch(server, "/", Host=host)[0] == 403
    for origin in ("http://game.example", "null", "http://127.0.0.1:1"):
        assert fetch(server, "/recording", b"x", Origin=origin)[0] == 403
        with pytest.raises(InvalidStatus, match="403"):
            open_socket(server, origin=origin)
    own_socket = socket.create_connection(("127.0.0.1", server.port))
    with own_socket, pytest.raises(InvalidStatus, match="403"):
        connect("ws://game.example/socket", sock=own_socket)


def test_it_serves_the_page_and_the_open_levels_pictures_and_nothing_else(server):
    with open_socket(server) as opened:
        client = Client(opened)
        client.change("open")
        scene = f"/scenes/{client.until('scene')['name']}"
        assert fetch(server, f"{scene}/art.png")[1].startswith(b"\x89PNG")
        assert fetch(server, "/web/viewer.js")[0] == 200
        paths = ["/reach.toml", "/flat.tmx", "/web/../server.py", "/web/..%2Fserver.py"]
        paths += ["/web/report.html.jinja", f"{scene}/layout.png", "/scenes/flat.tmx/art.png"]
        assert {fetch(server, path)[0] for path in paths} == {404}
        assert client.change("open", level="../game/reach.toml")["level"] == "flat.tmx"


def test_a_bad_message_is_refused_and_a_huge_one_ends_only_its_connection(server):
    with open_socket(server) as opened:
        client = Client(opened)
        steer = '{"type": "steer", "move": 9, "held": []}'
        for message in ("{", "[]", b"\xff", '{"type": "eval"}', steer, "[" * 50_000):
            opened.send(message)
            assert "not understood" in client.until("refused")["problem"]
        client.change("open")
        assert "no slider" in client.change("move", key="search.budget", value=1)["problem"]
        assert "would last" in client.change("move", key="jump.time_to_apex", value=59)["problem"]
        opened.send(" " * (MAX_MESSAGE_BYTES + 1))
        with pytest.raises(ConnectionClosed, match="1009"):
            client.until("nothing")
    assert fetch(server, "/recording", b"0" * (MAX_RECORDING_BYTES + 1))[0] == 413
    assert fetch(server, "/recording?scale=0", b"x")[0] == 400


def test_the_safe_range_is_that_of_limits(server, capsys, monkeypatch):
    with open_socket(server) as opened:
        client = Client(opened)
        client.change("open")
        client.change("move", key="jump.height", value=41)
        client.change("move", key="jump.height", value=40)
        is_done = {"key": "jump.height", "done": 3}.items().__le__
        found = client.until("range", lambda message: is_done(message["range"].items()))["range"]
    monkeypatch.chdir(Path(client.project["id"]).parent)
    main(["limits", "--vary", "jump.height=20..40", "--format=json", "--jobs=1"])
    assert found["low"]["value"] == pytest.approx(json.loads(capsys.readouterr().out)["min"], 0.005)
    assert (found["low"]["level"], found["high"]["outcome"]) == ("step.tmx", "safe")


def search_for_ever():
    budget = Budget(float("inf"))
    while True:
        budget.spend_a_tick(1)


def test_a_worker_drops_cancelled_work_and_outlives_its_process():
    async def use():
        worker = Worker(is_urgent=True)
        try:
            first = await worker.call(os.getpid)
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(worker.call(search_for_ever), 0.1)
            assert await worker.call(os.getpid) == first
            with pytest.raises(InputError, match="was stopped"):
                await worker.call(os._exit, 1)
            assert await worker.call(os.getpid) != first
        finally:
            worker.close()

    asyncio.run(use())


def test_a_busy_port_and_a_missing_config_or_map_are_clear_errors(server, tmp_path, capsys):
    assert main(["tune", "--no-browser", str(tmp_path)]) == 2
    assert "no reach.toml found" in capsys.readouterr().err
    assert main(["tune", "--no-browser", str(write_game(tmp_path) / "gone.tmx")]) == 2
    assert "gone.tmx: no such file" in capsys.readouterr().err
    assert main(["tune", "--no-browser", f"--port={server.port}", str(tmp_path)]) == 2
    assert f"cannot listen on port {server.port}: it is in use" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="it cannot send Ctrl-C to one process")
def test_an_impatient_ctrl_c_stops_it_quietly_in_the_middle_of_a_request(serve, tmp_path):
    server = serve(write_game(tmp_path))
    with (
        open_socket(server) as opened,
        socket.create_connection(("127.0.0.1", server.port)) as slow,
    ):
        slow.sendall(b"POST /recording HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nx")
        Client(opened).change("open")
        for _ in range(3):
            server.process.send_signal(signal.SIGINT)
            time.sleep(0.05)
        assert server.stop() == (130, "")


def test_a_small_message_is_not_held_back_for_the_next():
    with (
        listen(0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as accepted,
    ):
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_no_other_command_imports_the_server():
    code = (
        "import sys; from reach.cli import COMMANDS, build_parser; build_parser(list(COMMANDS));"
        "print({'starlette', 'uvicorn', 'websockets', 'reach.tune'} & set(sys.modules))"
    )
    assert process(sys.executable, "-c", code).out == "set()\n"
