"""Playing below full strength.

The low levels look one ply ahead and lose track of long bounces, as people do: they miss their own
long moves and wins, and they walk into the opponent's. The high levels see every route, but search
few nodes. All of them misjudge a little, the lower the more.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from time import perf_counter
from typing import TYPE_CHECKING

from gyges_engine.engine.analysis import Analysis
from gyges_engine.engine.contempt import minding_draws
from gyges_engine.engine.search import Steps
from gyges_engine.engine.spec import SearchSpec
from gyges_engine.game import Move, Position
from gyges_engine.game.legality import query
from gyges_engine.game.position import advance
from gyges_engine.game.score import Line, Score
from gyges_engine.kernel import api
from gyges_engine.kernel.api.scores import DRAW, WIN
from gyges_engine.prover.proofs import seen_twice

if TYPE_CHECKING:
    from gyges_engine.kernel.api.network import Network

FULL_SKILL = 20

CANDIDATES = 3
"""How many moves a level that searches chooses among."""
TEMPTATIONS = 20
"""How many careless moves a level without a search considers at most. Tracing routes takes time."""


@dataclass(frozen=True)
class Level:
    noise: float
    """The standard deviation of the error in each move's score, in cp."""
    attention: float = 1.0
    """The chance of following a route through one more bounce. The first is always seen."""
    nodes: int = 0
    """With 0, the level evaluates each move and does not search."""


LEVELS = (
    Level(noise=910, attention=0.30),
    Level(noise=760, attention=0.43),
    Level(noise=585, attention=0.55),
    Level(noise=470, attention=0.64),
    Level(noise=370, attention=0.72),
    Level(noise=300, attention=0.81),
    Level(noise=255, attention=0.88),
    Level(noise=225, attention=0.93),
    Level(noise=205, attention=0.96),
    Level(noise=190),
    Level(noise=188, nodes=400),
    Level(noise=130, nodes=750),
    Level(noise=97, nodes=950),
    Level(noise=73, nodes=1_500),
    Level(noise=54, nodes=2_500),
    Level(noise=43, nodes=3_300),
    Level(noise=35, nodes=4_100),
    Level(noise=29, nodes=6_200),
    Level(noise=24, nodes=9_500),
    Level(noise=19, nodes=16_000),
)
"""By `Skill Level`, up to but not including FULL_SKILL."""


def play(
    level: Level,
    spec: SearchSpec,
    search: Callable[[SearchSpec], Steps],
    network: Network,
    random: Random,
) -> Steps:
    """The lines in the order that this level prefers. Their scores are free of its noise."""
    if not level.nodes and not spec.game.position.in_setup:
        began, look = perf_counter(), _OnePly(level, spec, network, random)
        if lines := tuple(islice(look.lines(), spec.multipv)):
            time = perf_counter() - began
            result = Analysis(lines, depth=1, seldepth=1, nodes=look.nodes, time=time)
            yield result
            return result

    nodes = max(min(level.nodes, spec.limit.nodes or level.nodes), 1)
    limit, multipv = replace(spec.limit, nodes=nodes), max(spec.multipv, CANDIDATES)
    with closing(search(replace(spec, limit=limit, multipv=multipv))) as steps:
        try:
            while True:
                step = next(steps)
                yield step and replace(step, lines=step.lines[: spec.multipv])
        except StopIteration as end:
            analysis: Analysis = end.value
    preferred = minding_draws(_by_appeal(analysis.lines, level, random), spec)
    return replace(analysis, lines=tuple(preferred[: spec.multipv]))


def _by_appeal(lines: Sequence[Line], level: Level, random: Random) -> list[Line]:
    """Noise reorders estimates, but never puts one above a proven win or below a proven loss."""

    def appeal(line: Line) -> float:
        if line.score.cp is not None:
            return random.gauss(line.score.cp, level.noise)
        return (WIN if line.score.win_chance else -WIN) - (line.score.win or 0)

    return sorted(lines, key=appeal, reverse=True)


class _OnePly:
    """One look at a position in play, by a player who follows only so many bounces."""

    def __init__(self, level: Level, spec: SearchSpec, network: Network, random: Random) -> None:
        self._level, self._spec, self._network, self._random = level, spec, network, random
        self._position = spec.game.position
        self._noticed: dict[tuple[int, int], bool] = {}
        self._sight = 1
        """The most bounces that are followed on this turn."""
        while self._sight < sum(map(bool, self._position.cells)):
            if random.random() >= level.attention:
                break
            self._sight += 1
        self.nodes = 0

    def lines(self) -> Iterator[Line]:
        """The moves that seem playable, best first. With none, the player has to look harder."""
        position, allowed = self._position, self._spec.root_moves
        moves = position.legal_moves() if allowed is None else allowed
        safe = set(position.safe_moves())
        sound = self._judged([move for move in moves if move in safe])
        if not sound:
            return
        # The network sees the danger that the player does not, so it cannot judge a careless
        # move. To him it looks like any other move.
        usual = [line.score for line in sound if line.score.win is None] or [Score(cp=DRAW)]
        careless = [move for move in moves if move not in safe]
        tempting = [Line(self._random.choice(usual), (move,)) for move in careless]

        temptations, boards = 0, set()
        preferred = _by_appeal([*sound, *tempting], self._level, self._random)
        for line in minding_draws(preferred, self._spec):
            (move,) = line.pv
            if move not in safe and temptations == TEMPTATIONS:
                continue
            after = advance(position, move)
            if after in boards or not self._notices(move):
                continue
            boards.add(after)
            temptations += move not in safe
            if move in safe or not self._notices_a_win(after):
                yield line

    def _judged(self, moves: Sequence[Move]) -> list[Line]:
        """Safe moves, each with the evaluation of its board."""
        _, north, rules = query(self._position)
        boards = [advance(self._position, move).cells for move in moves]
        scores = api.search.evaluate(self._network, b"".join(boards), not north, rules)
        drawn = seen_twice(self._spec.game)
        self.nodes = len(moves)
        lines = []
        for move, cells, theirs in zip(moves, boards, scores, strict=True):
            repeats = (cells, not north) in drawn
            score = Score(win=1) if move.is_goal else Score(cp=DRAW if repeats else -theirs)
            lines.append(Line(score, (move,), repeats=repeats))
        return lines

    def _notices(self, move: Move) -> bool:
        """All the drops of one replacement share a route."""
        ends = move.start, move.landing
        if ends not in self._noticed:
            self._noticed[ends] = self._follows(self._position, move)
        return self._noticed[ends]

    def _notices_a_win(self, position: Position) -> bool:
        return any(self._follows(position, move) for move in position.legal_moves() if move.is_goal)

    def _follows(self, position: Position, move: Move) -> bool:
        legs = api.rules.route(*query(position), move.start, move.landing)
        return legs is not None and len(legs) - 1 <= self._sight
