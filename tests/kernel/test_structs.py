import ctypes
import gc
import weakref
from ctypes import c_int16, c_int64

import numpy as np
import pytest

from gyges_engine.kernel.jit.structs import Int64s, Struct, span, struct, zeros


@struct
class Inner(Struct):
    words: Int64s


@struct
class Outer(Struct):
    inner: Inner


def point(outer, array):
    outer.inner.words = span(c_int64, array)
    return weakref.ref(array)


def test_a_span_keeps_its_array_alive_through_a_copy_of_its_structure():
    outer, copy = Outer(), Outer()
    array = point(outer, np.arange(1000, dtype=np.int64))
    copy.inner = Inner(words=outer.inner.words)
    del outer
    gc.collect()
    assert array() is not None
    assert copy.inner.words.length == 1000


def test_a_replaced_array_is_freed_without_waiting_for_the_collector():
    outer = Outer()
    gc.disable()
    try:
        array = point(outer, np.arange(1000, dtype=np.int64))
        point(outer, np.arange(5, dtype=np.int64))
        assert array() is None
    finally:
        gc.enable()


@pytest.mark.parametrize(
    "wrong", [np.zeros(4, np.int32), np.zeros(8, np.int64)[::2], bytes(8), [1, 2]]
)
def test_a_span_takes_only_a_plain_buffer_of_its_items(wrong):
    with pytest.raises(TypeError):
        span(c_int64, wrong)


@pytest.mark.parametrize("count", [0, 7, 1000])
@pytest.mark.parametrize("item", [c_int16, c_int64])
def test_zeros_begin_on_a_cache_line(count, item):
    array = zeros(item, count)
    assert list(array) == [0] * count
    assert ctypes.addressof(array) % 64 == 0
