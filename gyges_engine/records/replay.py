"""Checking a record's moves, and its result, against the rules."""

from collections.abc import Iterable
from dataclasses import replace

from gyges_engine.errors import GygesError, IllegalMoveError, LimitError
from gyges_engine.game import Game, Move, Position, Rules, Termination, setups
from gyges_engine.game.board import WIDTH
from gyges_engine.game.move import WrittenMove, read_move
from gyges_engine.game.position import advance
from gyges_engine.game.rules import TWO_ROWS
from gyges_engine.limits import MAX_HISTORY
from gyges_engine.records.record import UNFINISHED, WIN_FOR, Record
from gyges_engine.records.tolerance import checked


class Replay:
    """A game that is being read. Unlike a `Game`, it never ends before a goal."""

    def __init__(self, start: Position) -> None:
        self.start = self.position = start
        self.moves: list[Move] = []

    def push(self, written: WrittenMove) -> None:
        if len(self.moves) >= MAX_HISTORY:
            raise LimitError(f"a game may have at most {MAX_HISTORY:,} plies")
        move = checked(self.position, written)
        self.position = advance(self.position, move)
        self.moves.append(move)


def with_outcome(record: Record, last: Position) -> Record:
    """The record with the result that its moves, which lead to `last`, decide where they can."""
    if winner := last.winner:
        if record.result not in (UNFINISHED, WIN_FOR[winner]):
            raise GygesError(f"the result is given as {record.result}, but {winner} has scored")
        return _ended(record, WIN_FOR[winner], Termination.GOAL)
    if record.result == UNFINISHED and (outcome := record.game().outcome()):
        return _ended(record, outcome.result, outcome.termination)
    return record


def _ended(record: Record, result: str, termination: Termination) -> Record:
    cause = record.tags.get("Termination", str(termination))
    return replace(record, result=result, tags={**record.tags, "Termination": cause})


def with_two_rows_if_needed(start: Position, moves: Iterable[WrittenMove]) -> Position:
    """The start, under `two-rows` if one of the set-ups that begin these moves needs that."""
    for side, (move, *_) in zip((start.turn, start.turn.opponent), moves, strict=False):
        if len(setups.normalised(move, side).setup or ()) > WIDTH:
            return start.with_rules(start.rules.with_options(TWO_ROWS))
    return start


def fitting_rules(
    game: Record | Game | Iterable[Move | str], start: Position | str = "startpos"
) -> tuple[Rules, ...]:
    """The rule sets under which every move may stand in a record, each with the game's options.

    `start` is for bare moves.
    """
    if isinstance(game, Record | Game):
        start, game = game.start, game.moves
    moves = [WrittenMove(move) if isinstance(move, Move) else read_move(move) for move in game]
    start = start if isinstance(start, Position) else Position.parse(start)
    first = with_two_rows_if_needed(start, moves)
    editions = (rules.with_options(*first.rules.options) for rules in Rules.ALL)
    return tuple(rules for rules in editions if _fits(first.with_rules(rules), moves))


def _fits(start: Position, moves: Iterable[WrittenMove]) -> bool:
    replay = Replay(start)
    try:
        for move in moves:
            replay.push(move)
    except IllegalMoveError:
        return False
    return True
