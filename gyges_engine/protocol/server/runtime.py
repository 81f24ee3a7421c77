"""What the engine's process needs of the interpreter to answer on time."""

import contextlib
import functools
import gc
import os
import signal
import sys
from typing import NoReturn

from gyges_engine.kernel import api

_INTERRUPTED = 130

_SWITCH_SECONDS = 0.0005
"""How long a thread may wait for the GIL. The default, 5 ms, is half of what `stop` may take."""


def configure() -> None:
    signal.signal(signal.SIGINT, lambda *_: exit_now(_INTERRUPTED))
    sys.setswitchinterval(_SWITCH_SECONDS)
    api.on_compile(note)


def note(text: str) -> None:
    """Write a line to standard error."""
    if sys.stderr is not None:  # A Windows GUI may provide none.
        with contextlib.suppress(OSError):
            print(text, file=sys.stderr, flush=True)


@functools.cache
def finish_loading() -> None:
    """Call once the kernel is loaded, so that the garbage collector skips its objects."""
    gc.freeze()


def exit_now(status: int = 0) -> NoReturn:
    """End the process without waiting for a compiling thread, or for LLVM to be torn down.

    Nothing is lost: output is flushed line by line, and the kernel's cache is written atomically.
    """
    if sys.platform == "emscripten":  # The JavaScript that called Python ends the worker, or Node.
        raise SystemExit(status)
    os._exit(status)
