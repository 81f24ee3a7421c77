"""The network's weights and its file. `kernel/eval/architecture.py` declares its shape."""

from gyges_engine.network.head import Head
from gyges_engine.network.weights import DEFAULT_FILE, Weights, shipped_weights

__all__ = ["DEFAULT_FILE", "Head", "Weights", "shipped_weights"]
