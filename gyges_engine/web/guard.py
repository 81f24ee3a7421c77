"""Keeping other sites out. Any page in the user's browser can send requests to loopback."""

from __future__ import annotations

import ipaddress
import socket
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",  # After an upgrade, old modules must not meet new ones.
}


def is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ipaddress.ip_address(host).is_loopback)


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


class Guard:
    """Middleware that checks `Host`, against DNS rebinding, and `Origin`, against other pages."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app, self._host = app, host.lower()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] != "lifespan" and (fault := self._fault(Headers(scope=scope))):
            app = PlainTextResponse(fault, 403) if scope["type"] == "http" else WebSocketClose()
        await app(scope, receive, send_with_headers)

    def _fault(self, headers: Headers) -> str | None:
        authority = headers.get("host", "").lower()
        try:
            name = urlsplit(f"//{authority}").hostname or ""
        except ValueError:
            name = ""
        if not self._answers_to(name):
            return "This server does not go by that name."
        # A browser always gives a socket's origin. A client that gives none is not a page.
        if headers.get("origin", f"http://{authority}").lower() != f"http://{authority}":
            return "This server answers only its own pages."
        return None

    def _answers_to(self, name: str) -> bool:
        if is_loopback(name) or is_loopback(self._host):
            return is_loopback(name)
        # Only a name can be made to point here by a stranger, so any bare address is safe.
        machine = socket.gethostname().lower()
        return _is_address(name) or name in (self._host, machine, f"{machine}.local")
