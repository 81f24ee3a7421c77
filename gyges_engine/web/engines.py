"""Engine processes, lent out for one search at a time and replaced when they die."""

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from gyges_engine.protocol import EngineDied, EngineProcess, EngineTimeout
from gyges_engine.web.limits import MAX_TABS
from gyges_engine.web.schema import Json

T = TypeVar("T")

_KEPT_IDLE = 2
_STARTUP_SECONDS = 600
"""Our own engine may have to compile first, on a slow machine."""
_REPEAT_STOP_SECONDS = 0.05


@dataclass(frozen=True)
class Request:
    """A question being answered: how to reach its page, and whether it is cancelled."""

    report: Callable[[Json], None]
    """Sends a part of the answer ahead."""
    notify: Callable[[str], None]
    """Shows the user a message."""
    stop: threading.Event = field(default_factory=threading.Event)


class Cancelled(Exception):
    """The page has closed, sent `stop` or begun another search."""


class Engines:
    """A pool of processes of one command. No page can choose the command."""

    def __init__(self, command: str | Sequence[str]) -> None:
        self.command = command
        self._idle: list[EngineProcess] = []
        self._running: set[EngineProcess] = set()
        self._taking = threading.Lock()
        self._slots = threading.Semaphore(MAX_TABS)

    def run(self, job: Callable[[EngineProcess], T], request: Request) -> T:
        """Do a job with an engine. If that dies or hangs, say so, and try once with another."""
        try:
            return self._attempt(job, request.stop)
        except (EngineDied, EngineTimeout) as error:
            request.notify(f"The engine was restarted, because {error}.")
            return self._attempt(job, request.stop)

    def close(self) -> None:
        for engine in self._running.copy():
            self._discard(engine)

    def _attempt(self, job: Callable[[EngineProcess], T], stop: threading.Event) -> T:
        with self._slots:
            engine = self._take(stop)
            try:
                with _stopping(engine, stop):
                    return job(engine)
            finally:
                if engine.alive and len(self._idle) < _KEPT_IDLE:
                    self._idle.append(engine)
                else:
                    self._discard(engine)

    def _take(self, stop: threading.Event) -> EngineProcess:
        # Engines start one at a time, or each page opened during a compilation would start one.
        with self._taking:
            if stop.is_set():
                raise Cancelled
            while self._idle:
                if (engine := self._idle.pop()).alive:
                    return engine
                self._discard(engine)
            engine = EngineProcess(self.command, startup_timeout=_STARTUP_SECONDS)
            self._running.add(engine)
            return engine

    def _discard(self, engine: EngineProcess) -> None:
        self._running.discard(engine)
        engine.close()


@contextlib.contextmanager
def _stopping(engine: EngineProcess, stop: threading.Event) -> Iterator[None]:
    """Pass `stop` on to the engine. It is repeated, since it may come just before a `go`."""
    over = threading.Event()

    def repeat_stop() -> None:
        while not over.wait(_REPEAT_STOP_SECONDS):
            if stop.is_set():
                engine.stop()

    watcher = threading.Thread(target=repeat_stop, name="stop watcher", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        over.set()
        watcher.join()
