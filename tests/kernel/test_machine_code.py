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
print(link_part("gyges_engine.kernel.api.batch").get_asm_str())
"""


def test_the_flood_is_made_of_vector_instructions_and_nothing_is_allocated():
    assembly = subprocess.check_output([sys.executable, "-c", ASSEMBLY], encoding="utf-8")
    assert len(re.findall(VECTOR_LOGIC[CODE_PATH], assembly)) > 20
    assert not re.findall(r"\b_?(?:NRT_\w+|malloc|Py[A-Z]\w+)", assembly)
