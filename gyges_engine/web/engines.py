"""Engines, lent out for one question at a time."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, TypeAlias, TypeVar

from gyges_engine.engine import Engine
from gyges_engine.engine.skill import FULL_SKILL
from gyges_engine.engine.steps import Pausing
from gyges_engine.kernel import api
from gyges_engine.web.schema import Json

if TYPE_CHECKING:
    from gyges_engine.protocol import EngineProcess

T = TypeVar("T")
AnyEngine: TypeAlias = "Engine | EngineProcess"
"""Our own engine is stepped in this process. Another program's search blocks its thread."""

KEPT_IDLE = 2
PARTS: tuple[api.Part, ...] = ("rules", "search", "proof")


@dataclass(frozen=True)
class Request:
    """A question being answered: how to reach its page, and whether it is cancelled."""

    report: Callable[[Json], None]
    """Sends a part of the answer ahead."""
    notify: Callable[[str], None]
    """Shows the user a message."""
    stop: threading.Event = field(default_factory=threading.Event)


class Cancelled(Exception):
    """The page has closed, sent `stop` or begun another search."""


class Engines(Protocol):
    parts: tuple[api.Part, ...]
    """Those of the kernel that must be compiled before one of these engines can play."""

    def run(self, job: Callable[[AnyEngine], Pausing[T]], request: Request) -> Pausing[T]:
        """Do a job with an engine that has its usual settings."""

    def close(self) -> None: ...


class OwnEngines:
    """Our engine, in this process. Its tables last from one question to the next."""

    parts = PARTS

    def __init__(self, hash_mb: int = 64) -> None:
        self._hash_mb = hash_mb
        self._idle: list[Engine] = []

    def run(self, job: Callable[[AnyEngine], Pausing[T]], request: Request) -> Pausing[T]:
        try:
            engine = self._idle.pop()
        except IndexError:
            engine = Engine(hash_mb=self._hash_mb, own_book=True)
        try:
            reset(engine)
            return (yield from job(engine))
        finally:
            if len(self._idle) < KEPT_IDLE:
                self._idle.append(engine)

    def close(self) -> None:
        self._idle.clear()


def reset(engine: Engine) -> None:
    """Undo all that an earlier question may have set."""
    engine.skill, engine.contempt, engine.play_on_line = FULL_SKILL, 0, False
