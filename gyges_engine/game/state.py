"""What the modules beneath `Position` may read of one."""

from __future__ import annotations

from typing import Protocol

from gyges_engine.game.board import Side
from gyges_engine.game.rules import Rules


class State(Protocol):
    """A position's fields, without the methods that ask `legality`, `diagram` and `svg`."""

    @property
    def cells(self) -> bytes: ...

    @property
    def turn(self) -> Side: ...

    @property
    def rules(self) -> Rules: ...

    @property
    def in_setup(self) -> bool: ...

    @property
    def winner(self) -> Side | None: ...

    def with_rules(self, rules: Rules) -> State: ...
