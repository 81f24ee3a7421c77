"""The rules on NumPy arrays of boards. The work is done without the GIL.

Pieces have no owner, so a board is a whole position if it is always seen from the mover's side:
`boards[n, row, file]` is a piece's size or 0, and row 0 is the mover's first. Each move turns the
board for the next player, by reversing its rows. An action is a move in that same view.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gyges_engine.engine import Analysis, Engine, Limit, Score
from gyges_engine.engine.many import analyse_each
from gyges_engine.errors import (
    GygesError,
    IllegalMoveError,
    InvalidMoveError,
    InvalidPositionError,
    LimitError,
)
from gyges_engine.game import GOAL, Move, Position, Rules, Side
from gyges_engine.game.board import SIZES, SQUARES, WIDTH
from gyges_engine.game.legality import query
from gyges_engine.kernel import api
from gyges_engine.kernel.api import scores
from gyges_engine.network import shipped_weights

if TYPE_CHECKING:
    from gyges_engine.kernel.api.batch import Batch

ACTION_SHAPE: Final = (WIDTH, SQUARES + 1, SQUARES + 1)
"""An action is a flat index into this: the start's file, the landing and the drop.

A landing of 36 is the goal, and a drop of 36 is none.
"""
ACTIONS: Final = math.prod(ACTION_SHAPE)
WIN: Final[int] = scores.WIN - 1
"""The evaluation of a board whose mover can score at once. Every other is far lower."""

_NO_DROP = SQUARES
_CHUNK = 16_384
"""So many boards are copied at a time. Their memory is used again, and stays in the cache."""
_HASH_MB = 4
"""The table is emptied for each board, so a larger one would slow short searches."""
_MARK = np.dtype(np.uint8, metadata={"gyges_engine": "these boards' rules are not classic"})


class VariantBoards(np.ndarray[Any, np.dtype[np.uint8]]):
    """Boards whose rules are not classic, for which the default rule set would be wrong.

    The array's type marks them, and so does its dtype, which `np.array` and lists of boards keep.
    """

    def __array_function__(self, function: Any, types: Any, arguments: Any, named: Any) -> Any:
        """Functions such as `np.stack` and `np.where` make new dtypes, so mark their results."""
        if function in (np.save, np.savez, np.savez_compressed):  # They warn of a marked dtype.
            return function(*map(_plain, arguments), **{k: _plain(v) for k, v in named.items()})
        result = super().__array_function__(function, types, arguments, named)
        holds_boards = isinstance(result, np.ndarray) and result.dtype == np.uint8
        return _mark(result) if holds_boards else result

    def __array_wrap__(self, array: Any, *_: object) -> Any:
        """The results of arithmetic are plain arrays and scalars."""
        return np.asarray(array)[()]


def _plain(value: Any) -> Any:
    return value.view(value.dtype.str, np.ndarray) if isinstance(value, VariantBoards) else value


class Children(NamedTuple):
    """One row for each legal move, in the order of `np.nonzero(legal_mask(boards))`."""

    boards: NDArray[np.uint8]
    parents: NDArray[np.int64]
    """The row of the board that the move was made on."""
    actions: NDArray[np.int32]
    won: NDArray[np.bool_]
    """Whether the move entered the goal."""


class Step(NamedTuple):
    """The boards after one move each."""

    boards: NDArray[np.uint8]
    won: NDArray[np.bool_]
    """Whether the move entered the goal."""
    drawn: NDArray[np.bool_]
    """Whether the move did not score, and left the next player no move."""


class Searched(NamedTuple):
    """What a search found on each board."""

    actions: NDArray[np.int32]
    """The best action, or -1 if there is no move."""
    scores: NDArray[np.int32]
    """In hundredths for the mover. A win in n plies is WIN + 1 - n, and a loss minus that."""
    depths: NDArray[np.int32]
    nodes: NDArray[np.int64]


def count_moves(boards: ArrayLike, rules: Rules | str | None = None) -> NDArray[np.int32]:
    """The number of legal moves on each board."""
    return _each(api.batch.count_moves, boards, rules, np.int32)


def can_win(boards: ArrayLike, rules: Rules | str | None = None) -> NDArray[np.bool_]:
    """Whether each board's mover can score at once."""
    return _each(api.batch.can_win, boards, rules, np.bool_)


