"""Running a match: hand out the games that are missing, and keep the ones that come back."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO, TypeVar

from gyges_engine.jobs import Pool, open_pool
from gyges_engine.jobs.errors import writing
from gyges_engine.tournament.config import Request
from gyges_engine.tournament.config.settings import Settings
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play.arena import Arena, Profile, Reply
from gyges_engine.tournament.play.entry import resolve_settings
from gyges_engine.tournament.play.finished_game import FinishedGame
from gyges_engine.tournament.play.keeper import FILE_NAMES, Keeper, check_folder
from gyges_engine.tournament.play.schedule import Played
from gyges_engine.tournament.play.tally import Tally

T = TypeVar("T")

_SEEDS = 10**9


@contextmanager
def open_match(
    request: Request, notify: Callable[[str], None] = lambda message: None
) -> Iterator[Match]:
    """Start the engines and take the folder. Leaving the block abandons the games under way."""
    with ExitStack() as stack:
        yield Match(request, stack, notify)


class Match:
    """`tally` counts every finished game, those of earlier runs included."""

    def __init__(self, request: Request, stack: ExitStack, notify: Callable[[str], None]) -> None:
        folder = None if request.out is None else Path(request.out).expanduser()
        stored = None if folder is None else check_folder(folder)
        earlier = stored.current if stored else None
        self._traffic = _open_protocol_log(request, folder, stack)
        held = stack.enter_context(ExitStack())  # The folder is let go once the workers have ended.
        self._pool = _open_arenas(request, folder, stack, notify)
        self.settings, openings = resolve_settings(
            request, self._inspect(request), _choose_seed(request, earlier), earlier
        )
        self._keeper = None
        self.tally, played = Tally(self.settings), Played()
        if folder is not None:
            self._keeper = keeper = Keeper(folder, self.settings, openings, held, notify)
            self.tally, played, openings = keeper.tally, keeper.played, keeper.openings
        self._missing = played.missing(self.settings, openings)

    def play(self) -> Iterator[FinishedGame]:
        """Yield each game once it is safely kept, until none is missing or the SPRT decides."""
        if self._is_decided():
            return
        for reply in self._pool.map(Arena.play, self._missing):
            game = self._unwrap(reply)
            if self._keeper is not None:
                self._keeper.append(game)
            self.tally.add(game)
            yield game
            if self._is_decided():
                return

    def _is_decided(self) -> bool:
        sprt = self.settings.sprt
        return sprt is not None and sprt.verdict(self.tally.pentanomial[0, 1]) is not None

    def _inspect(self, request: Request) -> list[Profile]:
        """The workers shake hands, because on a cluster only they need to have the engines."""
        replies = self._pool.map(Arena.inspect, enumerate(request.engines))
        return sorted(map(self._unwrap, replies), key=lambda profile: profile.engine)

    def _unwrap(self, reply: Reply[T]) -> T:
        if self._traffic is not None:
            with writing(self._traffic.name):
                self._traffic.write(reply.traffic)
                self._traffic.flush()
        if isinstance(reply.value, MatchError):
            raise reply.value
        return reply.value


def _choose_seed(request: Request, earlier: Settings | None) -> int:
    if request.seed is not None:
        return request.seed
    return earlier.seed if earlier else secrets.randbelow(_SEEDS)


def _open_protocol_log(request: Request, folder: Path | None, stack: ExitStack) -> TextIO | None:
    if request.protocol_log is None:
        return None
    path = Path(request.protocol_log).expanduser().resolve()
    if folder and path.parent == folder.resolve() and path.name in FILE_NAMES:
        raise MatchError(f"the protocol log cannot be {path.name}, which holds the results")
    path.parent.mkdir(parents=True, exist_ok=True)
    log = path.open("a", encoding="utf-8", errors="backslashreplace")
    stack.callback(writing(path)(log.close))  # Closing repeats a write that failed.
    return log


def _open_arenas(
    request: Request, folder: Path | None, stack: ExitStack, notify: Callable[[str], None]
) -> Pool[Arena]:
    arena = partial(
        Arena,
        startup_timeout=request.startup_timeout,
        keep_traffic=request.protocol_log is not None,
        results=folder if request.scheduler is None else None,
    )
    pool = open_pool(
        arena, concurrency=request.concurrency, scheduler=request.scheduler, notify=notify
    )
    return stack.enter_context(pool)
