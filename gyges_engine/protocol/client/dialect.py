"""What the client needs to know of a dialect, and the parsing that all dialects share."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from gyges_engine.engine import Limit, Score
from gyges_engine.errors import GygesError
from gyges_engine.game import Game, Move, Position
from gyges_engine.game.score import Bound
from gyges_engine.protocol.client.handshake import EngineOption

Words = Sequence[str]

_THOUSANDTHS = re.compile("[0-9]{1,4}")


@dataclass(frozen=True, kw_only=True)
class Info:
    """One scored `info` line. What the engine left out is None; `time` is in seconds."""

    score: Score
    multipv: int = 1
    pv: tuple[Move, ...] = ()
    """The engine's line, as far as it is legal."""
    depth: int | None = None
    seldepth: int | None = None
    nodes: int | None = None
    nps: int | None = None
    hashfull: int | None = None
    time: float | None = None
    bound: Bound | None = None
    """None if the score is exact; else the true score is at least ("lower") or at most this."""
    wdl: tuple[int, int, int] | None = None
    """The mover's chances to win, draw and lose, in thousandths. A bound has none."""


def fields_of(line: str) -> list[str]:
    """The words of a reply, less the free text that follows `string`."""
    words = line.split()
    return words[: words.index("string")] if "string" in words else words


def pv_of(words: Words) -> Words:
    return words[words.index("pv") + 1 :] if "pv" in words else ()


def number_after(words: Words, key: str) -> float | None:
    try:
        number = float(words[words.index(key) + 1])
    except (ValueError, IndexError):
        return None
    return number if math.isfinite(number) else None


def integer_after(words: Words, key: str) -> int | None:
    number = number_after(words, key)
    return None if number is None else round(number)


def bound_of(words: Words) -> Bound | None:
    return "lower" if "lowerbound" in words else "upper" if "upperbound" in words else None


def wdl_of(words: Words) -> tuple[int, int, int] | None:
    numbers = words[words.index("wdl") + 1 :][:3] if "wdl" in words else ()
    if len(numbers) < 3 or not all(map(_THOUSANDTHS.fullmatch, numbers)):
        return None
    win, draw, loss = map(int, numbers)
    return win, draw, loss


class Dialect(ABC):
    """Turns requests into commands and replies into values. It does no input or output."""

    depth_key: str
    seconds_per_time_unit: float

    @abstractmethod
    def set_option(self, option: EngineOption, value: str) -> str: ...

    @abstractmethod
    def is_error(self, line: str) -> bool:
        """Whether a line that follows `setoption` says that the option was not taken."""

    @abstractmethod
    def new_game(self) -> list[str]: ...

    @abstractmethod
    def position(self, game: Game) -> str: ...

    @abstractmethod
    def go(self, position: Position, limit: Limit) -> list[str]: ...

    @abstractmethod
    def score(self, words: Words) -> Score | None: ...

    def move_text(self, word: str, position: Position) -> str:
        """A move of the engine's, in a search of `position`, in our notation."""
        return word

    def note_answer(self, words: Words, elapsed: float) -> None:  # noqa: B027
        """Called with each `bestmove` line and the seconds that it took, to measure the lag."""

    def info(self, line: str, position: Position) -> Info | None:
        """Read an `info` line of a search of `position`; None if it has no score."""
        words = fields_of(line)
        score = self.score(words)
        if score is None:
            return None
        time, bound = number_after(words, "time"), bound_of(words)
        return Info(
            score=score,
            bound=bound,
            wdl=None if bound else wdl_of(words),
            multipv=integer_after(words, "multipv") or 1,
            pv=self._legal_prefix(pv_of(words), position),
            depth=integer_after(words, self.depth_key),
            seldepth=integer_after(words, "seldepth"),
            nodes=integer_after(words, "nodes"),
            nps=integer_after(words, "nps"),
            hashfull=integer_after(words, "hashfull"),
            time=None if time is None else time * self.seconds_per_time_unit,
        )

    def legal_move(self, word: str, root: Position, position: Position) -> Move | None:
        """The move that `word` names in `position`, reached in a search of `root`, if legal."""
        try:
            return position.parse_move(self.move_text(word, root))
        except GygesError:
            return None

    def _legal_prefix(self, pv: Words, root: Position) -> tuple[Move, ...]:
        moves, position = [], root
        for word in pv:
            move = self.legal_move(word, root, position)
            if move is None:
                break
            moves.append(move)
            position = position.play(move)
        return tuple(moves)
