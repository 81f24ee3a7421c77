"""What an engine says about itself, and the options that it offers."""

import contextlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from gyges_engine.errors import UnknownRulesError
from gyges_engine.game import Rules
from gyges_engine.protocol.client.connection import Connection, deadline_after, printable
from gyges_engine.protocol.client.errors import EngineError

DialectName = Literal["uci", "ugi", "helios"]

_OPTION = re.compile(r"option\s+name\s+(?P<name>.+?)(?:\s+type\s+(?P<type>\S+)(?P<rest>.*))?")
_OPTION_FIELD = re.compile(r"\s(default|min|max|var)(?=\s|$)")


@dataclass(frozen=True)
class EngineOption:
    """An option as the engine declared it. Helios declares only names, so `type` may be None."""

    name: str
    type: str | None = None
    default: str | None = None
    min: int | None = None
    max: int | None = None
    choices: tuple[str, ...] = ()


def parse_option(line: str) -> EngineOption | None:
    """Read `option name N type T ...`."""
    match = _OPTION.fullmatch(line)
    if match is None:
        return None
    name, kind, rest = " ".join(match["name"].split()), match["type"], match["rest"] or ""
    pieces = _OPTION_FIELD.split(rest, maxsplit=1 if kind == "string" else 0)
    pairs = [(key, value.strip()) for key, value in zip(pieces[1::2], pieces[2::2], strict=True)]
    fields = dict(pairs)
    choices = tuple(value for key, value in pairs if key == "var")
    low, high = _integer(fields.get("min", "")), _integer(fields.get("max", ""))
    return EngineOption(name, kind, fields.get("default"), low, high, choices)


def checked_value(option: EngineOption, value: object) -> str:
    """`value`, spelt as the option declares it. A bad one is refused, as engines ignore it."""
    text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    text = text.strip()
    if not text.isprintable():  # A line break would turn the rest into a command.
        raise _refusal(option, text, "one line of text")
    if option.type == "spin":
        number = _integer(text)
        if number is None:
            raise _refusal(option, text, "a whole number")
        if option.min is not None and number < option.min:
            raise _refusal(option, text, f"at least {option.min}")
        if option.max is not None and number > option.max:
            raise _refusal(option, text, f"at most {option.max}")
        return str(number)
    choices = ("true", "false") if option.type == "check" else option.choices
    for choice in choices:
        if choice.casefold() == text.casefold():
            return choice
    if option.name.casefold() == "rules" and (rules := _rules_named(text)):
        for choice in choices:  # A rule set's options may come in any order.
            if _rules_named(choice) == rules:
                return choice
    if choices:
        raise _refusal(option, text, "one of " + printable(", ".join(choices)))
    return text


def rules_among(names: Iterable[str]) -> tuple[Rules, ...]:
    named = set(map(_rules_named, names))
    return tuple(rules for rules in Rules.COMBINATIONS if rules in named)


def _rules_named(name: str) -> Rules | None:
    with contextlib.suppress(UnknownRulesError):
        return Rules.parse(name)
    return None


def _refusal(option: EngineOption, text: str, expected: str) -> EngineError:
    return EngineError(f"option {option.name} must be {expected}, not {text!r}")


def _integer(text: str) -> int | None:
    with contextlib.suppress(ValueError):
        return int(text)
    return None


@dataclass
class Handshake:
    """Gathers the answer to `uci` or `ugi`, a line at a time. Banners and noise are ignored."""

    name: str | None = None
    options: dict[str, EngineOption] = field(default_factory=dict)
    dialect: DialectName | None = None
    """None until the engine has finished its answer."""
    _has_bare_options: bool = False

    @property
    def rules(self) -> tuple[Rules, ...] | None:
        """The rule sets that the engine plays, or None if it does not say."""
        if self.dialect == "helios":
            return (Rules.HELIOS,)
        option = self.find_option("Rules")
        return rules_among(option.choices) if option and option.choices else None

    def greet(
        self, connection: Connection, greetings: Sequence[str], timeout: float
    ) -> DialectName:
        """Send the greetings, and read the answer to the first that the engine knows."""
        connection.send(*greetings)
        deadline = deadline_after(timeout)
        awaited = " or ".join(f"{greeting}ok" for greeting in greetings)
        while self.dialect is None:
            self.read(connection.receive(deadline, awaited))
        return self.dialect

    def read(self, line: str) -> None:
        match line.split():
            case ["id", "name", *words]:
                self.name = printable(" ".join(words))
            case ["option", "name", *_] if option := parse_option(line):
                self.options[option.name] = option
            case ["option", name]:
                self.options[name] = EngineOption(name)
                self._has_bare_options = self._has_bare_options or name == "maxPly"
            case ["uciok", *_]:
                self.dialect = "uci"
            case ["ugiok", *_]:
                self.dialect = "helios" if self._has_bare_options else "ugi"

    def find_option(self, name: str) -> EngineOption | None:
        """Look an option up, in any letter case."""
        key = " ".join(name.split()).casefold()
        return next((o for o in self.options.values() if o.name.casefold() == key), None)
