"""Everything that the page shows, gathered in one pass over the games."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import fmean, median_low

from gyges_engine.game.board import WIDTH
from gyges_engine.game.notation import NAMED_POSITIONS
from gyges_engine.tournament.play.finished_game import FinishedGame, Ply
from gyges_engine.tournament.play.tally import Standing, Tally
from gyges_engine.tournament.report.pool import Pool
from gyges_engine.tournament.report.sources import movers
from gyges_engine.tournament.report.standings import summarize
from gyges_engine.tournament.statistics.ratings import Anchor
from gyges_engine.tournament.statistics.sprt import Sprt

_LISTED_FORFEITS = 100
_LISTED_LINES = 8000
"""The page's room for games. A game takes one line for each ply, and `_HEADING_LINES`."""
_HEADING_LINES = 12
_PATH_POINTS = 1000
_EMPTY_ROW = "0" * WIDTH


@dataclass
class Opening:
    """The games from one position: how South fared, and how the first engine did."""

    south: Standing = field(default_factory=Standing)
    first_engine: Standing = field(default_factory=Standing)
    plies: int = 0


@dataclass
class Effort:
    """One engine's moves. Each figure has its own count, since an engine may leave any out."""

    moves: int = 0
    timed: int = 0
    seconds: float = 0.0
    longest: float = 0.0
    searches: int = 0
    depths: int = 0
    nodes: int = 0
    node_seconds: float = 0.0

    def add(self, ply: Ply) -> None:
        self.moves += 1
        if ply.depth and ply.win is None:  # A proof ends a search at any depth.
            self.searches += 1
            self.depths += ply.depth
        if math.isnan(ply.seconds):
            return
        self.timed += 1
        self.seconds += ply.seconds
        self.longest = max(self.longest, ply.seconds)
        if ply.nodes:
            self.nodes += ply.nodes
            self.node_seconds += ply.seconds


class Summary:
    def __init__(self, pool: Pool, anchor: Anchor | None = None) -> None:
        self.pool, self.anchor = pool, anchor
        self.settings = settings = pool.settings
        self.efforts = [Effort() for _ in settings.engines]
        self.listed: list[FinishedGame] = []
        """The first games to finish, as many as a page has room for."""
        self._room = _LISTED_LINES
        self.tally = Tally(settings)
        self.openings: defaultdict[str, Opening] = defaultdict(Opening)
        self.setups: defaultdict[str, Standing] = defaultdict(Standing)
        """The results of whoever began with a row of pieces, or with its mirror image."""
        self.lengths: Counter[int] = Counter()
        self.forfeits: list[FinishedGame] = []
        self.days: set[str] = set()
        self._path: list[tuple[int, ...]] = [(0,) * 5]
        for game in pool.games():
            self._add(game)
        self.standings = summarize(settings, self.tally, anchor)

    def sprt_path(self, sprt: Sprt) -> list[tuple[int, float]]:
        """Games and log-likelihood ratio, at evenly spaced pairs and at the last."""
        # Each point needs a fit, so a long test shows only some of its pairs.
        path = dict.fromkeys([*self._path[:: 1 + len(self._path) // _PATH_POINTS], self._path[-1]])
        return [(2 * sum(counts), sprt.llr(counts)) for counts in path]

    def ranked_setups(self) -> list[tuple[str, Standing]]:
        return sorted(self.setups.items(), key=lambda item: -item[1].points / item[1].games)

    def length_statistics(self) -> tuple[int, float]:
        """The median and the mean number of plies."""
        return median_low(self.lengths.elements()), fmean(self.lengths.elements())

    def _add(self, game: FinishedGame) -> None:
        if self.tally.add(game) and self.settings.sprt:
            self._path.append(tuple(self.tally.pentanomial[0, 1]))
        self.lengths[len(game.plies)] += 1
        if game.started:
            self.days.add(game.started.partition("T")[0])
        if self._room > 0:
            self._room -= _HEADING_LINES + len(game.plies)
            self.listed.append(game)
        for engine, ply in zip(movers(game), game.plies, strict=True):
            self.efforts[engine].add(ply)
        if game.is_forfeit and game.loser is not None and len(self.forfeits) < _LISTED_FORFEITS:
            self.forfeits.append(game)

        position = _opening_of(game)
        opening = self.openings[position]
        opening.plies += len(game.plies)
        opening.south.add(game, game.south)
        if 0 in (game.south, game.north):
            opening.first_engine.add(game, 0)
        for engine, setup in zip((game.south, game.north), _setups_in(position), strict=False):
            self.setups[setup].add(game, engine)


def _opening_of(game: FinishedGame) -> str:
    """The position that the engines were given, or the one that they set up."""
    if game.opening != NAMED_POSITIONS["startpos"] or len(game.plies) < 2:
        return game.opening
    south, north = (ply.move.split("/") for ply in game.plies[:2])
    return "/".join([*south, *[_EMPTY_ROW] * (WIDTH - len(south) - len(north)), *north]) + " s"


def _setups_in(position: str) -> list[str]:
    """South's and North's first rows, if both are full. Mirror images get one name."""
    rows = position.partition(" ")[0].split("/")
    ends = (rows[0], rows[-1])
    return [] if "0" in "".join(ends) else [max(row, row[::-1]) for row in ends]
