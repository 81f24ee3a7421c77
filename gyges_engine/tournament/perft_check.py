"""The released path of `compliance.perft_check`."""

from gyges_engine.tournament.compliance.perft_check import (
    Difference,
    PerftComparison,
    compare_perft,
    move_list_fault,
)

__all__ = ["Difference", "PerftComparison", "compare_perft", "move_list_fault"]
