"""What the hot loops compile to."""

import re
import subprocess
import sys

import pytest

from gyges_engine.kernel.jit.target import CODE_PATH

VECTOR_LOGIC = {
    "avx512": r"vp(and|or|ternlog)\w*\s.*%[yz]mm",
    "avx2": r"vp(and|or)\w*\s.*%ymm",
    "neon": r"(and|orr)(\.16b\s|\s+v\d+\.16b)",
    "portable": r"p(and|or)\s.*%xmm",
}
ASSEMBLY = """
from gyges_engine.kernel.jit.compiler.part import link_part
from gyges_engine.kernel.jit.decorators import entry
from gyges_engine.kernel.jit.structs import Int8s, Int16s, Int64s
from gyges_engine.kernel.jit.target import LANES
from gyges_engine.kernel.jit.vectors import dot, load, store, sum_of_squares, total
from gyges_engine.kernel.movegen.flood import reach
from gyges_engine.kernel.movegen.stems import boards_at

@entry
def flood(lo: Int64s, hi: Int64s, rules: int) -> None:
    store(lo, 0, reach(boards_at(lo, hi, 0, LANES), rules))

@entry
def layer(sums: Int8s, weights: Int16s, outputs: Int64s) -> None:
    units = sum_of_squares(load(sums, 0, 64), load(sums, 64, 64))
    for output in range(len(outputs)):
        outputs[output] = total(dot(units, load(weights, 64 * output, 64)))

print(link_part("__main__").get_asm_str())
"""


@pytest.fixture(scope="module")
def assembly():
    return subprocess.check_output([sys.executable, "-c", ASSEMBLY], encoding="utf-8")


@pytest.mark.skipif(not CODE_PATH.startswith("avx"), reason="these are instructions of AVX")
def test_a_layer_multiplies_its_lanes_without_widening_them(assembly):
    assert "vpmaddubsw" in assembly and re.search("vpmaddwd|vpdpwssd", assembly)
    assert not re.search("vpmov[sz]x(bw|wd)", assembly)


def test_the_flood_is_made_of_vector_instructions(assembly):
    assert len(re.findall(VECTOR_LOGIC[CODE_PATH], assembly)) > 20
