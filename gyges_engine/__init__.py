"""An engine for the board game Gygès."""

__version__ = "0.1.0"
