"""Game review and puzzles, given any engine."""

from gyges_engine.analysis.annotation import with_review
from gyges_engine.analysis.review import MoveReview, review_game
from gyges_engine.records.verdict import Judgement

__all__ = ["Judgement", "MoveReview", "review_game", "with_review"]
