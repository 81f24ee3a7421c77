"""Whether a move is legal and, if it is not, why.

The kernel gives every verdict on movement. The reasons here only put a refusal into words.
"""

from gyges_engine.errors import IllegalMoveError
from gyges_engine.game.board import WIDTH, Side, base_line, square_name
from gyges_engine.game.move import Move, WrittenMove
from gyges_engine.game.rules import TWO_ROWS, Rules
from gyges_engine.game.state import State
from gyges_engine.kernel import api


def query(position: State) -> tuple[bytes, bool, int]:
    """A position in play as the kernel's functions take it: cells, North to move, rule flags."""
    return position.cells, position.turn is Side.NORTH, position.rules.flags


def route(position: State, written: WrittenMove) -> list[list[int]] | None:
    """A shortest route that makes the bounces written, if there is one."""
    move, via, _ = written
    if move.setup is not None:
        return None
    bounces = None if via is None else list(via)
    return api.rules.route(*query(position), move.start, move.landing, via=bounces)


def check(position: State, written: WrittenMove) -> None:
    """Raise IllegalMoveError, with the reason, unless the move is legal as written."""
    if _is_legal(position, written):
        return
    message = f"{written.move} is illegal: {_reason(position, written)}"
    editions = (rules.with_options(*position.rules.options) for rules in Rules.ALL)
    others = [rules.name for rules in editions if _is_legal(position.with_rules(rules), written)]
    if others:
        message += f" (the {' and '.join(others)} rules allow it)"
    raise IllegalMoveError(message)


def _is_legal(position: State, written: WrittenMove) -> bool:
    move, via, goal_of = written
    if position.winner or goal_of is position.turn:
        return False
    if move.setup is not None:
        return position.in_setup and (len(move.setup) == WIDTH or position.rules.two_rows)
    if position.in_setup or not api.rules.is_legal(*query(position), move.code):
        return False
    return via is None or route(position, written) is not None


def _reason(position: State, written: WrittenMove) -> str:
    move, mover = written.move, position.turn
    if position.winner:
        return f"the game is over, and {position.winner} has won"
    if position.in_setup:
        return _setup_fault(position, move)
    if move.setup is not None:
        return "the set-up is over"
    if written.goal_of is mover:
        return f"{mover} may not enter {mover}'s own goal"
    if move.drop is not None and position.rules.no_replacement:
        return f"no piece is replaced under the {position.rules} rules"
    return (
        _start_fault(position, move.start)
        or _route_fault(position, written)
        or _drop_fault(position, move)
    )


def _setup_fault(position: State, move: Move) -> str:
    mover, rules = position.turn, position.rules
    if move.setup is not None:
        row = 1 if mover is Side.SOUTH else WIDTH
        return f"{mover} sets up on row {row} (the {rules.with_options(TWO_ROWS)} rules allow two)"
    twelve = ", or twelve such as 320100/001023" if rules.two_rows else ""
    return f"{mover} must first set up, with six digits such as 321123{twelve}"


def _start_fault(position: State, start: int) -> str | None:
    name, mover = square_name(start), position.turn
    if not position.cells[start]:
        return f"there is no piece on {name}"
    base = base_line(position.cells, mover)
    row = api.rules.moving_row(*query(position))
    if row == start // WIDTH:
        return None
    if row == base:
        return f"{name} is not on {mover}'s base line, row {base + 1}"
    blocked = f"{mover}'s base line, row {base + 1}, is blocked"
    if row is None:
        return f"{blocked}, and {mover} has no move"
    return f"{blocked}, so {mover} moves from row {row + 1}"


def _route_fault(position: State, written: WrittenMove) -> str | None:
    if route(position, written) is not None:
        return None
    move = written.move
    if move.landing == move.start and not position.rules.ends_on_start:
        return "a move may not end on its start"
    piece = f"the {position.cells[move.start]} on {square_name(move.start)}"
    target = "the goal" if move.is_goal else square_name(move.landing)
    if written.via:
        bounces = " then ".join(map(square_name, written.via))
        return f"{piece} has no route to {target} by bouncing on {bounces}"
    return f"{piece} has no route to {target}"


def _drop_fault(position: State, move: Move) -> str:
    start, landing = square_name(move.start), square_name(move.landing)
    if position.rules.no_replacement:
        return f"{landing} is occupied, so bounce on"
    if move.drop is None:
        return f"{landing} is occupied, so bounce on, or replace and drop: {start}x{landing}-SQUARE"
    if move.landing == move.start or not position.cells[move.landing]:
        return f"there is no piece on {landing} to replace"
    drop, opponent = square_name(move.drop), position.turn.opponent
    if position.cells[move.drop]:
        return f"the drop square, {drop}, is occupied"
    return f"{drop} is beyond {opponent}'s base line, row {base_line(position.cells, opponent) + 1}"
