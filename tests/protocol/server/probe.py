"""Runs the real engine, and adds lines to its output that tell when it loads and compiles."""

import io
import os
import sys
import threading


def say(text):
    os.write(1, f"probe {text}\n".encode())


class WatchedInput(io.RawIOBase):
    reader = None

    def readable(self):
        return True

    def readinto(self, buffer):
        WatchedInput.reader = threading.current_thread()
        data = os.read(0, len(buffer))
        buffer[: len(data)] = data
        return len(data)


class ImportWatcher:
    def find_spec(self, name, path=None, target=None):
        if name == "numba":
            say("numba")
        elif name == "numpy":
            # The thread that reads cannot be blocked in a read while it imports.
            is_reader = threading.current_thread() is WatchedInput.reader
            say(f"numpy on {'the reading' if is_reader else 'another'} thread")
        elif name == "numba.core.registry":
            watch_compiler()
        elif "numba" in sys.modules:
            say(f"import {name}")


def watch_compiler():
    from numba.core import event

    class Listener(event.Listener):
        def on_start(self, _):
            say("compiler")

        def on_end(self, _):
            pass

    # Numba takes this lock to compile a function, and to load one from its cache.
    event.register("numba:compiler_lock", Listener())


if __name__ == "__main__":
    sys.meta_path.insert(0, ImportWatcher())
    sys.stdin = io.TextIOWrapper(io.BufferedReader(WatchedInput()), "utf-8")

    from gyges_engine.protocol.server import main

    main()
