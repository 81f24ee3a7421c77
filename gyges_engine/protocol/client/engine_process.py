"""`EngineProcess`: any engine behind one interface."""

from __future__ import annotations

import contextlib
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from time import perf_counter
from types import MappingProxyType

from gyges_engine.engine import Limit
from gyges_engine.game import Game, Position, Rules
from gyges_engine.protocol.client.command import Folder, resolve_command
from gyges_engine.protocol.client.connection import Connection, Log, printable
from gyges_engine.protocol.client.dialect import Dialect, bound_of, fields_of, integer_after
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
from gyges_engine.protocol.client.perft import ask_perft
from gyges_engine.protocol.client.replies import Info, PlayResult

DIALECTS: dict[DialectName, Callable[[], Dialect]] = {"uci": Uci, "ugi": Ugi, "helios": Helios}

# Both greetings go at once, so that nothing depends on how long an engine takes to ignore one.
# An engine that crashes on the one that it does not know is started again with each alone.
_GREETINGS = (("ugi", "uci"), ("ugi",), ("uci",))


class EngineProcess:
    """An engine in a child process, which may speak UCI, UGI or the Helios dialect.

    The constructor starts `command` ("self" is this package's engine), shakes hands, sets `options`
    and waits until the engine is ready, or raises `EngineStartError`. `startup_timeout` is the
    seconds that the engine may take over that, and over any later `isready`. `log` gets each line
    sent ("> ...") and received ("< ...").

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
        self._program = Path(arguments[0]).stem
        self._startup_timeout = startup_timeout
        self._lock = threading.Lock()
        self._searching = False
        self._values: dict[str, str] = {}
        for greetings in _GREETINGS:
            self._connection = Connection(arguments, cwd, log)
            try:
                self._do_handshake(greetings, options or {})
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
        self._pinned_rules = self._values.get("rules")
        self._finalizer = weakref.finalize(self, self._connection.kill)

    def __enter__(self) -> EngineProcess:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<EngineProcess {self.name!r} ({self.dialect}, pid {self.pid})>"

    @property
    def name(self) -> str:
        """The engine's `id name`, or else its program's."""
        return self._handshake.name or self._program

    @property
    def dialect(self) -> DialectName:
        """One of "uci", "ugi" and "helios". An engine that speaks both of the first gets UCI."""
        assert self._handshake.dialect is not None
        return self._handshake.dialect

    @property
    def options(self) -> Mapping[str, EngineOption]:
        """The options that the engine offers, by name."""
        return MappingProxyType(self._handshake.options)

    @property
    def supported_rules(self) -> tuple[Rules, ...] | None:
        """None if the engine does not say. A `Rules` among the given options leaves only that."""
        if self._pinned_rules:
            return rules_among([self._pinned_rules])
        return self._handshake.rules

    @property
    def can_set_up(self) -> bool:
        """Whether the dialect has a set-up phase."""
        return self.dialect != "helios"

    @property
    def alive(self) -> bool:
        return self._connection.alive

    @property
    def pid(self) -> int:
        return self._connection.pid

    def set_option(self, name: str, value: object = None) -> None:
        """Set an option, named in any letter case, and wait until the engine is ready."""
        self._synchronize(self._option_command(name, value))

    def new_game(self, rules: Rules | str) -> None:
        """Announce a game under `rules`, and wait until the engine is ready for it."""
        self._synchronize(*self._rules_commands(Rules.parse(rules)), *self._dialect.new_game())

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
        """The rows of the engine's `go perft`: each move, as it wrote it, and its count."""
        if self.dialect == "helios":
            raise EngineError("the Helios dialect has no `go perft`")
        game = Game(game) if isinstance(game, Position) else game
        self._prepare(game.rules)
        self._synchronize(self._dialect.position(game))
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

    def _do_handshake(self, greetings: Sequence[str], options: Mapping[str, object]) -> None:
        self._handshake = Handshake()
        self._dialect = DIALECTS[
            self._handshake.greet(self._connection, greetings, self._startup_timeout)
        ]()
        # Options go before the first `isready`, which is when many engines allocate and load.
        self._synchronize(*(self._option_command(*item) for item in options.items()))

    def _option_command(self, name: str, value: object) -> str:
        option = self._handshake.find_option(name)
        if option is None:
            offered = printable(", ".join(self.options), longest=500) or "none"
            raise EngineError(f"{self.name} has no option {name!r} (it offers: {offered})")
        text = checked_value(option, value)
        command = self._dialect.set_option(option, text)
        self._values[option.name.casefold()] = text
        return command

    def _rules_commands(self, rules: Rules) -> list[str]:
        supported = self.supported_rules
        if supported is not None and rules not in supported:
            known = ", ".join(each.name for each in supported) or "none that we know"
            raise EngineError(f"{self.name} does not play {rules} rules (it plays: {known})")
        if self._needs_rules(rules):
            return [self._option_command("Rules", rules.name)]
        return []

    def _needs_rules(self, rules: Rules) -> bool:
        if rules in rules_among([self._values.get("rules", "")]):
            return False
        return self._handshake.find_option("Rules") is not None

    def _prepare(self, rules: Rules) -> None:
        commands = self._rules_commands(rules)
        if commands or self._searching:
            self._synchronize(*commands)

    def _synchronize(self, *commands: str) -> None:
        """Send commands, and wait for `readyok`."""
        with self._kill_on_timeout():
            if self._searching:  # Skip the `bestmove` of a search that was broken off.
                for _ in self._connection.until("bestmove", self._startup_timeout):
                    pass
                self._searching = False
            self._connection.send(*commands, "isready")
            complaint = None
            for line in self._connection.until("readyok", self._startup_timeout):
                if self._dialect.is_error(line):
                    complaint = line
                elif line == "uciok":  # It answered both greetings, and `uci` was the later.
                    self._handshake.dialect, self._dialect = "uci", Uci()
        if complaint is not None and any(line.startswith("setoption") for line in commands):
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
