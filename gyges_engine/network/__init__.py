"""The network: its architecture, its weights and its file."""

from gyges_engine.network.weights import DEFAULT_FILE, Weights, shipped_weights

__all__ = ["DEFAULT_FILE", "Weights", "shipped_weights"]
