"""The evaluation of a buffer of boards, by the network or, if there is none, by hand."""

from gyges_engine.kernel.eval import hand_written, pair_value, piece_value
from gyges_engine.kernel.eval.network import Network
from gyges_engine.kernel.eval.siblings import Siblings
from gyges_engine.kernel.jit.decorators import inline
from gyges_engine.kernel.movegen.stems import pad


@inline
def evaluate(weights: Network, siblings: Siblings, rules: int) -> None:
    pad(siblings.lo, siblings.hi, siblings.count)
    if not weights.blocks:
        hand_written.evaluate(siblings, rules)
    elif weights.reads_pairs:
        pair_value.evaluate(weights, siblings, rules)
    else:
        piece_value.evaluate(weights, siblings, rules)
