"""How hard an error or a lead is to see: the least search from which on it is seen.

The searches are always our own engine's, from an empty table, so that the scale is the same
whichever engine has found the error, and however long that took.
"""

from contextlib import closing

from gyges_engine.analysis.judging import CARELESS
from gyges_engine.engine import Engine, Limit, Score
from gyges_engine.engine.steps import Pausing
from gyges_engine.game import Game, Move
from gyges_engine.records.record import follow
from gyges_engine.records.verdict import NODES_TO_SEE, Difficulty, Verdict

CLEAR_LEAD = 0.85
_SEEN_LEAD = 0.75
"""A search sees a clear lead if it gives the leader this chance."""


def is_clear_lead(score: Score) -> bool:
    return max(score.win_chance, 1 - score.win_chance) >= CLEAR_LEAD


def lead_difficulty(game: Game, score: Score) -> Pausing[Difficulty | None]:
    """How hard it is to see the lead that a score gives either side. None unless that is clear."""
    leads = score.win_chance > 0.5
    if not is_clear_lead(score):
        return None
    if game.position.in_setup or game.outcome():
        return None
    if score.win == 1:
        return Difficulty.OBVIOUS
    chances = [each.win_chance for each in (yield from _short_searches(game))]
    return _least([(chance if leads else 1 - chance) >= _SEEN_LEAD for chance in chances])


def error_difficulty(game: Game, move: Move, verdict: Verdict) -> Pausing[Difficulty]:
    """A search sees an error if it finds half of its cost, or proves one of the two moves."""
    assert verdict.best
    better = verdict.best.pv[0]
    if verdict.score == CARELESS or better.is_goal:
        return Difficulty.OBVIOUS
    after_error = yield from _short_searches(follow(game.copy(), move))
    after_better = yield from _short_searches(follow(game.copy(), better))
    # These scores are the opponent's.
    return _least(
        [
            bad.win_chance - good.win_chance >= verdict.cost / 2 or _proven(bad) > _proven(good)
            for bad, good in zip(after_error, after_better, strict=True)
        ]
    )


def _proven(score: Score) -> int:
    """1 for a proven win, -1 for a proven loss, and else 0."""
    return 0 if score.win is None else 1 if score.win > 0 else -1


def _least(is_seen: list[bool]) -> Difficulty:
    """A short search that is right by luck does not count, so every longer one must agree."""
    seeing = (tier for rank, tier in enumerate(NODES_TO_SEE) if all(is_seen[rank:]))
    return next(seeing, Difficulty.ENGINE_ONLY)


def _short_searches(game: Game) -> Pausing[list[Score]]:
    """The score of the last depth that fits in each of NODES_TO_SEE, as the first always does."""
    scores = [Score(cp=0)] * len(NODES_TO_SEE)
    if game.outcome():
        return scores
    limits = NODES_TO_SEE.values()
    with closing(Engine(hash_mb=1).steps(game, Limit(nodes=max(limits)))) as search:
        for analysis in search:
            if analysis and analysis.score and not analysis.bound:
                for rank, nodes in enumerate(limits):
                    if analysis.nodes <= nodes or analysis.depth <= 1:
                        scores[rank] = analysis.score
                if analysis.score.win is not None:
                    break
            yield
    return scores
