"""What a match is to be: its flags and TOML file, its settings, and its openings."""

from gyges_engine.tournament.config.request import MAX_ENGINES, Request, read_request
from gyges_engine.tournament.config.schema import MAX_SEED

__all__ = ["MAX_ENGINES", "MAX_SEED", "Request", "read_request"]
