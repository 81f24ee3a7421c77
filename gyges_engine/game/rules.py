"""The rule sets: editions differ in what a route may not use twice, and in two smaller points."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from gyges_engine.errors import UnknownRulesError, quoted
from gyges_engine.kernel.api import codes


@dataclass(frozen=True)
class Rules:
    """A rule set: `Rules.CLASSIC`, `Rules.MODERN` or `Rules.HELIOS`."""

    name: str
    flags: int
    """How the kernel is told of these rules."""

    CLASSIC: ClassVar[Rules]
    MODERN: ClassVar[Rules]
    HELIOS: ClassVar[Rules]
    ALL: ClassVar[tuple[Rules, ...]]

    @classmethod
    def parse(cls, name: str | Rules) -> Rules:
        """The rule set of that name, in any letter case."""
        if isinstance(name, Rules):
            return name
        for rules in cls.ALL:
            if rules.name == str(name).strip().lower():
                return rules
        known = ", ".join(rules.name for rules in cls.ALL)
        raise UnknownRulesError(f"unknown rules {quoted(str(name))}: choose from {known}")

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Rules.{self.name.upper()}"


Rules.CLASSIC = Rules("classic", codes.NEXT_ROW)
Rules.MODERN = Rules("modern", codes.EDGES | codes.NEXT_ROW)
Rules.HELIOS = Rules("helios", codes.EDGES | codes.END_ON_START)
Rules.ALL = (Rules.CLASSIC, Rules.MODERN, Rules.HELIOS)
