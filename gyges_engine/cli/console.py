"""What commands say beside their results, and how they wait for the compiler."""

import contextlib
import signal
import sys
import threading
from collections.abc import Callable, Iterator


def note(message: str) -> None:
    """Write one line to standard error. Control characters, as in a file's name, are spelt out."""
    line = "".join(char if char.isprintable() else repr(char)[1:-1] for char in message)
    with contextlib.suppress(OSError):
        print(line, file=sys.stderr, flush=True)


@contextlib.contextmanager
def on_interrupt(handler: Callable[..., object] | signal.Handlers) -> Iterator[None]:
    """Give Ctrl-C another meaning within the block, unless it already has one."""
    usual = signal.default_int_handler
    on_main_thread = threading.current_thread() is threading.main_thread()
    if not on_main_thread or signal.getsignal(signal.SIGINT) is not usual:
        yield
        return
    signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
