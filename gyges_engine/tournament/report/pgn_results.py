"""A PGN file as a match, whichever program wrote it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from gyges_engine.records import Record, read_records
from gyges_engine.tournament.config import MAX_ENGINES
from gyges_engine.tournament.config.settings import Entrant, Settings
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play import pgn_file
from gyges_engine.tournament.play.finished_game import HALF_POINTS, FinishedGame

_UNKNOWN = "?"
_WHOLE = re.compile("[0-9]{1,12}")


class PgnResults:
    """Like `Results`. A game that is unfinished, or lacks two players' names, is left out."""

    def __init__(self, path: Path, notify: Callable[[str], None]) -> None:
        self._seats: dict[str, int] = {}
        games, labels, rules = [], [], set()
        left_out: Counter[str] = Counter()
        for record in read_records(path):
            if fault := _fault(record):
                left_out[fault] += 1
            else:
                rules.add(record.rules.name)
                games.append(self._game(record))
                labels.append(_pair_label(record))
        if not games:
            raise MatchError(f"{path} holds no finished game between two named players")
        if len(rules) > 1:
            raise MatchError(f"{path} mixes {' and '.join(sorted(rules))} rules")
        if len(self._seats) > MAX_ENGINES:
            raise MatchError(f"{path} has {len(self._seats):,} players: the most is {MAX_ENGINES}")
        for fault, count in left_out.items():
            notify(f"{path}: games that {fault} are left out: {count:,}.")
        self._games = list(_paired(games, labels))
        if single := 2 * len({game.pair for game in self._games}) - len(games):
            notify(f"{path}: games with no return game count in no Elo: {single:,}.")
        engines = tuple(Entrant(name=name, command="") for name in self._seats)
        self.settings = Settings(engines=engines, rules=rules.pop(), games=None, seed=0)

    def games(self) -> Iterator[FinishedGame]:
        return iter(self._games)

    def _game(self, record: Record) -> FinishedGame:
        south, north = (self._seats.setdefault(name, len(self._seats)) for name in _names(record))
        date = record.tags.get("Date", _UNKNOWN)
        return FinishedGame(
            number=0,
            south=south,
            north=north,
            opening=str(record.start),
            plies=tuple(
                pgn_file.read_ply(str(move), record.comments.get(ply, ""))
                for ply, move in enumerate(record.moves, 1)
            ),
            result=record.result,
            termination=record.tags.get("Termination", "not recorded"),
            reason=record.tags.get("TerminationDetails", ""),
            started="" if _UNKNOWN in date else date.replace(".", "-"),
        )


def _names(record: Record) -> list[str]:
    return [record.tags.get(side, "").strip() or _UNKNOWN for side in ("White", "Black")]


def _fault(record: Record) -> str | None:
    if record.result not in HALF_POINTS:
        return "are unfinished"
    south, north = _names(record)
    return "lack two different names" if south == north or _UNKNOWN in (south, north) else None


def _pair_label(record: Record) -> Hashable:
    """In our own files, the seed and the round tell which pair a game belongs to."""
    number = record.tags.get("Round", "")
    if record.tags.get("Event") == pgn_file.EVENT and _WHOLE.fullmatch(number):
        return record.tags.get("Seed"), (int(number) + 1) // 2
    return None


def _paired(games: Sequence[FinishedGame], labels: Sequence[Hashable]) -> Iterator[FinishedGame]:
    """Number each game beside its return game.

    That is the next with the sides swapped and the same opening. Where a game has none, and no
    label says that it should, any opening will do.
    """
    partners: dict[int, int] = {}
    for by_opening in (True, False):
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for index, (game, label) in enumerate(zip(games, labels, strict=True)):
            if index in partners or not (by_opening or label is None):
                continue
            key = (label, game.opening) if by_opening else None
            if queue := waiting[key, game.north, game.south]:
                partners[index] = queue.popleft()
                partners[partners[index]] = index
            else:
                waiting[key, game.south, game.north].append(index)
    firsts = (index for index in range(len(games)) if partners.get(index, index) >= index)
    for pair, index in enumerate(firsts):
        yield replace(games[index], number=2 * pair + 1)
        if index in partners:
            yield replace(games[partners[index]], number=2 * pair + 2)
