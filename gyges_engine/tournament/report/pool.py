"""Several results folders and PGN files as one match."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from gyges_engine.tournament.config.settings import MAX_ENGINES, Entrant, Settings
from gyges_engine.tournament.config.stored import LOG
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play.finished_game import FinishedGame
from gyges_engine.tournament.report import roster
from gyges_engine.tournament.report.copies import Entry, Ledger, read_entries
from gyges_engine.tournament.report.sources import FolderSource, PgnSource, Player, Source


class Pool:
    """Each game counts once, and each engine has one seat. `notes` says what was left out."""

    def __init__(self, paths: Sequence[Path], *, by_name: bool = False) -> None:
        self.notes: list[str] = []
        self.sources = [_open(path, self.notes.append) for path in paths]
        _check_rules(self.sources)
        self._ledger = Ledger()
        self._originals: dict[Player, Player] = {}
        self._counted: dict[Source, list[Entry | None]] = {}
        """A source's games, with None for each copy."""
        if self.folder is None:
            self._drop_copies()
        players = [player for source in self.sources for player in source.players]
        if by_name:
            self.engines = roster.join_by_name(players)
        else:
            self.engines = roster.join_by_identity(players, self._originals, self.notes.append)
        if len(self.engines) > MAX_ENGINES:
            raise MatchError(f"{len(self.engines):,} engines: the most is {MAX_ENGINES}")
        self._seats = {p: seat for seat, engine in enumerate(self.engines) for p in engine.players}
        if self.folder:
            self.settings = self.folder.settings
        else:
            entrants = tuple(Entrant(name=engine.name, command="") for engine in self.engines)
            self.settings = Settings(
                engines=entrants, rules=self.sources[0].rules, games=None, seed=0
            )
            self._numbers = self._number_games()

    @property
    def folder(self) -> FolderSource | None:
        """The results folder, if it has all the games. Its settings are then the pool's."""
        first, *others = self.sources
        return first if isinstance(first, FolderSource) and not others else None

    def games(self) -> Iterator[FinishedGame]:
        """In a pool of several sources, the games are numbered anew."""
        if self.folder:
            yield from (game for game, _ in self.folder.games())
            return
        numbers = iter(self._numbers)
        for source in self.sources:
            # A match that is still running may have more games than were counted.
            for entry, (game, _) in zip(self._counted[source], source.games(), strict=False):
                if entry is not None:
                    south, north = self._seats_of(entry)
                    # The tally leaves out a repeated pair only if its games have ids.
                    id_ = game.id or ("replay" if self._ledger.is_replay(entry) else None)
                    yield replace(game, id=id_, number=next(numbers), south=south, north=north)

    def _drop_copies(self) -> None:
        """A folder's copy of a game is kept before a file's, and then the larger source's."""
        entries = {source: read_entries(source) for source in self.sources}
        sources = sorted(entries, key=lambda s: (isinstance(s, PgnSource), -len(entries[s])))
        rank = {player: n for n, player in enumerate(p for s in sources for p in s.players)}
        for source in sources:
            counted = self._counted[source] = []
            twins: dict[Player, Player] = {}
            for entry in entries[source]:
                original = self._ledger.add(entry)
                counted.append(entry if original is entry else None)
                seats = zip(entry.players, original.players, strict=True)
                twins.update((copy, first) for copy, first in seats if rank[first] < rank[copy])
            if copies := counted.count(None):
                self.notes.append(
                    f"{source.path}: games that are given twice count once: {copies:,}."
                )
            if copies and copies == len(counted):
                self.sources.remove(source)
            else:
                self._originals |= twins

    def _seats_of(self, entry: Entry) -> tuple[int, int]:
        south, north = entry.players
        return self._seats[south], self._seats[north]

    def _number_games(self) -> list[int]:
        """Give each game and its return game consecutive numbers, which makes them a pair.

        The return game is the next with the sides swapped and the same opening. In our own
        matches, its seed and number must fit too. For another program's games that are left over,
        any opening will do.
        """
        entries = [entry for source in self.sources for entry in self._counted[source] if entry]
        numbers, odd_numbers, paired = [0] * len(entries), count(1, 2), set[int]()
        for by_opening in (True, False):
            waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
            for index, entry in enumerate(entries):
                pair, (south, north) = _pair_of(entry), self._seats_of(entry)
                if index in paired or (pair and not by_opening):
                    continue
                key = (pair, entry.opening) if by_opening else None
                if queue := waiting[key, north, south]:
                    paired |= {index, queue[0]}
                    numbers[index] = numbers[queue.popleft()] + 1
                else:
                    numbers[index] = numbers[index] or next(odd_numbers)
                    waiting[key, south, north].append(index)
        if single := len(entries) - len(paired):
            self.notes.append(f"Games with no return game count in no Elo: {single:,}.")
        return numbers


def _pair_of(entry: Entry) -> tuple[str, int] | None:
    seed, number = entry.stamp.seed, entry.stamp.round or ""
    return (seed, (int(number[:18]) + 1) // 2) if seed and number.isdecimal() else None


def _open(path: Path, notify: Callable[[str], None]) -> Source:
    if not path.exists():
        raise MatchError(f"{path} holds no match: there is no such file or folder")
    if path.name == LOG.file_name:
        return FolderSource(path.parent)
    return FolderSource(path) if path.is_dir() else PgnSource(path, notify)


def _check_rules(sources: Sequence[Source]) -> None:
    first = sources[0]
    for other in sources:
        if other.rules != first.rules:
            raise MatchError(
                f"{first.path} has {first.rules} rules and {other.path} has {other.rules}: "
                "ratings under different rules cannot be pooled"
            )