def evaluate(
    boards: ArrayLike, rules: Rules | str | None = None, *, engine: Engine | None = None
) -> NDArray[np.int32]:
    """`Engine.evaluate` of each board, in hundredths for its mover, or WIN where he can score."""
    array, weights = _shaped(boards), shipped_weights() if engine is None else engine.weights
    values = np.empty(len(array), np.int32)
    for rows, cells, batch in _chunks(array, _rules(boards, rules)):
        won, stuck = np.zeros((2, batch.count), np.bool_)
        api.batch.can_win(batch, won)
        api.batch.is_stuck(batch, stuck)
        found = api.search.evaluate(weights.network, cells.tobytes(), False, batch.rules)
        values[rows] = np.where(won, WIN, np.where(stuck, scores.DRAW, found))
    return values


def policy(
    boards: ArrayLike, rules: Rules | str | None = None, *, engine: Engine | None = None
) -> NDArray[np.float32]:
    """The policy's score of each action, with shape (N, ACTIONS), in hundredths for the mover.

    Only the differences on one board mean anything. The policy knows only safe moves: a goal has
    WIN, a move that leaves the opponent a goal has -WIN, and an illegal action has -inf.
    """
    batch = _pack(_cells(boards), _rules(boards, rules))
    weights = shipped_weights() if engine is None else engine.weights
    if not weights.policy.width:
        raise GygesError("this engine's evaluation has no policy")
    values = np.full((batch.count, ACTIONS), -np.inf, np.float32)
    api.batch.score_actions(batch, weights.for_kernel[1], api.batch.new_sieve(), values)
    return values


def search(
    boards: ArrayLike,
    limit: Limit,
    rules: Rules | str | None = None,
    *,
    engine: Engine | None = None,
    threads: int | None = None,
) -> Searched:
    """Search each board within `limit`, on `threads` boards at once: by default, one for each core.

    Each search has one thread and an empty table, so a row is what a new engine finds on that
    board alone. `engine` lends its settings, such as its network and the size of its table.
    """
    cells, rules = _cells(boards), _rules(boards, rules)
    _pack(cells, rules)  # Its refusal of a bad board names the row.
    if not isinstance(limit, Limit) or not (limit.depth or limit.nodes or limit.time is not None):
        raise LimitError("a search of many boards needs a Limit of depth, nodes or time")
    positions = [Position(board.tobytes(), Side.SOUTH, rules) for board in cells]
    engine = Engine(hash_mb=_HASH_MB) if engine is None else engine
    actions, values, depths = np.zeros((3, len(cells)), np.int32)
    nodes = np.zeros(len(cells), np.int64)

    def keep(row: int, analysis: Analysis) -> None:
        move, score = analysis.best_move, analysis.score
        actions[row] = -1 if move is None else to_action(positions[row], move)
        values[row] = scores.DRAW if score is None else _value(score)
        depths[row], nodes[row] = analysis.depth, analysis.nodes

    analyse_each(engine, positions, limit, threads, keep)
    return Searched(actions, values, depths, nodes)


def _value(score: Score) -> int:
    if score.win is None:
        return score.cp or 0
    return (scores.WIN if score.win > 0 else -scores.WIN) - score.win


def legal_mask(boards: ArrayLike, rules: Rules | str | None = None) -> NDArray[np.bool_]:
    """Which actions are legal on each board, with shape (N, ACTIONS)."""
    return _each(api.batch.mark_legal, boards, rules, np.bool_, ACTIONS)


