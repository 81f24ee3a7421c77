"""Keeping up with a results folder while a runner writes to it. Nothing here writes or locks."""

from pathlib import Path
from typing import NamedTuple

from gyges_engine.jobs import JsonObject
from gyges_engine.tournament.config.stored import LOG
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play.finished_game import FinishedGame
from gyges_engine.tournament.play.results import Results
from gyges_engine.tournament.play.schedule import Played
from gyges_engine.tournament.play.tally import Tally
from gyges_engine.tournament.report.standings import summarize


class Heading(NamedTuple):
    """A finished game without its moves, and where in the log those are."""

    number: int
    south: int
    north: int
    result: str
    termination: str
    plies: int
    offset: int


class Follower:
    """Reads each game once. Raises a GygesError if `folder` holds no readable match."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._results = Results(folder)
        self.settings = self._results.settings
        self.finished: dict[int, Heading] = {}
        """The games by number, in the order that they finished."""
        self._played, self._tally = Played(), Tally(self.settings)
        self._offset = 0
        self._standings: JsonObject | None = None

    @property
    def is_outdated(self) -> bool:
        """Whether the match has grown, or another has taken its place."""
        if Results(self._folder).settings != self.settings:
            return True
        try:
            last = next(reversed(self.finished.values()), None)
            return last is not None and _heading(self.game(last.number), last.offset) != last
        except ValueError:
            return True

    def catch_up(self) -> None:
        for end, record in LOG.records_from(self._folder, self._offset):
            game = self._results.parse(record, len(self.finished) + 1, self._played)
            self._tally.add(game)
            self.finished[game.number] = _heading(game, self._offset)
            self._offset, self._standings = end, None

    def standings(self) -> JsonObject:
        self._standings = self._standings or summarize(self.settings, self._tally)
        return self._standings

    def game(self, number: int) -> FinishedGame:
        """Read one of the `finished` games from the disk, with its moves."""
        for _, record in LOG.records_from(self._folder, self.finished[number].offset):
            return self._results.parse(record, number, Played())
        raise MatchError(f"{self._folder} no longer holds game {number}")


def _heading(game: FinishedGame, offset: int) -> Heading:
    players = game.south, game.north
    return Heading(game.number, *players, game.result, game.termination, len(game.plies), offset)
