"""The running totals of a match."""

from collections import Counter
from dataclasses import dataclass

from gyges_engine.tournament.config.settings import Settings
from gyges_engine.tournament.play.finished_game import FinishedGame


@dataclass
class Standing:
    """Games won, drawn and lost. `forfeits` counts the losses that were forfeits."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    forfeits: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    def add(self, game: FinishedGame, engine: int) -> None:
        half_points = game.half_points(engine)
        self.wins += half_points == 2
        self.draws += half_points == 1
        self.losses += half_points == 0
        self.forfeits += half_points == 0 and game.is_forfeit


class Tally:
    """Engines are indices into the settings' `engines`."""

    def __init__(self, settings: Settings) -> None:
        meetings = [*settings.pairings, *((b, a) for a, b in settings.pairings)]
        self.games = 0
        self.engines = [Standing() for _ in settings.engines]
        self.south = Standing()
        """The results of whoever played South."""
        self.against = {meeting: Standing() for meeting in meetings}
        """`against[a, b]` holds a's results against b. Engines that never meet have no entry."""
        self.pentanomial = {meeting: [0] * 5 for meeting in meetings}
        """`pentanomial[a, b]` counts the finished pairs in which a scored 0, ½, 1, 1½ and 2."""
        self.terminations: Counter[str] = Counter()
        self.repeated_pairs = 0
        """Pairs that repeat an earlier pair move for move, as engines that never vary do when an
        opening comes round again. They are no new evidence, so `pentanomial` leaves them out."""
        self._courses: set[int] = set()
        self._half_pairs: dict[int, FinishedGame] = {}

    def add(self, game: FinishedGame) -> bool:
        """Count a game, and say whether it adds a pair to `pentanomial`."""
        self.games += 1
        self.terminations[game.termination] += 1
        self.south.add(game, game.south)
        partner = self._half_pairs.pop(game.pair, None)
        if partner is None:
            self._half_pairs[game.pair] = game
        elif self._is_repeat(game, partner):
            self.repeated_pairs += 1
            partner = None
        for engine, opponent in (game.south, game.north), (game.north, game.south):
            self.engines[engine].add(game, engine)
            self.against[engine, opponent].add(game, engine)
            if partner is not None:
                earned = game.half_points(engine) + partner.half_points(engine)
                self.pentanomial[engine, opponent][earned] += 1
        return partner is not None

    def _is_repeat(self, *pair: FinishedGame) -> bool:
        """Only games with ids are judged, so a match of an earlier release keeps its figures."""
        course = hash(frozenset(map(_course, pair)))
        is_repeat = course in self._courses and any(game.id and game.plies for game in pair)
        self._courses.add(course)
        return is_repeat


def _course(game: FinishedGame) -> tuple[object, ...]:
    return game.south, game.north, game.opening, game.result, *(ply.move for ply in game.plies)
