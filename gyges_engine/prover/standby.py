"""An engine's prover, which takes no time and no memory until it is first asked for."""

from __future__ import annotations

import threading

from gyges_engine.game import Rules
from gyges_engine.kernel import api
from gyges_engine.prover.prover import Prover

MOST_HASH_MB = 64
"""Its table comes on top of the search's."""


class Standby:
    """It keeps the prover's table from one search to the next.

    The kernel's part is loaded, or even compiled, on another thread: `stop` does not wait for it.
    """

    def __init__(self) -> None:
        self._pool: Prover | None = None
        self._settings = Rules.CLASSIC, 0, 0
        self._loading: threading.Event | None = None
        self._error: Exception | None = None
        self._stopped = False

    def begin(self, rules: Rules, hash_mb: int, threads: int) -> None:
        """Get ready for a search."""
        settings = rules, min(hash_mb, MOST_HASH_MB), threads
        if settings != self._settings:
            self._pool, self._settings = None, settings
        self._loading, self._error, self._stopped = None, None, False

    def stop(self) -> None:
        """From any thread. It holds until `begin`."""
        self._stopped = True
        if pool := self._pool:
            pool.stop()
        if loading := self._loading:
            loading.set()

    def pool(self, *, wait: bool) -> Prover | None:
        """None after `stop`, and without `wait` while the kernel is loading."""
        if not (api.is_loaded("proof") or self._load(wait)):
            return None
        pool = self._pool = self._pool or Prover(*self._settings)
        pool.resume()
        return None if self._stopped else pool

    def _load(self, wait: bool) -> bool:
        def load(over: threading.Event) -> None:
            try:
                api.load("proof")
            except Exception as error:
                self._error = error
            over.set()

        if self._loading is None:
            self._loading = threading.Event()
            threading.Thread(target=load, args=[self._loading], daemon=True).start()
        if wait and not self._stopped:
            self._loading.wait()
        if self._error is not None:
            raise self._error
        return api.is_loaded("proof")
