"""Serving the application on a port."""

from __future__ import annotations

import os
import socket
from collections.abc import Sequence
from pathlib import Path

import uvicorn

from gyges_engine.errors import GygesError
from gyges_engine.web.app import create_app
from gyges_engine.web.limits import MAX_MESSAGE_BYTES

_SHUTDOWN_SECONDS = 3
_EVERYWHERE = ("0.0.0.0", "::")


class Server:
    """It listens from the moment that it is made, so `url` may be opened before `run`."""

    def __init__(self, host: str, port: int, engine: str | Sequence[str], games: Path) -> None:
        config = uvicorn.Config(
            create_app(engine, games, host),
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
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise GygesError(
            f"cannot listen on {host}, port {port}: {reason}; try another --port or --host"
        ) from None
