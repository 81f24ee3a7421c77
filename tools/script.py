"""How the scripts here end when their input is bad."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gyges_engine import GygesError


@contextmanager
def errors_in_one_line() -> Iterator[None]:
    try:
        yield
    except (GygesError, OSError) as error:
        print(f"{Path(sys.argv[0]).stem}: {error}", file=sys.stderr)
        sys.exit(2)
