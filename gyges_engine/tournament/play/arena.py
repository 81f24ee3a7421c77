"""A worker's side of a match: it keeps engines running, and plays the games that it is sent."""

from __future__ import annotations

import gc
import os.path
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Generic, TypeVar

import psutil

from gyges_engine.game import Rules, Side
from gyges_engine.kernel import api
from gyges_engine.protocol.client import EngineError, EngineProcess
from gyges_engine.tournament.config.settings import RANDOM, SELF, Entrant
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play.finished_game import FinishedGame
from gyges_engine.tournament.play.live import Broadcast
from gyges_engine.tournament.play.random_player import RandomPlayer
from gyges_engine.tournament.play.referee import Player, Referee
from gyges_engine.tournament.play.schedule import Fixture
from gyges_engine.tournament.play.traffic import Traffic

T = TypeVar("T")

# A round robin comes back to each engine in turn, so in a field that a worker cannot keep running,
# nearly every pair of games waits for an engine to start.
_ALWAYS_KEPT = 8
_MOST_RUNNING = 32
"""Each holds four pipes, and macOS allows a process 256."""
_SPARE_MEMORY = 0.4
"""The share that must be free for a worker to keep more than `_ALWAYS_KEPT`."""


@dataclass(frozen=True)
class Profile:
    """What an engine's handshake tells of it."""

    engine: int
    name: str
    rules: tuple[Rules, ...] | None = None
    """None if it does not say."""
    is_helios: bool = False


@dataclass(frozen=True)
class Reply(Generic[T]):
    """A task's result. A failure is returned too, so that its traffic reaches the log."""

    value: T | MatchError
    traffic: str


class Arena:
    def __init__(
        self, *, startup_timeout: float, keep_traffic: bool, results: Path | None = None
    ) -> None:
        """With a `results` folder, the game under way can be watched there."""
        self._broadcast = Broadcast(results)
        self._startup_timeout = startup_timeout
        self._keep_traffic = keep_traffic
        self._traffic = Traffic()
        self._running: dict[int, EngineProcess] = {}  # The last to play comes last.

    def inspect(self, numbered: tuple[int, Entrant]) -> Reply[Profile]:
        index, entrant = numbered
        return self._reply(
            f"handshake of engine {index + 1}", lambda: self._inspect(index, entrant)
        )

    def play(self, fixture: Fixture) -> Reply[FinishedGame]:
        title = f"game {fixture.number}: South is {fixture.south + 1}, North is {fixture.north + 1}"
        return self._reply(title, lambda: self._play(fixture))

    def close(self) -> None:
        self._broadcast.close()
        while self._running:
            self._running.popitem()[1].close()

    def _reply(self, title: str, task: Callable[[], T]) -> Reply[T]:
        self._traffic.restart(title)
        try:
            return Reply(task(), str(self._traffic))
        except MatchError as error:
            return Reply(error, str(self._traffic))

    def _inspect(self, index: int, entrant: Entrant) -> Profile:
        if entrant.command == RANDOM:
            return Profile(index, RANDOM)
        engine = self._engine(index, entrant)
        name = SELF if entrant.command == SELF else engine.name
        return Profile(index, name, engine.supported_rules, engine.dialect == "helios")

    def _play(self, fixture: Fixture) -> FinishedGame:
        _load_rules()
        seats = {Side.SOUTH: fixture.south, Side.NORTH: fixture.north}
        players = {side: self._player(fixture, index) for side, index in seats.items()}
        self._broadcast.begin(fixture)
        try:
            return Referee(fixture, players, self._broadcast.add).play()
        except EngineError as error:  # No fault of an engine's: it cannot do what it was asked.
            raise MatchError(f"game {fixture.number}: {error}") from error

    def _player(self, fixture: Fixture, index: int) -> Player:
        entrant = fixture.settings.engines[index]
        if entrant.command == RANDOM:
            # Not the game's number, which depends on how the match grew.
            game = 2 * fixture.round - (fixture.south < fixture.north)
            return RandomPlayer(f"{fixture.settings.seed} {game} {index}")
        return self._engine(index, entrant)

    def _engine(self, index: int, entrant: Entrant) -> EngineProcess:
        engine = self._running.pop(index, None)
        if engine is not None and not engine.alive:
            engine.close()
            engine = None
        if engine is None:
            self._make_room()
            engine = self._start(index, entrant)
        self._running[index] = engine
        return engine

    def _make_room(self) -> None:
        memory = psutil.virtual_memory()
        most = _MOST_RUNNING if memory.available > _SPARE_MEMORY * memory.total else _ALWAYS_KEPT
        if len(self._running) >= most:
            self._running.pop(next(iter(self._running))).close()

    def _start(self, index: int, entrant: Entrant) -> EngineProcess:
        # Failing to start ends the run. As a forfeit, it would lose every game that is left.
        try:
            return EngineProcess(
                entrant.command,
                cwd=_folder_of(entrant),
                options=entrant.options,
                log=partial(self._traffic.add, index) if self._keep_traffic else None,
                startup_timeout=self._startup_timeout,
            )
        except EngineError as error:
            raise MatchError(f"engine {index + 1}: {error}") from error


def _folder_of(entrant: Entrant) -> str | None:
    if entrant.folder is None:
        return None
    folder = os.path.expanduser(entrant.folder)  # noqa: PTH111 - Path's raises for an unknown user.
    if entrant.command == SELF and not Path(folder, "gyges_engine", "protocol").is_dir():
        # Python would fall back on the installed engine, and the match would compare nothing.
        raise EngineError(f"the folder of self must be a checkout of gyges_engine, not {folder}")
    return folder


@cache
def _load_rules() -> None:
    api.load("rules")
    # A collection that walked through every module would be charged to the engine to move.
    gc.freeze()
