"""Engine processes. Most tests share three, since loading the kernel takes a second."""

from contextlib import ExitStack

import pytest
from protocol.server.wire import COMMAND, Wire

_RESETS = {
    "uci": [
        "uci",
        "setoption name Rules value classic",
        "setoption name Threads value 1",
        "setoption name MultiPV value 1",
        "setoption name Ponder value false",
        "setoption name Move Overhead value 10",
        "setoption name Skill Level value 20",
        "setoption name OwnBook value true",
        "setoption name UCI_ShowWDL value false",
        "setoption name UCI_AnalyseMode value false",
        "setoption name EvalFile value <empty>",
        "ucinewgame",
    ],
    "ugi": ["ugi", "uginewgame", "position standard"],
    "helios": [
        "ugi",
        "uginewgame",
        "setoption maxPly 99",
        "setoption maxTime 3600",
        "setoption maxNodes 0",
        "setoption threads 1",
        "setoption randomize false",
    ],
}


@pytest.fixture(scope="session")
def shared_wire():
    """Gives the process kept for a dialect, idle and with its settings restored."""
    wires = {}
    with ExitStack() as stack:

        def get(dialect):
            if dialect not in wires or wires[dialect].process.poll() is not None:
                wires[dialect] = stack.enter_context(Wire())
            wire = wires[dialect]
            # A search of its own flushes out whatever the last test left running or unread.
            wire.send("stop", "position standard", "go perft 1")
            wire.until("Nodes searched")
            wire.tell(*_RESETS[dialect], "setoption name Hash value 4")
            return wire

        yield get


@pytest.fixture
def uci(shared_wire):
    return shared_wire("uci")


@pytest.fixture
def ugi(shared_wire):
    """Tests leave its options alone, so that each dialect keeps its default rules."""
    return shared_wire("ugi")


@pytest.fixture
def helios(shared_wire):
    return shared_wire("helios")


@pytest.fixture
def new_wire():
    """Starts a process for this test alone."""
    with ExitStack() as stack:
        yield lambda command=COMMAND, **environment: stack.enter_context(
            Wire(command, **environment)
        )
