"""A runner's use of its results folder: what was played there, and the files that it adds to."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from gyges_engine import textfile
from gyges_engine.jobs import Journal
from gyges_engine.tournament.config.openings import Openings
from gyges_engine.tournament.config.settings import VARIED, Settings
from gyges_engine.tournament.config.stored import BOOK, GROWN, LOG, Stored, check_growth
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play import live, pgn_file
from gyges_engine.tournament.play.finished_game import FinishedGame
from gyges_engine.tournament.play.results import Results
from gyges_engine.tournament.play.schedule import Played
from gyges_engine.tournament.play.tally import Tally

FILE_NAMES = (LOG.file_name, GROWN.file_name, BOOK, pgn_file.FILE_NAME, live.FOLDER)


def check_folder(folder: Path) -> None:
    """Refuse a folder that cannot be used, before any engine is started."""
    if folder.exists() and not folder.is_dir():
        raise MatchError(f"{folder} is a file, and the results need a folder")
    if (folder / pgn_file.FILE_NAME).exists() and not (folder / LOG.file_name).exists():
        raise MatchError(
            f"{folder} holds a {pgn_file.FILE_NAME} and no {LOG.file_name}: "
            "choose another folder, or those games would be overwritten"
        )
    Journal.check_free(folder)


class Keeper:
    """Begins, resumes or grows the match in `folder`, and holds the folder until `stack` ends."""

    def __init__(
        self,
        folder: Path,
        settings: Settings,
        openings: Openings,
        stack: ExitStack,
        notify: Callable[[str], None],
    ) -> None:
        stored = Stored.read(folder)
        if stored is None:
            (folder / GROWN.file_name).unlink(missing_ok=True)  # Its log was deleted.
        header = settings.to_json() if stored is None else stored.header
        self._journal = stack.enter_context(closing(Journal(folder, LOG, header)))

        earlier = Results(folder)
        check_growth(folder, earlier.settings, settings, rounds=0)  # The games must fit the tally.
        self.played, self.tally = Played(), Tally(settings)
        # Varied openings depend on the network, which may have changed since the match began.
        is_recalled = openings.description == VARIED or openings.is_lost
        logged, lineup, retired_games = {}, set(settings.lineup), 0
        for game in earlier.games(self.played):
            self.tally.add(game)
            retired_games += not lineup >= {game.south, game.north}
            if is_recalled:
                logged[game.round - 1] = game.opening
        check_growth(folder, earlier.settings, settings, self.played.rounds)
        self.settings = settings = replace(settings, retired_games=retired_games)
        self.openings = replace(openings, logged=logged)
        if openings.is_lost:
            self.openings = self.openings.recovered(settings.games, folder)

        if openings.book:
            textfile.write_text(folder / BOOK, "".join(f"{line}\n" for line in openings.book))
        if settings != earlier.settings:
            GROWN.create(folder, settings.to_json())
        self._pgn = stack.enter_context(closing(pgn_file.PgnFile(Results(folder), notify)))
        stack.enter_context(live.broadcasting(folder))

    def append(self, game: FinishedGame) -> None:
        self._journal.append(game.to_json())
        self._pgn.append(game)
