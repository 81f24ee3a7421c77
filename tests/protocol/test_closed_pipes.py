"""A pipe whose other end has closed fails with EPIPE, or on Windows with EINVAL."""

import errno
import io

import pytest
from fake_engine import command
from processes import PATIENCE

from gyges_engine.protocol import EngineProcess, EngineStartError
from gyges_engine.protocol.client import connection
from gyges_engine.protocol.client.process_tree import ProcessTree
from gyges_engine.protocol.server.loop import Server
from gyges_engine.protocol.server.streams import read_lines, write_lines

pytestmark = [
    pytest.mark.parametrize("number", [errno.EPIPE, errno.EINVAL], ids=errno.errorcode.get),
    pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning"),
]


class ClosedPipe(io.RawIOBase):
    """Gives what was `sent`, and then fails."""

    def __init__(self, number, sent=b""):
        self._number, self._sent = number, sent

    def readable(self):
        return True

    def readinto(self, buffer):
        sent, self._sent = self._sent, b""
        if not sent:
            raise OSError(self._number, "closed")
        buffer[: len(sent)] = sent
        return len(sent)

    def write(self, _):
        raise OSError(self._number, "closed")


@pytest.mark.parametrize(("sent", "ending"), [(b"", []), (b"uci\n", ["uciok"])])
def test_the_server_takes_a_closed_input_for_its_end(number, sent, ending):
    answers = []
    source = read_lines(io.BufferedReader(ClosedPipe(number, sent)))
    Server(lambda *lines: answers.extend(lines)).run(source)
    assert answers[-1:] == ending


def test_the_server_notices_a_closed_output(number):
    noticed = []
    write_lines(ClosedPipe(number), lambda: noticed.append(True), "readyok")
    assert noticed == [True]


@pytest.mark.parametrize("pipe", ["stdin", "stdout"])
def test_the_client_reports_a_dead_engine(number, pipe, monkeypatch):
    def start(*arguments):
        tree = ProcessTree(*arguments)
        tree.kill()
        getattr(tree, pipe).close()
        setattr(tree, pipe, ClosedPipe(number))
        return tree

    monkeypatch.setattr(connection, "ProcessTree", start)
    with pytest.raises(EngineStartError, match=r"the engine (was killed|exited)"):
        EngineProcess(command(), startup_timeout=PATIENCE)
