"""A worker's side of a match: it keeps engines running, and plays the games that it is sent."""

import gc
import os.path
import platform
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from io import StringIO
from pathlib import Path
from time import perf_counter
from typing import Generic, TypeVar

import psutil

from gyges_engine.game import Rules, Side
from gyges_engine.kernel import api
from gyges_engine.protocol import EngineError, EngineOption, EngineProcess
from gyges_engine.protocol.client.command import resolve_command
from gyges_engine.tournament.config.settings import RANDOM, SELF, Entrant
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play.digest import digest_of, engine_digest
from gyges_engine.tournament.play.finished_game import FinishedGame
from gyges_engine.tournament.play.live import broadcast
from gyges_engine.tournament.play.random_player import RandomPlayer
from gyges_engine.tournament.play.referee import Player, Referee
from gyges_engine.tournament.play.schedule import Fixture

T = TypeVar("T")

# A round robin comes back to each engine in turn. If a worker cannot keep them all running, nearly
# every pair of games waits for an engine to start.
_ALWAYS_KEPT = 8
_MOST_RUNNING = 32
"""Each engine takes four pipes, and macOS allows a process 256."""
_SPARE_MEMORY = 0.4
"""The share of memory that must be free for a worker to keep more than `_ALWAYS_KEPT`."""
_MOST_TRAFFIC = 16_000_000
"""Characters for one game: an engine that floods must not exhaust the memory."""


@dataclass(frozen=True)
class Profile:
    """What an engine's handshake and files tell of it."""

    engine: int
    id: str
    digest: str
    rules: tuple[Rules, ...] | None = None
    """None if the engine does not say."""
    is_helios: bool = False
    options: tuple[EngineOption, ...] = ()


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
        self._results = results
        self._startup_timeout = startup_timeout
        self._keep_traffic = keep_traffic
        self._traffic, self._started = StringIO(), perf_counter()
        self._running: dict[str, tuple[EngineProcess, Profile]] = {}
        """The engine that played last comes last."""

    def inspect(self, numbered: tuple[int, Entrant]) -> Reply[Profile]:
        title = f"handshake of engine {numbered[0] + 1}"
        return self.reply(title, lambda: self._inspect(*numbered))

    def play(self, fixture: Fixture) -> Reply[FinishedGame]:
        title = f"game {fixture.number}: South is {fixture.south + 1}, North is {fixture.north + 1}"
        return self.reply(title, lambda: self.game(fixture))

    def close(self) -> None:
        while self._running:
            self._running.popitem()[1][0].close()

    def reply(self, title: str, task: Callable[[], T]) -> Reply[T]:
        """Run a task, whose traffic gets this title in the protocol log."""
        self._traffic, self._started = StringIO(), perf_counter()
        self._traffic.write(f"# {title}\n")
        try:
            return Reply(task(), self._traffic.getvalue())
        except MatchError as error:
            return Reply(error, self._traffic.getvalue())

    def _record(self, engine: int, line: str) -> None:
        """Keep a line that was sent to an engine or received from it, for the protocol log."""
        if self._traffic.tell() <= _MOST_TRAFFIC:
            self._traffic.write(f"{perf_counter() - self._started:9.4f} {engine + 1} {line}\n")
            if self._traffic.tell() > _MOST_TRAFFIC:
                self._traffic.write("# There was more, which is left out.\n")

    def _inspect(self, index: int, entrant: Entrant) -> Profile:
        if entrant.command == RANDOM:
            return Profile(index, RANDOM, digest_of([RANDOM]))
        return self._engine(index, entrant)[1]

    def game(self, fixture: Fixture) -> FinishedGame:
        settings, seats = fixture.settings, {Side.SOUTH: fixture.south, Side.NORTH: fixture.north}
        # The seed uses the round, because the game's number depends on how the match grew.
        seed = f"{settings.seed} {2 * fixture.round - (fixture.south < fixture.north)}"
        players = {side: self.player(at, settings.engines[at], seed) for side, at in seats.items()}
        try:
            return Referee(fixture, players, broadcast(self._results, fixture)).play()
        except EngineError as error:  # The engine cannot play under these settings: no forfeit.
            raise MatchError(f"game {fixture.number}: {error}") from error

    def player(self, index: int, entrant: Entrant, seed: str) -> Player:
        """An engine, which is started if it is not running. `seed` is for `random`."""
        _load_rules()
        if entrant.command == RANDOM:
            return RandomPlayer(f"{seed} {index}")
        engine, profile = self._engine(index, entrant)
        if entrant.digest and (profile.id, profile.digest) != (entrant.id, entrant.digest):
            raise MatchError(
                f"{entrant.name} has changed, or is another build on {platform.node()}: the match "
                f"has {entrant.id} with digest {entrant.digest}, and this is {profile.id} with "
                f"digest {profile.digest}"
            )
        return engine

    def _engine(self, index: int, entrant: Entrant) -> tuple[EngineProcess, Profile]:
        # The handshakes count only the engines that still play, so an index alone is ambiguous.
        key = repr((index, entrant.command, entrant.folder, entrant.options))
        if key in self._running and not self._running[key][0].alive:
            self._running.pop(key)[0].close()
        running = self._running.pop(key, None)
        self._running[key] = running or self._start(index, entrant)
        return self._running[key]

    def _make_room(self) -> None:
        memory = psutil.virtual_memory()
        most = _MOST_RUNNING if memory.available > _SPARE_MEMORY * memory.total else _ALWAYS_KEPT
        if len(self._running) >= most:
            self._running.pop(next(iter(self._running)))[0].close()

    def _start(self, index: int, entrant: Entrant) -> tuple[EngineProcess, Profile]:
        self._make_room()
        # An engine that cannot start ends the run, or it would forfeit every game that is left.
        try:
            folder = _folder_of(entrant)
            engine = EngineProcess(
                entrant.command,
                cwd=folder,
                options=entrant.options,
                log=partial(self._record, index) if self._keep_traffic else None,
                startup_timeout=self._startup_timeout,
            )
            arguments = resolve_command(entrant.command, folder)
            digest = engine_digest(engine, arguments, Path(folder or ""), entrant.options)
        except (EngineError, OSError) as error:
            raise MatchError(f"engine {index + 1}: {error}") from error
        rules, options = engine.supported_rules, tuple(engine.options.values())
        is_helios = engine.dialect == "helios"
        return engine, Profile(index, engine.name, digest, rules, is_helios, options)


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
    # A garbage collection of every module would take time from the engine that is to move.
    gc.freeze()
