"""The solver in the engine's place, for a client that asks for a mate."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from gyges_engine.engine import Analysis, Engine, Limit, Line, Score, Search
from gyges_engine.engine.root import seen_twice
from gyges_engine.engine.search import launch, stoppable
from gyges_engine.engine.skill import FULL_SKILL
from gyges_engine.engine.time_manager import TimeManager
from gyges_engine.game import Game, Position
from gyges_engine.kernel import api
from gyges_engine.limits import MAX_DEPTH

if TYPE_CHECKING:
    from gyges_engine.solver.solution import Solution
    from gyges_engine.solver.solver import Solver

_MOST_HASH_MB = 64
"""The solver's table comes on top of the engine's."""
_NODES_FOR_A_MOVE = 200_000
_SHARES = 4
_SECONDS_WORTH_LOADING = 1.0
_POLL_SECONDS = 0.001
_NODES_TO_SHORTEN = 2_000_000


def suits_the_solver(engine: Engine, game: Game, limit: Limit) -> bool:
    """If not, the engine's own search looks for the mate, which is as sure but slower."""
    position = game.position
    return (
        limit.mate is not None
        and engine.skill == FULL_SKILL
        and not (position.in_setup or position.winner)
        and not seen_twice(game)  # The solver knows no history.
        and _has_time_to_load(TimeManager(limit, position.turn, 0))
    )


def _has_time_to_load(clock: TimeManager) -> bool:
    """`readyok` does not wait for the solver, since most clients only play."""
    if api.is_loaded("proof") or not clock.has_deadline:
        return True
    clock.start()
    return clock.remaining + clock.elapsed >= _SECONDS_WORTH_LOADING and api.is_cached("proof")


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
        clock = TimeManager(limit, position.turn, engine.move_overhead)
        clock.start()
        stopped, solver = threading.Event(), None
        ordinary = engine.start(position, _share_for_a_move(limit, clock), on_depth=on_depth)

        def halt() -> None:
            stopped.set()
            ordinary.stop()
            if solver is not None:
                solver.pool.stop()

        def solved(
            best: Analysis, plies: int | None, nodes: int | None, shortest: bool
        ) -> Analysis:
            if solver is None or stopped.is_set():
                return best
            left = limit.nodes and max(limit.nodes - best.nodes, 1)
            asked = Limit(mate=plies, depth=limit.depth, nodes=left or nodes)
            return _with(best, solver.solve(position, asked, shortest=shortest), clock)

        with stoppable(search, clock, halt):
            best = ordinary.wait() or Analysis()
            solver = _new_solver(engine, position, stopped)
            best = solved(best, limit.mate, None, shortest=False)
            if best.score and (plies := abs(best.score.win or 0)) > 3:
                on_depth(best)
                best = solved(
                    best, min(plies, limit.mate or plies), _NODES_TO_SHORTEN, shortest=True
                )
        return best

    return launch(run, on_done, on_error, ponder=False)


def _new_solver(engine: Engine, position: Position, stopped: threading.Event) -> Solver | None:
    """The first has to load its kernel, or even compile it, and `stop` does not wait for that."""
    outcome: list[Solver | Exception] = []

    def load() -> None:
        try:
            from gyges_engine.solver.solver import Solver  # Here, or it would delay the handshake.

            hash_mb = min(engine.hash_mb, _MOST_HASH_MB)
            outcome.append(Solver(position, hash_mb=hash_mb, threads=engine.threads))
        except Exception as error:
            outcome.append(error)

    loader = threading.Thread(target=load, daemon=True)
    if not stopped.is_set():
        loader.start()
    while not (stopped.is_set() or outcome):
        loader.join(_POLL_SECONDS)
    if stopped.is_set():
        return None
    if isinstance(solver := outcome[0], Exception):
        raise solver
    return solver


def _share_for_a_move(limit: Limit, clock: TimeManager) -> Limit:
    """For the ordinary search, whose move is played if there is no mate."""
    return Limit(
        time=clock.remaining / _SHARES if clock.has_deadline else None,
        depth=min(limit.depth or MAX_DEPTH, limit.mate or MAX_DEPTH),
        nodes=min(_NODES_FOR_A_MOVE, (limit.nodes or _SHARES * _NODES_FOR_A_MOVE) // _SHARES + 1),
    )


def _with(analysis: Analysis, solution: Solution, clock: TimeManager) -> Analysis:
    analysis = replace(analysis, nodes=analysis.nodes + solution.nodes, time=clock.elapsed)
    known = abs(analysis.score.win or 0) if analysis.score else 0
    if not (solution.plies and solution.pv) or 0 < known < solution.plies:
        return analysis
    score = Score(win=solution.plies if solution.result == "win" else -solution.plies)
    lines = (Line(score, solution.pv),)
    return replace(analysis, lines=lines, depth=solution.plies, seldepth=solution.plies)
