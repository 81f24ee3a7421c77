"""Game review and puzzles, given any engine, and preparing openings."""

from gyges_engine.analysis.openings import BookMove, Explorer, MoveTally, book_moves
from gyges_engine.analysis.review import MoveReview, review_game, with_review
from gyges_engine.book.proven_openings import ProvenOpening, proven_openings
from gyges_engine.records.verdict import Difficulty, Judgement

__all__ = [
    "BookMove",
    "Difficulty",
    "Explorer",
    "Judgement",
    "MoveReview",
    "MoveTally",
    "ProvenOpening",
    "book_moves",
    "proven_openings",
    "review_game",
    "with_review",
]
