"""Running a match: hand out the games that are missing, and keep the ones that come back."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO, TypeVar

from gyges_engine.jobs import Journal, NumberSet, Pool, open_pool
from gyges_engine.jobs.errors import writing
from gyges_engine.tournament.config import Request
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play import pgn_file
from gyges_engine.tournament.play.arena import Arena, Profile, Reply
from gyges_engine.tournament.play.entry import resolve_settings
from gyges_engine.tournament.play.finished_game import FinishedGame
from gyges_engine.tournament.play.results import LOG, Results
from gyges_engine.tournament.play.schedule import schedule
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
        if folder is not None:
            _check_folder(folder)
        seed = _choose_seed(request, folder)
        self._traffic = _open_protocol_log(request, folder, stack)
        self._pool = _open_arenas(request, stack, notify)
        self.settings, self._openings = resolve_settings(request, self._inspect(request), seed)
        self.tally = Tally(self.settings)
        self._finished = NumberSet()
        self._files: tuple[Journal, pgn_file.PgnFile] | None = None
        if folder is not None:
            journal = stack.enter_context(closing(Journal(folder, LOG, self.settings.to_json())))
            results = Results(folder)
            for game in results.games():
                self._count(game)
            pgn = stack.enter_context(closing(pgn_file.PgnFile(results, notify)))
            self._files = journal, pgn

    def play(self) -> Iterator[FinishedGame]:
        """Yield each game once it is safely kept, until none is missing or the SPRT decides."""
        if self._is_decided():
            return
        fixtures = schedule(self.settings, self._openings)
        missing = (fixture for fixture in fixtures if fixture.number not in self._finished)
        for reply in self._pool.map(Arena.play, missing):
            game = self._unwrap(reply)
            if self._files is not None:
                journal, pgn = self._files
                journal.append(game.to_json())
                pgn.append(game)
            yield self._count(game)
            if self._is_decided():
                return

    def _count(self, game: FinishedGame) -> FinishedGame:
        self._finished.add(game.number)
        self.tally.add(game)
        return game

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


def _check_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise MatchError(f"{folder} is a file, and the results need a folder")
    if (folder / pgn_file.FILE_NAME).exists() and not (folder / LOG.file_name).exists():
        raise MatchError(
            f"{folder} holds a {pgn_file.FILE_NAME} and no {LOG.file_name}: "
            "choose another folder, or those games would be overwritten"
        )
    Journal.check_free(folder)


def _choose_seed(request: Request, folder: Path | None) -> int:
    if request.seed is not None:
        return request.seed
    if folder is not None and (folder / LOG.file_name).exists():
        return Results(folder).settings.seed
    return secrets.randbelow(_SEEDS)


def _open_protocol_log(request: Request, folder: Path | None, stack: ExitStack) -> TextIO | None:
    if request.protocol_log is None:
        return None
    path = Path(request.protocol_log).expanduser().resolve()
    if (
        folder
        and path.parent == folder.resolve()
        and path.name in (LOG.file_name, pgn_file.FILE_NAME)
    ):
        raise MatchError(f"the protocol log cannot be {path.name}, which holds the results")
    path.parent.mkdir(parents=True, exist_ok=True)
    log = path.open("a", encoding="utf-8", errors="backslashreplace")
    stack.callback(writing(path)(log.close))  # Closing repeats a write that failed.
    return log


def _open_arenas(request: Request, stack: ExitStack, notify: Callable[[str], None]) -> Pool[Arena]:
    keep_traffic = request.protocol_log is not None
    arena = partial(Arena, startup_timeout=request.startup_timeout, keep_traffic=keep_traffic)
    pool = open_pool(
        arena, concurrency=request.concurrency, scheduler=request.scheduler, notify=notify
    )
    return stack.enter_context(pool)
