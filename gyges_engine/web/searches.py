"""What the page asks of an engine: who it is, a move, its best lines, and a review."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

from gyges_engine import __version__
from gyges_engine.analysis.adviser import ANALYSE_MODE, GRACE_SECONDS, find_option
from gyges_engine.engine import Analysis, Engine, Limit, Line, Score
from gyges_engine.engine.contempt import AGAINST_A_PERSON
from gyges_engine.engine.skill import FULL_SKILL
from gyges_engine.engine.steps import Pausing
from gyges_engine.errors import GygesError
from gyges_engine.game import Game, Move, Rules
from gyges_engine.game.setups import random_setup
from gyges_engine.web.engines import AnyEngine, Request
from gyges_engine.web.games import read_game
from gyges_engine.web.routes import route_of
from gyges_engine.web.schema import EngineTurn, Fields, GameFields, Json

if TYPE_CHECKING:
    from gyges_engine.protocol import EngineProcess, Info

_CAREFUL_LEVEL = 9
"""The lowest level at which our engine sees every route."""


class Choice(NamedTuple):
    move: Move
    score: Score | None
    """Another engine may give none."""


def describe_engine(engine: AnyEngine, _question: Fields, _request: Request) -> Json:
    if isinstance(engine, Engine):
        engine.prepare()
        name, rule_sets, has_levels = f"gyges_engine {__version__}", None, True
    else:
        name, rule_sets = engine.name, engine.supported_rules
        has_levels = find_option(engine, "Skill Level") is not None
    names = [rules.name for rules in rule_sets or Rules.COMBINATIONS]
    return {"name": name, "rules": names, "levels": has_levels}


def best_move(engine: AnyEngine, question: EngineTurn, _request: Request) -> Pausing[Json]:
    game, careful = game_in_play(question), question.careful
    if game.position.in_setup and not (isinstance(engine, Engine) or engine.can_set_up):
        setup = random_setup(game.position.cells, game.position.turn, game.rules, random.Random())
        return {"move": str(setup), "route": None}
    set_level(engine, max(round(question.level), _CAREFUL_LEVEL if careful else 0))
    set_contempt(engine, AGAINST_A_PERSON)
    move, _ = yield from think(engine, game, Limit(time=question.seconds))
    if careful and (safe := game.position.safe_moves()) and move not in safe:
        move = random.choice(safe)  # Another engine may never see the danger.
    return {"move": str(move), "route": route_of(game.position, move)}


def game_in_play(question: GameFields) -> Game:
    game = read_game(question).game()
    if outcome := game.outcome():
        raise GygesError(f"the game is over: {outcome}")
    return game


def think(
    engine: AnyEngine,
    game: Game,
    limit: Limit,
    *,
    lines: int = 1,
    prove: bool = False,
    on_analysis: Callable[[Analysis], object] = lambda _: None,
    meanwhile: Callable[[], Iterable[None]] = tuple,
) -> Pausing[Choice]:
    """Search a game that is not over. The limit must have a time, which keeps the steps short.

    Our own engine's search waits for the steps of `meanwhile` after each analysis.
    """
    assert limit.time is not None
    if not isinstance(engine, Engine):
        yield  # The one place where a series of such searches can be closed.
        set_option(engine, "MultiPV", lines)
        set_option(engine, ANALYSE_MODE, prove)
        on_info = _gathering(lines, on_analysis)
        result = engine.play(game, limit, timeout=limit.time + GRACE_SECONDS, on_info=on_info)
        if result.move is None:
            raise GygesError(f"the engine's move is illegal: {result.move_text}")
        return Choice(result.move, result.score)
    with closing(engine.steps(game, limit, multipv=lines, prove=prove)) as search:
        for analysis in search:
            if analysis and analysis.lines:
                on_analysis(analysis)
                yield from meanwhile()
            yield
    assert search.result and search.result.best_move
    on_analysis(search.result)
    yield from meanwhile()
    return Choice(search.result.best_move, search.result.score)


def _gathering(count: int, on_analysis: Callable[[Analysis], object]) -> Callable[[Info], None]:
    """A listener that puts another engine's `info` lines together."""
    ranked: dict[int, Line] = {}

    def on_info(info: Info) -> None:
        if info.pv and info.multipv <= count:
            ranked[info.multipv] = Line(info.score, info.pv, info.bound)
            # While a depth is being reported, a move may hold both its new rank and its old one.
            by_move: dict[Move, Line] = {}
            for rank in sorted(ranked):
                by_move.setdefault(ranked[rank].pv[0], ranked[rank])
            on_analysis(Analysis(tuple(by_move.values()), info.depth or 0, nodes=info.nodes or 0))

    return on_info


def set_level(engine: AnyEngine, level: int) -> None:
    """Our levels are spread over the range of another engine's."""
    if isinstance(engine, Engine):
        engine.skill = level
    elif skill := find_option(engine, "Skill Level"):
        least, most = skill.min or 0, FULL_SKILL if skill.max is None else skill.max
        engine.set_option(skill.name, round(least + (most - least) * level / FULL_SKILL))


def set_contempt(engine: AnyEngine, cp: int) -> None:
    if isinstance(engine, Engine):
        engine.contempt = cp
    else:
        set_option(engine, "Contempt", cp)


def set_option(engine: EngineProcess, name: str, value: int) -> None:
    """Set another engine's option if it has it, to no more than its maximum."""
    if option := find_option(engine, name):
        engine.set_option(option.name, value if option.max is None else min(value, option.max))
