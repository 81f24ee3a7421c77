"""One way to ask for the best lines, of an engine in this process or in another."""

from __future__ import annotations

import math
from collections.abc import Collection, Generator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from queue import SimpleQueue
from typing import TYPE_CHECKING, NamedTuple

from gyges_engine.analysis.judging import board_after
from gyges_engine.engine import Analysis, Engine, Limit, Line, Score
from gyges_engine.engine.steps import Pausing
from gyges_engine.game import Game, Move, Position

if TYPE_CHECKING:
    from gyges_engine.protocol import EngineOption, EngineProcess, Info

GRACE_SECONDS = 30.0
"""How long after a time limit an engine is given up for hung."""
ANALYSE_MODE = "UCI_AnalyseMode"

_SOFT_LIMIT, _HARD_LIMIT = 0.6, 1.5
"""A depth that is cut short gives no score. So our own engine begins none after the first share of
its limit, and may take up to the second."""


class Advice(NamedTuple):
    lines: list[Line]
    """Best first, and each of a whole depth."""
    used: float
    """The share of the limit that the search took."""


def advise(
    engine: Engine | EngineProcess,
    game: Game,
    limit: Limit,
    count: int = 1,
    *,
    without: Collection[Move] = (),
    until_proven: bool = False,
) -> Pausing[Advice]:
    """Up to `count` lines, in a game that is not over, whose boards are not those of `without`.

    An engine without MultiPV gives at most one. Goal moves are found here, so that none overlooks
    one. With `until_proven`, no time goes into shortening a proof.
    """
    position = game.position
    banned = {board_after(position, move) for move in without}
    moves = [] if position.in_setup else position.legal_moves()
    if goals := [m for m in moves if m.is_goal and board_after(position, m) not in banned]:
        return Advice([Line(Score(win=1), (move,)) for move in goals[:count]], 0)
    if isinstance(engine, Engine):
        allowed = _allowed(position, banned) if banned else None
        lines, used = yield from _analyse(engine, game, limit, count, allowed, until_proven)
    else:
        lines, used = _ask(engine, game, limit, count + len(banned))
        lines = [line for line in lines if board_after(position, line.pv[0]) not in banned]
    return Advice([replace(line, bound=None) for line in lines[:count]], used)


def scaled(limit: Limit, factor: float) -> Limit:
    """The limit with that many times its time and its nodes."""
    nodes = limit.nodes and max(math.ceil(limit.nodes * factor), 1)
    return replace(limit, time=limit.time and limit.time * factor, nodes=nodes)


def find_option(engine: EngineProcess, name: str) -> EngineOption | None:
    matches = (each for each in engine.options.values() if each.name.lower() == name.lower())
    return next(matches, None)


def _allowed(position: Position, banned: Collection[object]) -> list[Move]:
    """The safe moves that are left, or else one careless move, which stands for them all."""
    safe = [] if position.in_setup else position.safe_moves()
    if left := [move for move in safe if board_after(position, move) not in banned]:
        return left
    careless = (m for m in position.legal_moves() if board_after(position, m) not in banned)
    return [*islice(careless, 1)]


def _used(limit: Limit, seconds: float, nodes: int) -> float:
    return max(seconds / (limit.time or math.inf), nodes / (limit.nodes or math.inf))


def _analyse(
    engine: Engine,
    game: Game,
    limit: Limit,
    count: int,
    allowed: list[Move] | None,
    until_proven: bool,
) -> Pausing[Advice]:
    whole, last = None, Analysis()
    with closing(_reports(engine, game, scaled(limit, _HARD_LIMIT), count, allowed)) as reports:
        for report in reports:
            if report and _is_whole(last := report):
                whole = report
                is_proven = all(line.score.win is not None for line in report.lines)
                is_due = _used(limit, report.time, report.nodes) >= _SOFT_LIMIT
                if is_due or (until_proven and is_proven):
                    break
            yield
    lines = (whole or last).lines
    exact = [line for line in lines if not line.bound]
    return Advice(exact or [*lines], _used(limit, last.time, last.nodes))


def _reports(
    engine: Engine, game: Game, limit: Limit, count: int, allowed: list[Move] | None
) -> Generator[Analysis | None, None, None]:
    """Each new analysis, and None at a pause. Only a search in the background uses many threads."""
    if engine.threads == 1:
        stepped = engine.steps(game, limit, multipv=count, root_moves=allowed, prove=True)
        yield from stepped
        yield stepped.result
        return
    queue: SimpleQueue[Analysis | None] = SimpleQueue()
    search = engine.start(
        game,
        limit,
        multipv=count,
        root_moves=allowed,
        prove=True,
        on_depth=queue.put,
        on_done=lambda _: queue.put(None),
    )
    try:
        yield from iter(queue.get, None)
        yield search.wait()
    finally:
        search.stop()


def _is_whole(analysis: Analysis) -> bool:
    """Whether its depth was finished. A proven win holds even if it was not."""
    if not analysis.score:
        return False
    return (analysis.score.win or 0) > 0 or not any(line.bound for line in analysis.lines)


def _ask(engine: EngineProcess, game: Game, limit: Limit, count: int) -> Advice:
    # For each option: its value during the search, and the value that it gets afterwards.
    settings: dict[str, tuple[object, object]] = {}
    if multipv := find_option(engine, "MultiPV"):
        settings[multipv.name] = min(count, int(multipv.max or count)), 1
    if mode := find_option(engine, ANALYSE_MODE):
        settings[mode.name] = True, False
    try:
        for name, (during, _) in settings.items():
            engine.set_option(name, during)
        return _play(engine, game, limit)
    finally:
        for name, (_, after) in settings.items() if engine.alive else ():
            engine.set_option(name, after)


def _play(engine: EngineProcess, game: Game, limit: Limit) -> Advice:
    from gyges_engine.protocol import EngineError  # A browser has no processes to import it for.

    reported: dict[int, Line] = {}
    bounded: set[Move] = set()

    def keep(info: Info) -> None:
        if info.pv and info.bound is None:
            reported[info.multipv] = Line(info.score, info.pv)
        elif info.pv:
            bounded.add(info.pv[0])

    timeout = None if limit.time is None else limit.time + GRACE_SECONDS
    answer = engine.play(game, limit, timeout=timeout, on_info=keep)
    if answer.move is None:
        raise EngineError(f"{engine.name} plays {answer.move_text!r}, illegal in {game.position}")
    if answer.score is None:
        raise EngineError(f"{engine.name} reports no score, so it cannot judge a move")
    used = _used(limit, answer.elapsed, answer.nodes or limit.nodes or 0)
    # A depth that was cut short may leave one move under two ranks.
    lines: dict[Move, Line] = {}
    for rank in sorted(reported):
        lines.setdefault(reported[rank].pv[0], reported[rank])
    if lines and answer.move in bounded and answer.move not in lines:
        return Advice([*lines.values()], used)
    first = lines.pop(answer.move, Line(answer.score, (answer.move,)))
    return Advice([first, *lines.values()], used)
