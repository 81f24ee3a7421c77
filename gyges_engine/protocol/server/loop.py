"""The engine's loop: read a line, choose the dialect that it belongs to, execute it.

Commands run one after another on the main thread. Only `go` runs on a thread of its own, so
`stop` and `isready` are heard during a search. Under Pyodide there are no threads, and
`wasm/gyges-engine.mjs` takes turns between `execute` and `step`.
"""

import re
import sys
from collections.abc import Callable, Container, Iterable
from functools import partial
from typing import NoReturn

from gyges_engine import __version__
from gyges_engine.errors import GygesError
from gyges_engine.game import Rules
from gyges_engine.limits import MAX_LINE
from gyges_engine.protocol.server import runtime
from gyges_engine.protocol.server.dialect import Dialect, Words, first_known
from gyges_engine.protocol.server.helios import Helios
from gyges_engine.protocol.server.native import Native
from gyges_engine.protocol.server.session import Session
from gyges_engine.protocol.server.streams import read_lines, write_lines

_QUIT_SECONDS = 0.2
"""How long `quit` waits for a stopped search to answer. It does not wait for the compiler."""
_TURN_SECONDS = 0.002
"""A turn ends with the first step that ends after so long."""

_VALUE = re.compile(r"(?<=\s)value\s", re.IGNORECASE)


def _split(line: str, commands: Container[str]) -> tuple[str, Words]:
    """The first command in a line that is not blank, or else its first word; and what follows."""
    words = line.split()
    command, arguments = first_known(words, commands)
    if command == "setoption":
        # An option's value is one word, for the spaces in a file's name must stay as they are.
        rest = line.split(maxsplit=len(words) - len(arguments) - 1)[-1]
        if keyword := _VALUE.search(rest):
            arguments = [*rest[: keyword.end()].split()[1:], rest[keyword.end() :].strip()]
    return command or words[0].lower(), arguments


class Server:
    def __init__(self, send: Callable[..., None], rules: Rules | None = None) -> None:
        self._session = Session(send, rules)
        self._native = Native(self._session)
        self._helios = Helios(self._session)
        self._dialect: Dialect = self._native
        self._commands = {"quit", *self._native.commands, *self._helios.commands}

    def run(self, lines: Iterable[str]) -> None:
        """Serve until `quit` or the end of input."""
        if all(map(self.execute, lines)):
            self.end_input()

    def execute(self, line: str) -> bool:
        """Returns False after `quit`."""
        is_too_long = len(line) > MAX_LINE
        line = line.removeprefix("\ufeff")  # In scripts that were joined, any line may have one.
        if not line.strip() or line.lstrip().startswith("#"):
            return True
        command, arguments = _split(line, self._commands)
        if command == "quit":
            self._session.close(finish=False, timeout=_QUIT_SECONDS)
            return False
        self._choose_dialect(command, arguments)
        if is_too_long:
            self._dialect.refuse(command, f"a line may have at most {MAX_LINE} characters")
        else:
            self._dialect.execute(command, arguments)
        return True

    def step(self) -> bool:
        """Give the running `go` its turn, where it has no thread. Returns whether it needs more."""
        running = self._session.running
        return running is not None and not running.wait(_TURN_SECONDS)

    def end_input(self) -> None:
        self._session.close(finish=True, timeout=_QUIT_SECONDS)

    def _choose_dialect(self, command: str, arguments: Words) -> None:
        if command in ("uci", "position") or self._native.is_final:
            self._dialect = self._native
        elif self._helios.is_selected_by(command, arguments):
            self._dialect = self._helios
        self._session.default_rules = self._dialect.default_rules


def serve(rules: Rules | None = None) -> NoReturn:
    """Speak the protocol on standard input and output, then end the process.

    `rules` presets the `Rules` option; without it each dialect has its own default.
    """
    status = 0
    try:
        runtime.configure()
        send = partial(write_lines, sys.stdout.buffer, runtime.exit_now)
        Server(send, rules).run(read_lines(sys.stdin.buffer))
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)
        status = 1
    runtime.exit_now(status)


def main() -> NoReturn:
    """The `gyges_engine` program."""
    serve(read_flags(sys.argv[1:]))


def read_flags(arguments: list[str]) -> Rules | None:
    """The value of `--rules`. Any other argument ends the program, once it is answered."""
    if not arguments:
        return None
    if "bench" in arguments:
        from gyges_engine.protocol.server import bench

        sys.exit(bench.run(arguments))
    import argparse  # Here, because most clients pass no argument and are waiting for `uciok`.

    parser = argparse.ArgumentParser(
        prog="gyges_engine",
        description="A Gyges engine that speaks UCI, UGI and the Helios dialect on standard input "
        "and output. Type `help` to it for the commands.",
        epilog="`gyges_engine bench` prints the nodes of a fixed search and its speed.",
    )
    parser.add_argument("--rules", help="presets the Rules option")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    name = parser.parse_args(arguments).rules
    try:
        return None if name is None else Rules.parse(name)
    except GygesError as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
