import re
import subprocess
import sys

from gyges_engine.engine.signature import signature
from gyges_engine.protocol.server import bench


def test_the_program_prints_the_signature_and_a_speed():
    command = [sys.executable, "-m", "gyges_engine.protocol", "bench"]
    # OpenBench reads both streams as one, in ASCII, and takes the last figures.
    printed = subprocess.check_output(command, stderr=subprocess.STDOUT).decode("ascii")
    assert re.fullmatch(rf"{signature()[0]} nodes [1-9][0-9]* nps", printed.splitlines()[-1])


def test_a_private_network_is_named_first(capsys, monkeypatch):
    monkeypatch.setattr(bench, "_SECONDS", 0)
    assert bench.run(["setoption name EvalFile value hand-written", "bench", "quit"]) == 0
    assert capsys.readouterr().out.startswith(f"{signature('hand-written')[0]} nodes ")
    assert bench.run(["setoption name EvalFile value absent.net", "bench", "quit"]) == 2
    assert bench.run(["bench", "13"]) == 2
    printed = capsys.readouterr()
    assert not printed.out and "absent.net" in printed.err and "does not take '13'" in printed.err
