"""A position: the board, the side to move, the phase and the rule set."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass, replace

from gyges_engine.errors import InvalidPositionError, quoted
from gyges_engine.game import diagram, legality, notation, setups, svg
from gyges_engine.game.board import PIECES_OF_A_SIZE, SIZES, SQUARES, Side
from gyges_engine.game.move import Move, WrittenMove, read_move
from gyges_engine.game.rules import TWO_ROWS, Rules
from gyges_engine.kernel import api

_CONTENTS = bytes((0, *SIZES))


@dataclass(frozen=True, slots=True)
class Position:
    """An immutable position. Make one with `Position.parse`, and others from it with `play`."""

    cells: bytes
    """The size of the piece on each square from a1 to f6, or 0."""
    turn: Side = Side.SOUTH
    """The side to move; in a won position, the loser."""
    rules: Rules = Rules.CLASSIC
    _: KW_ONLY
    in_setup: bool = False
    winner: Side | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.cells, bytes):
            raise TypeError("Position() takes the cells as bytes; Position.parse() reads text")
        if type(self.turn) is not Side or type(self.rules) is not Rules or self.winner is not None:
            self._read_names()
        if len(self.cells) != SQUARES:
            raise InvalidPositionError(f"a board has {SQUARES} squares, not {len(self.cells)}")
        if self.cells.strip(_CONTENTS):
            raise InvalidPositionError(f"there is no piece of size {max(self.cells)}")
        for size in SIZES:
            if (count := self.cells.count(size)) > PIECES_OF_A_SIZE:
                raise InvalidPositionError(
                    f"there are {count} pieces of size {size}, and the game has {PIECES_OF_A_SIZE}"
                )
        if self.in_setup:
            self._check_setup()

    def _check_setup(self) -> None:
        if self.winner or not setups.awaits_setup(self.cells, self.turn, self.rules):
            wider = self.rules.with_options(TWO_ROWS)
            if not self.winner and setups.awaits_setup(self.cells, self.turn, wider):
                raise InvalidPositionError(
                    f"South has set up on two rows, which the {self.rules} rules forbid"
                )
            raise InvalidPositionError(f"{self.turn} cannot set up on this board")

    def _read_names(self) -> None:
        """Turn the names of sides and rules into values. In a won position the loser is to move."""
        object.__setattr__(self, "turn", Side.parse(self.turn))
        object.__setattr__(self, "rules", Rules.parse(self.rules))
        if self.winner is not None:
            winner = Side.parse(self.winner)
            object.__setattr__(self, "winner", winner)
            object.__setattr__(self, "turn", winner.opponent)

    @classmethod
    def parse(cls, text: str = "standard", rules: Rules | str = "classic") -> Position:
        """Read a position in any accepted notation, or by its name: `standard` or `startpos`."""
        try:
            cells, turn, winner = notation.read_position(text)
            rules = Rules.parse(rules)
            in_setup = winner is None and setups.awaits_setup(cells, turn, rules)
            return cls(cells, turn, rules, in_setup=in_setup, winner=winner)
        except InvalidPositionError as error:
            raise InvalidPositionError(f"{quoted(text)} is not a position: {error}") from None

    def with_rules(self, rules: Rules | str) -> Position:
        """The same position and phase under other rules, which must allow a half-made set-up."""
        return replace(self, rules=Rules.parse(rules))

    def legal_moves(self) -> list[Move]:
        """Every legal move, careless ones included."""
        if self.winner:
            return []
        if self.in_setup:
            return list(setups.legal_setups(self.turn, self.rules))
        return list(map(Move.from_code, api.rules.legal_moves(*legality.query(self))))

    def safe_moves(self) -> list[Move]:
        """The legal moves that win now, or after which the opponent cannot win at once."""
        if self.winner or self.in_setup:
            return [
                move
                for move in self.legal_moves()
                if not setups.is_careless(self.cells, self.turn, self.rules, move.setup or ())
            ]
        return list(map(Move.from_code, api.rules.safe_moves(*legality.query(self))))

    def goal_moves(self) -> list[Move]:
        """The legal moves that win now."""
        if self.in_setup or not api.rules.can_win(*legality.query(self)):
            return []
        return [move for move in self.legal_moves() if move.is_goal]

    def parse_move(self, move: str | Move) -> Move:
        """The legal move that `move` names. Raises InvalidMoveError or IllegalMoveError."""
        return self._checked(move).move

    def play(self, move: str | Move) -> Position:
        """The position after a legal move."""
        return advance(self, self.parse_move(move))

    def route(self, move: str | Move) -> list[list[int]]:
        """A shortest route for a legal move: for each leg, the squares that it steps on.

        Bounces that the text spells out are followed. A set-up move has no legs.
        """
        return legality.route(self, self._checked(move)) or []

    def _checked(self, move: str | Move) -> WrittenMove:
        written = WrittenMove(move) if isinstance(move, Move) else read_move(move)
        if self.in_setup:
            written = written._replace(move=setups.normalised(written.move, self.turn))
        legality.check(self, written)
        return written

    def diagram(self) -> str:
        """The board in ASCII, with North at the top."""
        return diagram.draw(self)

    def svg(self, move: str | Move | None = None) -> str:
        """The board as an SVG image, with the route of a legal move if one is given."""
        if move is None or not (legs := self.route(move)):
            return svg.draw(self)
        return svg.draw(self, [svg.Arrow(self.turn, self.parse_move(move), legs)])

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        return notation.write_position(self.cells, self.turn, self.winner)

    def __repr__(self) -> str:
        return f"Position.parse({str(self)!r}, rules={self.rules.name!r})"


def passed(position: Position) -> Position:
    """The same board with the opponent to move. Its goal moves are his threats."""
    in_play = not (position.in_setup or position.winner)
    return replace(position, turn=position.turn.opponent) if in_play else position


def advance(position: Position, move: Move) -> Position:
    """The position after a move that is already known to be legal."""
    cells, mover = bytearray(position.cells), position.turn
    if move.setup is not None:
        cells[:] = setups.placed(position.cells, mover, move.setup)
    else:
        piece, cells[move.start] = cells[move.start], 0
        if move.drop is not None:
            cells[move.drop] = cells[move.landing]
        if not move.is_goal:
            cells[move.landing] = piece
    return Position(
        bytes(cells),
        mover.opponent,
        position.rules,
        in_setup=position.in_setup and mover is Side.SOUTH,
        winner=mover if move.is_goal else None,
    )
