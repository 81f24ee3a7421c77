"""The dialect of the Helios engine, for the clients that were written for it.

GygesUI reads what follows `info` in pairs and crashes on an odd count, so every `info` line here
has an even one.
"""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from gyges_engine.engine import Analysis, Limit, Line, Score
from gyges_engine.errors import GygesError, InvalidPositionError, quoted
from gyges_engine.game import Move, Position, Rules, Side
from gyges_engine.game.board import SQUARES
from gyges_engine.limits import MAX_DEPTH, MAX_THREADS
from gyges_engine.protocol.server import values
from gyges_engine.protocol.server.dialect import Dialect, Words
from gyges_engine.protocol.server.running import FALLBACK_SECONDS, SearchRequest
from gyges_engine.protocol.server.session import Session

_HELP = """\
setpos data DIGITS | start | bench | test | draw
setoption maxPly N | maxTime SECONDS | maxNodes N | threads N | randomize true|false
go | stop        search within those limits | answer now
showpos | eval   show the board | its static evaluation
position ...     change to the native dialect
quit"""

_NAMED_BOARDS = {
    "start": "standard",
    "bench": "202110/000330/000000/000200/000100/030123",
    "test": "002130/300300/021100/002000/000200/030100",
    "draw": "303030/222211/000001/130000/000000/000000",
}
_BOARD = re.compile(r"(?P<squares>[0-9]{36})(?P<goals>[0-9]{2})?")
_GOALS = {Side.SOUTH: 37, Side.NORTH: 36}
_WIN = 100_000_000

# GygesUI says "no limit" with `maxPly 99` and `maxTime 3600`, and gyges-tools with `maxNodes 0`.
_ENDLESS_SECONDS = 3600

_LIMITS = ("maxPly", "maxTime", "maxNodes")
_OPTIONS = {
    values.option_key(name): name
    for name in (*_LIMITS, "threads", "randomize", "nn", "weightsPath")
}

_RANDOM_LINES = 4
_RANDOM_MARGIN_CP = 15


class Helios(Dialect):
    default_rules = Rules.HELIOS
    position_command = "setpos"
    no_move = "bestmove null score 0 time 0.000"
    help_text = _HELP

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._depth: int | None = None
        self._time: float | None = None
        self._nodes: int | None = None
        self._own_threads: int | None = None
        self._randomize = False
        self._unreadable: set[str] = set()
        """The options whose last value could not be read."""

    def is_selected_by(self, command: str, words: Words) -> bool:
        if command == "setoption":
            return bool(words) and values.option_key(words[0]) in _OPTIONS
        return command == self.position_command

    @property
    def _threads(self) -> int:
        return self._own_threads or super()._threads

    @property
    def _option_names(self) -> list[str]:
        return [*_OPTIONS.values(), *super()._option_names]

    def _inform(self, text: str) -> None:
        self._send(f"info string {'_'.join(text.split())}")

    def _score_text(self, score: Score) -> str:
        return str(_score_number(score))

    def _setoption(self, words: Words) -> None:
        if not self.is_selected_by("setoption", words):
            super()._setoption(words)
            return
        name, text = _OPTIONS[values.option_key(words[0])], " ".join(words[1:])
        self._unreadable.add(name)
        match name:
            case "maxPly":
                depth = values.clamped(name, text, 0)
                self._depth = depth if 0 < depth <= MAX_DEPTH else None
            case "maxTime":
                self._time = values.seconds(name, text)
            case "maxNodes":
                nodes = values.clamped(name, text, 0)
                self._nodes = nodes if 0 < nodes < values.LARGEST else None
            case "threads":
                count = values.integer(name, text, 1, MAX_THREADS)
                self._between_searches(lambda: self._set_threads(count))
            case "randomize":
                self._randomize = values.boolean(name, text)
            case _:
                self._inform(f"{name} is ignored: this engine has its own evaluation")
        self._unreadable.remove(name)

    def _set_threads(self, count: int) -> None:
        self._session.reserve_threads(count)
        self._own_threads = count

    def _position(self, words: Words) -> None:
        kind = words[0].lower() if words else ""
        if kind == "data":
            board = _checked_board("".join(words[1:]))
        elif kind in _NAMED_BOARDS:
            board = _NAMED_BOARDS[kind]
        else:
            raise GygesError("expected: setpos data DIGITS|start|bench|test|draw")
        self._session.history.describe(board)
        self._session.inferred.follow(self._session.game().position)

    def _go(self, words: Words) -> None:
        if words:
            self._inform(f"error: go ignores {quoted(' '.join(words))}; set limits with setoption")
        session = self._session
        session.finish()
        game = session.game()
        if game.position.in_setup:
            raise InvalidPositionError("the Helios dialect has no set-up phase")
        mover = game.position.turn
        if not game.moves:
            game = session.inferred.game_at(game.position) or game
        time = self._time
        has_time = time is not None and time < _ENDLESS_SECONDS
        if not has_time and not self._unreadable.isdisjoint(_LIMITS):
            time, has_time = FALLBACK_SECONDS, True
        request = SearchRequest(
            limit=Limit(time=time, depth=self._depth, nodes=self._nodes),
            open_ended=not (has_time or self._depth or self._nodes),
            multipv=_RANDOM_LINES if self._randomize else 1,
        )
        reporter = _Reporter(session, game.position, mover)
        self._search(game, request, reporter.progress, reporter.answer)


