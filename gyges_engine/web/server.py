"""Serving the application on a port."""

import errno
import socket
from collections.abc import Sequence
from pathlib import Path

import psutil
import uvicorn

from gyges_engine.errors import GygesError
from gyges_engine.store import Store
from gyges_engine.web.app import create_app
from gyges_engine.web.guard import is_loopback, token_for
from gyges_engine.web.limits import MAX_MESSAGE_BYTES

_SHUTDOWN_SECONDS = 3
_EVERYWHERE = ("", "0.0.0.0", "::")
_LINK_LOCAL = ("169.254.", "fe80:")
_WSAEADDRINUSE = 10048
_WSAHOST_NOT_FOUND = 11001


class Server:
    """It listens from the moment that it is made, so `url` may be opened before `run`."""

    def __init__(
        self,
        host: str,
        port: int,
        engine: str | Sequence[str],
        games: Path | None,
        watch: Path | None = None,
    ) -> None:
        self._listener = _listen(host, port)
        self._host, store = host, Store.on_disk(games)
        self._token = None if is_loopback(host) else token_for(store.folder.path)
        self.port: int = self._listener.getsockname()[1]
        self.url = self._url("localhost" if host in _EVERYWHERE else host)
        config = uvicorn.Config(
            create_app(engine, store, watch, host, self._token),
            log_level="warning",
            proxy_headers=False,
            ws_max_size=MAX_MESSAGE_BYTES,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        self._server = uvicorn.Server(config)

    def network_urls(self) -> list[str]:
        """Where other devices find a server that listens on all of this machine's addresses."""
        return [
            self._url(entry.address)
            for entries in psutil.net_if_addrs().values()
            for entry in entries
            if self._host in _EVERYWHERE and entry.family == self._listener.family
            if not (is_loopback(entry.address) or entry.address.startswith(_LINK_LOCAL))
        ]

    def run(self) -> None:
        """Serve until Ctrl-C or `stop`."""
        with self._listener:
            self._server.run([self._listener])

    def stop(self) -> None:
        self._server.should_exit = True

    def _url(self, name: str) -> str:
        name = f"[{name}]" if ":" in name else name
        return f"http://{name}:{self.port}/" + (f"?token={self._token}" if self._token else "")


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise GygesError(
            f"cannot listen on {host}, port {port}: {_cause(error)}; try another --port or --host"
        ) from None
    # Accepted sockets inherit this. asyncio sets it only where the protocol's number is given, and
    # without it the second of two replies waits 40 ms for an acknowledgement of the first.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _cause(error: OSError) -> str:
    """`os.strerror` does not know Windows's socket errors, and says "Unknown error"."""
    number = error.errno or 0
    if number in (errno.EADDRINUSE, _WSAEADDRINUSE):
        return "the port is already in use"
    if number <= 0 or number >= _WSAHOST_NOT_FOUND:
        return "unknown host"
    return str(error.strerror).partition(" (while attempting")[0]
