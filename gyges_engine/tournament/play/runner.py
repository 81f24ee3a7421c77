"""Running a match: hand out the games that its folder lacks, and keep those that come back."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from gyges_engine.jobs import Journal
from gyges_engine.tournament.config.request import Request
from gyges_engine.tournament.config.settings import VARIED
from gyges_engine.tournament.config.stored import BOOK, GROWN, LOG, TUNING_LOG, check_comparable
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play import live, pgn_file
from gyges_engine.tournament.play.arena import Arena
from gyges_engine.tournament.play.entry import resolve_settings
from gyges_engine.tournament.play.finished_game import FinishedGame
from gyges_engine.tournament.play.results import Results
from gyges_engine.tournament.play.schedule import Played
from gyges_engine.tournament.play.tally import Tally
from gyges_engine.tournament.play.workers import Workers

_FILE_NAMES = (LOG.file_name, GROWN.file_name, BOOK, pgn_file.FILE_NAME, live.FOLDER)
_MOST_REPEATS = 20
"""An SPRT with no end stops after this many repeated pairs in a row, or one for each opening."""


class Match:
    """`tally` counts every finished game, those of earlier runs included."""

    def __init__(self, request: Request, stack: ExitStack, notify: Callable[[str], None]) -> None:
        self.folder, self._notify = request.out, notify
        _check_folder(self.folder)
        held = stack.enter_context(ExitStack())  # The folder is let go once the workers have ended.
        self._workers = Workers(request, stack, notify, own_files=_FILE_NAMES, is_watched=True)
        self.settings, self._openings = resolve_settings(request, self._workers.shake_hands())
        self._take_folder(held, request.book)

    def play(self) -> Iterator[FinishedGame]:
        """Yield each game once it is in the log, until none is missing or the SPRT ends."""
        if self._is_decided():
            return
        tally = self.tally
        most_repeats = max(_MOST_REPEATS, len(self._openings.positions))
        repeats_before = tally.repeated_pairs
        missing = self._played.missing(self.settings, self._openings)
        for game in self._workers.map(Arena.play, missing):
            self._journal.append(vars(game))
            self._pgn.append(game)
            if tally.add(game):
                repeats_before = tally.repeated_pairs
            yield game
            if self._is_decided():
                return
            if not self.settings.games and tally.repeated_pairs - repeats_before >= most_repeats:
                self._notify("The engines only repeat their games: the SPRT needs more openings.")
                return

    def _take_folder(self, stack: ExitStack, book: Path | None) -> None:
        """Begin, resume or grow the match in the folder, and hold that until `stack` ends."""
        header = LOG.settings(self.folder)
        if header is None:
            header = asdict(self.settings)
            (self.folder / GROWN.file_name).unlink(missing_ok=True)  # Its log was deleted.
        self._journal = stack.enter_context(closing(Journal(self.folder, LOG, header)))
        earlier = Results(self.folder)
        self._resume(earlier)
        self._openings.keep_copy(book, self.folder / BOOK)
        if self.settings != earlier.settings:
            GROWN.create(self.folder, asdict(self.settings))
        pgn = pgn_file.PgnFile(Results(self.folder), self._notify)
        self._pgn = stack.enter_context(closing(pgn))
        stack.enter_context(live.broadcasting(self.folder))

    def _resume(self, earlier: Results) -> None:
        """Count the games of earlier runs. Refuse settings that would not include them all."""
        settings, openings = self.settings, self._openings
        check_comparable(self.folder, earlier.settings, settings)
        self._played, self.tally = Played(), Tally(settings)
        # Varied openings depend on the network, which may have changed since the match began.
        is_recalled = openings.description == VARIED or openings.is_lost
        lineup, retired_games = set(settings.lineup), 0
        for game in earlier.games(self._played):
            self.tally.add(game)
            retired_games += not lineup >= {game.south, game.north}
            if is_recalled:
                openings.logged[game.round - 1] = game.opening
        least = max(earlier.settings.games or 0, 2 * self._played.rounds)
        if settings.games is not None and settings.games < least:
            raise MatchError(
                f"{self.folder} holds a run with other settings (games was {least}, now "
                f"{settings.games}): a match can only grow"
            )
        self.settings = replace(settings, retired_games=retired_games)
        if openings.is_lost:
            self._openings = openings.recovered(settings.games, self.folder)

    def _is_decided(self) -> bool:
        sprt = self.settings.sprt
        return sprt is not None and sprt.verdict(self.tally.pentanomial[0, 1]) is not None


@contextmanager
def open_match(
    request: Request, notify: Callable[[str], None] = lambda message: None
) -> Iterator[Match]:
    """Start the engines and take the folder. Leaving the block abandons the games under way."""
    with ExitStack() as stack:
        yield Match(request, stack, notify)


def _check_folder(folder: Path) -> None:
    if (folder / LOG.file_name).exists():
        return
    if (folder / TUNING_LOG).exists():
        raise MatchError(f"{folder} holds a tuning: choose another folder")
    if (folder / pgn_file.FILE_NAME).exists():
        raise MatchError(
            f"{folder} holds a {pgn_file.FILE_NAME} and no {LOG.file_name}: "
            "choose another folder, or those games would be overwritten"
        )