def _checked_board(text: str) -> str:
    board = _BOARD.fullmatch(text.replace("/", ""))
    if board is None:
        raise InvalidPositionError(f"a board is 36 or 38 digits, not {quoted(text)}")
    if board["goals"] not in (None, "00"):
        raise InvalidPositionError("a piece is in a goal, so the game is over")
    return board["squares"]


def _score_number(score: Score) -> int:
    if score.win is None:
        return score.cp or 0
    return (_WIN if score.win > 0 else -_WIN) - score.win


def near_best(lines: Sequence[Line]) -> Sequence[Line]:
    """The lines that `randomize` may play. With a proven score, that is only the best."""
    best = lines[0].score.cp
    if best is None:
        return lines[:1]
    floor = best - _RANDOM_MARGIN_CP
    return [line for line in lines if line.score.cp is not None and line.score.cp >= floor]


@dataclass(frozen=True)
class _Reporter:
    session: Session
    root: Position
    """What the engine searches: the client's board, turned round if `mover` is not to move."""
    mover: Side
    """The side to move on the client's board."""

    def progress(self, analysis: Analysis) -> None:
        self._report(analysis, analysis.lines[0])

    def answer(self, analysis: Analysis, reported: Analysis) -> None:
        if analysis.best_move is None:
            self.session.send(Helios.no_move)
            return
        lines = analysis.lines  # Without `randomize` there is only one.
        if self.session.engine.contempt:  # A draw's score does not show what that makes of it.
            lines = tuple(line for line in lines if line.repeats == lines[0].repeats)
        line = random.choice(near_best(lines))
        self.session.inferred.note_answer(self.root, line.pv[0])
        if line.bound and reported.score:  # This dialect cannot say that a score is a bound.
            line = replace(line, score=reported.score, bound=None)
        if line not in reported.lines[:1]:
            self._report(analysis, line)
        self.session.send(f"{self._choice(line)} time {analysis.time:.3f}")

    def _report(self, analysis: Analysis, line: Line) -> None:
        pv = [self._move_text(move, ply) for ply, move in enumerate(line.pv)]
        if len(pv) % 2 == 0:  # With the word `pv`, the count of words must be even.
            pv.pop()
        self.session.send(
            f"info ply {analysis.depth} {self._choice(line)} nodes {analysis.nodes}"
            f" nps {analysis.nps} time {analysis.time:.3f} pv {' '.join(pv)}"
        )

    def _choice(self, line: Line) -> str:
        return f"bestmove {self._move_text(line.pv[0], 0)} score {_score_number(line.score)}"

    def _move_text(self, move: Move, ply: int) -> str:
        is_turned = self.root.turn is not self.mover
        squares = [move.start] if move.is_goal else [move.start, move.landing, move.drop]
        numbers = [SQUARES - 1 - s if is_turned else s for s in squares if s is not None]
        if move.is_goal:
            numbers.append(_GOALS[self.mover.opponent if ply % 2 else self.mover])
        return "|".join(map(str, numbers))
