"""A worker process's main loop: it keeps one state, and runs calls on it.

Calls arrive pickled on standard input, and answers leave on standard output. The input closes
when the owner is done or dies, however it dies. The worker then kills its children and exits.
"""

import os
import pickle
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO, NoReturn

import psutil

from gyges_engine.jobs.errors import JobError

SHUTDOWN_SECONDS = 5.0
"""How long an idle worker may take to close its state."""


def main() -> NoReturn:
    calls, answers = _take_standard_streams()
    inbox: SimpleQueue[bytes | None] = SimpleQueue()
    idle = threading.Event()
    idle.set()
    threading.Thread(target=_listen, args=(calls, inbox, idle), daemon=True).start()
    state = None
    try:
        for call in iter(inbox.get, None):
            # The answer is the result and None, or an exception and the text of its traceback.
            try:
                make_state, function, item = pickle.loads(call)
                state = make_state() if state is None else state
                answer = pickle.dumps((function(state, item), None))
            except Exception as error:
                answer = pickle.dumps((_picklable(error), traceback.format_exc()))
            idle.set()
            answers.write(answer)
            answers.flush()
    finally:
        with suppress(Exception):
            if close := getattr(state, "close", None):
                close()
        _exit()


def _picklable(error: Exception) -> Exception:
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:
        return JobError(f"a task failed: {error!r}")
    return error


def _take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Move the pipes off the standard streams, where a `print` or a child could disturb them."""
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return calls, answers


def _listen(calls: BinaryIO, inbox: "SimpleQueue[bytes | None]", idle: threading.Event) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            call = pickle.load(calls)
            idle.clear()
            inbox.put(call)
    inbox.put(None)
    # An idle main thread closes the state and exits by itself. A busy one's result is not needed.
    if idle.is_set():
        time.sleep(SHUTDOWN_SECONDS)
    _exit()


def _exit() -> NoReturn:
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        # The group also holds the orphans of children that have died.
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)
