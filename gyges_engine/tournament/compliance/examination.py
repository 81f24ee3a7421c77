"""Running the checks. After a departure, the next check gets a new process."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from gyges_engine.errors import LimitError
from gyges_engine.game import Rules
from gyges_engine.protocol.client.command import Folder, resolve_command
from gyges_engine.protocol.client.errors import EngineError, EngineStartError
from gyges_engine.protocol.client.handshake import DialectName
from gyges_engine.tournament.compliance.checks import CHECKS, START, Check
from gyges_engine.tournament.compliance.engine_under_test import (
    EngineUnderTest,
    NotOffered,
    Violation,
    spoken_dialects,
)

Status = Literal["pass", "fail", "warn", "skip"]

_LONGEST_TIMEOUT = 3600


@dataclass(frozen=True)
class Row:
    """One check in one dialect, which is None if the engine answers no greeting."""

    dialect: DialectName | None
    check: str
    status: Status
    """`fail` would break a match or a GUI; `warn` is a departure that our client tolerates."""
    detail: str = ""
    transcript: tuple[str, ...] = ()
    """The last lines sent and received before a departure."""


def examine(
    command: str | Sequence[str],
    *,
    cwd: Folder = None,
    rules: Rules | None = None,
    timeout: float = 10.0,
) -> Generator[Row, None, None]:
    """Check each dialect that the engine speaks. `timeout` is the seconds allowed for an answer.

    Raises EngineError if the command cannot be started, or does not play `rules`.
    """
    if not 0 < timeout <= _LONGEST_TIMEOUT:
        raise LimitError(
            f"the timeout must be above 0, up to {_LONGEST_TIMEOUT} s, not {timeout:g}"
        )
    arguments = resolve_command(command, cwd)
    try:
        dialects = spoken_dialects(arguments, cwd, timeout)
    except EngineStartError:
        raise
    except EngineError as error:
        yield Row(None, START[0].name, "fail", str(error))
        return
    for dialect in dialects:
        engine = EngineUnderTest(arguments, cwd, dialect, rules, timeout)
        try:
            yield from _examine_dialect(engine)
        finally:
            engine.kill()


def _examine_dialect(engine: EngineUnderTest) -> Iterator[Row]:
    for check in START:
        row = run_check(engine, check)
        offered = engine.handshake.rules
        if offered and engine.rules not in offered:
            plays = ", ".join(map(str, offered))
            raise EngineError(f"the engine does not play {engine.rules} rules (it plays: {plays})")
        yield row
        if row.status == "fail":
            return
    for check in CHECKS:
        if engine.dialect_name in check.dialects:
            yield run_check(engine, check)


def run_check(engine: EngineUnderTest, check: Check) -> Row:
    try:
        if check not in START:
            engine.ensure_running()
        engine.transcript.clear()
        return Row(engine.dialect_name, check.name, "pass", check.run(engine) or "")
    except NotOffered as reason:
        return Row(engine.dialect_name, check.name, "skip", str(reason))
    except (Violation, EngineError) as error:
        engine.kill()  # It may be in any state, so the next check gets a new process.
        traffic = tuple(engine.transcript)
        return Row(engine.dialect_name, check.name, check.severity, str(error), traffic)
