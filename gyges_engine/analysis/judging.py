"""From what a move and the best move are worth, to a verdict. Nothing here searches."""

from collections.abc import Iterable
from dataclasses import replace

from gyges_engine.game import Move, Position
from gyges_engine.game.board import canonical
from gyges_engine.game.position import advance
from gyges_engine.game.score import Line, Score
from gyges_engine.records.verdict import Judgement, Verdict

EVEN = Score(cp=0)
CARELESS = Score(win=-2)
LOST, DRAWN = Line(Score(win=0), ()), Line(EVEN, ())
"""The lines of a game that is over, for the side to move."""

LEAST_ERROR = 0.1
"""The winning chance that an error gives away at least. Whoever has less has none to give."""
PLAIN_WIN = 5
"""Passing up a win of more plies is no error while the game still looks won."""
PLAIN_LOSS = 12
"""Allowing a win within so many plies is at least a mistake."""

_COSTS = {Judgement.BLUNDER: 0.3, Judgement.MISTAKE: 0.2, Judgement.INACCURACY: LEAST_ERROR}
_LONGEST_ESTIMATE = 16
"""A line that follows the game could be as long as the game. Only a proven one is kept whole."""


def is_win(line: Line) -> bool:
    return line.score.win is not None and line.score.win > 0


def is_loss(line: Line) -> bool:
    return line.score.win is not None and line.score.win <= 0


def worth(line: Line) -> tuple[float, int]:
    """For sorting. A proof counts before any estimate, and then a quick win or a slow loss."""
    if line.score.win is None:
        return line.score.win_chance, 0
    return (2 if is_win(line) else -1), -line.score.win


def led_by(move: Move, reply: Line) -> Line:
    """The line of a move, from the best line of the position after it."""
    if (plies := reply.score.win) is None:
        return Line(Score(cp=-(reply.score.cp or 0)), (move, *reply.pv)[:_LONGEST_ESTIMATE])
    return Line(Score(win=-plies - 1 if plies > 0 else 1 - plies), (move, *reply.pv))


def reply_to(verdict: Verdict) -> Line:
    """The best line of the position after a move, as far as the move's verdict has it."""
    is_best = verdict.best and verdict.judgement is Judgement.BEST
    moves = verdict.best.pv[1:] if verdict.best and is_best else verdict.refutation
    if (plies := verdict.score.win) is None:
        return Line(Score(cp=-(verdict.score.cp or 0)), moves)
    return Line(Score(win=1 - plies if plies > 0 else -plies - 1), moves)


def board_after(position: Position, move: Move) -> tuple[bytes, bool]:
    """The same for two moves that come to the same, if only in a mirror."""
    return canonical(advance(position, move).cells), move.is_goal


def same_board(position: Position, one: Move, other: Move) -> bool:
    return one == other or board_after(position, one) == board_after(position, other)


def judge(played: Line, best: Line) -> Judgement:
    """`best` is `played` itself unless another move is worth more."""
    if played is best and not is_loss(played):
        return Judgement.BEST
    if best.score.win_chance < LEAST_ERROR:
        return Judgement.LOST
    cost = best.score.win_chance - played.score.win_chance
    if best.pv[0].is_goal and not played.pv[0].is_goal:
        return Judgement.MISSED_WIN
    is_plain = (best.score.win or 0) <= PLAIN_WIN
    if is_win(best) and not is_win(played) and (is_plain or cost >= LEAST_ERROR):
        return Judgement.MISSED_WIN
    if played.score == CARELESS:
        return Judgement.BLUNDER
    if is_loss(played) and -(played.score.win or 0) <= PLAIN_LOSS:
        cost = max(cost, _COSTS[Judgement.MISTAKE])
    return next((error for error, least in _COSTS.items() if cost >= least), Judgement.GOOD)


def holds(line: Line, best: Line) -> bool:
    """Whether a move keeps what the position is worth. One that is as good as lost never does."""
    return line.score.win_chance >= LEAST_ERROR and not judge(line, best).is_error


def holding(lines: Iterable[Line], best: Line) -> tuple[Line, ...]:
    """The lines to recommend. In place of a proven win, only another will do."""
    return tuple(line for line in lines if holds(line, best) and is_win(line) >= is_win(best))


def verdict_on(
    position: Position, played: Line, best: Line, others: Iterable[Line] = ()
) -> Verdict:
    """`others` are further moves that may hold. A set-up is judged only if it is careless."""
    judgement = Judgement.BLUNDER if position.in_setup else judge(played, best)
    verdict = Verdict(judgement=judgement, score=played.score, best=best)
    if not verdict.judgement.is_error:
        return verdict
    rest = (line for line in others if not same_board(position, line.pv[0], best.pv[0]))
    return replace(verdict, refutation=played.pv[1:], held=holding([best, *rest], best))
