"""Reading the values that commands carry, with errors that name what was being read."""

import math
import re

from gyges_engine.errors import GygesError, LimitError, quoted

LARGEST = 2**63 - 1

_INTEGER = re.compile(r"[+-]?[0-9]{1,30}")
_TRUTH = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}


def integer(name: str, text: str, lowest: int, highest: int) -> int:
    if not _INTEGER.fullmatch(text):
        raise GygesError(f"{name} needs a whole number, not {quoted(text)}")
    value = int(text)
    if value < lowest:
        raise LimitError(f"{name} must be at least {lowest}, not {value}")
    if value > highest:
        raise LimitError(f"{name} must be at most {highest}, not {value}")
    return value


def clamped(name: str, text: str, lowest: int, highest: int = LARGEST) -> int:
    """A limit, as the nearest whole number in the range."""
    value = int(text) if _INTEGER.fullmatch(text) else _number(text)
    if math.isnan(value):
        raise GygesError(f"{name} needs a whole number, not {quoted(text)}")
    return round(min(max(value, lowest), highest))


def seconds(name: str, text: str) -> float:
    """A time limit, with a decimal point or comma. One below zero counts as zero."""
    value = _number(text.replace(",", "."))
    if math.isnan(value):
        raise GygesError(f"{name} needs a number of seconds, not {quoted(text)}")
    return min(max(value, 0), LARGEST)


def is_number(text: str) -> bool:
    return not math.isnan(_number(text))


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def boolean(name: str, text: str) -> bool:
    if text.lower() not in _TRUTH:
        raise GygesError(f"{name} needs true or false, not {quoted(text)}")
    return _TRUTH[text.lower()]


def option_key(name: str) -> str:
    """An option's name without case, spaces or underscores."""
    return name.replace("_", "").replace(" ", "").lower()
