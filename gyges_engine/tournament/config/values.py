"""Reading the value of one setting, as TOML gives it or as it was typed.

Each reader raises ValueError with what it expected, for the caller to put in context.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable
from typing import TypeVar

from gyges_engine.tournament.config.settings import TimeControl

T = TypeVar("T")
Reader = Callable[[object], T]

MAX_SECONDS = 1_000_000

_DECIMAL = r"([0-9]+\.?[0-9]*|\.[0-9]+)s?"
_TIME_CONTROL = re.compile(rf"(?:([0-9]{{1,4}})/)?(?:([0-9]{{1,4}}):)?{_DECIMAL}(?:\+{_DECIMAL})?")


def whole(lowest: int, highest: int) -> Reader[int]:
    def read(value: object) -> int:
        with contextlib.suppress(ValueError):
            if lowest <= (found := int(str(value))) <= highest:
                return found
        raise ValueError(f"a whole number from {lowest} to {highest:,}")

    return read


def number(lowest: float, highest: float, unit: str = "a number") -> Reader[float]:
    def read(value: object) -> float:
        with contextlib.suppress(ValueError):
            if lowest <= (found := float(str(value))) <= highest:
                return found
        raise ValueError(f"{unit} from {lowest:,} to {highest:,}")

    return read


def seconds(lowest: float) -> Reader[float]:
    return number(lowest, MAX_SECONDS, "a number of seconds")


def choice(*words: str) -> Reader[str]:
    def read(value: object) -> str:
        if (word := str(value).strip().lower()) not in words:
            raise ValueError(f"one of {', '.join(words)}")
        return word

    return read


def boolean(value: object) -> bool:
    return choice("true", "false")(value) == "true"


def text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int) or not str(value).strip():
        raise ValueError("some text")
    if re.search(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", str(value)):
        # In double quotes, TOML reads C:\new\tools as holding a line break and a tab.
        raise ValueError("one line of text (in TOML, a Windows path needs 'single quotes')")
    return str(value).strip()


def command(value: object) -> str | list[str]:
    """A command line, or its words."""
    return [text(word) for word in value] if value and isinstance(value, list) else text(value)


def even_count(value: object) -> int:
    if (games := whole(2, 10**9)(value)) % 2:
        raise ValueError("even, because games are played in pairs")
    return games


def time_control(value: object) -> TimeControl:
    """`[MOVES/][MINUTES:]SECONDS[+INCREMENT]`, as in cutechess."""
    if match := _TIME_CONTROL.fullmatch("".join(str(value).split())):
        moves, minutes, base, increment = (float(group or 0) for group in match.groups())
        base += 60 * minutes
        if 0.001 <= base <= MAX_SECONDS and increment <= MAX_SECONDS and (moves or not match[1]):
            return TimeControl(seconds=base, increment=increment, moves=int(moves) or None)
    raise ValueError("SECONDS+INCREMENT, such as 10+0.1, or MOVES/SECONDS, such as 40/60")


def elo_bounds(value: object) -> tuple[float, float]:
    if isinstance(value, list | tuple) and len(value) == 2:
        with contextlib.suppress(ValueError):
            return float(str(value[0])), float(str(value[1]))
    raise ValueError("two Elo values, such as [0, 5]")


def options(value: object) -> dict[str, str]:
    """An engine's options, spelt as the protocol does."""
    if not isinstance(value, dict) or any(isinstance(v, dict | list) for v in value.values()):
        raise ValueError("a table of names and values, such as { Hash = 64 }")
    spelt = {name: str(v).lower() if isinstance(v, bool) else str(v) for name, v in value.items()}
    return {text(name): v and text(v) for name, v in spelt.items()}
