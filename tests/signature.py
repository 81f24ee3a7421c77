"""The node count that `gyges bench` ends with: it changes only when the search does."""

SIGNATURE = 38912
WITHOUT_POLICY = 67072
"""With the value head alone, as the lower skill levels and version 1 networks search."""
PROOF_SIGNATURE = 115731
"""The same for the solver: the nodes of one short proof."""
