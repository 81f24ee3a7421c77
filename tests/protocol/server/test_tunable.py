"""The search's parameters as options."""

from gyges_engine import Engine, Limit, Position
from gyges_engine.kernel.api.parameters import TABLE, tuned_values
from gyges_engine.protocol import EngineProcess, self_command


def test_they_are_offered_only_on_request(monkeypatch):
    with EngineProcess(self_command()) as process:
        assert not TABLE.keys() & process.options.keys()
    monkeypatch.setenv("GYGES_TUNABLE", "1")
    with EngineProcess(self_command()) as process:
        for name, row in TABLE.items():
            option = process.options[name]
            assert row.low == option.min <= int(option.default) <= option.max == row.high


def test_an_option_changes_a_parameter_of_the_search():
    changes, limit = {name: TABLE[name].high for name in list(tuned_values())[:2]}, Limit(depth=4)
    usual, changed = Engine(hash_mb=1), Engine(hash_mb=1)
    changed.tune(**changes)
    with EngineProcess("self", options={"Hash": 1, **changes}) as process:
        nodes = process.play(Position.parse(), limit).nodes
    assert nodes == changed.analyse(Position.parse(), limit).nodes
    assert nodes != usual.analyse(Position.parse(), limit).nodes
