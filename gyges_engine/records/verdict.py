"""What an engine says of a move, as a record keeps it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum

from gyges_engine.errors import GygesError, quoted
from gyges_engine.game import Move, Position
from gyges_engine.game.move import WrittenMove, format_moves
from gyges_engine.game.position import advance
from gyges_engine.game.score import Line, Score
from gyges_engine.records.marks import QUALITY
from gyges_engine.records.tolerance import checked


class Judgement(Enum):
    SETUP = "set-up"
    BEST = "best"
    GOOD = "good"
    LOST = "lost"
    """The game was lost already, or as good as lost."""
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"
    MISSED_WIN = "missed win"

    @property
    def is_error(self) -> bool:
        return self.mark is not None

    @property
    def mark(self) -> int | None:
        """PGN's number for an error of this kind."""
        return QUALITY.get(_SIGNS.get(self.value, ""))

    def __str__(self) -> str:
        return self.value


class Difficulty(Enum):
    """How hard something is to see, by the least search that sees it. The easiest is first."""

    OBVIOUS = "obvious"
    EASY = "easy"
    HARD = "hard"
    VERY_HARD = "very hard"
    ENGINE_ONLY = "engine only"

    @property
    def sentence(self) -> str:
        if self is Difficulty.OBVIOUS:
            return "This is obvious: the way to the goal is open."
        if self is Difficulty.ENGINE_ONLY:
            most = max(NODES_TO_SEE.values())
            return f"Only an engine sees this: a search of {most:,} positions does not."
        return f"This is {self} to see: it takes a search of {NODES_TO_SEE[self]:,} positions."

    def __str__(self) -> str:
        return self.value


NODES_TO_SEE = {Difficulty.EASY: 1000, Difficulty.HARD: 10_000, Difficulty.VERY_HARD: 100_000}

_SIGNS = {"inaccuracy": "?!", "mistake": "?", "missed win": "?", "blunder": "??"}
_LOST_THE_GAME = "lost the game"
_SCORE = re.compile(r"(win|loss) (?:with)?in ([0-9]{1,5})|[+-][0-9]{1,7}\.[0-9]{2}")


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """Scores are for the mover, and count plies from before the move."""

    judgement: Judgement
    score: Score
    best: Line | None = None
    """None for a set-up that is no error."""
    refutation: tuple[Move, ...] = ()
    """After an error: the opponent's best line. It is a forced win if `allows_win`."""
    held: tuple[Line, ...] = ()
    """After an error: moves that keep what the position was worth, best first."""
    difficulty: Difficulty | None = None
    """How hard the error is to see, or after another move, a clear lead."""
    lost_the_game: bool = False

    @property
    def allows_win(self) -> bool:
        return self.score.win is not None and self.score.win <= 0

    @property
    def cost(self) -> float:
        """The winning chance that the move gave away."""
        return max(0.0, self.best.score.win_chance - self.score.win_chance) if self.best else 0.0

    def __str__(self) -> str:
        """As in `blunder (loss in 2); best c6-c5 (+0.10); refutation c1-goal`."""
        parts = [f"{self.judgement} ({self.score})"]
        if self.best:
            parts.append(f"best {format_moves(self.best.pv)} ({self.best.score})")
        if self.refutation:
            parts.append(f"refutation {format_moves(self.refutation)}")
        parts += (f"held {format_moves(line.pv)} ({line.score})" for line in self.held)
        if self.difficulty:
            parts.append(f"difficulty {self.difficulty}")
        if self.lost_the_game:
            parts.append(_LOST_THE_GAME)
        return "; ".join(parts)

    @staticmethod
    def parse(text: str) -> Verdict:
        """Read what `str` wrote. Only `check` knows whether its lines can be played.

        Version 0.1 wrote `win in 11` for a bound, so a distance is always read as one.
        """
        head, *parts = text.split(";")
        best, held, difficulty, lost_the_game = None, [], None, False
        refutation: tuple[Move, ...] = ()
        try:
            judgement, score = _scored(head)
            for part in parts:
                match part.split(maxsplit=1):
                    case ["best", line]:
                        best = _read_line(line)
                    case ["refutation", moves]:
                        refutation = tuple(map(Move.parse, moves.split()))
                    case ["held", line]:
                        held.append(_read_line(line))
                    case ["difficulty", name]:
                        difficulty = Difficulty(name.strip())
                    case _ if part.strip() == _LOST_THE_GAME:
                        lost_the_game = True
                    case _:
                        raise ValueError(part)
            return Verdict(
                judgement=Judgement(judgement),
                score=score,
                best=best,
                refutation=refutation,
                held=tuple(held),
                difficulty=difficulty,
                lost_the_game=lost_the_game,
            )
        except ValueError:
            raise GygesError(f"{quoted(text)} is not a verdict") from None

    def check(self, position: Position, move: Move) -> None:
        """Raise IllegalMoveError unless each line can be played, if this is about that move."""
        lines = {line.pv for line in (self.best, *self.held) if line}
        for moves in (*lines, (move, *self.refutation)):
            current = position
            for each in moves:
                current = advance(current, checked(current, WrittenMove(each)))


def _read_line(text: str) -> Line:
    moves, score = _scored(text)
    return Line(score, tuple(map(Move.parse, moves.split())))


def _scored(text: str) -> tuple[str, Score]:
    """The words before a score in brackets, and that score."""
    words, _, rest = text.strip().removesuffix(")").partition(" (")
    if not (score := _SCORE.fullmatch(rest)):
        raise ValueError(text)
    if score[1] is None:
        return words, Score(cp=int(rest.replace(".", "")))
    return words, Score(win=int(score[2]) * (1 if score[1] == "win" else -1))
