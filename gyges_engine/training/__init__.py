"""Training a network by self-play.

Only the learner and its heads need PyTorch, so a cluster's workers do without it.
"""
