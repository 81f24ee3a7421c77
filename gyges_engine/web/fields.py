"""Reading JSON that nobody has checked: a page's question, or a stored game."""

from __future__ import annotations

import json
from typing import Any, TypeVar

from gyges_engine.errors import GygesError, LimitError
from gyges_engine.game import Position, Side

Json = dict[str, Any]
T = TypeVar("T")


class Fields:
    """A JSON object whose members are checked as they are taken. Null counts as absent."""

    def __init__(self, text: str | bytes) -> None:
        try:
            self._values = json.loads(text)
        except (ValueError, RecursionError):
            raise GygesError("it is not JSON") from None
        if not isinstance(self._values, dict):
            raise GygesError("it is not a JSON object")

    def get(self, name: str, kind: type[T], default: T | None = None) -> T:
        value = self._value(name, default)
        if type(value) is not kind:
            raise GygesError(f"{name} must be of type {kind.__name__}")
        return value

    def list_of(self, name: str, kind: type[T]) -> list[T]:
        values = self.get(name, list, [])
        if any(type(value) is not kind for value in values):
            raise GygesError(f"{name} must be a list of {kind.__name__}")
        return values

    def number(self, name: str, least: float, most: float, default: float | None = None) -> float:
        value = self._value(name, default)
        if not (isinstance(value, int | float) and least <= value <= most):
            raise LimitError(f"{name} must be a number from {least} to {most}")
        return value

    def side(self, name: str) -> Side | None:
        value = self._value(name, None)
        if value not in (None, "south", "north"):
            raise GygesError(f"{name} must be south, north or null")
        return None if value is None else Side(value)

    def position(self, name: str) -> Position:
        """The position of that name, under the object's `rules`."""
        return Position.parse(self.get(name, str), self.get("rules", str, "classic"))

    def _value(self, name: str, default: object) -> object:
        value = self._values.get(name)
        return default if value is None else value
