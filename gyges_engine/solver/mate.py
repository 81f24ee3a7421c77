"""The solver in the engine's place, for a client that asks for a mate."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from gyges_engine import kernel
from gyges_engine.engine import Analysis, Engine, Limit, Line, Score, Search
from gyges_engine.engine.clock import Clock
from gyges_engine.engine.root import seen_twice
from gyges_engine.engine.skill import FULL_SKILL
from gyges_engine.game import Game
from gyges_engine.solver.solution import Solution
from gyges_engine.solver.solver import Solver

_MOST_HASH_MB = 64
"""The solver's table comes on top of the engine's."""
_FALLBACK_DEPTH = 3
"""Of the search whose move is played if there is no mate."""
_NODES_TO_SHORTEN = 2_000_000


def suits_the_solver(engine: Engine, game: Game, limit: Limit) -> bool:
    """If not, the engine's own search looks for the mate, which is as sure but slower."""
    position = game.position
    on_a_clock = Clock(limit, position.turn, 0).has_deadline
    return (
        limit.mate is not None
        and engine.skill == FULL_SKILL
        and not (position.in_setup or position.winner)
        and not seen_twice(game)  # The solver knows no history.
        and (kernel.is_loaded("proof") or not on_a_clock)
    )


def start_solver(
    engine: Engine,
    game: Game,
    limit: Limit,
    *,
    on_depth: Callable[[Analysis], object],
    on_done: Callable[[Analysis], object],
    on_error: Callable[[Exception], object],
) -> Search:
    """As `Engine.start`."""
    position = game.position

    def run(search: Search) -> Analysis:
        clock = Clock(limit, position.turn, engine.move_overhead)
        clock.start()
        depth = min(limit.depth or _FALLBACK_DEPTH, _FALLBACK_DEPTH)
        on_depth(best := engine.analyse(position, Limit(depth=depth, nodes=limit.nodes)))
        solver = Solver(
            position, hash_mb=min(engine.hash_mb, _MOST_HASH_MB), threads=engine.threads
        )
        search._attach(clock, solver.team.stop)
        try:
            asked = Limit(mate=limit.mate, depth=limit.depth, nodes=limit.nodes)
            solution = solver.solve(position, asked)
            best = _with(best, solution)
            if solution.plies and not solution.shortest:
                asked = Limit(mate=solution.plies, nodes=limit.nodes or _NODES_TO_SHORTEN)
                best = _with(best, solver.solve(position, asked, shortest=True))
        finally:
            search._detach()
        return replace(best, time=clock.elapsed)

    search = Search(run, on_done, on_error, ponder=False)
    search._start()
    return search


def _with(analysis: Analysis, solution: Solution) -> Analysis:
    analysis = replace(analysis, nodes=analysis.nodes + solution.nodes)
    if not (solution.plies and solution.pv):
        return analysis
    score = Score(win=solution.plies if solution.result == "win" else -solution.plies)
    lines = (Line(score, solution.pv),)
    return replace(analysis, lines=lines, depth=solution.plies, seldepth=solution.plies)
