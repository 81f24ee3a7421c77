"""The book's graph. A position and its mirror image are one node. Moves are held as codes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from gyges_engine.game import Move, Position, Rules, Side
from gyges_engine.game.board import SQUARES, WIDTH, canonical
from gyges_engine.game.move import mirror_move
from gyges_engine.game.position import advance
from gyges_engine.game.score import Score

WIN = 32_000
"""A value is in cp for the side to move. A win within N plies is WIN - N, and a loss N - WIN."""
MOST_CP = 20_000
SLIP_STEPS = 255

Key = bytes
"""The rules' place in `Rules.COMBINATIONS`, the phase, and two bits for each square."""
KEY_BYTES = 11

_NORTH, _SETUP = 1, 2
_DIGITS = bytes.maketrans(bytes(range(4)), b"0123")
_SETUP_CODE = 1 << 24
_SETUP_RULES = {rules: number for number, rules in enumerate(Rules.COMBINATIONS)}
_PLAY_RULES = {rules.flags: number for rules, number in _SETUP_RULES.items() if not rules.two_rows}
"""After the set-ups `two-rows` changes nothing, so those positions are shared."""


@dataclass(slots=True)
class Node:
    moves: dict[int, int] = field(default_factory=dict)
    """Each listed move, with its value at a glance. It may or may not lead to a node."""
    glance: int = 0
    """The nodes that a glance at one move took. It is 0 if the moves are only listed."""

    nodes: int = 0
    """The size of the position's own search. That left out the moves which `is_handed_on` names."""
    best: int = 0
    score: int = 0
    """That search's move and value. Before the set-ups end, it only lists moves."""
    is_stale: bool = False
    """Another network made that search."""

    value: int = 0
    """Backed up from the moves, as all that follows is."""
    checked: int = 0
    """The size of the search on which the value rests."""
    slip: float = 0.0
    """The winning chance that the mover expects to give away if he chooses at a glance."""
    next_slip: float = 0.0
    """The same for his opponent, after a sound move."""

    def lists(self, key: Key, code: int) -> bool:
        """Whether a listed move leads where this one does."""
        return child_key(key, code) in (child_key(key, each) for each in self.moves)

    def is_handed_on(self, child: "Node | None") -> bool:
        """Whether a move's own node knows it better than this one's search does."""
        return child is not None and (child.nodes >= self.nodes or is_proven(child.value))


Graph = Mapping[Key, Node]


def key_of(position: Position) -> Key:
    rules = position.rules
    number = _SETUP_RULES[rules] if position.in_setup else _PLAY_RULES[rules.flags]
    phase = _SETUP * position.in_setup + _NORTH * (position.turn is Side.NORTH)
    return bytes((number, phase)) + _number(canonical(position.cells)).to_bytes(9, "big")


@cache
def position_of(key: Key) -> Position:
    cells = bytes(_digits(int.from_bytes(key[2:], "big"), SQUARES))
    turn = Side.NORTH if key[1] & _NORTH else Side.SOUTH
    return Position(cells, turn, Rules.COMBINATIONS[key[0]], in_setup=in_setup(key))


def in_setup(key: Key) -> bool:
    return bool(key[1] & _SETUP)


@cache
def child_key(key: Key, code: int) -> Key:
    return key_of(advance(position_of(key), move_of(code)))


def code_of(move: Move) -> int:
    if move.setup is None:
        return move.code
    return _SETUP_CODE * (len(move.setup) // WIDTH) + _number(bytes(move.setup))


@cache
def move_of(code: int) -> Move:
    rows, number = divmod(code, _SETUP_CODE)
    return Move(setup=_digits(number, rows * WIDTH)) if rows else Move.from_code(code)


def as_stored(position: Position, move: Move) -> Move:
    """A move of a position as its node has it, or the other way round."""
    return move if position.cells == canonical(position.cells) else mirrored(move)


def mirrored(move: Move) -> Move:
    if move.setup is None:
        return mirror_move(move)
    return Move(setup=move.setup[:WIDTH][::-1] + move.setup[WIDTH:][::-1])


def _number(sizes: bytes) -> int:
    return int(sizes.translate(_DIGITS), 4)


def _digits(number: int, count: int) -> tuple[int, ...]:
    return tuple(number >> 2 * place & 3 for place in reversed(range(count)))


def is_proven(value: int) -> bool:
    return abs(value) > MOST_CP


def estimate(value: int) -> int:
    """The value without its claim to be proven."""
    return max(-MOST_CP, min(value, MOST_CP))


def before(value: int) -> int:
    """A position's value as that of the move which leads to it."""
    return -value + (1 if value > MOST_CP else -1 if value < -MOST_CP else 0)


def value_of(score: Score) -> int:
    if score.win is None:
        return estimate(score.cp or 0)
    return (WIN if score.win > 0 else -WIN) - score.win


def score_of(value: int) -> Score:
    return Score(win=(WIN if value > 0 else -WIN) - value) if is_proven(value) else Score(cp=value)


@cache
def chance(value: int) -> float:
    return score_of(value).win_chance
