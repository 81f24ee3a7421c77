"""The kinds of value that a match's settings have, as annotations that pydantic checks.

A value may be typed on the command line, or come from TOML or JSON. Numbers and words are read
from their text, so that all three sources are checked alike.
"""

import os.path
import re
from collections.abc import Callable
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator

from gyges_engine.game import Rules
from gyges_engine.validation import Unexpected, between, expecting

MAX_SECONDS = 1_000_000
MIN_SECONDS = 0.001
WHOLE = "a whole number"

_DECIMAL = r"([0-9]+\.?[0-9]*|\.[0-9]+)s?"
_TIME_CONTROL = re.compile(rf"(?:([0-9]{{1,4}})/)?(?:([0-9]{{1,4}}):)?{_DECIMAL}(?:\+{_DECIMAL})?")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def time_control_fields(value: object) -> object:
    """Reads `[MOVES/][MINUTES:]SECONDS[+INCREMENT]`, as in cutechess. A table passes unchanged."""
    if isinstance(value, dict):
        return value
    match = _TIME_CONTROL.fullmatch("".join(_spelling(value).split()))
    if match is None:
        raise ValueError("not a time control")
    moves, minutes, seconds, increment = match.groups()
    seconds = 60 * int(minutes or 0) + float(seconds)
    return {"seconds": seconds, "increment": increment or 0, "moves": moves}


def typed_fields(value: object) -> object:
    """Reads `KEY=VALUE` words. A table passes unchanged."""
    if not isinstance(value, str):
        return value
    words = [word.partition("=") for word in re.split(r"[\s,]+", value.lower()) if word]
    table = {key: given for key, _, given in words}
    if len(table) < len(words):
        raise ValueError("a key is given twice")
    return table


def _spelling(value: object) -> str:
    if isinstance(value, dict | list):
        raise ValueError("not a single value")
    return str(value).lower() if isinstance(value, bool) else str(value)


def _from_text(parse: Callable[[str], object]) -> BeforeValidator:
    return BeforeValidator(lambda value: parse(_spelling(value)))


def _text(value: object) -> str:
    if type(value) not in (str, int) or not str(value).strip():
        raise Unexpected("some text")
    if _CONTROL_CHARACTER.search(str(value)):
        # In double quotes, TOML reads C:\new\tools as holding a line break and a tab.
        raise Unexpected("one line of text (in TOML, a Windows path needs 'single quotes')")
    return str(value).strip()


Whole = Annotated[int, _from_text(int)]
Number = Annotated[float, _from_text(float)]
Word = Annotated[str, _from_text(lambda text: text.strip().lower())]
Text = Annotated[str, PlainValidator(_text)]
FileName = Annotated[Text, AfterValidator(lambda name: os.path.expanduser(name))]  # noqa: PTH111
"""No shell expands the `~` in `--out=~/runs`. `Path.expanduser` raises for an unknown user."""

Seconds = Annotated[Number, between(MIN_SECONDS, MAX_SECONDS, "a number of seconds")]
Duration = Annotated[Number, Field(ge=0, le=MAX_SECONDS)]
ErrorRate = Annotated[Number, between(1e-06, 0.5)]
Games = Annotated[
    Whole,
    between(2, 10**9, WHOLE),
    expecting("even, because games are played in pairs", lambda games: games % 2 == 0),
]
Switch = Annotated[bool, _from_text(lambda text: text.strip().lower()), expecting("true or false")]
RulesName = Annotated[
    str,
    _from_text(lambda text: Rules.parse(text).name),
    expecting(
        f"one of {', '.join(map(str, Rules.ALL))}, perhaps with +{' or +'.join(Rules.OPTIONS)}"
    ),
]
Command = Annotated[Text | Annotated[list[Text], Field(min_length=1)], expecting()]
"""A command line, or its words."""
Options = Annotated[
    dict[Text, Annotated[str, _from_text(lambda text: text and _text(text))]],
    expecting("a table of names and values, such as { Hash = 64 }"),
]
"""An engine's options, spelt as the protocol spells them."""
