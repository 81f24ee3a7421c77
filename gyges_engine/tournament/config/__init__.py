"""What a match is to be: its settings, the flags and TOML file that give them, and its openings."""

from gyges_engine.tournament.config.request import Request, read_request
from gyges_engine.tournament.config.settings import MAX_ENGINES

__all__ = ["MAX_ENGINES", "Request", "read_request"]
