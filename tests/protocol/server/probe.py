"""Runs the real engine, and adds lines to its output that tell when it imports and compiles."""

import os
import sys


def watch(event, arguments):
    if event == "import":
        os.write(1, f"probe import {arguments[0]}\n".encode())
    elif event == "subprocess.Popen":
        os.write(1, b"probe compiler\n")
    elif event == "open" and str(arguments[0]).endswith(".o"):
        os.write(1, b"probe machine code\n")


if __name__ == "__main__":
    sys.addaudithook(watch)

    from gyges_engine.protocol.server import main

    main()
