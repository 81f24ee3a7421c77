"""Serving the application on a port."""

from __future__ import annotations

import errno
import socket
from collections.abc import Sequence
from pathlib import Path

import uvicorn

from gyges_engine.errors import GygesError
from gyges_engine.web.app import create_app
from gyges_engine.web.limits import MAX_MESSAGE_BYTES

_SHUTDOWN_SECONDS = 3
_EVERYWHERE = ("0.0.0.0", "::")
_WSAEADDRINUSE = 10048
_WSAHOST_NOT_FOUND = 11001


class Server:
    """It listens from the moment that it is made, so `url` may be opened before `run`."""

    def __init__(
        self,
        host: str,
        port: int,
        engine: str | Sequence[str],
        games: Path,
        watch: Path | None = None,
    ) -> None:
        config = uvicorn.Config(
            create_app(engine, games, host, watch),
            log_level="warning",
            proxy_headers=False,
            ws_max_size=MAX_MESSAGE_BYTES,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        self._server = uvicorn.Server(config)
        self._listener = _listen(host, port)
        self.port: int = self._listener.getsockname()[1]
        name = "localhost" if host in _EVERYWHERE else f"[{host}]" if ":" in host else host
        self.url = f"http://{name}:{self.port}/"

    def run(self) -> None:
        """Serve until Ctrl-C or `stop`."""
        with self._listener:
            self._server.run([self._listener])

    def stop(self) -> None:
        self._server.should_exit = True


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise GygesError(
            f"cannot listen on {host}, port {port}: {_cause(error)}; try another --port or --host"
        ) from None


def _cause(error: OSError) -> str:
    """`os.strerror` does not know Windows's socket errors, and says "Unknown error"."""
    number = error.errno or 0
    if number in (errno.EADDRINUSE, _WSAEADDRINUSE):
        return "the port is already in use"
    if number <= 0 or number >= _WSAHOST_NOT_FOUND:
        return "unknown host"
    return str(error.strerror).partition(" (while attempting")[0]
