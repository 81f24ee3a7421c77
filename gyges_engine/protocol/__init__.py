"""The text protocol: this engine's server loop, and a client that drives any engine."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gyges_engine.protocol.client import (
        EngineDied,
        EngineError,
        EngineOption,
        EngineProcess,
        EngineStartError,
        EngineTimeout,
        Info,
        PlayResult,
        self_command,
        split_command,
    )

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
    # The engine's own start-up passes through here, and has no use for the client.
    if name in __all__:
        return getattr(import_module("gyges_engine.protocol.client"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
