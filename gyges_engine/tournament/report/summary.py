"""Everything that the page shows, gathered in one pass over the games."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from gyges_engine.game.board import WIDTH
from gyges_engine.game.notation import NAMED_POSITIONS
from gyges_engine.tournament.play.finished_game import FinishedGame
from gyges_engine.tournament.play.results import Results
from gyges_engine.tournament.play.tally import Standing, Tally
from gyges_engine.tournament.statistics import Sprt

LISTED_FORFEITS = 100

_PATH_POINTS = 1000
_EMPTY_ROW = "0" * WIDTH


@dataclass
class Opening:
    """The games from one position: how South fared, and how the first engine did."""

    south: Standing = field(default_factory=Standing)
    first_engine: Standing = field(default_factory=Standing)
    plies: int = 0


class Summary:
    def __init__(self, results: Results) -> None:
        self.settings = settings = results.settings
        self.tally = Tally(settings)
        self.openings: defaultdict[str, Opening] = defaultdict(Opening)
        self.setups: defaultdict[str, Standing] = defaultdict(Standing)
        """The results of whoever began with a row of pieces, or with its mirror image."""
        self.lengths: Counter[int] = Counter()
        self.forfeits: list[FinishedGame] = []
        self.days: set[str] = set()
        self._path: list[tuple[int, ...]] = [(0,) * 5]
        self._stride = 1
        for game in results.games():
            self._add(game)

    def sprt_path(self, sprt: Sprt) -> list[tuple[int, float]]:
        """Games and log-likelihood ratio, at evenly spaced pairs and at the last."""
        path = dict.fromkeys([*self._path, tuple(self.tally.pentanomial[0, 1])])
        return [(2 * sum(counts), sprt.llr(counts)) for counts in path]

    def _add(self, game: FinishedGame) -> None:
        if self.tally.add(game) and {game.south, game.north} == {0, 1}:
            self._extend_path(tuple(self.tally.pentanomial[0, 1]))
        self.lengths[len(game.plies)] += 1
        self.days.add(game.started.partition("T")[0])
        if game.is_forfeit and len(self.forfeits) < LISTED_FORFEITS:
            self.forfeits.append(game)

        position = _opening_of(game)
        opening = self.openings[position]
        opening.plies += len(game.plies)
        opening.south.add(game.half_points(game.south), forfeit=game.is_forfeit)
        if 0 in (game.south, game.north):
            opening.first_engine.add(game.half_points(0), forfeit=game.is_forfeit)
        for engine, setup in zip((game.south, game.north), _setups_in(position), strict=False):
            self.setups[setup].add(game.half_points(engine), forfeit=game.is_forfeit)

    def _extend_path(self, counts: tuple[int, ...]) -> None:
        """A chart has no room for every pair of a long test, and each ratio takes a fit."""
        if sum(counts) % self._stride == 0:
            self._path.append(counts)
        if len(self._path) > _PATH_POINTS:
            self._path = self._path[::2]
            self._stride *= 2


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
