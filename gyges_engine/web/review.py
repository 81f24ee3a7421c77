"""The page's review, which refines the verdicts that it has, and a second try at an error."""

from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter

from gyges_engine.analysis import MoveReview, judging
from gyges_engine.analysis.adviser import advise, scaled
from gyges_engine.analysis.hindsight import Hindsight
from gyges_engine.engine import Limit, Line
from gyges_engine.engine.steps import Pausing
from gyges_engine.errors import GygesError
from gyges_engine.records import Record, Verdict
from gyges_engine.web.engines import AnyEngine, Request
from gyges_engine.web.games import read_game
from gyges_engine.web.schema import Ending, GameFields, Json, Seconds, VerdictFields
from gyges_engine.web.verdicts import explain

SECOND = Limit(time=1)
_FIRST_PASS, _GROWTH = 0.02, 5
"""The first pass takes at least so many seconds a move, and each next one so many times more."""
_REPORT_SECONDS = 0.5
"""The page stores its study after each report."""


class ReviewedGame(GameFields):
    seconds: Seconds
    """For a move, in the last pass."""
    ending: Ending | None = None
    verdicts: tuple[VerdictFields | None, ...] = ()
    """What each move has so far."""


class Retry(GameFields):
    """The last move is tried in place of an error."""

    seconds: Seconds
    error: str
    verdict: VerdictFields


def review(engine: AnyEngine, question: ReviewedGame, request: Request) -> Pausing[None]:
    """Report the `rows` that change, pass after pass. Each has a `ply` and its `verdict`."""
    record = read_game(question)
    record = replace(record, result=question.ending.result) if question.ending else record
    shown = _earlier(record, question.verdicts)
    hindsight = Hindsight(record, engine, SECOND)
    hindsight.resume(shown)

    def report() -> None:
        rows = []
        for index, now in enumerate(zip(hindsight.verdicts(), hindsight.efforts(), strict=True)):
            verdict, seconds = now
            if seconds and _gist(now) != _gist(shown[index]):
                shown[index] = now
                stored = {"text": str(verdict), "seconds": seconds}
                explained = explain(MoveReview.at(record, index + 1, verdict))
                rows.append({"ply": index + 1, "verdict": stored | explained})
        if rows:
            request.report({"rows": rows})

    passes = [question.seconds]
    while (shorter := round(passes[0] / _GROWTH, 4)) >= _FIRST_PASS:
        passes.insert(0, shorter)
    reported = perf_counter()
    for seconds in passes:
        for _ in hindsight.refine(seconds, explains=seconds > passes[0] or len(passes) == 1):
            if perf_counter() - reported > _REPORT_SECONDS:
                report()
                reported = perf_counter()
            yield
        report()


def retry(engine: AnyEngine, question: Retry, _request: Request) -> Pausing[Json]:
    """The verdict on the try, and whether it `holds`. The review's own moves need no search."""
    record, error = read_game(question), Verdict.parse(question.verdict.text)
    if not (record.moves and error.best):
        raise GygesError("there is no error to try again")
    position, move, game = record.positions[-2], record.moves[-1], record.game()
    mistaken = position.parse_move(question.error)
    error.check(position, mistaken)
    known = error.best, *error.held, Line(error.score, (mistaken, *error.refutation))
    tried = next((line for line in known if judging.same_board(position, line.pv[0], move)), None)
    if tried is None and game.outcome():
        tried = judging.led_by(move, judging.LOST if move.is_goal else judging.DRAWN)
    elif tried is None:
        lines, _ = yield from advise(
            engine, game, scaled(SECOND, question.seconds), until_proven=True
        )
        tried = judging.led_by(move, lines[0])
    best = max(tried, error.best, key=judging.worth)
    verdict = Verdict(judgement=judging.judge(tried, best), score=tried.score)
    if not (holds := judging.holds(tried, best)) and tried.pv[0] == move:
        verdict = replace(verdict, refutation=tried.pv[1:])
    return {**explain(MoveReview.at(record, len(record.moves), verdict)), "holds": holds}


def _earlier(
    record: Record, verdicts: Sequence[VerdictFields | None]
) -> list[tuple[Verdict, float] | None]:
    earlier: list[tuple[Verdict, float] | None] = [None] * len(record.moves)
    for index, fields in enumerate(verdicts[: len(earlier)]):
        if fields:
            verdict = Verdict.parse(fields.text)
            verdict.check(record.positions[index], record.moves[index])
            earlier[index] = verdict, fields.seconds or _FIRST_PASS
    return earlier


def _gist(row: tuple[Verdict, float] | None) -> object:
    """A row without its lines, which a resumed review knows only in part."""
    return row and (replace(row[0], best=None, refutation=(), held=()), row[0].cost, row[1])
