"""Checking outside data against annotations, with pydantic, and wording the first error.

Importing pydantic is slow, so nothing on the way to the engine's start-up may import this module.
"""

import reprlib
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, TypeVar, cast

from pydantic import AllowInfNan, Strict, TypeAdapter, ValidationError, WrapValidator
from pydantic_core import ErrorDetails

from gyges_engine.errors import GygesError, quoted

T = TypeVar("T")

Finite = Annotated[float, Strict(), AllowInfNan(False)]
"""A JSON number, with or without a fraction."""


class Unexpected(ValueError):
    """For a validator to raise, with what the value must be: the words after "must be"."""


class InvalidField(GygesError):
    """`name` is the innermost field that is wrong, and `problem` is the rest of the sentence."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(name, problem)
        self.name, self.problem = name, problem

    def __str__(self) -> str:
        return f"{self.name} {self.problem}"


def validate(kind: type[T], data: object) -> T:
    """`data`, from JSON or TOML, as a dataclass or a model. Raises a GygesError if it is none."""
    try:
        return cast(T, _adapter(cast(Any, kind)).validate_python(data))
    except ValidationError as error:
        raise _worded(error.errors()[0]) from None


def expecting(description: str = "", test: Callable[[Any], object] | None = None) -> WrapValidator:
    """An annotation that reports any error in a field as "FIELD must be `description`".

    It applies to the annotations before it, and `test` is a further condition on the checked value.
    A description from one of those annotations, or from deeper inside the value, is preferred.
    """

    def check(value: object, handler: Callable[[object], object]) -> object:
        try:
            checked = handler(value)
        except ValidationError as error:
            deepest_first = sorted(error.errors(), key=lambda each: -len(each["loc"]))
            inner = (each for each in map(_cause, deepest_first) if isinstance(each, Unexpected))
            raise next(inner, Unexpected(description)) from None
        if test is not None and not test(checked):
            raise Unexpected(description)
        return checked

    return WrapValidator(check)


def between(lowest: float, highest: float, noun: str = "a number") -> WrapValidator:
    return expecting(f"{noun} from {lowest:,} to {highest:,}", lambda n: lowest <= n <= highest)


def one_of(*words: str) -> WrapValidator:
    return expecting(f"one of {', '.join(words)}", words.__contains__)


@cache
def _adapter(kind: type[Any]) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _cause(error: ErrorDetails) -> object:
    return error.get("ctx", {}).get("error")


def _worded(error: ErrorDetails) -> GygesError:
    cause, value = _cause(error), error["input"]
    if isinstance(cause, GygesError):
        return cause
    name = next((part for part in reversed(error["loc"]) if isinstance(part, str)), "it")
    if error["type"] in ("missing", "missing_argument"):
        return InvalidField(quoted(name), "is missing")
    if error["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        return InvalidField(quoted(name), "is unknown")
    shown = quoted(reprlib.repr(value) if isinstance(value, dict | list) else str(value))
    if isinstance(cause, Unexpected) and str(cause):
        return InvalidField(name, f"must be {cause}" + ("" if value is None else f", not {shown}"))
    return InvalidField(name, f"cannot be {shown}")
