"""Reading the values that commands carry, with errors that name what was being read."""

from __future__ import annotations

import math
import re

from gyges_engine.errors import GygesError, LimitError, quoted

LARGEST = 2**63 - 1

_INTEGER = re.compile(r"[+-]?[0-9]{1,30}")
_TRUTH = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}


class CommandError(GygesError):
    """A command is unknown or badly formed."""


def integer(name: str, text: str, lowest: int = -LARGEST, highest: int = LARGEST) -> int:
    if not _INTEGER.fullmatch(text):
        raise CommandError(f"{name} needs a whole number, not {quoted(text)}")
    value = int(text)
    if value < lowest:
        raise LimitError(f"{name} must be at least {lowest}, not {value}")
    if value > highest:
        raise LimitError(f"{name} must be at most {highest}, not {value}")
    return value


def seconds(name: str, text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise CommandError(f"{name} needs a number of seconds, not {quoted(text)}")
    return value


def boolean(name: str, text: str) -> bool:
    if text.lower() not in _TRUTH:
        raise CommandError(f"{name} needs true or false, not {quoted(text)}")
    return _TRUTH[text.lower()]


def option_key(name: str) -> str:
    """What all the spellings of an option's name have in common."""
    return name.replace("_", "").replace(" ", "").lower()
