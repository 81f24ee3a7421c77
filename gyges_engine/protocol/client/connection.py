"""Lines to and from a child process, with deadlines that hold whatever the child does.

Each pipe has a thread, because Windows cannot poll pipes. So a child that never reads, never
writes or fills its standard error can block only that thread.
"""

import contextlib
import math
import queue
import re
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from time import perf_counter
from typing import IO

from gyges_engine.protocol.client.command import Folder
from gyges_engine.protocol.client.errors import EngineDied, EngineStartError, EngineTimeout
from gyges_engine.protocol.client.process_tree import ProcessTree

Log = Callable[[str], None]

_CHUNK_BYTES = 1 << 16
_LONGEST_LINE = 1 << 16  # The rest of a longer line is dropped.
_BACKLOG_CHUNKS = 256  # With so many chunks unread, the child's writes block.
_STDERR_TAIL_BYTES = 2048
_POLL_SECONDS = 0.1  # Lets Ctrl-C through on Windows, and notices a death that closes no pipe.
_GRACE_SECONDS = 1.0


def printable(text: str, longest: int = 200) -> str:
    """An engine's output as one short line with no control characters, for a message."""
    text = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text).strip()
    return text if len(text) <= longest else text[: longest - 3] + "..."


def deadline_after(seconds: float | None) -> float:
    return math.inf if seconds is None else perf_counter() + seconds


def _chunks(stream: IO[bytes]) -> Iterator[bytes]:
    with contextlib.suppress(OSError), stream:
        while chunk := stream.read(_CHUNK_BYTES):
            yield chunk


class Connection:
    """The pipes of a child. One thread may receive at a time; any thread may send or close."""

    def __init__(
        self,
        arguments: Sequence[str],
        cwd: Folder = None,
        log: Log | None = None,
        env: Mapping[str, str] | None = None,
    ):
        try:
            self._tree = ProcessTree(arguments, cwd, env)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise EngineStartError(f"cannot start {arguments[0]}: {reason}") from error
        self.pid = self._tree.pid
        self.arrival = 0.0
        """When the line last received left the pipe, by `perf_counter`."""
        self._log = log
        self._closed = False
        self._lines: deque[str] = deque()
        self._inbox: queue.Queue[tuple[float, bytes | None]] = queue.Queue(_BACKLOG_CHUNKS)
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._stderr_tail = b""
        _, self._error_reader, _ = map(
            self._spawn, (self._read_output, self._read_errors, self._write_input)
        )

    @property
    def alive(self) -> bool:
        return not self._closed and self._tree.wait(0) is None

    def send(self, *lines: str) -> None:
        """Queue lines for one write. If the child is dead, the next `receive` says so."""
        if self._log is not None:
            for line in lines:
                self._log(f"> {line}")
        self._outbox.put("\n".join((*lines, "")).encode("utf-8", "replace"))

    def receive(self, deadline: float, awaited: str) -> str:
        """The next line that is not blank. `awaited` names the answer that is due, for errors."""
        while not self._lines:
            self._unpack(*self._next_chunk(deadline, awaited))
        return self._lines.popleft()

    def until(self, word: str, timeout: float | None) -> Iterator[str]:
        """Lines as they come, up to and including the first that starts with `word`."""
        deadline = deadline_after(timeout)
        while True:
            line = self.receive(deadline, word)
            yield line
            if line.split(None, 1)[0] == word:
                return

    def discard_pending(self) -> None:
        """Forget what has arrived, so that it cannot pass for the answer to a later command."""
        for _ in range(self._inbox.qsize()):
            self._lines.clear()
            stamp, chunk = self._inbox.get()
            if chunk is None:
                self._inbox.put((stamp, None))
            else:
                self._unpack(stamp, chunk)
        self._lines.clear()

    def exit_status(self, timeout: float) -> int | None:
        """Wait for the child to exit by itself; None if it does not."""
        return self._tree.wait(timeout)

    def close_input(self) -> None:
        self._outbox.put(None)

    def close(self) -> None:
        """Ask the child to quit, then kill whatever is left of it."""
        try:
            if self.alive:
                self.send("quit")
                self._error_reader.join(_GRACE_SECONDS)  # Ends with the child, without polling.
                self._tree.wait(0)
        finally:
            self.kill()

    def kill(self) -> None:
        self._closed = True
        self._tree.kill()
        self.close_input()

    def _next_chunk(self, deadline: float, awaited: str) -> tuple[float, bytes]:
        gone_since = math.inf
        while not self._closed:
            now = perf_counter()
            try:
                stamp, chunk = self._inbox.get(timeout=max(0, min(deadline - now, _POLL_SECONDS)))
            except queue.Empty:
                if self._tree.wait(0) is not None:
                    gone_since = min(gone_since, now)
                if now > gone_since + _GRACE_SECONDS:
                    break
                if now < deadline:
                    continue
            else:
                if chunk is None:
                    break
                if stamp <= deadline:  # Checked for every chunk, or a flood would never time out.
                    return stamp, chunk
            raise EngineTimeout(f"the engine sent no {awaited} in time")
        raise self._death(awaited)

    def _unpack(self, stamp: float, chunk: bytes) -> None:
        self.arrival = stamp
        text = chunk.decode("utf-8", "replace").replace("\ufeff", "").replace("\r", "\n")
        lines = [line for line in map(str.strip, text.split("\n")) if line]
        self._lines.extend(lines)
        if self._log is not None:
            for line in lines:
                self._log(f"< {line}")

    def _death(self, awaited: str) -> EngineDied:
        if self._closed:
            return EngineDied("the engine has been closed")
        status = self._tree.wait(_GRACE_SECONDS)
        self.kill()
        self._error_reader.join(_GRACE_SECONDS)
        if status is None:
            fate = "closed its output"
        else:
            fate = f"was killed by signal {-status}" if status < 0 else f"exited with code {status}"
        last_lines = self._stderr_tail.decode("utf-8", "replace").strip().splitlines()[-3:]
        stderr = " | ".join(printable(line) for line in last_lines if line.strip())
        message = f"the engine {fate} before {awaited}"
        return EngineDied(f"{message}: {stderr}" if stderr else message)

    def _spawn(self, job: Callable[[], None]) -> threading.Thread:
        thread = threading.Thread(target=job, name=f"engine {self.pid} {job.__name__}", daemon=True)
        thread.start()
        return thread

    def _read_output(self) -> None:
        partial = b""
        for chunk in _chunks(self._tree.stdout):
            stamp = perf_counter()
            whole, _, partial = (partial + chunk).rpartition(b"\n")
            partial = partial[:_LONGEST_LINE]
            if whole:
                self._deliver(stamp, whole)
        self._deliver(perf_counter(), partial)
        self._deliver(perf_counter(), None)

    def _deliver(self, stamp: float, chunk: bytes | None) -> None:
        while not self._closed:
            with contextlib.suppress(queue.Full):
                self._inbox.put((stamp, chunk), timeout=_POLL_SECONDS)
                return

    def _read_errors(self) -> None:
        for chunk in _chunks(self._tree.stderr):
            self._stderr_tail = (self._stderr_tail + chunk)[-_STDERR_TAIL_BYTES:]

    def _write_input(self) -> None:
        with contextlib.suppress(OSError), self._tree.stdin as stream:
            while (data := self._outbox.get()) is not None:
                while data:
                    data = data[stream.write(data) :]
