"""`games.pgn`: the log's games in the form that other tools read."""

import math
import re
from collections.abc import Callable

from gyges_engine import textfile
from gyges_engine.errors import FileError
from gyges_engine.game import Position
from gyges_engine.records.pgn_writer import format_game
from gyges_engine.tournament.config.settings import Budget, Settings
from gyges_engine.tournament.play.finished_game import FinishedGame, Ply
from gyges_engine.tournament.play.results import Results

FILE_NAME = "games.pgn"
EVENT = "gyges match"

_COMMENT = re.compile(
    r"(?:(?:(?P<win>[+-]M[0-9]{1,6})|(?P<pawns>[+-]?[0-9]{1,9}\.[0-9]+))/(?P<depth>[0-9]{1,6}),? )?"
    r"(?P<seconds>[0-9]{1,9}(?:\.[0-9]+)?)s\b"
)


class PgnFile:
    """Each run writes the file afresh from the log, so the two agree even after a kill.

    The log holds every game, so a failure to write this copy does not stop the match. On Windows,
    the file cannot be replaced while another program has it open.
    """

    def __init__(self, results: Results, notify: Callable[[str], None]) -> None:
        self._results, self._notify = results, notify
        self._path = results.folder / FILE_NAME
        self._is_behind = False
        try:
            self._rewrite()
        except FileError as error:
            self._postpone(str(error))

    def append(self, game: FinishedGame) -> None:
        """Add a game that has been logged."""
        if self._is_behind:
            return
        try:
            with self._path.open("ab") as file:
                file.write(_encode(game, self._results.settings))
        except OSError as error:
            self._postpone(f"cannot write {self._path}: {error.strerror}")

    def close(self) -> None:
        if self._is_behind:
            try:
                self._rewrite()
            except FileError as error:
                self._notify(f"{error}. No game is lost: resuming the match writes it again.")

    def _rewrite(self) -> None:
        with textfile.replacing(self._path) as file:
            file.writelines(_encode(game, self._results.settings) for game in self._results.games())

    def _postpone(self, failure: str) -> None:
        self._is_behind = True
        self._notify(
            f"{failure}. The match goes on, and writes the file when it ends: "
            "close any program that has it open."
        )


def _encode(game: FinishedGame, settings: Settings) -> bytes:
    south, north = settings.engines[game.south], settings.engines[game.north]
    tags = {
        "Event": EVENT,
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
    controls = time_control(south.limits), time_control(north.limits)
    if controls[0] == controls[1]:
        tags["TimeControl"] = controls[0]
    else:
        tags["WhiteTimeControl"], tags["BlackTimeControl"] = controls
    if game.id:
        tags["GameId"] = game.id
        for colour, engine in ("White", south), ("Black", north):
            tags[f"{colour}Engine"] = engine.description
            if engine.identity:
                tags[f"{colour}Identity"] = engine.identity
    moves = ((ply.move, ply_comment(ply)) for ply in game.plies)
    return format_game(Position.parse(game.opening, settings.rules), moves, tags).encode("utf-8")


def time_control(limits: Budget) -> str:
    """The value of a `TimeControl` tag."""
    if limits.tc is not None:
        return str(limits.tc)
    return "-" if limits.movetime is None else f"{limits.movetime:g}/move"


def ply_comment(ply: Ply) -> str:
    """As in `+0.41/5 0.120s`. `+M5` is a win in five plies."""
    time = "" if math.isnan(ply.seconds) else f"{ply.seconds:.3f}s"
    if ply.win is not None:
        score = f"{'+' if ply.win > 0 else '-'}M{abs(ply.win)}"
    elif ply.cp is not None:
        score = f"{ply.cp / 100:+.2f}"
    else:
        return time
    return f"{score}/{ply.depth or 0} {time}"


def read_ply(move: str, comment: str) -> Ply:
    """The inverse of `ply_comment`, whose form cutechess and fastchess write too."""
    found = _COMMENT.match(comment)
    if found is None:
        return Ply(move, math.nan)
    return Ply(
        move,
        float(found["seconds"]),
        cp=round(100 * float(found["pawns"])) if found["pawns"] else None,
        win=int(found["win"].replace("M", "")) if found["win"] else None,
        depth=int(found["depth"] or 0) or None,
    )
