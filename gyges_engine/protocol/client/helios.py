"""The Helios dialect, as a client speaks it.

Helios always plays South, so North's positions are turned by 180 degrees and its moves are turned
back. It has no clock, no set-up phase and no history, and its limits stay set between searches.
"""

import re

from gyges_engine.engine import Limit, Score
from gyges_engine.game import GOAL, Game, Move, Position, Side
from gyges_engine.protocol.client.dialect import Dialect, Words, integer_after, number_after
from gyges_engine.protocol.client.errors import EngineError
from gyges_engine.protocol.client.handshake import EngineOption

_MOVE = re.compile(r"([0-9]{1,2})\|([0-9]{1,2})(?:\|([0-9]{1,2}))?")
_LAST_SQUARE = 35
_MOVERS_GOAL = 37
_PIECES = 12
_WIN = 100_000_000
_LONGEST_WIN = 10_000

# A limit cannot be unset, only put out of reach. Helios keeps plies in a signed byte.
_NO_LIMITS = {"maxPly": 99, "maxTime": 10.0**9, "maxNodes": 2**62}

_MOVES_AHEAD = 10  # A game lasts about ten moves a side.
_SHORTEST_BUDGET = 0.001


class Helios(Dialect):
    depth_key = "ply"
    seconds_per_time_unit = 1.0

    def __init__(self) -> None:
        self._ceilings = dict(_NO_LIMITS)
        self._lag = 0.0

    def set_option(self, option: EngineOption, value: str) -> str:
        if len(value.split()) != 1:
            raise EngineError(f"Helios takes one word as the value of {option.name}, not {value!r}")
        if option.name in self._ceilings:
            self._ceilings[option.name] = _ceiling(option.name, value)
        return f"setoption {option.name} {value}"

    def is_error(self, line: str) -> bool:
        return line.startswith(("Unknown Command: 'setoption", "info string weight load failed"))

    def new_game(self) -> list[str]:
        return []

    def position(self, game: Game) -> str:
        position = game.position
        if position.in_setup:
            raise EngineError("an engine of the Helios dialect cannot set up")
        if sum(map(bool, position.cells)) != _PIECES:  # Helios would crash silently.
            raise EngineError("an engine of the Helios dialect needs all twelve pieces")
        cells = position.cells[::-1] if position.turn is Side.NORTH else position.cells
        return f"setpos data {''.join(map(str, cells))}00"

    def go(self, position: Position, limit: Limit) -> list[str]:
        wanted = {
            "maxPly": (limit.depth, limit.mate),
            "maxTime": (limit.time, self._budget(position.turn, limit)),
            "maxNodes": (limit.nodes,),
        }
        commands = []
        for name, values in wanted.items():
            value = min([self._ceilings[name], *(v for v in values if v is not None)])
            commands.append(f"setoption {name} {max(0, round(value, 4))}")
        return [*commands, "go"]

    def note_answer(self, words: Words, elapsed: float) -> None:
        # Helios clears its table before it starts its own timer, but our clock is running.
        if (reported := number_after(words, "time")) is not None:
            self._lag = max(elapsed - reported, self._lag / 2)

    def score(self, words: Words) -> Score | None:
        value = integer_after(words, "score")
        if value is None:
            return None
        # Helios does not count the goal move, and may not count the last defence before it.
        distance = _WIN - abs(value)
        if not 0 <= distance <= _LONGEST_WIN:
            return Score(cp=value)
        if value > 0:
            return Score(win=distance + 1 + distance % 2)
        # Helios gives most losses no distance. The depth that found the loss is then its bound.
        distance = distance or integer_after(words, "ply") or 1
        return Score(win=-(distance + 2 - distance % 2))

    def move_text(self, word: str, position: Position) -> str:
        match = _MOVE.fullmatch(word)
        if match is None:
            return word
        numbers = [int(group) for group in match.groups() if group is not None]
        goal = [GOAL] if numbers[1:] == [_MOVERS_GOAL] else []
        squares = numbers[:1] if goal else numbers
        if max(squares) > _LAST_SQUARE:
            return f"off-board:{word}"  # Unmarked, it could be read as a move of North's.
        if position.turn is Side.NORTH:
            squares = [_LAST_SQUARE - square for square in squares]
        return str(Move(*squares, *goal))

    def _budget(self, turn: Side, limit: Limit) -> float | None:
        """The share of the mover's clock that this move may take."""
        south = turn is Side.SOUTH
        clock = limit.south_clock if south else limit.north_clock
        if clock is None:
            return None
        increment = (limit.south_inc if south else limit.north_inc) or 0
        moves = min(limit.moves_to_go or _MOVES_AHEAD, _MOVES_AHEAD)
        return max(_SHORTEST_BUDGET, min(clock / moves + increment, clock / 2) - self._lag)


def _ceiling(name: str, text: str) -> float:
    """A limit that the user set as an option. It caps every later search."""
    highest = _NO_LIMITS[name]
    try:
        value: float = type(highest)(text)
    except ValueError:
        value = -1
    if value == 0 and name == "maxNodes":  # As gyges-tools says "no limit".
        return highest
    if not 0 < value <= highest:
        raise EngineError(f"option {name} must be a number above 0, up to {highest}, not {text!r}")
    return value
