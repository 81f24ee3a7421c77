"""A game: its history, and the ways in which it ends."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from enum import Enum

from gyges_engine.errors import CarelessMoveError, IllegalMoveError, LimitError
from gyges_engine.game.board import Side
from gyges_engine.game.legality import query
from gyges_engine.game.move import Move
from gyges_engine.game.position import Position, advance
from gyges_engine.game.rules import Rules
from gyges_engine.kernel import api
from gyges_engine.limits import MAX_HISTORY

OCCURRENCES_TO_DRAW = 3


class Termination(Enum):
    """Why a game ended."""

    GOAL = "goal"
    REPETITION = "repetition"
    NO_MOVE = "no move"
    NO_DEFENCE = "no defence"
    """Every move leaves a win. This ends only a game in which such moves are taken back."""

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True)
class Outcome:
    """How a game ended. A draw has no winner."""

    winner: Side | None
    termination: Termination

    def __post_init__(self) -> None:
        if self.winner is not None:
            object.__setattr__(self, "winner", Side.parse(self.winner))

    @property
    def result(self) -> str:
        """`1-0` if South won, `0-1` if North won, or `1/2-1/2`."""
        return {Side.SOUTH: "1-0", Side.NORTH: "0-1", None: "1/2-1/2"}[self.winner]

    def __str__(self) -> str:
        return f"{f'{self.winner} wins' if self.winner else 'draw'} ({self.termination})"


class Game:
    """The moves played from a start, which is the empty board unless another is given.

    `rules` defaults to those of `start`, or to classic. With `take_back`, as between people, a
    move that leaves the opponent a win is refused, and a player who has no other move has lost.
    """

    def __init__(
        self,
        start: Position | str = "startpos",
        rules: Rules | str | None = None,
        *,
        take_back: bool = False,
    ) -> None:
        if not isinstance(start, Position):
            start = Position.parse(start, Rules.CLASSIC if rules is None else rules)
        self._positions = [start if rules is None else start.with_rules(rules)]
        self._moves: list[Move] = []
        self._occurrences = Counter(self._positions)
        self._take_back = take_back

    @property
    def position(self) -> Position:
        return self._positions[-1]

    @property
    def start(self) -> Position:
        return self._positions[0]

    @property
    def positions(self) -> tuple[Position, ...]:
        """Every position so far, the current one last."""
        return tuple(self._positions)

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(self._moves)

    @property
    def rules(self) -> Rules:
        return self.start.rules

    @property
    def take_back(self) -> bool:
        return self._take_back

    @property
    def occurrences(self) -> int:
        """How many times the current position has stood, this one included."""
        return self._occurrences[self.position]

    def push(self, move: str | Move, *, play_on: bool = False) -> Move:
        """Play a move and return it. After an error the game is unchanged.

        `play_on` accepts whatever is legal in the position, even after a third repetition or
        against `take_back`: it is for following a game that someone else referees.
        """
        legal = self.position.parse_move(move)
        if len(self._moves) >= MAX_HISTORY:
            raise LimitError(f"a game may have at most {MAX_HISTORY:,} plies")
        after = advance(self.position, legal)
        if not play_on:
            self._referee(legal, after)
        self._moves.append(legal)
        self._positions.append(after)
        self._occurrences[after] += 1
        return legal

    def _referee(self, move: Move, after: Position) -> None:
        """Refuse a move that the position allows but the game does not."""
        wins = after.goal_moves() if self._take_back else []
        if (wins or self.occurrences >= OCCURRENCES_TO_DRAW) and (outcome := self.outcome()):
            raise IllegalMoveError(f"{move} is illegal: the game is over, {outcome}")
        if wins:
            raise CarelessMoveError(f"{move} is taken back: {after.turn} would win with {wins[0]}")

    def pop(self) -> Move:
        """Take back the last move and return it. Raises IndexError if there is none."""
        if not self._moves:
            raise IndexError("there is no move to take back")
        self._occurrences[self._positions.pop()] -= 1
        return self._moves.pop()

    def outcome(self) -> Outcome | None:
        """How the game has ended, or None while it goes on."""
        position = self.position
        if position.winner:
            return Outcome(position.winner, Termination.GOAL)
        if position.in_setup:
            return None
        if self.occurrences >= OCCURRENCES_TO_DRAW:
            return Outcome(None, Termination.REPETITION)
        if not api.rules.has_move(*query(position)):
            return Outcome(None, Termination.NO_MOVE)
        if self._take_back and not api.rules.safe_moves(*query(position)):
            return Outcome(position.turn.opponent, Termination.NO_DEFENCE)
        return None

    def copy(self) -> Game:
        """A game with the same history, which goes on independently."""
        twin = Game(self.start, take_back=self._take_back)
        twin._positions = self._positions.copy()
        twin._moves = self._moves.copy()
        twin._occurrences = self._occurrences.copy()
        return twin

    __copy__ = copy

    def _repr_svg_(self) -> str:
        return self.position.svg()

    def __repr__(self) -> str:
        return f"<Game at {self.position}, {self.rules} rules, ply {len(self._moves)}>"
