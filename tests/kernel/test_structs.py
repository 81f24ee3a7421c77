import gc
import weakref
from ctypes import POINTER, c_int64
from typing import Annotated

import numpy as np
import pytest

from gyges_engine.kernel.structs import CACHE_LINE, Ints, Struct, aligned_zeros, pointer_to, struct


@struct
class Inner(Struct):
    words: Annotated[Ints, POINTER(c_int64)]


@struct
class Outer(Struct):
    inner: Inner


def point(outer, array):
    outer.inner.words = pointer_to(array)
    return weakref.ref(array)


def test_a_pointer_keeps_its_array_alive():
    outer = Outer()
    array = point(outer, np.arange(1000, dtype=np.int64))
    gc.collect()
    assert array() is not None
    assert outer.inner.words[999] == 999


def test_a_replaced_array_is_freed_without_waiting_for_the_collector():
    outer = Outer()
    gc.disable()
    try:
        array = point(outer, np.arange(1000, dtype=np.int64))
        point(outer, np.arange(5, dtype=np.int64))
        assert array() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("count", [1, 7, 1000])
@pytest.mark.parametrize("dtype", [np.int16, np.int64])
def test_aligned_zeros(count, dtype):
    array = aligned_zeros(count, dtype)
    assert (array.shape, array.dtype, array.any()) == ((count,), dtype, False)
    assert array.ctypes.data % CACHE_LINE == 0
