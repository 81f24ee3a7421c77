"""The table of search parameters."""

from gyges_engine.kernel.search.parameters import (
    PLY,
    TABLE,
    Parameters,
    new_parameters,
    tuned_values,
)

__all__ = ["PLY", "TABLE", "Parameters", "new_parameters", "tuned_values"]
