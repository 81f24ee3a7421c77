"""Code for another processor gives the same results, down to the nodes of a search."""

import json
import os
import subprocess
import sys

import pytest
from kernel import fingerprint

HASWELL = "+avx,+avx2,+bmi,+bmi2,+fma,+lzcnt,+popcnt,+sse4.2"


def run_as(name, features, *questions):
    done = subprocess.run(
        [sys.executable, fingerprint.__file__, *questions],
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


@pytest.mark.parametrize("question", ["searches", pytest.param("answers", marks=pytest.mark.slow)])
def test_a_generic_processor(question):
    path, results = run_as("generic", "", question)
    assert path in ("portable", "neon")
    assert results == getattr(fingerprint, question)()


@pytest.mark.slow
def test_avx2_on_a_processor_that_has_more():
    from gyges_engine.kernel.jit.target import CODE_PATH

    if CODE_PATH != "avx512":
        pytest.skip("this processor has no more than AVX2")
    found = run_as("haswell", HASWELL, "searches", "answers")
    assert found == ["avx2", fingerprint.searches(), fingerprint.answers()]
