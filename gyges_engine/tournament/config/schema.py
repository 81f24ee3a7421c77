"""The keys of a match's flags and TOML file, and the values that each takes.

A value may come as TOML gives it or as it was typed, so numbers and words are read from their text.
"""

import re
from collections.abc import Callable
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator

from gyges_engine.game import Rules
from gyges_engine.limits import MAX_DEPTH, MAX_HISTORY
from gyges_engine.tournament.config.settings import Draw, Resign, TimeControl
from gyges_engine.validation import Unexpected, between, expecting, one_of

MAX_SECONDS = 1_000_000
MAX_SEED = 2**63 - 1
_MAX_CLUSTER_GAMES = 100_000
_WHOLE = "a whole number"

_DECIMAL = r"([0-9]+\.?[0-9]*|\.[0-9]+)s?"
_TIME_CONTROL = re.compile(rf"(?:([0-9]{{1,4}})/)?(?:([0-9]{{1,4}}):)?{_DECIMAL}(?:\+{_DECIMAL})?")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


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


def _time_control(text: str) -> TimeControl:
    """`[MOVES/][MINUTES:]SECONDS[+INCREMENT]`, as in cutechess."""
    if match := _TIME_CONTROL.fullmatch("".join(text.split())):
        moves, minutes, base, increment = (float(group or 0) for group in match.groups())
        base += 60 * minutes
        is_in_range = (base or increment) >= 0.001 and max(base, increment) <= MAX_SECONDS
        if is_in_range and (moves or not match[1]):
            return TimeControl(seconds=base, increment=increment, moves=int(moves) or None)
    raise ValueError("not a time control")


def _table(value: object) -> object:
    """A TOML table as it is, or one typed as `KEY=VALUE` words."""
    if not isinstance(value, str):
        return value
    words = [word.partition("=") for word in re.split(r"[\s,]+", value.lower()) if word]
    table = {key: given for key, _, given in words}
    if len(table) < len(words):
        raise ValueError("a key is given twice")
    return table


def _word(text: str) -> str:
    return text.strip().lower()


Whole = Annotated[int, _from_text(int)]
Number = Annotated[float, _from_text(float)]
Word = Annotated[str, _from_text(_word)]
Text = Annotated[str, PlainValidator(_text)]

Seconds = Annotated[Number, between(0.001, MAX_SECONDS, "a number of seconds")]
Margin = Annotated[Number, between(0, MAX_SECONDS, "a number of seconds")]
ErrorRate = Annotated[Number, between(1e-06, 0.5)]
Games = Annotated[
    Whole,
    between(2, 10**9, _WHOLE),
    expecting("even, because games are played in pairs", lambda games: games % 2 == 0),
]
Switch = Annotated[Word, one_of("true", "false"), AfterValidator(lambda word: word == "true")]
Clock = Annotated[
    TimeControl,
    _from_text(_time_control),
    expecting("SECONDS+INCREMENT or MOVES/SECONDS, such as 10+0.1 or 40/60, with some time in it"),
]
RulesName = Annotated[
    str,
    _from_text(lambda text: Rules.parse(text).name),
    expecting(
        f"one of {', '.join(map(str, Rules.ALL))}, perhaps with +{' or +'.join(Rules.OPTIONS)}"
    ),
]
EloBounds = Annotated[tuple[Number, Number], expecting("two Elo values, such as [0, 5]")]
Command = Annotated[Text | Annotated[list[Text], Field(min_length=1)], expecting()]
"""A command line, or its words."""
Options = Annotated[
    dict[Text, Annotated[str, _from_text(lambda text: text and _text(text))]],
    expecting("a table of names and values, such as { Hash = 64 }"),
]
"""An engine's options, spelt as the protocol does."""


class _ThresholdKeys(BaseModel):
    model_config = ConfigDict(extra="forbid")

    movecount: Annotated[Whole, Field(ge=1, le=MAX_HISTORY)]


class _ResignKeys(_ThresholdKeys):
    score: Annotated[Whole, Field(ge=1)]
    twosided: Annotated[bool, _from_text(_word)] = False


class _DrawKeys(_ThresholdKeys):
    score: Annotated[Whole, Field(ge=0)]
    movenumber: Annotated[Whole, Field(ge=0)] = 0


ResignRule = Annotated[
    _ResignKeys,
    BeforeValidator(_table),
    AfterValidator(lambda keys: Resign(**vars(keys))),
    expecting("movecount=N,score=CP, both above 0, and perhaps twosided=true"),
]
DrawRule = Annotated[
    _DrawKeys,
    BeforeValidator(_table),
    AfterValidator(lambda keys: Draw(**vars(keys))),
    expecting("movecount=N,score=CP, with N above 0, and perhaps movenumber=N"),
]


class BudgetKeys(BaseModel):
    tc: Clock | None = None
    movetime: Seconds | None = None
    nodes: Annotated[Whole, between(1, 10**15, _WHOLE)] | None = None
    depth: Annotated[Whole, between(1, MAX_DEPTH, _WHOLE)] | None = None


class EngineKeys(BudgetKeys):
    command: Command | None = None
    name: Text | None = None
    folder: Text | None = None
    options: Options | None = None


class MatchKeys(BudgetKeys):
    options: Options | None = None
    margin: Margin | None = None
    timeout: Seconds | None = None
    startup_timeout: Seconds | None = None
    games: Games | None = None
    gauntlet: Switch | None = None
    rules: RulesName | None = None
    max_plies: Annotated[Whole, between(1, MAX_HISTORY, _WHOLE)] | None = None
    adjudicate: Switch | None = None
    resign: ResignRule | None = None
    draw: DrawRule | None = None
    openings: Text | None = None
    openings_order: Annotated[Word, one_of("random", "sequential")] | None = None
    openings_start: Annotated[Whole, between(1, 10**9, _WHOLE)] | None = None
    openings_plies: Annotated[Whole, between(0, MAX_HISTORY, _WHOLE)] | None = None
    seed: Annotated[Whole, between(0, MAX_SEED, _WHOLE)] | None = None
    sprt: EloBounds | None = None
    alpha: ErrorRate | None = None
    beta: ErrorRate | None = None
    sprt_model: Annotated[Word, one_of("normalized", "logistic")] | None = None
    out: Text | None = None
    protocol_log: Text | None = None
    concurrency: Annotated[Whole, between(1, _MAX_CLUSTER_GAMES, _WHOLE)] | None = None
    scheduler: Text | None = None
