"""Holding what is read from a log to the annotations of its class."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from gyges_engine.errors import quoted

Test = Callable[[Any], bool]


def check_fields(record: Any) -> None:
    """Raise ValueError at the first field, however deep, that is not of its annotated type."""
    for name, fits in _tests_of(record.__class__).items():
        if not fits(value := getattr(record, name)):
            raise ValueError(f"{name} cannot be {quoted(str(value))}")


@cache
def _tests_of(kind: type) -> dict[str, Test]:
    """Made once for each class, since a long match has millions of plies."""
    return {name: _test_for(hint) for name, hint in get_type_hints(kind).items()}


def _test_for(hint: Any) -> Test:
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        choices = list(map(_test_for, parts))
        return lambda value: any(fits(value) for fits in choices)
    if origin is Literal:
        return lambda value: value in parts
    if origin is dict:  # JSON's keys are always text.
        entry = _test_for(parts[1])
        return lambda value: isinstance(value, dict) and all(map(entry, value.values()))
    if origin in (list, tuple):
        item = _test_for(parts[0])
        return lambda value: isinstance(value, origin) and all(map(item, value))
    if hint is float:
        return lambda value: type(value) in (int, float) and abs(value) <= sys.float_info.max
    if not _tests_of(hint):
        return lambda value: type(value) is hint

    def is_sound_record(value: Any) -> bool:
        if is_record := type(value) is hint:
            check_fields(value)
        return is_record

    return is_sound_record
