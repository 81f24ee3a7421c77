"""Deriving a move from one turn's gestures, which may include picking a piece up again."""

from gyges_engine.errors import GygesError
from gyges_engine.game import GOAL, Move, Position, Side, setups, square_name
from gyges_engine.game.move import WrittenMove
from gyges_engine.game.position import advance


class Hand:
    def __init__(self, position: Position) -> None:
        self._position = position
        self._cells = bytearray(position.cells) + b"\0"  # The extra cell stands for a goal.
        self._piece = 0
        self._goal_of: Side | None = None
        self._start: int | None = None
        self._landing: int | None = None
        self._replaced: int | None = None
        self.above: int | None = None
        """The occupied square that the piece in the hand has just landed on."""

    @property
    def has_moved(self) -> bool:
        return self._start is not None or self._landing is not None

    def take_from_rack(self, size: int) -> None:
        if not self._position.in_setup:
            raise GygesError("a piece is taken from a rack, but the set-up is over")
        self._piece = size

    def return_to_rack(self) -> None:
        self._piece = 0

    def pick(self, square: int) -> None:
        if self._piece and square == self._replaced:
            self._swap(square)
            self._replaced = None
        elif self._piece and square != self.above:
            raise GygesError(f"{square_name(square)} is picked up with a piece still in the hand")
        elif not self._piece:
            if not self._cells[square]:
                raise GygesError(f"there is no piece on {square_name(square)} to pick up")
            if self._cells[:GOAL] == self._position.cells:
                self._start, self._replaced = square, None
            self._swap(square)
        self.above = None

    def land(self, square: int) -> None:
        """Put the piece down on an empty square, or hold it above an occupied one."""
        if not self._piece:
            raise GygesError(f"nothing was picked up to put on {square_name(square)}")
        self._landing = square
        self.above = square if self._cells[square] else None
        if self.above is None:
            self._swap(square)

    def enter_goal(self, owner: Side) -> None:
        self.land(GOAL)
        self._goal_of = owner

    def replace(self) -> None:
        """Leave the piece where it landed, and take the one that was there."""
        if self.above is None:
            raise GygesError("a piece is dropped, but none was landed on")
        self._swap(self.above)
        self._replaced, self.above = self.above, None

    def _swap(self, square: int) -> None:
        self._piece, self._cells[square] = self._cells[square], self._piece

    def move(self) -> WrittenMove:
        """The move that gives the board as it stands. The caller checks that it is legal."""
        position, board = self._position, bytes(self._cells[:GOAL])
        if self._piece or self._landing is None:
            raise GygesError("the turn ends with a piece still in the hand")
        if position.in_setup:
            move = setups.setup_on(board, position.turn)
        elif self._start is None:
            raise GygesError("the turn ends, but no piece was picked up")
        elif self._replaced is None:
            move = Move(self._start, self._landing)
        else:
            move = Move(self._start, self._replaced, self._landing)
        if advance(position, move).cells != board:
            fitting = (m for m in position.legal_moves() if advance(position, m).cells == board)
            if not (other := next(fitting, None)):
                raise GygesError(f"no move of {position.turn} leaves the pieces as they stand")
            move = other
        return WrittenMove(move, goal_of=self._goal_of if move.is_goal else None)
