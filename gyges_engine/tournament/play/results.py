"""Reading a results folder. A runner may be writing to it meanwhile."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from gyges_engine.jobs import JsonObject
from gyges_engine.tournament.config.stored import LOG, read_settings, reading
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play.finished_game import HALF_POINTS, FinishedGame
from gyges_engine.tournament.play.schedule import Played
from gyges_engine.validation import validate


class Results:
    """The settings and games of the match in `folder`. Raises a GygesError if there is none."""

    def __init__(self, folder: Path) -> None:
        stored = read_settings(folder)
        if not stored:
            raise MatchError(f"{folder} holds no match: there is no {LOG.file_name} in it")
        self.folder = folder
        self.settings = stored[-1]
        self._pairings = set(self.settings.pairings)
        self._first_pairings = stored[0].pairings

    def games(self, played: Played | None = None) -> Iterator[FinishedGame]:
        """The games in the order that they finished, read from the disk as they are asked for.

        Each is added to `played`.
        """
        played = played or Played()
        for count, record in enumerate(LOG.records(self.folder), 1):
            yield self.parse(record, count, played)

    def parse(self, record: JsonObject, count: int, played: Played) -> FinishedGame:
        """The log's record number `count`, checked against those in `played` and added to them."""
        with reading(self.folder / LOG.file_name, f"record {count}"):
            game = validate(FinishedGame, record)
            seats = min(game.south, game.north), max(game.south, game.north)
            is_scheduled = seats in self._pairings
            if "round" not in record:  # The first release logged none: the number implies it.
                rounds_before, pairing = divmod(game.pair - 1, len(self._first_pairings))
                game = replace(game, round=rounds_before + 1)
                is_scheduled = seats == self._first_pairings[pairing]
            if min(game.number, game.round) < 1:
                raise ValueError(f"there is no game {game.number} in round {game.round}")
            if not is_scheduled:
                raise ValueError(f"game {game.number} has the wrong players")
            if game.result not in HALF_POINTS:
                raise ValueError(f"game {game.number} has no result")
            played.add(game)
        return game
