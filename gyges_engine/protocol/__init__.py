"""The text protocol: this engine's server loop, and a client that drives any engine."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gyges_engine.protocol.client import *  # noqa: F403

# ruff: noqa: F405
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
        return getattr(import_module("gyges_engine.protocol.client"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
