"""Reading `--param`, with the engine's handshake to fill in what it leaves out."""

import math
from collections.abc import Sequence
from contextlib import suppress

from gyges_engine.errors import quoted
from gyges_engine.kernel.api.parameters import TABLE, tuned_values
from gyges_engine.protocol import EngineOption
from gyges_engine.tournament.config.settings import SELF, Entrant
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.tuning.spsa import Parameter

STEPS_IN_A_RANGE = 10

_NUMERIC_TYPES = ("spin", "string", None)
"""An engine gives a fraction the type `string`, and Helios gives no types."""
_LARGEST = 1e15


def read_parameters(
    texts: Sequence[str], entrant: Entrant, offered: Sequence[EngineOption]
) -> tuple[Parameter, ...]:
    """Each text is `NAME` or `NAME=START:MIN:MAX[:STEP]`. For `self`, none means the search's."""
    options = {_key(each.name): each for each in offered if each.type in _NUMERIC_TYPES}
    names = ", ".join(each.name for each in options.values()) or "none"
    if not texts and entrant.command == SELF:
        texts = list(tuned_values())
    if not texts:
        raise MatchError(f"--param must name what to tune; the engine offers: {names}")
    parameters: dict[str, Parameter] = {}
    for text in texts:
        name, equals, numbers = text.partition("=")
        if (option := options.get(_key(name))) is None:
            raise MatchError(f"the engine has no numeric option {quoted(name)}; it offers: {names}")
        if option.name in parameters:
            raise MatchError(f"--param {option.name} is given twice")
        words = numbers.split(":") if equals else _from_handshake(option, entrant)
        parameters[option.name] = _parameter(option, words, is_ours=entrant.command == SELF)
    return tuple(parameters.values())


def _key(name: str) -> str:
    return " ".join(name.split()).casefold()


def _from_handshake(option: EngineOption, entrant: Entrant) -> list[str]:
    given = {_key(name): value for name, value in entrant.options.items()}
    words = [given.get(_key(option.name), option.default), option.min, option.max]
    if None in words:
        name = option.name
        raise MatchError(f"the engine gives no range for {name}: write {name}=START:MIN:MAX")
    return list(map(str, words))


def _parameter(option: EngineOption, words: Sequence[str], *, is_ours: bool) -> Parameter:
    name, numbers = option.name, []
    with suppress(ValueError):
        numbers = list(map(float, words))
    if len(numbers) not in (3, 4) or not all(abs(number) <= _LARGEST for number in numbers):
        shown = quoted(":".join(words))
        raise MatchError(f"--param {name} takes the numbers START:MIN:MAX[:STEP], not {shown}")
    start, low, high, *steps = numbers
    if not (low <= start <= high and low < high):
        raise MatchError(f"--param {name} must start within a range, not at {':'.join(words[:3])}")
    lowest = -math.inf if option.min is None else option.min
    highest = math.inf if option.max is None else option.max
    if low < lowest or high > highest:
        raise MatchError(f"--param {name}: the engine takes only {lowest} to {highest}")

    is_whole = all(number.is_integer() for number in numbers[:3])
    if option.type == "spin" and not is_whole:
        raise MatchError(f"--param {name}: the engine takes only whole numbers")
    if option.type != "spin":
        is_whole = is_whole and "." not in "".join([*words, option.default or ""])
    usual = max((high - low) / STEPS_IN_A_RANGE, is_whole)
    if is_ours and name in TABLE:
        usual = min(TABLE[name].step or usual, high - low)
    step = steps[0] if steps else usual
    # Two values that lie less than 1 apart may round to the same.
    if step > high - low or step <= 0 or (is_whole and step < 0.5):
        least = "at least 0.5" if is_whole else "above 0"
        raise MatchError(f"--param {name}: the step must be {least}, and at most the range")
    return Parameter(name, start, low, high, step, is_whole)
