"""The rule sets and their options.

Editions differ in what a route may not use twice, and in two smaller points. An option changes
one rule of any of them.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar, Final

from gyges_engine.errors import UnknownRulesError, quoted
from gyges_engine.kernel.api import codes

NO_REPLACEMENT: Final = "no-replacement"
TWO_ROWS: Final = "two-rows"

# The kernel knows no set-up phase, so it is not told of two-rows.
_OPTION_FLAGS = {NO_REPLACEMENT: codes.NO_REPLACEMENT, TWO_ROWS: 0}


@dataclass(frozen=True)
class Rules:
    """A rule set, such as `Rules.MODERN`, or one with options: `Rules.parse("modern+two-rows")`."""

    name: str
    """The rule set's name, then each option's after a `+`."""
    flags: int
    """How the kernel is told of these rules."""

    CLASSIC: ClassVar[Rules]
    MODERN: ClassVar[Rules]
    HELIOS: ClassVar[Rules]
    ALL: ClassVar[tuple[Rules, ...]]
    """The three rule sets, without options."""
    OPTIONS: ClassVar[tuple[str, ...]] = tuple(_OPTION_FLAGS)
    """The names of the options, in the order in which they are printed."""
    COMBINATIONS: ClassVar[tuple[Rules, ...]]
    """Each rule set with each choice of options. It begins with `ALL`."""

    @classmethod
    def parse(cls, name: str | Rules) -> Rules:
        """The rules of that name, in any letter case and with the options in any order."""
        if isinstance(name, Rules):
            return name
        base, *options = str(name).lower().split("+")
        if rules := _PLAIN.get(base.strip()):
            return rules.with_options(*options) if options else rules
        raise UnknownRulesError(
            f"unknown rules {quoted(str(name))}: choose from {', '.join(_PLAIN)};"
            f" {' and '.join(f'+{option}' for option in cls.OPTIONS)} may follow"
        )

    def with_options(self, *options: str) -> Rules:
        """These rules with the named options added."""
        wanted = {*self.options, *(option.strip().lower() for option in options)}
        if unknown := wanted.difference(self.OPTIONS):
            raise UnknownRulesError(
                f"unknown option {quoted(min(unknown))} of the {self.base} rules:"
                f" choose from {', '.join(self.OPTIONS)}"
            )
        chosen = [option for option in self.OPTIONS if option in wanted]
        flags = self.flags
        for option in chosen:
            flags |= _OPTION_FLAGS[option]
        return Rules("+".join((self.base.name, *chosen)), flags)

    @property
    def base(self) -> Rules:
        """The rule set without its options: one of `ALL`."""
        return _PLAIN[self.name.partition("+")[0]]

    @property
    def options(self) -> tuple[str, ...]:
        return tuple(self.name.split("+")[1:])

    @property
    def ends_on_start(self) -> bool:
        """Whether a move may end where it began."""
        return bool(self.flags & codes.END_ON_START)

    @property
    def no_replacement(self) -> bool:
        """Whether a piece that lands on another must bounce."""
        return bool(self.flags & codes.NO_REPLACEMENT)

    @property
    def two_rows(self) -> bool:
        """Whether a player may set up on any six squares of their two nearest rows."""
        return TWO_ROWS in self.name

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Rules.parse({self.name!r})" if self.options else f"Rules.{self.name.upper()}"


Rules.CLASSIC = Rules("classic", codes.NEXT_ROW)
Rules.MODERN = Rules("modern", codes.EDGES | codes.NEXT_ROW)
Rules.HELIOS = Rules("helios", codes.EDGES | codes.END_ON_START)
Rules.ALL = (Rules.CLASSIC, Rules.MODERN, Rules.HELIOS)
_PLAIN = {rules.name: rules for rules in Rules.ALL}
Rules.COMBINATIONS = Rules.ALL + tuple(
    rules.with_options(*options)
    for options in ((NO_REPLACEMENT,), (TWO_ROWS,), Rules.OPTIONS)
    for rules in Rules.ALL
)
