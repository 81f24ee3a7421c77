"""The timed loops, on this processor's own code path and on the others that it can run.

A pass is a thousand positions, so its microseconds are nanoseconds a position.
"""

import os
import subprocess
import sys

import pytest
from racing import race, stopwatch

from gyges_engine.benchmark.loops import LOOPS, VARIANTS, checked_passes
from gyges_engine.benchmark.positions import built_in, with_wins
from gyges_engine.game import Rules
from gyges_engine.kernel.jit.target import CODE_PATH

# A processor's name alone would leave the host's features switched on.
PORTABLE = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+bmi,+bmi2,+lzcnt,+popcnt"}


@pytest.fixture(scope="module", params=Rules.ALL, ids=str)
def works(request):
    return checked_passes(built_in(request.param))


@pytest.mark.parametrize("loop", VARIANTS)
def test_loop(benchmark, works, loop):
    assert benchmark(works[loop].run) == works[loop].checksum


@pytest.mark.parametrize("loop", ["win_test", "win_test_single"])
def test_where_half_have_a_win(benchmark, loop):
    """The built-in positions have none, which is the easy case."""
    work = checked_passes(with_wins("helios") * 5)[loop]
    assert benchmark(work.run) == work.checksum


def code_path(environment):
    script = "from gyges_engine.kernel.jit.target import CODE_PATH; print(CODE_PATH)"
    command, environment = [sys.executable, "-c", script], {**os.environ, **environment}
    return subprocess.check_output(command, env=environment, encoding="utf-8").strip()


@pytest.fixture(scope="module")
def tuned():
    with stopwatch("self") as running:
        yield running


@pytest.fixture(scope="module")
def portable():
    assert code_path(PORTABLE) in ("portable", "neon")
    with stopwatch("self", **PORTABLE) as running:
        yield running


@pytest.fixture(scope="module")
def avx2():
    assert code_path(AVX2) == "avx2"
    with stopwatch("self", **AVX2) as running:
        yield running


@pytest.mark.parametrize("loop", LOOPS)
def test_portable_path(benchmark, target, portable, tuned, loop):
    target(2, "x", race(benchmark, loop, portable=portable, tuned=tuned))


@pytest.mark.skipif(CODE_PATH != "avx512", reason="this processor has nothing beyond AVX2")
@pytest.mark.parametrize("loop", LOOPS)
def test_avx2_path(benchmark, target, avx2, tuned, loop):
    target(2, "x", race(benchmark, loop, avx2=avx2, tuned=tuned))
