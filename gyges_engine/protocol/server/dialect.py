"""The commands that every dialect has, and what a dialect must add."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container
from typing import ClassVar, NoReturn

from gyges_engine import __version__
from gyges_engine.engine import Analysis, Score
from gyges_engine.errors import GygesError, quoted
from gyges_engine.game import Game, Rules
from gyges_engine.kernel.api import KernelError
from gyges_engine.protocol.server import runtime
from gyges_engine.protocol.server.options import option_table
from gyges_engine.protocol.server.running import RunningSearch, SearchRequest, reason
from gyges_engine.protocol.server.session import Session
from gyges_engine.protocol.server.values import option_key

Words = list[str]


class Dialect(ABC):
    default_rules: ClassVar[Rules]
    position_command: ClassVar[str]
    no_move: ClassVar[str]
    """The answer to a `go` that cannot have a move."""
    help_text: ClassVar[str]

    def __init__(self, session: Session) -> None:
        self._session = session
        self._send = session.send
        self._options = {option_key(option.name): option for option in option_table(session)}
        self.commands: dict[str, Callable[[Words], None]] = {
            "ugi": lambda _: self._handshake("ugi"),
            "isready": self._isready,
            "setoption": self._setoption,
            "uginewgame": self._new_game,
            "ucinewgame": self._new_game,
            self.position_command: self._position,
            "go": self._go,
            "stop": lambda _: session.stop(),
            "d": self._display,
            "showpos": self._display,
            "eval": self._evaluate,
            "help": lambda _: self._send(self.help_text),
        }

    @abstractmethod
    def _inform(self, text: str) -> None:
        """Send free text, as an `info string`."""

    @abstractmethod
    def _score_text(self, score: Score) -> str: ...

    @abstractmethod
    def _position(self, words: Words) -> None: ...

    @abstractmethod
    def _go(self, words: Words) -> None: ...

    @property
    def _threads(self) -> int:
        return self._session.threads

    @property
    def _option_names(self) -> list[str]:
        return [option.name for option in self._options.values()]

    def execute(self, command: str, words: Words) -> None:
        try:
            if command not in self.commands:
                raise GygesError(f"unknown command {quoted(command)}; try help")
            self.commands[command](words)
        except GygesError as error:
            self.refuse(command, str(error))
        except KernelError as error:
            self._give_up(error)

    def refuse(self, command: str, cause: str) -> None:
        """Say what was wrong. A refused position unsets the game, and a `go` gets its answer."""
        self._inform(f"error: {cause}")
        if command == self.position_command:
            self._session.history.invalidate(cause)
        elif command == "go":
            self._session.finish()  # The earlier `go` is answered first.
            self._send(self.no_move)

    def _handshake(self, protocol: str) -> None:
        self._send(
            f"id name gyges_engine {__version__}",
            "id author the gyges_engine authors",
            *(f"option name {o.name} type {o.declaration}" for o in self._options.values()),
            f"{protocol}ok",
        )

    def _isready(self, _: Words) -> None:
        try:
            self._session.prepare(self._threads)
        except GygesError as error:
            self._give_up(error)
        self._send("readyok")

    def _give_up(self, error: Exception) -> NoReturn:
        """End an engine that cannot search. A GUI shows the `info` line, and a service's log or a
        match runner shows standard error."""
        self._inform(f"error: {error}")
        runtime.note(f"gyges_engine: {error}")
        runtime.exit_now(1)

    def _setoption(self, words: Words) -> None:
        head, value = split_at(words, "value")
        keyword, name_words = first_known(head, ["name"])
        name = " ".join(name_words if keyword else head)
        if keyword is None and head and not self._begins_with_an_option(head):
            name = head[0]  # In the Helios form, the value follows at once.
        elif keyword is None or not name:
            raise GygesError("expected: setoption name NAME [value VALUE]")
        option = self._options.get(option_key(name))
        if option is None:
            known = ", ".join(self._option_names)
            raise GygesError(f"unknown option {quoted(name)}; there are {known}")
        action = option.read(" ".join(value))
        if option.at_once:
            action()
        else:
            self._between_searches(action)

    def _begins_with_an_option(self, words: Words) -> bool:
        return any(option_key("".join(words[:count])) in self._options for count in (1, 2))

    def _between_searches(self, set_option: Callable[[], object]) -> None:
        def attempt() -> None:
            # A postponed option that fails must not fail the command that it was waiting for.
            try:
                set_option()
            except GygesError as error:
                self.refuse("setoption", str(error))

        self._session.between_searches(attempt)

    def _search(
        self,
        game: Game,
        request: SearchRequest,
        on_depth: Callable[[Analysis], None],
        on_answer: Callable[[Analysis, Analysis], None],
    ) -> None:
        session = self._session
        session.engine.threads = self._threads
        session.running = RunningSearch(
            session.engine,
            game,
            request,
            prove=session.analyse_mode or request.is_analysis,
            on_depth=on_depth,
            on_answer=on_answer,
            on_error=self._on_error,
        )

    def _on_error(self, error: Exception) -> None:
        if isinstance(error, KernelError):  # An answer with no move would claim a draw.
            self._give_up(error)
        self._inform(f"error: the search failed: {reason(error)}")

    def _new_game(self, _: Words) -> None:
        self._session.history.describe("standard")
        self._session.inferred.forget()
        self._session.between_searches(self._session.engine.new_game)

    def _display(self, _: Words) -> None:
        position = self._session.game().position
        self._send(position.diagram(), f"Position: {position}", f"Rules: {position.rules}")

    def _evaluate(self, _: Words) -> None:
        score = self._session.engine.evaluate(self._session.game().position)
        self._inform(f"eval {self._score_text(score)} chance {score.win_chance:.1%}")


def split_at(words: Words, keyword: str) -> tuple[Words, Words]:
    """The words before the first `keyword`, in any case, and those after it."""
    for index, word in enumerate(words):
        if word.lower() == keyword:
            return words[:index], words[index + 1 :]
    return words, []


def first_known(words: Words, known: Container[str]) -> tuple[str | None, Words]:
    """The first word that is known, in lower case, and those after it. UCI skips the others."""
    for index, word in enumerate(words):
        if word.lower() in known:
            return word.lower(), words[index + 1 :]
    return None, []
