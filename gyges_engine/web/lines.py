"""The engine's best lines, as Analyse shows them."""

from gyges_engine.analysis import Difficulty
from gyges_engine.analysis.difficulty import is_clear_lead, lead_difficulty
from gyges_engine.engine import Analysis, Engine, Limit, Line, Score
from gyges_engine.engine.steps import Pausing
from gyges_engine.game import Game
from gyges_engine.game.lines import repeats
from gyges_engine.web.engines import AnyEngine, Request
from gyges_engine.web.limits import MAX_SEARCH_SECONDS
from gyges_engine.web.schema import GameFields, Json
from gyges_engine.web.searches import game_in_play, think
from gyges_engine.web.verdicts import write_difficulty, write_line

_LINES = 3


def analyse(engine: AnyEngine, question: GameFields, request: Request) -> Pausing[Json]:
    """Report the best lines as they change, until stopped or out of time.

    South's `chance` comes from the latest best score that was not a bound. If that is a clear
    lead, our own engine adds its `difficulty`.
    """
    game = game_in_play(question)
    state: Json = {"lines": []}
    exact = Score(cp=0)
    difficulties: dict[bool | None, Difficulty | None] = {None: None}
    """By whether the side to move leads, which is None if neither does clearly."""

    def leads() -> bool | None:
        return exact.win_chance > 0.5 if is_clear_lead(exact) else None

    def rate_the_lead() -> Pausing[None]:
        if leads() not in difficulties:
            difficulties[leads()] = yield from lead_difficulty(game, exact)
            send()

    def send() -> None:
        state["difficulty"] = write_difficulty(difficulties.get(leads()))
        request.report(state)

    def write(line: Line) -> Json:
        return write_line(game, line.pv, line.score, line.bound)

    def report(analysis: Analysis) -> None:
        nonlocal exact
        lines = [*map(write, analysis.lines)]
        if not analysis.bound:
            exact, state["chance"] = analysis.lines[0].score, lines[0]["score"]["chance"]
        plays_on = analysis.plays_on or _listed_way_to_play_on(game, analysis)
        state.update(lines=lines, playsOn=plays_on and write(plays_on))
        state.update(depth=analysis.depth, nodes=analysis.nodes)
        send()

    if isinstance(engine, Engine):
        engine.play_on_line = True
    limit = Limit(time=MAX_SEARCH_SECONDS)
    move, score = yield from think(
        engine, game, limit, lines=_LINES, prove=True, on_analysis=report, meanwhile=rate_the_lead
    )
    if not state["lines"]:
        line = write_line(game, [move], score)
        state.update(lines=[line], chance=line["score"] and line["score"]["chance"])
    return state


def _listed_way_to_play_on(game: Game, analysis: Analysis) -> Line | None:
    """Another engine makes no search for it, but one of its other lines may play on."""
    others = (line for line in analysis.lines if not repeats(game, line.pv))
    return next(others, None) if repeats(game, analysis.pv) else None
