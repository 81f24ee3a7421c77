"""The game behind the boards of the Helios dialect, which sends no moves."""

from gyges_engine.game import Game, Move, Position, Side
from gyges_engine.game.lines import move_to
from gyges_engine.game.position import advance
from gyges_engine.limits import MAX_HISTORY


class InferredGame:
    """Works out the moves between one board and the next, so that a search can see repetitions.

    A board that does not follow from the last begins a new game. Every board comes with South to
    move, so where this game has North to move, the client sees it turned round.
    """

    def __init__(self) -> None:
        self._game: Game | None = None
        self._answer: tuple[Position, Move] | None = None

    def forget(self) -> None:
        self._game = self._answer = None

    def note_answer(self, position: Position, move: Move) -> None:
        self._answer = position, move

    def follow(self, board: Position) -> None:
        """Extend the game to the board that the client has set, or begin a new game there."""
        game = self._game
        if game is None or (moves := self._moves_to(game, board)) is None:
            self._game = Game(board)
        else:
            for move in moves:
                game.push(move, play_on=True)
        self._answer = None

    def game_at(self, board: Position) -> Game | None:
        """The game so far, if this is its last board."""
        game = self._game
        if game is None or board.turn is not Side.SOUTH or board.rules != game.rules:
            return None
        return game if _seen_by(game.position.turn, game.position.cells) == board.cells else None

    def _moves_to(self, game: Game, board: Position) -> list[Move] | None:
        last, is_full = game.position, len(game.moves) + 2 > MAX_HISTORY
        if last.rules != board.rules or last.in_setup or board.in_setup or is_full:
            return None
        same_side = _seen_by(last.turn, board.cells)
        other_side = _seen_by(last.turn.opponent, board.cells)
        if self._answer is not None and self._answer[0] == last:
            answer = self._answer[1]
            if answer.is_goal:
                return None
            after = advance(last, answer)
            if after.cells == other_side:  # The engine plays both sides.
                return [answer]
            if reply := move_to(after, same_side):
                return [answer, reply]
        if last.cells == same_side:  # The client has sent the same board again.
            return []
        move = move_to(last, other_side)  # The client steps through a game.
        return None if move is None else [move]


def _seen_by(side: Side, cells: bytes) -> bytes:
    return cells if side is Side.SOUTH else cells[::-1]
