"""What the hot loops compile to."""

import re

import pytest

from gyges_engine import kernel

VECTOR_LOGIC = {
    "avx512": r"vp(and|or|ternlog)\w*\s.*%[yz]mm",
    "avx2": r"vp(and|or)\w*\s.*%ymm",
    "neon": r"(and|orr)(\.16b\s|\s+v\d+\.16b)",
    "portable": r"p(and|or)\s.*%xmm",
}


def compiled(part, name):
    """An entry's optimised LLVM module. `inspect_llvm` has nothing for one read from the cache."""
    (overload,) = getattr(kernel.load(part), name).overloads.values()
    return overload.library, overload.library._get_module_for_linking()


@pytest.mark.parametrize(
    ("part", "name"),
    [
        ("search", "search"),
        ("perft", "_count"),
        ("timing", "move_list"),
        ("timing", "win_test"),
        ("timing", "losing_moves"),
    ],
)
def test_no_reference_counts_and_no_allocation(part, name):
    _, module = compiled(part, name)
    ours = [str(f) for f in module.functions if f.name.startswith("_ZN12gyges_engine")]
    assert any(function.lstrip().startswith(("define", "; Function")) for function in ours)
    assert not re.findall(r"@(?:NRT_\w+|malloc|Py\w+)", "".join(ours))


def test_the_flood_is_made_of_vector_instructions():
    from gyges_engine.kernel.intrinsics import CODE_PATH

    library, module = compiled("timing", "win_test")
    assembly = library.codegen._tm.emit_assembly(module.clone())
    assert len(re.findall(VECTOR_LOGIC[CODE_PATH], assembly)) > 20
