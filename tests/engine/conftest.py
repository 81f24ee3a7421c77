import pytest

from gyges_engine import Engine


@pytest.fixture
def engine():
    """A new engine with the smallest table."""
    return Engine(hash_mb=1)
