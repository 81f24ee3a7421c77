"""Recognising a game that is given twice, since counting both would narrow the intervals."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from gyges_engine.tournament.report.roster import may_be_one
from gyges_engine.tournament.report.sources import Player, Source, Stamp


class Entry(NamedTuple):
    """What a pool remembers of a game. The moves are too many to keep."""

    id: str | None
    players: tuple[Player, Player]
    opening: str
    stamp: Stamp
    content: int
    """A hash that a game shares with its copies."""
    times: int | None
    """A hash of the moves' times, if they are recorded."""


def read_entries(source: Source) -> list[Entry]:
    entries: list[Entry] = []
    bare: list[int] = []
    repeats: Counter[Hashable] = Counter()
    for game, stamp in source.games():
        players = source.players[game.south], source.players[game.north]
        moves = tuple(ply.move for ply in game.plies)
        content = hash((*(p.name for p in players), stamp.round, game.opening, moves, game.result))
        # PGN has the times to a millisecond.
        seconds = tuple(f"{ply.seconds:.3f}" for ply in game.plies if not math.isnan(ply.seconds))
        if not (stamp.seed or stamp.time or seconds or (moves and stamp.round)):
            # Nothing marks this game, so only its count tells it from an equal one in its file.
            repeats[content] += 1
            content = hash((content, repeats[content]))
            if not moves:
                bare.append(len(entries))
        times = hash(seconds) if seconds else None
        entries.append(Entry(game.id, players, game.opening, stamp, content, times))
    # Bare results are alike in any two matches, so they are copies only if the whole file is.
    whole = hash(tuple(entry.content for entry in entries))
    for index in bare:
        entries[index] = entries[index]._replace(content=hash((entries[index].content, whole)))
    return entries


class Ledger:
    """The games that have been counted."""

    def __init__(self) -> None:
        self._by_id: dict[str | None, Entry] = {}
        self._by_content: defaultdict[int, list[Entry]] = defaultdict(list)

    def is_replay(self, entry: Entry) -> bool:
        """Whether another run of our own, with the same seed, played this game move for move."""
        seed, alike = entry.stamp.seed, self._by_content[entry.content]
        return bool(seed) and any(
            other is not entry and other.stamp.seed == seed for other in alike
        )

    def add(self, entry: Entry) -> Entry:
        """Count `entry` unless it is a copy. Return the original, which may be `entry` itself."""
        if entry.id and entry.id in self._by_id:
            return self._by_id[entry.id]
        alike = self._by_content[entry.content]
        for earlier in alike:
            if _may_be_one(entry, earlier):
                return earlier
        alike.append(entry)
        self._by_id[entry.id] = entry
        return entry


def _may_be_one(first: Entry, second: Entry) -> bool:
    """Whether two games with the same content agree in all else that both record."""
    ours, theirs = ((entry.id, entry.times, *entry.stamp) for entry in (first, second))
    return all(map(may_be_one, first.players, second.players)) and all(
        a is None or b is None or a == b for a, b in zip(ours, theirs, strict=True)
    )