def children(boards: ArrayLike, rules: Rules | str | None = None) -> Children:
    """The result of every legal move on every board. There are some 300 to a board."""
    rules = _rules(boards, rules)
    batch = _pack(_cells(boards), rules)
    api.batch.count_moves(batch, counts := np.empty(batch.count, np.int32))
    count = int(counts.sum(dtype=np.int64))
    after, won = np.empty((count, WIDTH, WIDTH), np.uint8), np.empty(count, np.bool_)
    parents, actions = np.empty(count, np.int64), np.empty(count, np.int32)
    api.batch.expand(batch, after, parents, actions, won)
    return Children(_marked(after, rules), parents, actions, won)


def step(
    boards: ArrayLike,
    actions: ArrayLike,
    rules: Rules | str | None = None,
    *,
    done: ArrayLike | None = None,
) -> Step:
    """Play one action on each board. Raises IllegalMoveError, naming the row, if any is illegal.

    Rows that `done` marks are passed over, whatever their action: their boards stay as they are,
    and they are neither won nor drawn.
    """
    cells, rules = _cells(boards), _rules(boards, rules)
    batch = _pack(cells, rules)
    over = np.zeros(len(cells), np.bool_) if done is None else _flags(done, len(cells))
    chosen = _actions(actions, over)
    won, drawn = np.zeros((2, len(cells)), np.bool_)
    if (row := api.batch.step(batch, chosen, over, cells, won, drawn)) != api.batch.ALL_WELL:
        try:
            to_move(to_position(cells[row], rules), chosen[row])
        except IllegalMoveError as error:
            raise IllegalMoveError(f"row {row}, with its mover as South: {error}") from None
    assert row == api.batch.ALL_WELL
    return Step(_marked(cells, rules), won, drawn)


def mirror_boards(boards: ArrayLike) -> NDArray[np.uint8]:
    """Each board with files a to f reversed, which is an equal position."""
    mirrored = _cells(boards)[:, :, ::-1].copy()
    return _mark(mirrored) if _is_marked(boards) else mirrored


def mirror_actions(actions: ArrayLike) -> NDArray[np.int32]:
    """The same moves on the mirrored boards, in an array of any shape.

    Mirroring twice changes nothing, so `mirror_actions(range(ACTIONS))` also reorders a mask.
    """
    checked = _in_range(_array(actions, "actions", InvalidMoveError).copy())
    mirrored: NDArray[np.int32] = _mirrored_actions()[checked]
    return mirrored


@cache
def _mirrored_actions() -> NDArray[np.int32]:
    squares = [*np.arange(SQUARES).reshape(WIDTH, WIDTH)[:, ::-1].flat, SQUARES]
    actions = np.arange(ACTIONS, dtype=np.int32).reshape(ACTION_SHAPE)
    return actions[::-1, squares][:, :, squares].reshape(-1)


def to_boards(
    positions: Iterable[Position | str], rules: Rules | str | None = None
) -> NDArray[np.uint8]:
    """Positions in play as an array of shape (N, 6, 6). Text is read under `rules`."""
    if isinstance(positions, (Position, str)):
        raise InvalidPositionError("to_boards takes a list of positions, even of one")
    rules = Rules.CLASSIC if rules is None else Rules.parse(rules)
    cells, north, rule_sets = bytearray(), [], {rules}
    for row, given in enumerate(positions):
        try:
            position = given if isinstance(given, Position) else Position.parse(given, rules)
            _require_play(position)
        except InvalidPositionError as error:
            raise InvalidPositionError(f"row {row}: {error}") from None
        rule_sets.add(position.rules)
        cells += position.cells
        north.append(position.turn is Side.NORTH)
    boards, turn = np.array(cells, np.uint8).reshape(-1, WIDTH, WIDTH), np.array(north, np.bool_)
    boards[turn] = boards[turn, ::-1]
    return _marked(boards, *rule_sets)


