"""Check that the package works in the Python that runs this. It is the same on every platform."""

import argparse
import csv
import json
import platform
import re
import runpy
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from time import perf_counter
from typing import Any
from urllib.request import ProxyHandler, build_opener

from gyges_engine import Position
from gyges_engine.engine.perft import perft

TESTS = Path(__file__).resolve().parents[2] / "tests"
GYGES = (sys.executable, "-m", "gyges_engine")
MOST_LEAVES = 20_000_000
"""Deeper perft counts are left out. This reaches depth 3 from `standard`."""
GAMES = 4


class Failure(Exception):
    """A check found something wrong."""


def gyges(*arguments: object) -> str:
    """The output of a command that must succeed."""
    words = [str(argument) for argument in arguments]
    done = subprocess.run(
        [*GYGES, *words], stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
    )
    if done.returncode:
        said = done.stdout + done.stderr
        raise Failure(f"gyges {' '.join(words)} ended with status {done.returncode}\n{said}")
    return done.stdout


def gyges_json(*arguments: object) -> Any:
    return json.loads(gyges(*arguments, "--json"))


def warm_up() -> str:
    """Compiling first keeps the compiler off the clock of the other checks."""
    gyges("warmup")
    return "the kernel is compiled"


def check_perft() -> str:
    with (TESTS / "data/perft.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    checked = 0
    for row in rows:
        position = Position.parse(row["position"], row["rules"])
        for depth, count in enumerate(map(int, row["counts"].split()), start=1):
            if count > MOST_LEAVES:
                break
            if (found := perft(position, depth)) != count:
                raise Failure(f"{position}, {row['rules']}, depth {depth}: {found}, not {count}")
            checked += 1
    return f"{checked} counts under {', '.join(sorted({row['rules'] for row in rows}))} rules"


def check_signature() -> str:
    pinned = runpy.run_path(str(TESTS / "signature.py"))["SIGNATURE"]
    report = gyges_json("bench")
    if report["signature"] != pinned:
        raise Failure(f"{report['signature']}, not {pinned}")
    return f"{pinned}, on the code path {report['code_path']}"


def check_protocol(slowness: int) -> str:
    """Warnings are printed, but do not fail the check."""
    lines = gyges("check-engine", "self", "--timeout", 10 * slowness).splitlines()
    return "\n".join([lines[-1], *(line for line in lines if line.lstrip().startswith("WARN"))])


def check_match(slowness: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        result = gyges_json(
            *("match", "self", "self", "--games", GAMES, "--seed", 1, "--max-plies", 60),
            *("--tc", f"{slowness}+{0.02 * slowness:g}", "--margin", 0.5 * slowness),
            *("--startup-timeout", 120 * slowness, "--out", folder),
        )
    endings = ", ".join(f"{count} by {how}" for how, count in result["terminations"].items())
    forfeits = sum(engine["forfeits"] for engine in result["engines"])
    summary = f"{result['games']} games, {forfeits} forfeits: {endings}"
    if forfeits or result["games"] != GAMES:
        raise Failure(summary)
    return summary


def check_server(slowness: int) -> str:
    with tempfile.TemporaryDirectory() as games:
        command = [*GYGES, "serve", "--no-browser", "--port", "0", "--games", games]
        with subprocess.Popen(command, stdout=subprocess.PIPE, errors="replace") as server:
            try:
                assert server.stdout is not None
                said = server.stdout.readline()
                if not (address := re.search(r"http://127\.0\.0\.1:\d+", said)):
                    raise Failure(f"gyges serve gave no address: {said!r}")
                without_proxy = build_opener(ProxyHandler({}))
                with without_proxy.open(address[0], timeout=10 * slowness) as page:
                    if b'type="module"' not in page.read():
                        raise Failure("the answer is not the page")
            finally:
                server.terminate()
    return "the page is served on loopback"


def passes(name: str, check: Callable[[], str]) -> bool:
    print(f"{name:<14}", end="", flush=True)
    started = perf_counter()
    try:
        verdict, detail = "PASS", check()
    except (Failure, OSError) as error:
        verdict, detail = "FAIL", str(error)
    print(f"{verdict} {perf_counter() - started:4.0f} s  {detail}", flush=True)
    return verdict == "PASS"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--slowness", type=int, default=1, help="multiplies each time limit")
    parser.add_argument("--only", metavar="NAME", help="run this check alone")
    options = parser.parse_args()
    checks = {
        "warmup": warm_up,
        "perft": check_perft,
        "signature": check_signature,
        "check-engine": lambda: check_protocol(options.slowness),
        "match": lambda: check_match(options.slowness),
        "serve": lambda: check_server(options.slowness),
    }
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}")
    print(", ".join(f"{name} {version(name)}" for name in ("numba", "llvmlite", "numpy")))
    results = [passes(name, checks[name]) for name in ([options.only] if options.only else checks)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
