"""Making the engine's data: networks by self-play, and the set-up book.

Only the learner and its heads need PyTorch, so a cluster's workers do without it.
"""
