"""The node count that `gyges bench` ends with: it changes only when the search does."""

SIGNATURE = 65196
WITHOUT_POLICY = 73982
"""With the network of df8f96c, which is converted as it loads, and has no policy."""
PROOF_SIGNATURE = 89065
"""The same for the solver: the nodes of one short proof."""
