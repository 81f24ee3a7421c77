"""The match of `gyges serve --watch`, as the page asks for it again and again."""

import threading
from contextlib import suppress
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import Annotated

from gyges_engine.errors import GygesError
from gyges_engine.game import Move, Position, Side
from gyges_engine.game.move import WrittenMove
from gyges_engine.game.position import advance
from gyges_engine.game.score import Score
from gyges_engine.tournament.config.settings import Settings
from gyges_engine.tournament.config.stored import LOG
from gyges_engine.tournament.play.finished_game import FinishedGame, Ply
from gyges_engine.tournament.play.live import LiveGame, live_games
from gyges_engine.tournament.report import tables
from gyges_engine.tournament.report.follower import Follower
from gyges_engine.validation import between
from gyges_engine.web.games import last_move
from gyges_engine.web.schema import Fields, Json
from gyges_engine.web.verdicts import write_score

_PAGE = 20
"""Finished games in one answer."""


class Watched(Fields):
    game: int | None = None
    """The number of the game to be given in full."""
    page: Annotated[int, between(0, 10**9, "a whole number")] = 0
    """Of the finished games, the latest first."""


class Watcher:
    """Shared by all tabs."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.Lock()
        self._follower: Follower | None = None

    def answer(self, question: Watched) -> Json | None:
        """None until a match has begun in the folder."""
        if not (self.folder / LOG.file_name).exists():
            return None
        with self._lock:
            # The live games first: one that ends meanwhile is then found in the log.
            live = live_games(self.folder)
            if self._follower is None or self._follower.is_outdated:
                self._follower = Follower(self.folder)
            self._follower.catch_up()
            return _describe(self._follower, live, question)


def _describe(match: Follower, live: list[LiveGame], question: Watched) -> Json:
    settings, names = match.settings, match.settings.names
    under_way = []
    for game in live:
        # A worker may have begun its next game while its file was read.
        with suppress(GygesError, IndexError):
            if game.number not in match.finished:
                under_way.append({**_in_full(game, settings), "frame": _frame(game, settings)})
    chosen = next((game for game in under_way if game["number"] == question.game), None)
    if question.game is not None and question.game in match.finished:
        ended = match.game(question.game)
        ending = {key: getattr(ended, key) for key in ("result", "termination", "reason")}
        chosen = {**_in_full(ended, settings), "ending": ending}
    first = question.page * _PAGE
    standings = match.standings()
    ranked = tables.ranked(standings["engines"])
    return {
        "rules": settings.rules,
        "played": len(match.finished),
        "planned": settings.total_games,
        "engines": [{**each, "rating": tables.interval(each["rating"]) or None} for each in ranked],
        "facts": [*tables.head_to_head(standings), *tables.remarks(standings)],
        "live": under_way,
        "finished": [
            {
                "number": game.number,
                "names": {"south": names[game.south], "north": names[game.north]},
                "result": game.result,
                "termination": game.termination,
                "plies": game.plies,
            }
            for game in islice(reversed(match.finished.values()), first, first + _PAGE)
        ],
        "hasOlder": first + _PAGE < len(match.finished),
        "game": chosen,
    }


def _in_full(game: FinishedGame | LiveGame, settings: Settings) -> Json:
    first = Position.parse(game.opening, settings.rules).turn
    moves = [ply.move for ply in game.plies]
    return {
        "number": game.number,
        "names": {"south": settings.names[game.south], "north": settings.names[game.north]},
        "line": {"start": game.opening, "rules": settings.rules, "moves": moves},
        "reports": [
            _report(ply, first.opponent if count % 2 else first)
            for count, ply in enumerate(game.plies)
        ],
    }


def _report(ply: Ply, mover: Side) -> Json:
    """What an engine said of its move. As everywhere in the page, the score is South's."""
    score = None
    if ply.win is not None or ply.cp is not None:
        score = write_score(Score(cp=ply.cp) if ply.win is None else Score(win=ply.win), mover)
    return {"side": mover.value, "score": score, "depth": ply.depth}


def _frame(game: LiveGame, settings: Settings) -> Json:
    """Enough to draw the latest position. The referee has already checked the moves."""
    position, last = Position.parse(game.opening, settings.rules), {}
    if moves := [Move.parse(ply.move) for ply in game.plies]:
        before = reduce(advance, moves[:-1], position)
        position, last = advance(before, moves[-1]), last_move(before, WrittenMove(moves[-1]))
    return {"cells": list(position.cells), "turn": position.turn.value, **last}
