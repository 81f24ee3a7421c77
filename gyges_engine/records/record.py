"""A recorded game, whichever format it came from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Literal

from gyges_engine.errors import GygesError, quoted
from gyges_engine.game import Game, Move, Position, Rules, Side
from gyges_engine.game.position import advance
from gyges_engine.records.pgn_writer import format_game

Format = Literal["pgn", "moves", "gyges-online", "abstractplay", "boardspace"]

UNFINISHED = "*"
WIN_FOR = {Side.SOUTH: "1-0", Side.NORTH: "0-1"}
RESULTS = (*WIN_FOR.values(), "1/2-1/2", UNFINISHED)
MARKS = {"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6}
"""PGN's numbers for the marks that say how good a move is."""


@dataclass(frozen=True)
class Record:
    """A game and what is said of it. Read one, or make one with `Record.from_game`."""

    start: Position
    moves: tuple[Move, ...] = ()
    _: KW_ONLY
    result: str = UNFINISHED
    tags: Mapping[str, str] = field(default_factory=dict)
    """PGN's tags, but for those that `start` and `result` give."""
    comments: Mapping[int, str] = field(default_factory=dict)
    """By the number of plies before the comment: 0 is above the first move."""
    marks: Mapping[int, Sequence[int]] = field(default_factory=dict)
    """By the ply of their move, from 1: PGN's numbers, such as 5 for `!?`."""
    format: Format = "pgn"

    def __post_init__(self) -> None:
        if self.result not in RESULTS:
            raise GygesError(f"{quoted(self.result)} is not a result: write {', '.join(RESULTS)}")

    @classmethod
    def from_game(cls, game: Game, tags: Mapping[str, str] | None = None) -> Record:
        """The record of a game so far, with its result and `Termination` if it is over."""
        outcome = game.outcome()
        if outcome is None:
            return cls(game.start, game.moves, tags=dict(tags or {}))
        tags = {"Termination": str(outcome.termination), **(tags or {})}
        return cls(game.start, game.moves, result=outcome.result, tags=tags)

    @property
    def rules(self) -> Rules:
        return self.start.rules

    @cached_property
    def positions(self) -> tuple[Position, ...]:
        """The start, and the position after each move."""
        return tuple(accumulate(self.moves, advance, initial=self.start))

    def game(self, plies: int | None = None, *, take_back: bool = False) -> Game:
        """The game after that many plies, or after all of them.

        If a `modern` record holds a move that ends on its start, the game begins after it.
        """
        game = Game(self.start, take_back=take_back)
        for move in self.moves[:plies]:
            game = follow(game, move)
        return game

    def pgn(self) -> str:
        """The game as PGN, with the blank line that parts it from the next."""
        moves = (
            (" $".join(map(str, [move, *self.marks.get(ply, ())])), self.comments.get(ply, ""))
            for ply, move in enumerate(self.moves, start=1)
        )
        tags = {**self.tags, "Result": self.result}
        return format_game(self.start, moves, tags, preface=self.comments.get(0, ""))


def is_tolerated(move: Move, rules: Rules) -> bool:
    """Whether a record may hold this move though no game may: AbstractPlay allows `b1-b1`."""
    return move.setup is None and move.start == move.landing and rules == Rules.MODERN


def follow(game: Game, move: Move) -> Game:
    """Play a recorded move in `game`, and return it. After a tolerated one, return a new game."""
    if is_tolerated(move, game.rules):
        return Game(advance(game.position, move), take_back=game.take_back)
    game.push(move, play_on=True)
    return game
