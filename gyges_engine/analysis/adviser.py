"""One way to ask for the best lines, of an engine in this process or in another."""

from gyges_engine.engine import Analysis, Engine, Limit, Line
from gyges_engine.game import Game, Move
from gyges_engine.protocol import EngineError, EngineOption, EngineProcess, Info

GRACE_SECONDS = 30.0
"""How long after a time limit an engine is given up for hung."""
ANALYSE_MODE = "UCI_AnalyseMode"


def best_lines(engine: Engine | EngineProcess, game: Game, limit: Limit, count: int) -> list[Line]:
    """Up to `count` lines, best first, in a game that is not over. Without MultiPV there is one.

    A depth that was cut short gives only bounds, so the last whole depth's lines stand in.
    """
    if isinstance(engine, Engine):
        return _analyse(engine, game, limit, count)
    # For each option: its value during the search, and the value that it gets afterwards.
    settings: dict[str, tuple[object, object]] = {}
    if count > 1 and (multipv := find_option(engine, "MultiPV")):
        settings[multipv.name] = min(count, int(multipv.max or count)), 1
    if mode := find_option(engine, ANALYSE_MODE):
        settings[mode.name] = True, False
    try:
        for name, (during, _) in settings.items():
            engine.set_option(name, during)
        return _ask(engine, game, limit)[:count]
    finally:
        for name, (_, after) in settings.items() if engine.alive else ():
            engine.set_option(name, after)


def find_option(engine: EngineProcess, name: str) -> EngineOption | None:
    matches = (each for each in engine.options.values() if each.name.lower() == name.lower())
    return next(matches, None)


def _analyse(engine: Engine, game: Game, limit: Limit, count: int) -> list[Line]:
    reports: list[Analysis] = []
    last = engine.analyse(game, limit, multipv=count, prove=True, on_depth=reports.append)
    for report in (last, *reversed(reports)):
        exact = [line for line in report.lines if not line.bound]
        if exact and (len(exact) == len(report.lines) or (exact[0].score.win or 0) > 0):
            return exact
    return list(last.lines)


def _ask(engine: EngineProcess, game: Game, limit: Limit) -> list[Line]:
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
    # A depth that was cut short may leave one move under two ranks.
    lines: dict[Move, Line] = {}
    for rank in sorted(reported):
        lines.setdefault(reported[rank].pv[0], reported[rank])
    if lines and answer.move in bounded and answer.move not in lines:
        return list(lines.values())
    return [lines.pop(answer.move, Line(answer.score, (answer.move,))), *lines.values()]
