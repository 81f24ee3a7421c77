"""Keeping strangers out: other sites in the user's browser, and other machines on the network."""

import contextlib
import ipaddress
import secrets
import socket
from pathlib import Path
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",  # After an upgrade, old modules must not meet new ones.
}
_COOKIE_TERMS = f"Max-Age={365 * 24 * 3600}; Path=/; HttpOnly; SameSite=Lax"
_TOKEN_BYTES = 16


def is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ipaddress.ip_address(host).is_loopback)


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def token_for(games: Path) -> str:
    """The secret of a folder of games. It is kept there, so that open pages outlive a restart."""
    path = games / ".token"
    with contextlib.suppress(OSError, ValueError):
        if len(kept := bytes.fromhex(path.read_text(encoding="ascii"))) == _TOKEN_BYTES:
            return kept.hex()
    token = secrets.token_hex(_TOKEN_BYTES)
    with contextlib.suppress(OSError):  # A token that cannot be kept is good for this run.
        games.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.touch(mode=0o600, exist_ok=False)
        path.write_text(token, encoding="ascii")
    return token


class Guard:
    """Middleware that checks `Host` against DNS rebinding, `Origin` against other sites, and the
    token, if there is one.

    A request with the token in its address gets a cookie, which the page's files and its socket
    then carry. So no link that the page makes holds the token.
    """

    def __init__(self, app: ASGIApp, host: str, token: str | None) -> None:
        self._app, self._host, self._token = app, host.lower(), token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request, app, headers = HTTPConnection(scope), self._app, dict(_HEADERS)
        if fault := self._fault(request):
            app = PlainTextResponse(fault, 403) if scope["type"] == "http" else WebSocketClose()
        elif self._is_token(request.query_params.get("token", "")):
            headers["Set-Cookie"] = f"{_cookie_name(request)}={self._token}; {_COOKIE_TERMS}"

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(headers)
            await send(message)

        await app(scope, receive, send_with_headers)

    def _fault(self, request: HTTPConnection) -> str | None:
        authority = request.headers.get("host", "").lower()
        try:
            name = urlsplit(f"//{authority}").hostname or ""
        except ValueError:
            name = ""
        if not self._answers_to(name):
            return "This server does not go by that name."
        # A browser always gives a socket's origin. A client that gives none is not a page.
        if request.headers.get("origin", f"http://{authority}").lower() != f"http://{authority}":
            return "This server answers only its own pages."
        cookie = request.cookies.get(_cookie_name(request), "")
        offered = request.query_params.get("token", ""), cookie
        if self._token and not any(map(self._is_token, offered)):
            return "This server needs its token. Open the whole address that gyges serve printed."
        return None

    def _is_token(self, text: str) -> bool:
        token = self._token
        return token is not None and text.isascii() and secrets.compare_digest(text, token)

    def _answers_to(self, name: str) -> bool:
        if is_loopback(name) or is_loopback(self._host):
            return is_loopback(name)
        # DNS rebinding needs a name, so any bare address is safe.
        machine = socket.gethostname().lower()
        return _is_address(name) or name in (self._host, machine, f"{machine}.local")


def _cookie_name(request: HTTPConnection) -> str:
    """A browser shares cookies among the ports of a machine, so each server has its own name."""
    _, port = request.scope["server"]
    return f"gyges-{port}"
