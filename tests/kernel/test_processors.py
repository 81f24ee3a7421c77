"""Code for another processor gives the same results, down to the nodes of a search."""

import json
import os
import subprocess
import sys

import pytest
from kernel import fingerprint

HASWELL = "+avx,+avx2,+bmi,+bmi2,+fma,+lzcnt,+popcnt,+sse4.2"


def run_as(name, features):
    done = subprocess.run(
        [sys.executable, fingerprint.__file__],
        env=os.environ
        | {
            "NUMBA_CPU_NAME": name,
            "NUMBA_CPU_FEATURES": features,
            "PYTHONPATH": os.pathsep.join(sys.path),
        },
        stdout=subprocess.PIPE,
        timeout=900,
        check=True,
    )
    return json.loads(done.stdout)


def test_a_generic_processor():
    path, results = run_as("generic", "")
    assert path in ("portable", "neon")
    assert results == fingerprint.fingerprint()


@pytest.mark.slow
def test_avx2_on_a_processor_that_has_more():
    from gyges_engine.kernel.jit.target import CODE_PATH

    if CODE_PATH != "avx512":
        pytest.skip("this processor has no more than AVX2")
    assert run_as("haswell", HASWELL) == ["avx2", fingerprint.fingerprint()]
