import pytest

from gyges_engine import LimitError
from gyges_engine.protocol.server.go_command import GoCommand


def test_a_mate_that_is_too_far_is_refused_in_the_unit_that_was_typed():
    assert GoCommand.parse(["mate", "32"]).limit(mate_in_moves=True).mate == 63
    assert GoCommand.parse(["mate", "33"]).limit(mate_in_moves=False).mate == 33
    with pytest.raises(LimitError, match="at most 32, not 33"):
        GoCommand.parse(["mate", "33"]).limit(mate_in_moves=True)
