"""A worker's side of a suite: it puts one problem to one engine, and judges the answer."""

from dataclasses import dataclass, replace
from time import perf_counter

from pydantic import StrictBool, StrictInt

from gyges_engine.game import Game
from gyges_engine.protocol import EngineDied, EngineError, EngineTimeout, Info
from gyges_engine.tournament.config.settings import Settings
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play import finished_game as ends
from gyges_engine.tournament.play.arena import Arena, Reply
from gyges_engine.tournament.play.clock import Clock
from gyges_engine.tournament.play.referee import Player
from gyges_engine.tournament.suite.problems import Problem
from gyges_engine.validation import Finite


@dataclass(frozen=True)
class Task:
    settings: Settings
    engine: int
    number: int
    problem: Problem


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """The effort is that at which the engine came to the right answer, and kept to it."""

    problem: StrictInt
    """From 1."""
    engine: StrictInt
    solved: StrictBool = False
    move: str | None = None
    time: Finite | None = None
    nodes: StrictInt | None = None
    depth: StrictInt | None = None
    forfeit: str | None = None
    """One of the terminations that would forfeit a game."""
    reason: str | None = None


def attempt(arena: Arena, task: Task) -> Reply[Attempt]:
    entrant = task.settings.engines[task.engine]

    def run() -> Attempt:
        player = arena.player(task.engine, entrant, seed=str(task.problem))
        try:
            return _put(task, player)
        except EngineError as error:  # The engine cannot take such a problem: no forfeit.
            raise MatchError(f"problem {task.number}, {entrant.name}: {error}") from error

    return arena.reply(f"problem {task.number}: engine {task.engine + 1}", run)


def _put(task: Task, player: Player) -> Attempt:
    """The problem is the first move of a new game, under a match's limits."""
    problem, position, settings = task.problem, task.problem.position, task.settings
    unsolved = Attempt(problem=task.number, engine=task.engine)
    clock = Clock(settings.engines[task.engine].limits, settings.margin)
    limit, timeout = clock.limit(position.turn, clock), clock.allowance or settings.timeout
    right_since: list[tuple[float, int | None, int | None]] = []

    def on_info(info: Info) -> None:
        # A lower bound names the move that the engine now prefers, and an upper bound does not.
        if info.multipv > 1 or info.bound == "upper" or (problem.moves and not info.pv):
            return
        if problem.is_solved_by(info.pv[0] if info.pv else None, info.score):
            right_since.append((perf_counter() - started, info.nodes, info.depth))
        else:
            right_since.clear()

    try:
        player.new_game(settings.rules)
        started = perf_counter()
        answer = player.play(Game(position), limit, timeout=timeout, on_info=on_info)
    except EngineDied as error:
        return replace(unsolved, forfeit=ends.CRASH, reason=str(error))
    except EngineTimeout as error:
        forfeit = ends.TIME_FORFEIT if clock.allowance else ends.HANG
        return replace(unsolved, forfeit=forfeit, reason=str(error))
    answered = replace(unsolved, move=answer.move_text)
    if answer.move is None:
        return replace(
            answered, forfeit=ends.ILLEGAL_MOVE, reason=f"it played {answer.move_text!r}"
        )
    if not problem.is_solved_by(answer.move, answer.score):
        return answered
    time, nodes, depth = (*right_since, (answer.elapsed, answer.nodes, answer.depth))[0]
    time = round(min(time, answer.elapsed), 6)
    return replace(answered, solved=True, time=time, nodes=nodes, depth=depth)
