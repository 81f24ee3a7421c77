"""The real engine at the end of a pipe. This reader forgives nothing, unlike the product's."""

import contextlib
import os
import queue
import re
import subprocess
import sys
import threading

import psutil

COMMAND = (sys.executable, "-m", "gyges_engine.protocol")
PATIENCE = 300
"""Seconds. Only a hung engine takes this long, even when it compiles on a loaded machine."""

STANDARD = "321123/000000/000000/000000/000000/321123 s"
WIN_IN_1 = "000000/000000/000000/300000/000000/000002 s"
WIN_IN_3 = "000000/000000/310200/221110/003200/030300 s"
WIN_IN_5 = "000000/000000/020203/001210/332000/031010 s"
WIN_IN_11 = "002130/300300/021100/002000/000200/030100 s"
"""Under the helios rules."""
WIN_IN_7 = "000000/003001/200011/200203/300001/023000 s"
BLOCKED = "303030/222211/000001/130000/000000/000000 s"
"""South's base line cannot move, which under helios rules leaves him no move at all."""


class Wire:
    def __init__(self, command=COMMAND, **environment):
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | environment,
        )
        self._lines = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        for line in self.process.stdout:
            self._lines.put(line.decode("utf-8").removesuffix("\n"))
        self._lines.put(None)

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, *lines):
        self.write("".join(f"{line}\n" for line in lines).encode("utf-8"))

    def until(self, prefix):
        """The next lines, up to and including the first that starts with `prefix`."""
        lines = []
        while not lines or not lines[-1].startswith(prefix):
            line = self._lines.get(timeout=PATIENCE)
            assert line is not None, f"the engine ended before {prefix!r}, after {lines}"
            lines.append(line)
        return lines

    def tell(self, *commands):
        """Send commands, and return what the engine has said by the time it has obeyed them."""
        self.send(*commands, "isready")
        return self.until("readyok")[:-1]

    def search(self, *commands):
        self.send(*commands)
        return self.until("bestmove")

    def query(self, question):
        self.send(f"query {question}")
        (line,) = self.until("response")
        return line.removeprefix("response ")

    def threads_while(self, *commands):
        """Threads during an endless search, give or take one that is just ending."""
        self.send(*commands)
        self.until("info ")
        parent = psutil.Process(self.process.pid)
        count = sum(process.num_threads() for process in (parent, *parent.children()))
        self.search("stop")
        return count

    def rest(self):
        """Wait for the engine to end, and return the lines that were not yet read."""
        self.process.wait(PATIENCE)
        return list(iter(lambda: self._lines.get(timeout=PATIENCE), None))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self._reader.join()
        self.process.stdout.close()
        with contextlib.suppress(OSError):
            self.process.stdin.close()


def transcript(script, *arguments):
    """The lines that a new engine answers to a whole script, given as text or bytes."""
    done = subprocess.run(
        [*COMMAND, *arguments],
        input=script.encode("utf-8") if isinstance(script, str) else script,
        stdout=subprocess.PIPE,
        timeout=PATIENCE,
        check=True,
    )
    return done.stdout.decode("utf-8").splitlines()


def best_move(lines):
    keyword, move, *_ = lines[-1].split()
    assert keyword == "bestmove"
    return move


def reports(lines):
    """The fields of each `info` line of a search, in either dialect. `pv` is a list."""
    found = []
    for line in lines:
        if line.startswith(("info depth", "info ply")):
            head, pv = line.removeprefix("info ").split(" pv ")
            head = re.sub(r"wdl (\d+) (\d+) (\d+)", r"wdl \1,\2,\3", head)
            head = re.sub("(lower|upper)bound", r"bound \1", head)
            words = head.replace("score cp", "cp").replace("score mate", "mate").split()
            found.append(dict(zip(words[::2], words[1::2], strict=True)) | {"pv": pv.split()})
    return found


def errors(lines):
    return [line for line in lines if line.startswith("info string error")]
