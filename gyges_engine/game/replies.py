"""A player's defences, found by trying every move on the plain move generator.

`Position.safe_moves` is much faster, but the solver shares its shortcuts, so the verifier checks
proofs with this module instead.
"""

from enum import Enum

from gyges_engine.game.legality import query
from gyges_engine.game.position import Position
from gyges_engine.kernel import api


class Escape(Enum):
    """Why a player needs no defence."""

    GOAL = "can score"
    NO_MOVE = "has no move, which is a draw"


def defences(position: Position) -> list[bytes] | Escape:
    """The cells after each move that leaves the opponent no goal move."""
    found = api.replies.defences(*query(position))
    if isinstance(found, list):
        return found
    return Escape.GOAL if found == api.replies.CAN_SCORE else Escape.NO_MOVE
