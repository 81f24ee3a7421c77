"""Game review and puzzles, given any engine."""

from gyges_engine.analysis.review import Judgement, MoveReview, review_game

__all__ = ["Judgement", "MoveReview", "review_game"]
