"""What can go wrong with an engine in another process."""

from gyges_engine.errors import GygesError


class EngineError(GygesError):
    """An engine failed, or cannot do what it was asked."""


class EngineStartError(EngineError):
    """An engine could not be started, greeted or given its options."""


class EngineDied(EngineError):
    """An engine exited, or closed its output, while an answer was due."""


class EngineTimeout(EngineError):
    """An engine did not answer in time."""
