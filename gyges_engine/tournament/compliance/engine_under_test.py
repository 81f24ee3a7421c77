"""The engine that is being checked. Unlike `EngineProcess`, this hides none of its departures."""

import contextlib
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from time import perf_counter

from gyges_engine.engine import Limit
from gyges_engine.errors import GygesError
from gyges_engine.game import Game, Move, Position, Rules
from gyges_engine.protocol.client.command import Folder
from gyges_engine.protocol.client.connection import Connection, deadline_after, printable
from gyges_engine.protocol.client.engine_process import DIALECTS
from gyges_engine.protocol.client.errors import EngineDied, EngineError, EngineTimeout
from gyges_engine.protocol.client.handshake import DialectName, Handshake, checked_value
from gyges_engine.tournament.compliance.positions import OPENING

QUICK = Limit(time=0.05)

LOADING_FACTOR = 12
"""The first `isready` may take this many times as long as any other answer."""

_TRANSCRIPT_LINES = 6
_SECOND_GREETING_SECONDS = 2.0


class Violation(Exception):
    """The engine did something that the protocol does not allow."""


class NotOffered(Exception):
    """The engine lacks something optional, so there is nothing to check."""


@dataclass(frozen=True)
class Answer:
    """What a search printed, with `bestmove` last, and the seconds that it took."""

    lines: list[str]
    elapsed: float

    @property
    def words(self) -> list[str]:
        return self.lines[-1].split()

    @property
    def move_word(self) -> str:
        return "".join(self.words[1:2])


def has_move(lines: list[str]) -> bool:
    return any(line.split()[0] == "bestmove" for line in lines)


def spoken_dialects(arguments: Sequence[str], cwd: Folder, timeout: float) -> list[DialectName]:
    """The dialects whose greeting the engine answers. Raises EngineError if there is none."""
    try:
        return _answered(Connection(arguments, cwd), ("ugi", "uci"), timeout)
    except EngineDied:  # It may have crashed on `ugi`.
        return _answered(Connection(arguments, cwd), ("uci",), timeout)


def _answered(
    connection: Connection, greetings: Sequence[str], timeout: float
) -> list[DialectName]:
    with contextlib.closing(connection):
        first = Handshake().greet(connection, greetings, timeout)
        if first != "ugi":
            return [first]
        connection.send("quit")  # So that its output ends, if it has no more to say.
        try:
            return [Handshake().greet(connection, (), _SECOND_GREETING_SECONDS), first]
        except EngineError:
            return [first]


class EngineUnderTest:
    """Speaks one dialect to one process at a time. `rules` is None for the engine's own."""

    def __init__(
        self,
        arguments: Sequence[str],
        cwd: Folder,
        dialect_name: DialectName,
        rules: Rules | None,
        timeout: float,
    ) -> None:
        self._arguments, self._cwd, self._wanted_rules = arguments, cwd, rules
        self._connection: Connection | None = None
        self.dialect_name = dialect_name
        self.dialect = DIALECTS[dialect_name]()
        self.timeout = timeout
        self.handshake = Handshake()
        self.transcript: deque[str] = deque(maxlen=_TRANSCRIPT_LINES)

    @property
    def rules(self) -> Rules:
        return self._wanted_rules or (self.handshake.rules or Rules.ALL)[0]

    @property
    def connection(self) -> Connection:
        assert self._connection is not None
        return self._connection

    def greet(self) -> None:
        """Start a new process, and shake hands."""
        self.kill()
        self._connection = Connection(self._arguments, self._cwd, self._note)
        self.handshake = Handshake()
        greeting = "uci" if self.dialect_name == "uci" else "ugi"
        self.handshake.greet(self.connection, [greeting], self.timeout)

    def load(self) -> None:
        self.connection.send(*self.rules_commands(self.rules), "isready")
        self.read_until("readyok", LOADING_FACTOR * self.timeout)

    def ensure_running(self) -> None:
        """Start a new process if the last one has ended."""
        if self._connection is None or not self._connection.alive:
            self.greet()
            self.load()

    def kill(self) -> None:
        if self._connection is not None:
            self._connection.kill()

    def rules_commands(self, rules: Rules) -> list[str]:
        option = self.handshake.find_option("Rules")
        if option is None or self.handshake.rules == ():
            return []
        return [self.dialect.set_option(option, checked_value(option, rules.name))]

    def game(self, start: str = OPENING) -> Game:
        return Game(start, self.rules)

    def read_until(self, word: str, timeout: float | None = None) -> list[str]:
        return list(self.connection.until(word, timeout or self.timeout))

    def listen(self, seconds: float) -> list[str]:
        """Whatever the engine says within that time."""
        lines, deadline = [], deadline_after(seconds)
        with contextlib.suppress(EngineTimeout):
            while True:
                lines.append(self.connection.receive(deadline, "the search ended"))
        return lines

    def synchronize(self, *commands: str) -> list[str]:
        """Send commands and `isready`, and return what is said before `readyok`."""
        self.connection.send(*commands, "isready")
        return self.read_until("readyok")[:-1]

    def search(self, game: Game, limit: Limit = QUICK) -> Answer:
        return self._answer(self._begin(game, limit))

    def begin_endless_search(self, seconds: float) -> None:
        """Search OPENING. Raises NotOffered if the engine answers within that time, unasked."""
        self._begin(self.game(), Limit())
        if has_move(self.listen(seconds)):
            raise NotOffered("it does not search until `stop`")

    def stop(self) -> Answer:
        started = perf_counter()
        self.connection.send("stop")
        return self._answer(started)

    def move(self, game: Game, limit: Limit = QUICK) -> Move:
        """Search, and insist on a legal move."""
        return self.legal(self.search(game, limit).move_word, game.position)

    def legal(self, word: str, position: Position, root: Position | None = None) -> Move:
        """The move that `word` names in `position`, in a search of `root`."""
        try:
            return position.parse_move(self.dialect.move_text(word, root or position))
        except GygesError as error:
            raise Violation(f"{error}, in {position}") from None

    def _begin(self, game: Game, limit: Limit) -> float:
        """Start a search, and return the time."""
        self.synchronize()  # Anything left over from the last search is not this one's fault.
        started = perf_counter()
        self.connection.send(self.dialect.position(game), *self.dialect.go(game.position, limit))
        return started

    def _answer(self, started: float) -> Answer:
        lines = self.read_until("bestmove")
        return Answer(lines, self.connection.arrival - started)

    def _note(self, line: str) -> None:
        self.transcript.append(printable(line, longest=160))
