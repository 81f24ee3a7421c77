import os
import struct
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from gyges_engine.binary_format import BinaryFormat

FORMAT = BinaryFormat("sample", b"SAMPLE", 1, struct.Struct("<6sH"), largest=500_000)
CONTENT = Random(1).randbytes(FORMAT.largest)


@pytest.mark.parametrize("size", [0, 1, 2**16, FORMAT.largest - 1])
def test_a_file_is_read_whole(tmp_path, size):
    (path := tmp_path / "sample").write_bytes(CONTENT[:size])
    assert FORMAT.load(path, bytes) == CONTENT[:size]


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_a_pipe_is_read_whole(tmp_path):
    os.mkfifo(path := tmp_path / "sample")
    with ThreadPoolExecutor() as writer:
        writer.submit(path.write_bytes, CONTENT)
        assert FORMAT.load(path, bytes) == CONTENT


def test_little_is_read_beyond_the_largest_size(tmp_path):
    (path := tmp_path / "sample").write_bytes(10 * CONTENT)
    assert FORMAT.largest < FORMAT.load(path, len) < 2 * FORMAT.largest