def to_position(
    board: ArrayLike, rules: Rules | str | None = None, *, turn: Side = Side.SOUTH
) -> Position:
    """One board as a position, in which its mover is `turn`."""
    array = _array(board, "a board", InvalidPositionError)
    if array.shape not in ((WIDTH, WIDTH), (SQUARES,)):
        raise InvalidPositionError(f"a board has shape (6, 6) or (36,), not {array.shape}")
    if (fault := _first_outside(array, SIZES[-1] + 1)) is not None:
        raise InvalidPositionError(f"there is no piece of size {array[fault]}")
    rows, turn = array.astype(np.uint8).reshape(WIDTH, WIDTH), Side(turn)
    cells = (rows[::-1] if turn is Side.NORTH else rows).tobytes()
    return Position(cells, turn, _rules(board, rules))


def to_action(position: Position, move: Move | str) -> int:
    """The number of a legal move."""
    _require_play(position)
    move = position.parse_move(move)
    drop = _NO_DROP if move.drop is None else move.drop
    index = move.start % WIDTH, _as_seen(move.landing, position), _as_seen(drop, position)
    return int(np.ravel_multi_index(index, ACTION_SHAPE))


def to_move(position: Position, action: int | np.integer[Any]) -> Move:
    """The legal move that has this number."""
    _require_play(position)
    if not isinstance(action, (int, np.integer)) or not 0 <= action < ACTIONS:
        raise _no_such_action(action)
    file, landing, drop = map(int, np.unravel_index(int(action), ACTION_SHAPE))
    row = api.rules.moving_row(*query(position))
    if row is None:
        raise IllegalMoveError(f"action {action} is illegal: {position.turn} has no move")
    if landing == GOAL and drop != _NO_DROP:
        raise IllegalMoveError(f"action {action} is illegal: a goal move has no drop")
    dropped = None if drop == _NO_DROP else _as_seen(drop, position)
    try:
        return position.parse_move(Move(row * WIDTH + file, _as_seen(landing, position), dropped))
    except IllegalMoveError as error:
        raise IllegalMoveError(f"action {action}: {error}") from None


