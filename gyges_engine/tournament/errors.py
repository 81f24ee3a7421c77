"""What can be wrong with a match."""

from gyges_engine.errors import GygesError


class MatchError(GygesError):
    """A match cannot be played as it was asked for, or its results cannot be read."""
