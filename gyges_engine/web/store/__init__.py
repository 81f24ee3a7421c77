"""What the server keeps for its pages: played games, studies, and the puzzles that are solved."""

from gyges_engine.web.store.library import Library

__all__ = ["Library"]
