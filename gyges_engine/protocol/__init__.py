"""The text protocol: this engine's server loop, and a client that drives any engine."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gyges_engine.protocol.client.command import self_command, split_command
    from gyges_engine.protocol.client.dialect import Info
    from gyges_engine.protocol.client.engine_process import EngineProcess, PlayResult
    from gyges_engine.protocol.client.errors import (
        EngineDied,
        EngineError,
        EngineStartError,
        EngineTimeout,
    )
    from gyges_engine.protocol.client.handshake import EngineOption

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


def __getattr__(name: str) -> object:
    # The client is imported on first use, because the engine's start-up imports this package too.
    if name in __all__:
        for module in "errors", "command", "handshake", "dialect", "engine_process":
            if name in (names := vars(import_module(f"{__name__}.client.{module}"))):
                return names[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
