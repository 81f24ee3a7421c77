"""`games.pgn`: the log's games in the form that other tools read."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from gyges_engine.game import Position
from gyges_engine.records.pgn_writer import format_game
from gyges_engine.tournament.config.settings import Budget, Settings
from gyges_engine.tournament.play.finished_game import FinishedGame, Ply

FILE_NAME = "games.pgn"


class PgnFile:
    """Each run writes the file afresh from the log, so a kill cannot leave the two at odds."""

    def __init__(self, folder: Path, settings: Settings, games: Iterable[FinishedGame]) -> None:
        self._settings = settings
        draft = folder / f"{FILE_NAME}.new"
        with draft.open("wb") as file:
            file.writelines(_encode(game, settings) for game in games)
        self._file = draft.replace(folder / FILE_NAME).open("ab")

    def append(self, game: FinishedGame) -> None:
        self._file.write(_encode(game, self._settings))
        self._file.flush()

    def close(self) -> None:
        self._file.close()


def _encode(game: FinishedGame, settings: Settings) -> bytes:
    south, north = settings.engines[game.south], settings.engines[game.north]
    tags = {
        "Event": "gyges match",
        "Date": game.started[:10].replace("-", "."),
        "Round": str(game.number),
        "White": south.name,
        "Black": north.name,
        "Result": game.result,
        "Termination": game.termination,
        "PlyCount": str(len(game.plies)),
        "Seed": str(settings.seed),
    }
    if game.reason:
        tags["TerminationDetails"] = game.reason
    if south.limits == north.limits:
        tags["TimeControl"] = _time_control(south.limits)
    else:
        tags["WhiteTimeControl"] = _time_control(south.limits)
        tags["BlackTimeControl"] = _time_control(north.limits)
    moves = ((ply.move, _comment(ply)) for ply in game.plies)
    return format_game(Position.parse(game.opening, settings.rules), moves, tags).encode("utf-8")


def _time_control(limits: Budget) -> str:
    if limits.tc is not None:
        return str(limits.tc)
    return "-" if limits.movetime is None else f"{limits.movetime:g}/move"


def _comment(ply: Ply) -> str:
    """As in `+0.41/5 0.120s`. `+M5` is a win in five plies."""
    time = f"{ply.seconds:.3f}s"
    if ply.win is not None:
        score = f"{'+' if ply.win > 0 else '-'}M{abs(ply.win)}"
    elif ply.cp is not None:
        score = f"{ply.cp / 100:+.2f}"
    else:
        return time
    return f"{score}/{ply.depth or 0} {time}"
