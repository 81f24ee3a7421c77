"""`python -m gyges_engine.kernel.jit.compiler PART` writes a part's object file to its output."""

import gc
import os
import sys
import threading


def _end_with_input() -> None:
    while os.read(0, 1):
        pass
    os._exit(1)


def main() -> None:
    gc.disable()  # Numba makes many objects and little garbage.
    sys.modules["scipy"] = None  # type: ignore[assignment]  # Numba would load it for nothing.
    from gyges_engine.kernel.jit.compiler.part import compile_part
    from gyges_engine.kernel.jit.compiling import CODE_FOLLOWS

    # On Windows, loading NumPy deadlocks while a thread reads piped input (numpy/numpy#24290).
    threading.Thread(target=_end_with_input, daemon=True).start()
    sys.stdout.buffer.write(CODE_FOLLOWS + compile_part(sys.argv[1]))
    sys.stdout.flush()
    os._exit(0)


if __name__ == "__main__":
    main()
