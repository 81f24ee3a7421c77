"""An engine's prover, which takes no time and no memory until it is first needed."""

import threading

from gyges_engine.game import Rules
from gyges_engine.kernel import api
from gyges_engine.network import Weights
from gyges_engine.prover.prover import Prover

MOST_HASH_MB = 64
"""The prover's table comes on top of the search's."""


class LazyProver:
    """It keeps the prover's table from one search to the next."""

    def __init__(self) -> None:
        self._prover: Prover | None = None
        self._settings = Rules.CLASSIC, Weights(), 0, 0
        self._in_background = self._stopped = False
        self._loading: threading.Event | None = None
        self._error: Exception | None = None

    def begin(
        self, rules: Rules, weights: Weights, hash_mb: int, threads: int, *, in_background: bool
    ) -> None:
        """Get ready for a search.

        With `in_background`, the kernel's part is loaded, or even compiled, on another thread, so
        that `stop` does not wait for it.
        """
        settings = rules, weights, min(hash_mb, MOST_HASH_MB), threads
        if settings != self._settings:
            self._prover, self._settings = None, settings
        self._in_background = in_background
        self._loading, self._error, self._stopped = None, None, False

    def stop(self) -> None:
        """End the prover's turn, from any thread, and refuse others until `begin`."""
        self._stopped = True
        if prover := self._prover:
            prover.stop()
        if loading := self._loading:
            loading.set()

    def get(self, *, wait: bool) -> Prover | None:
        """None after `stop`, and without `wait` while the kernel is loading."""
        if self._in_background and not (api.is_loaded("proof") or self._load(wait)):
            return None
        prover = self._prover = self._prover or Prover(*self._settings)
        prover.resume()
        return None if self._stopped else prover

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
