"""What the terminal and the browser keep for their user: played games, studies, solved puzzles."""

from gyges_engine.store.played_game import PlayedGame
from gyges_engine.store.shelf import Index, Stored
from gyges_engine.store.store import Store

__all__ = ["Index", "PlayedGame", "Store", "Stored"]
