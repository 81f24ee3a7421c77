"""The released path of `statistics.ratings`."""

from gyges_engine.tournament.statistics.ratings import fit_ratings

__all__ = ["fit_ratings"]
