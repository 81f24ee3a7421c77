"""Test this clone on the oldest declared versions, on Windows under Wine, or on Arm under qemu.

Run it with `make test-oldest`, `make test-windows` or `make test-arm`. Each keeps its Python and
its kernel cache in build/platforms, or in the folder that GYGES_PLATFORMS_DIR names.
"""

import argparse
import os
import sys
from pathlib import Path

from environments import CLONE, ENVIRONMENTS, HERE


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("platform", choices=ENVIRONMENTS)
    parser.add_argument(
        "arguments",
        nargs=argparse.REMAINDER,
        help="run that platform's Python with these, not the check: -m gyges_engine moves",
    )
    options = parser.parse_args()
    root = Path(os.environ.get("GYGES_PLATFORMS_DIR") or CLONE / "build/platforms").resolve()
    environment = ENVIRONMENTS[options.platform](root / options.platform)
    environment.refresh()
    check = [environment.path(HERE / "check.py"), "--slowness", str(environment.slowness)]
    return environment.run(*options.arguments or check)


if __name__ == "__main__":
    sys.exit(main())
