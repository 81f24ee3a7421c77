"""`EngineProcess`: any engine behind one interface."""

import contextlib
import os
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from types import MappingProxyType

from gyges_engine.engine import Limit, Score
from gyges_engine.game import Game, Move, Position, Rules
from gyges_engine.protocol.client.command import Folder, resolve_command
from gyges_engine.protocol.client.connection import Connection, Log, printable
from gyges_engine.protocol.client.dialect import Dialect, Info, bound_of, fields_of, integer_after
from gyges_engine.protocol.client.errors import (
    EngineDied,
    EngineError,
    EngineStartError,
    EngineTimeout,
)
from gyges_engine.protocol.client.handshake import (
    DialectName,
    EngineOption,
    Handshake,
    checked_value,
    rules_among,
)
from gyges_engine.protocol.client.helios import Helios
from gyges_engine.protocol.client.native import Uci, Ugi
from gyges_engine.protocol.client.perft import PerftAnswer, ask_perft

DIALECTS: dict[DialectName, Callable[[], Dialect]] = {"uci": Uci, "ugi": Ugi, "helios": Helios}

# Both greetings go at once, so that nothing depends on how long an engine takes to ignore one.
# An engine that crashes on the one that it does not know is started again with each alone.
_GREETINGS = (("ugi", "uci"), ("ugi",), ("uci",))


@dataclass(frozen=True, kw_only=True)
class PlayResult:
    """An engine's answer, and the last that it reported. A bound gives no `score` or `depth`."""

    move_text: str
    """The move as the engine gave it; for Helios, turned back and in our notation."""
    move: Move | None
    """None unless `move_text` is a legal move."""
    score: Score | None
    depth: int | None
    nodes: int | None
    elapsed: float
    """Seconds from sending `go` to the arrival of `bestmove`."""


