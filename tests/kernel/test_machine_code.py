"""What the hot loops compile to."""

import re
import subprocess
import sys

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
from gyges_engine.kernel.jit.structs import Int64s
from gyges_engine.kernel.jit.vectors import store
from gyges_engine.kernel.movegen.flood import reach
from gyges_engine.kernel.movegen.stems import boards_at

@entry
def flood(lo: Int64s, hi: Int64s, rules: int) -> None:
    store(lo, 0, reach(boards_at(lo, hi, 0), rules))

print(link_part("__main__").get_asm_str())
"""


def test_the_flood_is_made_of_vector_instructions():
    assembly = subprocess.check_output([sys.executable, "-c", ASSEMBLY], encoding="utf-8")
    assert len(re.findall(VECTOR_LOGIC[CODE_PATH], assembly)) > 20
