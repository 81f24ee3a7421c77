"""Results folders and PGN files, and what each records about its engines and its games."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from gyges_engine.records import Record, read_records
from gyges_engine.tournament.config.settings import Entrant
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play import pgn_file
from gyges_engine.tournament.play.finished_game import HALF_POINTS, FinishedGame
from gyges_engine.tournament.play.results import Results

_DESCRIPTION = re.compile(r"; digest (?P<digest>\w+); (?P<limits>[^;]+)(?:; (?P<options>.*))?$")
_START_TAGS = ("GameStartTime", "UTCTime", "StartTime", "Time")
_PLIES_TO_SHOW_A_FIXED_DEPTH = 10


@dataclass(eq=False)
class Player:
    """An engine as one source knows it."""

    name: str
    path: Path
    match: tuple[str, int] | None
    """The seed, and which of the file's matches with that seed. None for another program's."""
    traits: dict[str, str] = field(default_factory=dict)
    """Its identity, limits, options and so on. What the source does not record is absent."""


class Stamp(NamedTuple):
    """What tells a game from another with the same moves. A part that is not recorded is None."""

    seed: str | None
    round: str | None
    """The PGN tag, which in our own files is the game's number."""
    date: str | None
    time: str | None


class FolderSource:
    """A results folder. Its games are read from the disk each time that they are needed."""

    def __init__(self, path: Path) -> None:
        self._results = Results(path)
        self.path, self.settings = path, self._results.settings
        self.rules, self._seed = self.settings.rules, str(self.settings.seed)
        self.players = [
            Player(engine.name, path, (self._seed, 0), _logged_traits(engine))
            for engine in self.settings.engines
        ]

    def games(self) -> Iterator[tuple[FinishedGame, Stamp]]:
        for game in self._results.games():
            date, _, time = game.started.partition("T")
            yield game, Stamp(self._seed, str(game.number), date, time)


class PgnSource:
    """Any program's PGN. A game that is unfinished, or lacks two players' names, is left out."""

    def __init__(self, path: Path, notify: Callable[[str], None]) -> None:
        self.path = path
        self.players: list[Player] = []
        self._seats: dict[Hashable, int] = {}
        self._games: list[tuple[FinishedGame, Stamp]] = []
        self._runs: Counter[str] = Counter()
        self._rounds: set[Hashable] = set()
        left_out: Counter[str] = Counter()
        rules = set()
        for record in read_records(path):
            names = {_tag(record, "White"), _tag(record, "Black")} - {None}
            if record.result not in HALF_POINTS:
                left_out["are unfinished"] += 1
            elif len(names) < 2:
                left_out["lack two different names"] += 1
            else:
                rules.add(record.rules.name)
                self._games.append(self._read(record))
        if not rules:
            raise MatchError(f"{path} holds no finished game between two named players")
        if len(rules) > 1:
            raise MatchError(f"{path} mixes {' and '.join(sorted(rules))} rules")
        self.rules = rules.pop()
        for reason, count in left_out.items():
            notify(f"{path}: games that {reason} are left out: {count:,}.")
        self._add_fixed_depths()

    def games(self) -> Iterator[tuple[FinishedGame, Stamp]]:
        return iter(self._games)

    def _read(self, record: Record) -> tuple[FinishedGame, Stamp]:
        seed = _tag(record, "Seed") if _tag(record, "Event") == pgn_file.EVENT else None
        date = (_tag(record, "Date") or "?").replace(".", "-")
        stamp = Stamp(
            seed, _tag(record, "Round"), None if "?" in date else date, _tag(record, *_START_TAGS)
        )
        match = self._match_of(seed, stamp.round) if seed else None
        game = FinishedGame(
            id=_tag(record, "GameId"),
            number=0,
            south=self._seat(record, "White", match),
            north=self._seat(record, "Black", match),
            opening=str(record.start),
            plies=tuple(
                pgn_file.read_ply(str(move), record.comments.get(ply, ""))
                for ply, move in enumerate(record.moves, 1)
            ),
            result=record.result,
            termination=_tag(record, "Termination") or "not recorded",
            reason=_tag(record, "TerminationDetails") or "",
            started=stamp.date or "",
        )
        return game, stamp

    def _match_of(self, seed: str, number: str | None) -> tuple[str, int]:
        """In files that were joined, a number that comes again begins another match."""
        if number and (seed, self._runs[seed], number) in self._rounds:
            self._runs[seed] += 1
        self._rounds.add((seed, self._runs[seed], number))
        return seed, self._runs[seed]

    def _seat(self, record: Record, side: str, match: tuple[str, int] | None) -> int:
        name, traits = record.tags[side].strip(), _tagged_traits(record, side)
        seat = self._seats.setdefault((name, match, *traits.items()), len(self.players))
        if seat == len(self.players):
            self.players.append(Player(name, self.path, match, traits))
        return seat

    def _add_fixed_depths(self) -> None:
        """A `TimeControl` tag cannot hold a limit of depth, but the moves' comments show it."""
        depths: defaultdict[int, Counter[int]] = defaultdict(Counter)
        for game, _ in self._games:
            for seat, ply in zip(movers(game), game.plies, strict=True):
                if ply.depth and ply.win is None:  # A proof ends a search at any depth.
                    depths[seat][ply.depth] += 1
        for seat, seen in depths.items():
            traits = self.players[seat].traits
            is_fixed = len(seen) == 1 and seen.total() >= _PLIES_TO_SHOW_A_FIXED_DEPTH
            if is_fixed and traits.get("time control") == "-":
                traits["depth"] = str(*seen)


Source = FolderSource | PgnSource


def movers(game: FinishedGame) -> Iterator[int]:
    """The engine that made each ply."""
    seats = (game.north, game.south) if game.opening.endswith(" n") else (game.south, game.north)
    return (seats[count % 2] for count in range(len(game.plies)))


def _logged_traits(engine: Entrant) -> dict[str, str]:
    traits = {
        "limits": str(engine.limits),
        "time control": _normalized(pgn_file.time_control(engine.limits)),
        "options": _listed(engine.options),
        "command": engine.command if isinstance(engine.command, str) else " ".join(engine.command),
        "folder": engine.folder or "",
    }
    if engine.identity:
        traits |= {"identity": engine.identity, "digest": engine.digest or ""}
    return traits


def _tagged_traits(record: Record, side: str) -> dict[str, str]:
    traits = {}
    if time_control := _tag(record, f"{side}TimeControl", "TimeControl"):
        traits["time control"] = _normalized(time_control)
    if identity := _tag(record, f"{side}Identity"):
        traits["identity"] = identity
        if found := _DESCRIPTION.search(_tag(record, f"{side}Engine") or ""):
            options = (option.partition("=") for option in (found["options"] or "").split("; "))
            listed = _listed({name: value for name, _, value in options if name})
            traits |= found.groupdict() | {"options": listed}
    return traits


def _listed(options: Mapping[str, str]) -> str:
    return ", ".join(f"{name}={options[name]}" for name in sorted(options, key=str.casefold))


def _normalized(time_control: str) -> str:
    """One spelling for `60.0+0` and `60`, and for `inf` and `-`."""
    text = re.sub(r"[0-9]+\.[0-9]*", lambda number: f"{float(number[0]):g}", time_control)
    return "-" if text == "inf" else text.removesuffix("+0")


def _tag(record: Record, *names: str) -> str | None:
    """The first of these tags that has a value. PGN writes question marks for none."""
    values = (record.tags.get(name, "").strip() for name in names)
    return next((value for value in values if value.strip("?.: ")), None)
