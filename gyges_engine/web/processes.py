"""The engines of `gyges serve --engine`: processes, which are replaced when they die."""

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from gyges_engine.engine.skill import FULL_SKILL
from gyges_engine.engine.steps import Pausing
from gyges_engine.kernel import api
from gyges_engine.protocol import EngineDied, EngineProcess, EngineTimeout
from gyges_engine.web.engines import KEPT_IDLE, AnyEngine, Cancelled, Request
from gyges_engine.web.limits import MAX_TABS
from gyges_engine.web.searches import set_contempt, set_level

T = TypeVar("T")

_STARTUP_SECONDS = 600
"""The engine may have to compile first, on a slow machine."""
_REPEAT_STOP_SECONDS = 0.05


class Processes:
    """A pool of processes of one command. No page can choose the command."""

    parts: tuple[api.Part, ...] = ("rules",)

    def __init__(self, command: str | Sequence[str]) -> None:
        self._command = command
        self._idle: list[EngineProcess] = []
        self._running: set[EngineProcess] = set()
        self._taking = threading.Lock()
        self._slots = threading.Semaphore(MAX_TABS)

    def run(self, job: Callable[[AnyEngine], Pausing[T]], request: Request) -> Pausing[T]:
        """If the engine dies or hangs, say so, and try once with another."""
        try:
            return (yield from self._attempt(job, request.stop))
        except (EngineDied, EngineTimeout) as error:
            request.notify(f"The engine was restarted, because {error}.")
            return (yield from self._attempt(job, request.stop))

    def close(self) -> None:
        for engine in self._running.copy():
            self._discard(engine)

    def _attempt(self, job: Callable[[AnyEngine], Pausing[T]], stop: threading.Event) -> Pausing[T]:
        with self._slots:
            engine = self._take(stop)
            try:
                with _stopping(engine, stop):
                    set_level(engine, FULL_SKILL)
                    set_contempt(engine, 0)
                    return (yield from job(engine))
            finally:
                if engine.alive and len(self._idle) < KEPT_IDLE:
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
            engine = EngineProcess(self._command, startup_timeout=_STARTUP_SECONDS)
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
