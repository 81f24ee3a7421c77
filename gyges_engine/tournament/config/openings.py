"""The position that each round of a match starts from."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from gyges_engine import textfile
from gyges_engine.game import Position, Rules
from gyges_engine.tournament.config.book import read_openings
from gyges_engine.tournament.config.generated import RandomOpenings, home_row_setups, shuffle_key
from gyges_engine.tournament.config.settings import ENGINES_SET_UP, RANDOM_SETUPS, VARIED, Settings
from gyges_engine.tournament.errors import MatchError


@dataclass(frozen=True)
class Openings:
    description: str
    """What the settings record, so that a match cannot be resumed with other openings."""
    positions: Sequence[str] = ()
    """In the order of play. There are none if `generate` makes them."""
    start: int = 0
    generate: Callable[[int], Position] | None = None
    book: Sequence[str] = field(default=(), repr=False)
    """A file's positions, in its own order."""
    logged: dict[int, str] = field(default_factory=dict, repr=False)
    """By round, the openings that earlier runs played. They win over the source."""

    @classmethod
    def load(cls, settings: Settings, file: Path | None = None) -> "Openings":
        """Those of `file`, or else the built-in ones that the settings name."""
        source, rules, seed = file or settings.openings, Rules.parse(settings.rules), settings.seed
        start = settings.openings_start - 1
        if source == RANDOM_SETUPS and rules.two_rows:
            return cls(RANDOM_SETUPS, (), start, RandomOpenings(rules, seed).setups)
        if source == RANDOM_SETUPS:
            return cls(RANDOM_SETUPS, home_row_setups(seed), start)
        if source == VARIED:
            return cls(VARIED, (), start, RandomOpenings(rules, seed).varied)
        if source == ENGINES_SET_UP:
            return cls(ENGINES_SET_UP, [str(Position.parse("startpos"))])
        book = list(map(str, read_openings(Path(source), rules, settings.openings_plies)))
        if start >= len(book):
            raise MatchError(f"--openings-start is {start + 1:,}, and {source} has {len(book):,}")
        order = list(range(len(book)))
        if settings.openings_order == "random":
            order.sort(key=lambda index: shuffle_key(seed, index))
        checksum = hashlib.sha256("\n".join(book).encode()).hexdigest()[:16]
        description = f"{len(book)} from a file ({checksum})"
        return cls(description, [book[index] for index in order], start, book=book)

    def keep_copy(self, file: Path | None, copy: Path) -> None:
        """Write the openings of `file`, so that the run can be resumed without it."""
        if file and file.resolve() != copy.resolve():
            textfile.write_text(copy, "".join(f"{line}\n" for line in self.book))

    @property
    def is_lost(self) -> bool:
        """Whether only the description is known, since the match's folder has no copy."""
        return not self.positions and self.generate is None

    def recovered(self, games: int | None, folder: Path) -> "Openings":
        """A lost book, rebuilt from `logged`, which must cover `games` games for each pairing."""
        size = self.description.partition(" ")[0]
        if size.isdecimal() and int(size):
            rounds = range(int(size) if games is None else min(int(size), games // 2))
            if all(number in self.logged for number in rounds):
                return replace(self, positions=[self.logged[number] for number in rounds], start=0)
        raise MatchError(f"{folder} has no copy of its openings: add --openings FILE, this once")

    def for_round(self, number: int) -> str:
        """The opening of every pairing's pair in this round, counted from 0."""
        if number in self.logged:
            return self.logged[number]
        index = self.start + number
        if self.generate is not None:
            return str(self.generate(index))
        return self.positions[index % len(self.positions)]
