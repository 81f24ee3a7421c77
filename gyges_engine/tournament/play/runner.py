"""Running a match: hand out the games that are missing, and keep the ones that come back."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TextIO, TypeVar

from gyges_engine.jobs import Pool, open_pool
from gyges_engine.jobs.errors import writing
from gyges_engine.tournament.config import Request
from gyges_engine.tournament.config.stored import BOOK
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play.arena import Arena, Profile, Reply
from gyges_engine.tournament.play.entry import resolve_settings
from gyges_engine.tournament.play.finished_game import FinishedGame
from gyges_engine.tournament.play.keeper import FILE_NAMES, Keeper, check_folder

T = TypeVar("T")

_MOST_REPEATS = 20
"""An SPRT with no end stops after this many repeated pairs in a row, or one for each opening."""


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
        check_folder(request.out)
        self._notify = notify
        self._traffic = _open_protocol_log(request, stack)
        held = stack.enter_context(ExitStack())  # The folder is let go once the workers have ended.
        self._pool = stack.enter_context(_open_arenas(request, notify))
        settings, openings = resolve_settings(request, self._inspect(request))
        if request.book and request.book.resolve() == (request.out / BOOK).resolve():
            openings = replace(openings, book=())  # The copy must not be written over its source.
        self._keeper = Keeper(request.out, settings, openings, held, notify)
        self.settings, self.tally = self._keeper.settings, self._keeper.tally
        self.folder = request.out

    def play(self) -> Iterator[FinishedGame]:
        """Yield each game once it is in the log, until none is missing or the SPRT ends."""
        if self._is_decided():
            return
        keeper, tally = self._keeper, self.tally
        most_repeats = max(_MOST_REPEATS, len(keeper.openings.positions))
        repeats_before = tally.repeated_pairs
        missing = keeper.played.missing(self.settings, keeper.openings)
        for game in map(self._unwrap, self._pool.map(Arena.play, missing)):
            keeper.append(game)
            if tally.add(game):
                repeats_before = tally.repeated_pairs
            yield game
            if self._is_decided():
                return
            if not self.settings.games and tally.repeated_pairs - repeats_before >= most_repeats:
                self._notify("The engines only repeat their games: the SPRT needs more openings.")
                return

    def _is_decided(self) -> bool:
        sprt = self.settings.sprt
        return sprt is not None and sprt.verdict(self.tally.pentanomial[0, 1]) is not None

    def _inspect(self, request: Request) -> list[Profile]:
        """The workers shake hands, because on a cluster only they need to have the engines."""
        replies = self._pool.map(Arena.inspect, enumerate(request.settings.engines))
        return sorted(map(self._unwrap, replies), key=lambda profile: profile.engine)

    def _unwrap(self, reply: Reply[T]) -> T:
        if self._traffic is not None:
            with writing(self._traffic.name):
                self._traffic.write(reply.traffic)
                self._traffic.flush()
        if isinstance(reply.value, MatchError):
            raise reply.value
        return reply.value


def _open_protocol_log(request: Request, stack: ExitStack) -> TextIO | None:
    if request.protocol_log is None:
        return None
    path = Path(request.protocol_log).expanduser().resolve()
    if path.parent == request.out.resolve() and path.name in FILE_NAMES:
        raise MatchError(f"the protocol log cannot be {path.name}, which holds the results")
    path.parent.mkdir(parents=True, exist_ok=True)
    log = path.open("a", encoding="utf-8", errors="backslashreplace")
    stack.callback(writing(path)(log.close))  # Closing repeats a write that failed.
    return log


def _open_arenas(
    request: Request, notify: Callable[[str], None]
) -> AbstractContextManager[Pool[Arena]]:
    arena = partial(
        Arena,
        startup_timeout=request.startup_timeout,
        keep_traffic=request.protocol_log is not None,
        results=request.out if request.scheduler is None else None,
    )
    return open_pool(
        arena, concurrency=request.concurrency, scheduler=request.scheduler, notify=notify
    )
