"""The largest inputs that are accepted. Each is well above real use; more is refused at once."""

import sys

_IS_WASM = sys.platform == "emscripten"

MAX_DEPTH = 64
"""Plies of a search or a perft."""

MAX_HASH_MB = 1024 if _IS_WASM else 65_536
"""Megabytes of a hash table."""

MAX_MULTIPV = 256
"""Lines that one search reports."""

MAX_THREADS = 1 if _IS_WASM else 256
"""Threads of one computation."""

MAX_HISTORY = 10_000
"""Plies of one game."""

MAX_NESTING = 100
"""Side lines of a game that lie one within another."""

MAX_LINE = 1_000_000
"""Characters in one line of a file or of the protocol; the longest game fits many times over."""

MAX_FILE_MB = 256
"""Megabytes of a text file that is read whole, or of all the files in an archive."""

MAX_ARCHIVED_FILES = 100_000
"""Files in one zip archive."""