def _as_seen(square: int, position: Position) -> int:
    """From South's view to the mover's, or back."""
    if position.turn is Side.SOUTH or square == SQUARES:
        return square
    return (WIDTH - 1 - square // WIDTH) * WIDTH + square % WIDTH


def _require_play(position: Position) -> None:
    if position.in_setup or position.winner:
        state = "is already won" if position.winner else "is still being set up"
        raise InvalidPositionError(f"{position} {state}, and a batch holds only positions in play")


def _rules(boards: ArrayLike, given: Rules | str | None) -> Rules:
    if given is None and _is_marked(boards):
        raise GygesError("these boards do not come from the classic rules, so pass their rules")
    return Rules.CLASSIC if given is None else Rules.parse(given)


def _marked(boards: NDArray[np.uint8], *rule_sets: Rules) -> NDArray[np.uint8]:
    return boards if {*rule_sets} == {Rules.CLASSIC} else _mark(boards)


def _mark(boards: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return boards.view(_MARK, VariantBoards)


def _is_marked(boards: object) -> bool:
    if isinstance(boards, list | tuple):  # Of boards, or of rows. Cells are not looked at.
        return any(_is_marked(item) for item in boards if isinstance(item, np.ndarray))
    if isinstance(boards, np.ndarray) and boards.dtype.metadata == _MARK.metadata:
        return True
    return isinstance(boards, VariantBoards)


def _each(
    entry: Callable[[Batch, Any], None],
    boards: ArrayLike,
    rules: Rules | str | None,
    kind: type,
    *shape: int,
) -> NDArray[Any]:
    """What an entry of the kernel writes for each board, into zeros."""
    array = _shaped(boards)
    results: NDArray[Any] = np.zeros((len(array), *shape), kind)
    for rows, _, batch in _chunks(array, _rules(boards, rules)):
        entry(batch, results[rows])
    return results


def _chunks(array: NDArray[Any], rules: Rules) -> Iterator[tuple[slice, NDArray[np.uint8], Batch]]:
    for first in range(0, len(array), _CHUNK):
        rows = slice(first, first + _CHUNK)
        cells = _cells(array[rows], first)
        yield rows, cells, _pack(cells, rules, first)


# Compiled code trusts its indices, so all that it is given passes through the functions below. They
# check copies, which no other thread can change afterwards.


def _pack(cells: NDArray[np.uint8], rules: Rules, first: int = 0) -> Batch:
    """`first` is the caller's number for the first row."""
    part = api.batch
    batch = part.new_batch(len(cells), rules.flags)
    if (row := part.fill(batch, cells)) != part.ALL_WELL:
        try:
            to_position(cells[row])
        except InvalidPositionError as error:
            raise InvalidPositionError(f"row {first + row}: {error}") from None
    assert row == part.ALL_WELL
    return batch


def _shaped(boards: ArrayLike) -> NDArray[Any]:
    array = _array(boards, "boards", InvalidPositionError)
    if array.shape != (0,) and array.shape[1:] not in ((WIDTH, WIDTH), (SQUARES,)):
        single = array.shape in ((WIDTH, WIDTH), (SQUARES,))
        hint = "; for one board, pass board[None]" if single else ""
        raise InvalidPositionError(
            f"boards have shape (N, 6, 6) or (N, 36), not {array.shape}{hint}"
        )
    return array


def _cells(boards: ArrayLike, first: int = 0) -> NDArray[np.uint8]:
    array = _shaped(boards).copy(order="C")
    if (fault := _first_outside(array, SIZES[-1] + 1)) is not None:
        row = first + fault[0]
        raise InvalidPositionError(f"row {row}: there is no piece of size {array[fault]}")
    return array.astype(np.uint8, copy=False).reshape(-1, WIDTH, WIDTH)


def _actions(actions: ArrayLike, ignored: NDArray[np.bool_]) -> NDArray[np.int32]:
    array = _array(actions, "actions", InvalidMoveError)
    if array.shape != ignored.shape:
        raise InvalidMoveError(
            f"actions have shape {ignored.shape}, one a board, not {array.shape}"
        )
    return _in_range(np.where(ignored, 0, array))


def _in_range(actions: NDArray[Any]) -> NDArray[np.int32]:
    if (fault := _first_outside(actions, ACTIONS)) is not None:
        place = f"row {fault[0]}: " if fault else ""
        raise InvalidMoveError(f"{place}{_no_such_action(actions[fault])}")
    return actions.astype(np.int32, copy=False)


def _flags(done: ArrayLike, count: int) -> NDArray[np.bool_]:
    """`done` as booleans. Integers are refused, because they could be meant as row numbers."""
    array = _array(done, "done", GygesError, holding="booleans")
    if array.shape != (count,):
        raise GygesError(f"done has shape ({count},), one a board, not {array.shape}")
    return array.astype(np.bool_, order="C")


def _array(
    given: ArrayLike, name: str, refusal: type[GygesError], holding: str = "integers"
) -> NDArray[Any]:
    try:
        array = np.asarray(given)
    except ValueError:
        raise refusal(f"the rows of {name} differ in length") from None
    # NumPy takes an empty list for floats.
    if array.size and array.dtype.kind not in {"integers": "iu", "booleans": "b"}[holding]:
        raise refusal(f"{name} must hold {holding}, not {array.dtype}")
    return array


def _first_outside(array: NDArray[Any], end: int) -> tuple[int, ...] | None:
    """The index of the first value that is not in `range(end)`."""
    if array.size == 0 or (int(array.min()) >= 0 and int(array.max()) < end):
        return None
    return tuple(map(int, np.unravel_index(np.argmax((array < 0) | (array >= end)), array.shape)))


def _no_such_action(action: object) -> InvalidMoveError:
    return InvalidMoveError(f"an action is a whole number from 0 to {ACTIONS - 1}, not {action}")
