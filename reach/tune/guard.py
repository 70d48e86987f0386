"""Keeps other sites out. Any page in the browser can send requests to a loopback port."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# A foreign name that resolves to this machine still arrives under that name. Any port passes, as
# a tunnel may change it.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]{1,5})?", re.IGNORECASE)
_HEADERS = {
    "cache-control": "no-cache",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "lifespan" or _is_own(Headers(scope=scope)):
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})  # before it is accepted, this is a 403
        else:
            refusal = PlainTextResponse("reach tune answers only its own page", 403)
            await refusal(scope, receive, send)


def _is_own(headers: Headers) -> bool:
    host = headers.get("host", "")
    origins = headers.getlist("origin")
    return bool(_OWN_HOST.fullmatch(host)) and all(each == f"http://{host}" for each in origins)
