"""What outlives a command, whatever the dialect: the engine, the game, the running `go`."""

from collections import deque
from collections.abc import Callable
from functools import partial

from gyges_engine.engine import Engine
from gyges_engine.errors import LimitError
from gyges_engine.game import Game, Rules
from gyges_engine.protocol.server import runtime
from gyges_engine.protocol.server.history import History
from gyges_engine.protocol.server.inferred_game import InferredGame
from gyges_engine.protocol.server.running import RunningPerft, RunningSearch

_POLL_SECONDS = 0.1
"""Waits are cut into pieces because Ctrl-C does not interrupt one on Windows."""


class Session:
    def __init__(self, send: Callable[..., None], rules: Rules | None) -> None:
        self.send = send
        self.engine = Engine(own_book=True)
        self.history = History()
        self.inferred = InferredGame()
        self.threads = 1
        self.multipv = 1
        self.ponder = False
        self.show_wdl = False
        self.analyse_mode = False
        self.parameters: dict[str, int] = {}
        """Those of the search's parameters that options have set."""
        self.default_rules = Rules.CLASSIC
        """The selected dialect's default, which holds while `chosen_rules` is None."""
        self.chosen_rules = rules
        self.running: RunningSearch | RunningPerft | None = None
        self._postponed: deque[Callable[[], object]] = deque()

    @property
    def rules(self) -> Rules:
        return self.chosen_rules or self.default_rules

    def set_hash(self, megabytes: int) -> None:
        self._reserve(self.engine.set_hash, self.engine.hash_mb, megabytes)

    def set_parameter(self, name: str, value: int) -> None:
        self.parameters[name] = value
        self.engine.tune(**self.parameters)

    def set_threads(self, count: int) -> None:
        self.reserve_threads(count)
        self.threads = count

    def reserve_threads(self, count: int) -> None:
        self._reserve(partial(setattr, self.engine, "threads"), self.engine.threads, count)

    def _reserve(self, apply: Callable[[int], object], old: int, new: int) -> None:
        """Change a setting and allocate for it now. If the system refuses, the old value stays.

        Left to the next search, the refusal would cost a move.
        """
        apply(new)
        try:
            self.engine.prepare()
        except LimitError:
            apply(old)
            raise

    def game(self) -> Game:
        """Raises if the client's last position was wrong."""
        return self.history.game(self.rules)

    @property
    def busy(self) -> bool:
        return self.running is not None and not self.running.answered

    def prepare(self, threads: int) -> None:
        """Load and allocate now, so that none of it runs on the next search's clock."""
        if not self.busy:
            self.finish()
            self.engine.threads = threads
            self.engine.prepare()
            runtime.finish_loading()

    def between_searches(self, action: Callable[[], object]) -> None:
        """Run `action` now if nothing is running, or else before the next search."""
        self._postponed.append(action)
        if not self.busy:
            self.finish()

    def stop(self) -> None:
        if self.running is not None:
            self.running.stop()

    def ponderhit(self) -> None:
        if isinstance(self.running, RunningSearch):
            self.running.ponderhit()

    def finish(self) -> None:
        """Let a `go` with a limit reach it, or stop any other. Then set the postponed options."""
        if self.running is not None:
            if self.running.open_ended:
                self.running.stop()
            while not self.running.wait(_POLL_SECONDS):
                pass
            self.running = None
        while self._postponed:
            self._postponed.popleft()()

    def close(self, *, finish: bool, timeout: float) -> None:
        """Answer the running `go`: at its limit with `finish`, or else within `timeout` seconds."""
        if self.running and finish and not self.running.open_ended:
            self.finish()
        elif self.running:
            self.running.stop()
            self.running.wait(timeout)
