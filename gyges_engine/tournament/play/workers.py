"""The processes that run the engines, on this machine or on a cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TextIO, TypeVar

from gyges_engine.jobs import Journal, open_pool
from gyges_engine.jobs.errors import writing
from gyges_engine.tournament.config.request import Request
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play.arena import Arena, Profile, Reply

Task = TypeVar("Task")
T = TypeVar("T")


class Workers:
    """Each has an `Arena`. They end with `stack`."""

    def __init__(
        self,
        request: Request,
        stack: ExitStack,
        notify: Callable[[str], None],
        *,
        own_files: Iterable[str],
        is_watched: bool = False,
    ) -> None:
        """`own_files` are those that the caller keeps in its folder."""
        # A folder that cannot be used is refused before any engine is started.
        if request.out.exists() and not request.out.is_dir():
            raise MatchError(f"{request.out} is a file, and the results need a folder")
        Journal.check_free(request.out)
        self._engines = request.settings.engines
        self._traffic = _open_protocol_log(request, stack, own_files)
        arena = partial(
            Arena,
            startup_timeout=request.startup_timeout,
            keep_traffic=request.protocol_log is not None,
            results=request.out if is_watched and request.scheduler is None else None,
        )
        pool = open_pool(
            arena, concurrency=request.concurrency, scheduler=request.scheduler, notify=notify
        )
        self._pool = stack.enter_context(pool)

    def shake_hands(self) -> list[Profile]:
        """The workers do it, because on a cluster only they need to have the engines."""
        profiles = self.map(Arena.inspect, enumerate(self._engines))
        return sorted(profiles, key=lambda profile: profile.engine)

    def map(self, work: Callable[[Arena, Task], Reply[T]], tasks: Iterable[Task]) -> Iterator[T]:
        """The results in the order that they come. A task is drawn only when a worker is free."""
        for reply in self._pool.map(work, tasks):
            if self._traffic is not None:
                with writing(self._traffic.name):
                    self._traffic.write(reply.traffic)
                    self._traffic.flush()
            if isinstance(reply.value, MatchError):
                raise reply.value
            yield reply.value


def _open_protocol_log(request: Request, stack: ExitStack, taken: Iterable[str]) -> TextIO | None:
    if request.protocol_log is None:
        return None
    path = Path(request.protocol_log).resolve()
    if path.parent == request.out.resolve() and path.name in taken:
        raise MatchError(f"the protocol log cannot be {path.name}, which holds the results")
    path.parent.mkdir(parents=True, exist_ok=True)
    log = path.open("a", encoding="utf-8", errors="backslashreplace")
    stack.callback(writing(path)(log.close))  # Closing repeats a write that failed.
    return log
