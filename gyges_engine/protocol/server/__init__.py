"""This engine's side of the protocol: UCI, UGI and the Helios dialect."""

from gyges_engine.protocol.server.loop import Server, main, read_flags, serve

__all__ = ["Server", "main", "read_flags", "serve"]
