"""Several matches as one. Their engines are joined by name."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from gyges_engine.tournament.config import MAX_ENGINES
from gyges_engine.tournament.config.settings import Settings
from gyges_engine.tournament.config.stored import LOG
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play import pgn_file
from gyges_engine.tournament.play.finished_game import FinishedGame
from gyges_engine.tournament.play.results import Results
from gyges_engine.tournament.report.pgn_results import PgnResults


class Pool:
    """The games of results folders and PGN files. One folder alone keeps its own settings."""

    def __init__(
        self, paths: Sequence[Path], notify: Callable[[str], None] = lambda message: None
    ) -> None:
        self.sources = {
            path: PgnResults(path, notify) if path.is_file() else Results(path)
            for path in _distinct(paths, notify)
        }
        self.settings = self._joined_settings()

    @property
    def is_one_match(self) -> bool:
        first, *others = self.sources.values()
        return isinstance(first, Results) and not others

    def games(self) -> Iterator[FinishedGame]:
        """The numbers of each source go on from those of the last, so that pairs stay apart."""
        seats = {name: seat for seat, name in enumerate(self.settings.names)}
        last_pair = 0
        for source in self.sources.values():
            seat, before = [seats[name] for name in source.settings.names], 2 * last_pair
            for game in source.games():
                number, south, north = before + game.number, seat[game.south], seat[game.north]
                pooled = replace(game, number=number, south=south, north=north)
                last_pair = max(last_pair, pooled.pair)
                yield pooled

    def _joined_settings(self) -> Settings:
        (first_path, first), *others = self.sources.items()
        if not others:
            return first.settings
        engines = {engine.name: engine for engine in first.settings.engines}
        for path, source in others:
            if source.settings.rules != first.settings.rules:
                raise MatchError(
                    f"{first_path} has {first.settings.rules} rules and {path} has "
                    f"{source.settings.rules}: ratings under different rules cannot be pooled"
                )
            for engine in source.settings.engines:
                engines.setdefault(engine.name, engine)
        if len(engines) > MAX_ENGINES:
            raise MatchError(f"a report takes at most {MAX_ENGINES} engines, not {len(engines):,}")
        rules = first.settings.rules
        return Settings(engines=tuple(engines.values()), rules=rules, games=None, seed=0)


def _distinct(paths: Sequence[Path], notify: Callable[[str], None]) -> list[Path]:
    """Games that count twice would narrow the intervals. A log stands for its folder."""
    named = [path.parent if path.name == LOG.file_name else path for path in paths]
    folders = {path.resolve() for path in named if path.is_dir()}
    kept: dict[Path, Path] = {}
    for path in named:
        if not path.exists():
            raise MatchError(f"{path} holds no match: there is no such file or folder")
        real = path.resolve()
        if real in kept or (real.name == pgn_file.FILE_NAME and real.parent in folders):
            notify(f"The games of {path} are given twice, and count once.")
        else:
            kept[real] = path
    return list(kept.values())
