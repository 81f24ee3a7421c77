"""This engine's side of the protocol: UCI, UGI and the Helios dialect."""

from gyges_engine.protocol.server.loop import main, serve

__all__ = ["main", "serve"]
