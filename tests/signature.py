"""The node count that `gyges bench` ends with: it changes only when the search does."""

SIGNATURE = 67072
PROOF_SIGNATURE = 196405
"""The same for the solver: the nodes of one short proof."""
