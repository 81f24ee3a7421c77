"""The game that the client has described."""

from collections.abc import Sequence

from gyges_engine.errors import GygesError, IllegalMoveError, LimitError, quoted
from gyges_engine.game import Game, Position, Rules
from gyges_engine.limits import MAX_HISTORY


class History:
    """A start and some moves, as the client spelt them, and the game that they make.

    Clients resend the whole game before every move, so only what differs from last time is played.
    The text is kept so that it can be read again when the rules change.
    """

    def __init__(self) -> None:
        self._start = "standard"
        self._moves: Sequence[str] = ()
        self._fault: str | None = None
        self._game: Game | None = None
        self._origin: tuple[str, Rules] | None = None
        self._played: list[str] = []

    def describe(self, start: str, moves: Sequence[str] = ()) -> None:
        if len(moves) > MAX_HISTORY:
            raise LimitError(f"a game may have at most {MAX_HISTORY} plies, not {len(moves)}")
        self._start, self._moves, self._fault = start, moves, None

    def invalidate(self, fault: str) -> None:
        """Unset the game until the next `describe`, so that no `go` searches an old position."""
        self._fault = fault

    def game(self, rules: Rules) -> Game:
        """Raises if the description is not a game under these rules."""
        if self._fault is not None:
            raise GygesError(f"there is no position: {self._fault}")
        if self._game is None or self._origin != (self._start, rules):
            self._game = Game(Position.parse(self._start, rules))
            self._origin, self._played = (self._start, rules), []
        self._catch_up(self._game)
        return self._game

    def _catch_up(self, game: Game) -> None:
        shared = _common_length(self._played, self._moves)
        while len(self._played) > shared:
            game.pop()
            self._played.pop()
        for ply, text in enumerate(self._moves[shared:], start=shared + 1):
            try:
                game.push(text, play_on=True)  # Whether a repetition ends it is up to the client.
            except GygesError as error:
                raise IllegalMoveError(f"move {ply}, {quoted(text)}: {error}") from error
            self._played.append(text)


def _common_length(old: Sequence[str], new: Sequence[str]) -> int:
    length = min(len(old), len(new))
    if old[:length] == new[:length]:  # The usual case, in one fast comparison.
        return length
    return next((ply for ply in range(length) if old[ply] != new[ply]), length)
