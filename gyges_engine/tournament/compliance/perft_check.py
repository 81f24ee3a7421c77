"""Comparing another engine's `go perft` with ours, down to the move on which they disagree."""

from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass

from gyges_engine.engine.perft import divide
from gyges_engine.errors import GygesError, LimitError, quoted
from gyges_engine.game import Game, Move, Position, Rules, square_name
from gyges_engine.game.rules import NO_REPLACEMENT
from gyges_engine.limits import MAX_DEPTH
from gyges_engine.protocol import EngineProcess

Rows = Sequence[tuple[str, int]]

_FIRST_ANSWER_SECONDS = 30.0
"""The wait for depth 1, in case the engine ignores `go perft`. Deeper counts may take any time."""


@dataclass(frozen=True)
class Difference:
    """What the engine gets wrong in `position`, which `path` reaches from the start."""

    position: Position
    path: tuple[Move, ...]
    fault: str


@dataclass(frozen=True)
class PerftComparison:
    """The engine's count and ours: at the depth asked for, or at the first where they disagree."""

    name: str
    depth: int
    count: int
    expected: int
    difference: Difference | None

    @property
    def agrees(self) -> bool:
        return self.difference is None

    def __str__(self) -> str:
        if self.difference is None:
            return f"{self.name} agrees at depth {self.depth}: {self.count}"
        position = self.difference.position
        lines = (
            f"{self.name} differs at depth {self.depth}: it counts {self.count},"
            f" and we count {self.expected}",
            "",
            position.diagram(),
            "",
            f"Position: {position}",
            f"Moves:    {' '.join(map(str, self.difference.path)) or 'none; this is the start'}",
            f"Fault:    {self.difference.fault}",
        )
        return "\n".join(lines)


def compare_each(
    command: str | Sequence[str], positions: Iterable[Position], depth: int
) -> Generator[PerftComparison, None, None]:
    """Compare each depth up to `depth`, so that a difference is the nearest to its position."""
    if not 1 <= depth <= MAX_DEPTH:
        raise LimitError(f"the depth of a comparison must be from 1 to {MAX_DEPTH}, not {depth}")
    with EngineProcess(command) as engine:
        for position in positions:
            yield _compare(engine, position, depth)


def _compare(engine: EngineProcess, position: Position, depth: int) -> PerftComparison:
    for plies in range(1, depth + 1):
        counts = divide(position, plies)
        timeout = _FIRST_ANSWER_SECONDS if plies == 1 else None
        rows = engine.divide(position, plies, timeout=timeout)
        if difference := _descend(engine, Game(position), plies, rows, counts):
            break
    count = sum(count for _, count in rows)
    return PerftComparison(engine.name, plies, count, sum(counts.values()), difference)


def move_list_fault(position: Position, rows: Rows, counts: Mapping[Move, int]) -> str | None:
    """The first way in which `rows` do not list the moves of `counts`, whatever the numbers."""
    listed: set[Move] = set()
    for text, _ in rows:
        try:
            move = position.parse_move(text)
        except GygesError as error:
            return f"it lists {quoted(text)}, but {error}"
        if move in listed:
            return f"it lists {move} twice; routes with one start, landing and drop are one move"
        listed.add(move)
    for move, count in counts.items():
        if count and move not in listed:  # A move with nothing below it may be left out.
            return f"it lacks {move}{_route_of(position, move)}{_other_rules(position, listed)}"
    return None


def _descend(
    engine: EngineProcess, game: Game, depth: int, rows: Rows, counts: Mapping[Move, int]
) -> Difference | None:
    position = game.position
    if fault := move_list_fault(position, rows, counts):
        if game.moves and not move_list_fault(position, engine.divide(position, depth), counts):
            fault += ". Given this position directly it is right, so it misplays the moves to it"
        return Difference(position, game.moves, fault)
    for text, count in rows:
        move = position.parse_move(text)
        if count == counts.get(move, 0):
            continue
        fault = f"it counts {count} for {move} at depth {depth}, and we count {counts.get(move, 0)}"
        if depth > 1 and not move.is_goal:
            # The engine gets the moves and not the position, so its way of playing them is tested.
            child = game.copy()
            child.push(move, play_on=True)
            theirs, expected = engine.divide(child, depth - 1), divide(child.position, depth - 1)
            if deeper := _descend(engine, child, depth - 1, theirs, expected):
                return deeper
            fault += ". Asked after that move it agrees, so suspect its hash table or its undo"
        return Difference(position, game.moves, fault)
    return None


def _route_of(position: Position, move: Move) -> str:
    legs = [" ".join(map(square_name, leg)) for leg in position.route(move)]
    return f", which steps on {', bounces to '.join(legs)}" if legs else ""


def _other_rules(position: Position, listed: set[Move]) -> str:
    if position.in_setup:
        return ""
    # In play, two-rows changes nothing. Rules with an option are named only if no plain ones fit.
    for options in (), (NO_REPLACEMENT,):
        candidates = [rules.with_options(*options) for rules in Rules.ALL]
        fitting = [
            r.name for r in candidates if set(position.with_rules(r).legal_moves()) == listed
        ]
        if fitting:
            return f" (its moves are those of the {' and '.join(fitting)} rules)"
    return ""
