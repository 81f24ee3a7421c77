"""Static evaluation: the network's two heads, and the hand-written alternative."""
