"""Checking a record's moves, and its result, against the rules."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from gyges_engine.errors import GygesError, IllegalMoveError, LimitError
from gyges_engine.game import Game, Move, Position, Rules, Termination, legality
from gyges_engine.game.move import WrittenMove, read_move
from gyges_engine.game.position import advance
from gyges_engine.limits import MAX_HISTORY
from gyges_engine.records.record import UNFINISHED, WIN_FOR, Format, Record, is_tolerated

_MODERN_AS_RECORDED = Rules(Rules.MODERN.name, Rules.MODERN.flags | Rules.HELIOS.flags)
"""`modern`, but a move may end on its start."""


class Replay:
    """A game that is being read. Unlike a `Game`, it never ends before a goal."""

    def __init__(self, start: Position) -> None:
        self._start = self.position = start
        self.moves: list[Move] = []

    def push(self, written: WrittenMove) -> None:
        if len(self.moves) >= MAX_HISTORY:
            raise LimitError(f"a game may have at most {MAX_HISTORY:,} plies")
        if not is_tolerated(written.move, self.position.rules):
            legality.check(self.position, written)
        else:
            try:
                legality.check(self.position.with_rules(_MODERN_AS_RECORDED), written)
            except IllegalMoveError:
                # These rules refuse it too, and do not give its ending on the start as the reason.
                legality.check(self.position.with_rules(Rules.HELIOS), written)
                raise
        self.position = advance(self.position, written.move)
        self.moves.append(written.move)

    def record(
        self, format: Format, result: str, tags: Mapping[str, str], comments: Mapping[int, str]
    ) -> Record:
        """The moves decide the result where they can. `result` is what the record claims."""
        moves = tuple(self.moves)
        record = Record(
            self._start, moves, result=result, tags=tags, comments=comments, format=format
        )
        if winner := self.position.winner:
            if result not in (UNFINISHED, WIN_FOR[winner]):
                raise GygesError(f"the result is given as {result}, but {winner} has scored")
            return _ended(record, WIN_FOR[winner], Termination.GOAL)
        if result == UNFINISHED and (outcome := record.game().outcome()):
            return _ended(record, outcome.result, outcome.termination)
        return record


def _ended(record: Record, result: str, termination: Termination) -> Record:
    tags = dict(record.tags)
    tags.setdefault("Termination", str(termination))
    return replace(record, result=result, tags=tags)


def fitting_rules(
    game: Record | Game | Iterable[Move | str], start: Position | str = "startpos"
) -> tuple[Rules, ...]:
    """The rule sets under which every move may stand in a record. `start` is for bare moves."""
    if isinstance(game, Record | Game):
        start, game = game.start, game.moves
    first = start if isinstance(start, Position) else Position.parse(start)
    moves = [WrittenMove(move) if isinstance(move, Move) else read_move(move) for move in game]
    return tuple(rules for rules in Rules.ALL if _fits(first.with_rules(rules), moves))


def _fits(start: Position, moves: Iterable[WrittenMove]) -> bool:
    replay = Replay(start)
    try:
        for move in moves:
            replay.push(move)
    except IllegalMoveError:
        return False
    return True
