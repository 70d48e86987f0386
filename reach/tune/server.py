"""Serves the page, the open levels' pictures and the WebSocket, on loopback alone."""

import asyncio
import base64
import errno
import logging
import re
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from hashlib import sha256
from pathlib import Path
from types import FrameType

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from reach.errors import InputError
from reach.report.page import WEB as SHARED
from reach.text import plain
from reach.tune.guard import Guard
from reach.tune.matching import recorded
from reach.tune.project import Project
from reach.tune.requests import AnyRequest, Upload
from reach.tune.scene import Scene
from reach.tune.session import Session
from reach.tune.verdicts import Workers
from reach.tune.workers import Worker

WEB = Path(__file__).with_name("web")
HOST = "127.0.0.1"
USUAL_PORT = 8417  # a browser keeps unsaved numbers by port, so the same one is tried first
MAX_MESSAGE_BYTES = 2**16
MAX_RECORDING_BYTES = 2**24
MOST_PAGES = 16
_TYPES = {".js": "text/javascript", ".css": "text/css"}
_PICTURES = {"art": Scene.art_png, "bare": Scene.bare_png, "shapes": Scene.shapes_png}
_NOT_FOUND = PlainTextResponse("not found", 404)
_TRY_LATER = 1013  # a WebSocket's closing code


def listen(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        cause = "it is in use" if error.errno == errno.EADDRINUSE else "it is not allowed"
        advice = "choose another, or leave out --port"
        raise InputError(f"cannot listen on port {port}: {cause}; {advice}") from error
    # Else a message waits up to 40 ms for the one before it to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(project: Project, listener: socket.socket, jobs: int, ready: Callable[[], None]) -> None:
    """Serve until Ctrl-C. One of the `jobs` worker processes is kept for the open level."""
    config = uvicorn.Config(
        _Site(project, jobs, ready).app,
        ws="websockets-sansio",
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        proxy_headers=False,
        log_config=None,
        log_level="error",
        timeout_graceful_shutdown=1,
    )
    _Server(config).run([listener])


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Heed only the first Ctrl-C, as a second would skip the closing of the workers."""
        if not self.should_exit:
            logging.disable()  # uvicorn gives a traceback for each request that it cuts short
            super().handle_exit(sig, frame)


class _Site:
    def __init__(self, project: Project, jobs: int, ready: Callable[[], None]) -> None:
        self._project, self._jobs, self._ready = project, jobs, ready
        files = (*SHARED.iterdir(), *WEB.iterdir())
        self._assets = {file.name: file for file in files if file.suffix in _TYPES}
        routes = [
            Route("/", self._page),
            Route("/web/{name}", self._asset),
            Route("/scenes/{name}/{picture}.png", self._picture),
            Route("/recording", self._recording, methods=["POST"]),
            WebSocketRoute("/socket", self._converse),
        ]
        self.app = Starlette(routes=routes, middleware=[Middleware(Guard)], lifespan=self._lifespan)

    @asynccontextmanager
    async def _lifespan(self, _: Starlette) -> AsyncIterator[None]:
        others = [Worker(is_urgent=False) for _ in range(max(self._jobs - 1, 1))]
        self._workers = Workers(Worker(is_urgent=True), others)
        watching = asyncio.create_task(self._project.watch())
        try:
            self._ready()
            yield
        finally:
            watching.cancel()
            for worker in (self._workers.urgent, *others):
                worker.close()

    async def _page(self, _: Request) -> Response:
        page = (WEB / "index.html").read_text("utf-8")
        [imports] = re.findall('<script type="importmap">(.*?)</script>', page)
        digest = base64.b64encode(sha256(imports.encode()).digest()).decode()
        policy = (
            f"default-src 'self'; script-src 'self' 'sha256-{digest}'; img-src 'self' data:; "
            "base-uri 'none'; frame-ancestors 'none'"
        )
        return HTMLResponse(page, headers={"content-security-policy": policy})

    async def _asset(self, request: Request) -> Response:
        file = self._assets.get(request.path_params["name"])
        return Response(file.read_bytes(), media_type=_TYPES[file.suffix]) if file else _NOT_FOUND

    async def _picture(self, request: Request) -> Response:
        scene = self._project.scenes.get(request.path_params["name"])
        draw = _PICTURES.get(request.path_params["picture"])
        if not (scene and draw):
            return _NOT_FOUND
        return Response(await asyncio.to_thread(draw, scene), media_type="image/png")

    async def _recording(self, request: Request) -> Response:
        """Answer with the arc in an uploaded recording. The page keeps it; the server does not."""
        content = bytearray()
        try:
            options = msgspec.convert(dict(request.query_params), Upload, strict=False)
            async for chunk in request.stream():
                content += chunk
                if len(content) > MAX_RECORDING_BYTES:
                    cause = f"a recording may be {MAX_RECORDING_BYTES >> 20} MB at most"
                    return PlainTextResponse(cause, 413)
            arguments = bytes(content), options.name, options.y_up, options.scale
            aim = await asyncio.to_thread(recorded, *arguments)
        except (InputError, msgspec.ValidationError, ClientDisconnect) as error:
            return PlainTextResponse(plain(str(error)), 400)
        return Response(msgspec.json.encode(aim), media_type="application/json")

    async def _converse(self, page: WebSocket) -> None:
        async def send(kind: str, **fields: object) -> None:
            with suppress(WebSocketDisconnect, RuntimeError):  # the loop below will find it closed
                await page.send_text(msgspec.json.encode({"type": kind, **fields}).decode())

        await page.accept()
        if len(self._project.listeners) >= MOST_PAGES:
            return await page.close(_TRY_LATER, f"{MOST_PAGES} pages are open already")
        session, decoder = (
            Session(self._project, self._workers, send),
            msgspec.json.Decoder(AnyRequest),
        )
        try:
            await session.begin()
            while (message := await page.receive())["type"] == "websocket.receive":
                try:
                    request = decoder.decode(message.get("text") or "")
                except (msgspec.DecodeError, RecursionError) as error:
                    await send("refused", problem=plain(f"a message was not understood: {error}"))
                else:
                    await session.take(request)
        finally:
            session.end()