class EngineProcess:
    """An engine in a child process, which may speak UCI, UGI or the Helios dialect.

    The constructor starts `command` ("self" is this package's engine), shakes hands, sets `options`
    and waits until the engine is ready, or raises `EngineStartError`. `startup_timeout` is the
    seconds that the engine may take over that, and over any later `isready`. `log` gets each line
    sent ("> ...") and received ("< ...").

    `name` is the engine's `id name`, or else its program's. `dialect` is "uci", "ugi" or "helios";
    an engine that speaks both of the first gets UCI. `options` are those that it offers, by name.

    After `EngineDied` or `EngineTimeout` the process is gone: start another. Use an instance from
    one thread at a time, except for `stop` and `close`.
    """

    def __init__(
        self,
        command: str | Sequence[str],
        *,
        cwd: Folder = None,
        options: Mapping[str, object] | None = None,
        log: Log | None = None,
        startup_timeout: float = 120.0,
    ) -> None:
        arguments = resolve_command(command, cwd)
        env = {**os.environ, "GYGES_TUNABLE": "1"} if command == "self" else None
        self._startup_timeout = startup_timeout
        self._lock = threading.Lock()
        self._searching = False
        self._rules_value = ""
        """What the engine's `Rules` option is known to hold."""
        for greetings in _GREETINGS:
            self._connection, self._handshake = Connection(arguments, cwd, log, env), Handshake()
            try:
                self._speak(self._handshake.greet(self._connection, greetings, startup_timeout))
                self.name = self._handshake.name or Path(arguments[0]).stem
                # Options go before the first `isready`, at which many engines allocate and load.
                self._synchronize(options or {})
                break
            except BaseException as error:
                self._connection.kill()
                if not isinstance(error, EngineError):
                    raise
                may_be_greeting = len(greetings) > 1 or self._handshake.dialect is None
                may_retry = may_be_greeting and greetings is not _GREETINGS[-1]
                if not (isinstance(error, EngineDied) and may_retry):
                    shown = command if isinstance(command, str) else " ".join(map(str, command))
                    raise EngineStartError(f"cannot start {shown}: {error}") from error
        self.pid = self._connection.pid
        self.options: Mapping[str, EngineOption] = MappingProxyType(self._handshake.options)
        self.supported_rules = (
            rules_among([self._rules_value]) if self._rules_value else self._handshake.rules
        )
        """None if the engine does not say. A `Rules` among the given options leaves only that."""
        self._finalizer = weakref.finalize(self, self._connection.kill)

    def __enter__(self) -> "EngineProcess":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<EngineProcess {self.name!r} ({self.dialect}, pid {self.pid})>"

    @property
    def can_set_up(self) -> bool:
        """Whether the dialect has a set-up phase."""
        return self.dialect != "helios"

    @property
    def alive(self) -> bool:
        return self._connection.alive

    def set_option(self, name: str, value: object = None) -> None:
        """Set an option, named in any letter case, and wait until the engine is ready."""
        self._synchronize({name: value})

    def new_game(self, rules: Rules | str) -> None:
        """Announce a game under `rules`, and wait until the engine is ready for it."""
        self._synchronize(self._rules_option(Rules.parse(rules)), *self._dialect.new_game())

    def play(
        self,
        game: Game | Position,
        limit: Limit,
        *,
        timeout: float | None = None,
        on_info: Callable[[Info], None] | None = None,
    ) -> PlayResult:
        """Ask for a move. With no limit at all, the search lasts until `stop`.

        An engine with no clock of its own is given a share of the mover's.
        An engine that has not answered after `timeout` seconds is killed. `on_info` is called, in
        this thread, for each `info` line that has a score; it may call `stop`.
        """
        game = Game(game) if isinstance(game, Position) else game
        position = game.position
        self._prepare(position.rules)
        commands = (self._dialect.position(game), *self._dialect.go(position, limit))
        with self._kill_on_timeout():
            self._connection.discard_pending()
            with self._lock:
                self._searching = True
                started = perf_counter()
                self._connection.send(*commands)
            try:
                return self._await_move(position, started, timeout, on_info)
            finally:
                self.stop()  # Does something only if Ctrl-C or `on_info` broke the wait.

    def divide(
        self, game: Game | Position, depth: int, *, timeout: float | None = None
    ) -> list[tuple[str, int]]:
        """The rows of the engine's `go perft`: each move, written as in `play`, and its count."""
        position = game if isinstance(game, Position) else game.position
        rows = self.perft(game, depth, timeout=timeout).rows
        return [(self._dialect.move_text(word, position), count) for word, count in rows]

    def perft(
        self, game: Game | Position, depth: int, *, timeout: float | None = None
    ) -> PerftAnswer:
        """Internal: the whole answer to `go perft`, and how long it took."""
        game = Game(game) if isinstance(game, Position) else game
        self._prepare(game.rules)
        self._synchronize({}, self._dialect.position(game))
        try:
            return ask_perft(self._connection, depth, timeout)
        except BaseException:
            self._connection.kill()  # An engine need not obey `stop` during a perft.
            raise

    def stop(self) -> None:
        """End the search under way, so that `play` returns. Does nothing if there is none."""
        with self._lock:
            if self._searching and self.alive:
                self._connection.send("stop")

    def close(self) -> None:
        """Send `quit`, then kill whatever is left of the process and its children."""
        self._connection.close()
        self._finalizer.detach()

    def _speak(self, dialect: DialectName) -> None:
        self.dialect = self._handshake.dialect = dialect
        self._dialect = DIALECTS[dialect]()

    def _checked(self, name: str, value: object) -> tuple[EngineOption, str]:
        option = self._handshake.find_option(name)
        if option is None:
            offered = printable(", ".join(self._handshake.options), longest=500) or "none"
            raise EngineError(f"{self.name} has no option {name!r} (it offers: {offered})")
        return option, checked_value(option, value)

    def _rules_option(self, rules: Rules) -> dict[str, str]:
        """The option that must be set for these rules, if any must."""
        supported = self.supported_rules
        if supported is not None and rules not in supported:
            known = ", ".join(each.name for each in supported) or "none that we know"
            raise EngineError(f"{self.name} does not play {rules} rules (it plays: {known})")
        if rules in rules_among([self._rules_value]) or not self._handshake.find_option("Rules"):
            return {}
        return {"Rules": rules.name}

    def _prepare(self, rules: Rules) -> None:
        if (option := self._rules_option(rules)) or self._searching:
            self._synchronize(option)

    def _synchronize(self, options: Mapping[str, object], *commands: str) -> None:
        """Set options, send commands, and wait for `readyok`."""
        values = dict(self._checked(*item) for item in options.items())
        settings = [self._dialect.set_option(*item) for item in values.items()]
        with self._kill_on_timeout():
            if self._searching:  # Skip the `bestmove` of a search that was broken off.
                for _ in self._connection.until("bestmove", self._startup_timeout):
                    pass
                self._searching = False
            self._connection.send(*settings, *commands, "isready")
            complaint = None
            for line in self._connection.until("readyok", self._startup_timeout):
                if self._dialect.is_error(line):
                    complaint = line
                elif line == "uciok":  # It answered both greetings, and `uci` was the later.
                    self._speak("uci")
        if (rules := self._handshake.find_option("Rules")) in values:
            self._rules_value = "" if complaint else values[rules]
        if complaint and options:
            raise EngineError(f"{self.name} refused an option: {printable(complaint)}")

    @contextlib.contextmanager
    def _kill_on_timeout(self) -> Iterator[None]:
        """Kill an engine that times out, or its late answer would be taken for the next one."""
        try:
            yield
        except EngineTimeout:
            self._connection.kill()
            raise

    def _await_move(
        self,
        position: Position,
        started: float,
        timeout: float | None,
        on_info: Callable[[Info], None] | None,
    ) -> PlayResult:
        dialect = self._dialect
        score = depth = nodes = None
        for line in self._connection.until("bestmove", timeout):
            words = fields_of(line)
            if words[:1] != ["info"]:
                continue
            if (integer_after(words, "multipv") or 1) == 1 and not bound_of(words):
                score = dialect.score(words) or score
                depth = integer_after(words, dialect.depth_key) or depth
            nodes = integer_after(words, "nodes") or nodes
            if on_info is not None and (info := dialect.info(line, position)):
                on_info(info)
        self._searching = False
        elapsed = max(0.0, self._connection.arrival - started)
        words = line.split()
        dialect.note_answer(words, elapsed)
        word = words[1] if len(words) > 1 else ""
        return PlayResult(
            move_text=printable(dialect.move_text(word, position), longest=40),
            move=dialect.legal_move(word, position, position),
            score=score or (None if bound_of(words) else dialect.score(words)),
            depth=depth,
            nodes=nodes,
            elapsed=elapsed,
        )
