"""The client: drives a UCI, UGI or Helios engine in a child process."""

from gyges_engine.protocol.client.command import self_command, split_command
from gyges_engine.protocol.client.engine_process import EngineProcess
from gyges_engine.protocol.client.errors import (
    EngineDied,
    EngineError,
    EngineStartError,
    EngineTimeout,
)
from gyges_engine.protocol.client.handshake import EngineOption
from gyges_engine.protocol.client.replies import Info, PlayResult

__all__ = [
    "EngineDied",
    "EngineError",
    "EngineOption",
    "EngineProcess",
    "EngineStartError",
    "EngineTimeout",
    "Info",
    "PlayResult",
    "self_command",
    "split_command",
]
