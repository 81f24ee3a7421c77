"""Reading a results folder. A runner may be writing to it meanwhile."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gyges_engine.jobs import LogFormat, NumberSet
from gyges_engine.tournament.config.settings import Settings
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play.finished_game import HALF_POINTS, FinishedGame
from gyges_engine.tournament.play.tally import Tally
from gyges_engine.validation import validate

LOG = LogFormat(file_name="games.jsonl", name="gyges match", version=1)


class Results:
    """The settings and games of the match in `folder`. Raises a GygesError if there is none."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        stored = LOG.settings(folder)
        if stored is None:
            raise MatchError(f"{folder} holds no match: there is no {LOG.file_name} in it")
        with self._reading("the settings"):
            self.settings = validate(Settings, stored)
            names = self.settings.names
            if len(set(names)) < max(2, len(names)):
                raise ValueError("a match has two or more engines, each with its own name")

    def games(self) -> Iterator[FinishedGame]:
        """The games in the order that they finished, read from the disk as they are asked for."""
        seen = NumberSet()
        pairings = self.settings.pairings
        for count, record in enumerate(LOG.records(self.folder), 1):
            with self._reading(f"record {count}"):
                game = validate(FinishedGame, record)
                if game.number < 1:
                    raise ValueError(f"there is no game {game.number}")
                if game.number in seen:
                    raise ValueError(f"game {game.number} is there twice")
                if {game.south, game.north} != set(pairings[(game.pair - 1) % len(pairings)]):
                    raise ValueError(f"game {game.number} has the wrong players")
                if game.result not in HALF_POINTS:
                    raise ValueError(f"game {game.number} has no result")
                seen.add(game.number)
            yield game

    def tally(self) -> Tally:
        return Tally(self.settings, self.games())

    @contextmanager
    def _reading(self, part: str) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            path = self.folder / LOG.file_name
            raise MatchError(f"{path} is damaged in {part}: {error}") from error
