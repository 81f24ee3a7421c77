from hypothesis import given
from hypothesis import strategies as st

from gyges_engine.tournament.play.schedule import NumberSet


@given(st.lists(st.integers(1, 12)))
def test_a_number_set_is_a_set(numbers):
    compact = NumberSet()
    for number in numbers:
        compact.add(number)
    assert {number for number in range(-1, 15) if number in compact} == set(numbers)
