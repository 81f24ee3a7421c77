"""What outlives a command, whatever the dialect: the engine, the game, the running work."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from gyges_engine.engine import Engine
from gyges_engine.errors import LimitError
from gyges_engine.game import Game, Rules
from gyges_engine.protocol.server import runtime
from gyges_engine.protocol.server.history import History
from gyges_engine.protocol.server.inferred_game import InferredGame
from gyges_engine.protocol.server.streams import Output
from gyges_engine.protocol.server.work import SearchWork, Work

_POLL_SECONDS = 0.1
"""Waits are cut into pieces because Ctrl-C does not interrupt one on Windows."""

W = TypeVar("W", bound=Work)


class Session:
    def __init__(self, output: Output, rules: Rules | None) -> None:
        self.send = output.send
        self.engine = Engine(own_book=True)
        self.history = History()
        self.inferred = InferredGame()
        self.threads = 1
        self.multipv = 1
        self.ponder = False
        self.show_wdl = False
        self.analyse_mode = False
        self.default_rules = Rules.CLASSIC
        """The selected dialect's, which hold until `set_rules`."""
        self._chosen_rules = rules
        self._work: Work | None = None
        self._postponed: deque[Callable[[], object]] = deque()

    @property
    def rules(self) -> Rules:
        return self._chosen_rules or self.default_rules

    def set_rules(self, name: str) -> None:
        self._chosen_rules = Rules.parse(name)

    def set_hash(self, megabytes: int) -> None:
        self._reserve(self.engine.set_hash, self.engine.hash_mb, megabytes)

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
        return self._work is not None and not self._work.answered

    def prepare(self, threads: int) -> None:
        """Do now whatever would otherwise run on the next search's clock."""
        if not self.busy:
            self.finish_work()
            self.engine.threads = threads
            self.engine.prepare()
            runtime.finish_loading()

    def between_searches(self, action: Callable[[], object]) -> None:
        """Run `action` now if nothing is running, or else before the next search."""
        self._postponed.append(action)
        if not self.busy:
            self.finish_work()

    def begin(self, start: Callable[[], W]) -> W:
        self.finish_work()
        self._work = work = start()
        return work

    def stop(self) -> None:
        if self._work is not None:
            self._work.stop()

    def ponderhit(self) -> None:
        if isinstance(self._work, SearchWork):
            self._work.ponderhit()

    def finish_work(self) -> None:
        """Let work with a limit reach it, and stop any other."""
        if self._work is not None:
            if self._work.open_ended:
                self._work.stop()
            while not self._work.wait(_POLL_SECONDS):
                pass
            self._work = None
        while self._postponed:
            self._postponed.popleft()()

    def close(self, *, finish: bool, timeout: float) -> None:
        """Get the last answer out. Stopped work has `timeout` seconds to give it."""
        if self._work is None:
            return
        if finish and not self._work.open_ended:
            self.finish_work()
        else:
            self._work.stop()
            self._work.wait(timeout)
