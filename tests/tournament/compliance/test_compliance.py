import pytest
from fake_engine import command

from gyges_engine import Move, Position, Rules
from gyges_engine.tournament.compliance import examine
from gyges_engine.tournament.compliance.checks import CHECKS
from gyges_engine.tournament.compliance.engine_under_test import EngineUnderTest
from gyges_engine.tournament.compliance.examination import run_check
from gyges_engine.tournament.compliance.queries import _is_route

BY_NAME = {check.name: check for check in CHECKS}
PATIENCE = 60


def departures(rows):
    """A busy machine can make any engine late for a move, and the fake one lacks most queries."""
    return [
        row
        for row in rows
        if row.status != "pass"
        and row.check != "time limit"
        and not (row.status == "skip" and row.check.startswith("query "))
    ]


@pytest.mark.parametrize(
    ("engine", "rules", "dialects"),
    [
        ("self", Rules.parse("helios+two-rows+no-replacement"), {"uci", "ugi"}),
        (command("--dialect", "ugi", "--banner", "--sloppy"), None, {"ugi"}),
        (command("--dialect", "helios"), None, {"helios"}),
    ],
    ids=["self", "ugi", "helios"],
)
def test_a_sound_engine_passes_every_row_of_every_dialect_that_it_speaks(engine, rules, dialects):
    rows = list(examine(engine, rules=rules, timeout=PATIENCE))
    assert rules is None or any(row.detail.endswith(f"is held to {rules}") for row in rows)
    assert departures(rows) == []
    assert {row.dialect for row in rows} == dialects
    asked = {row.status for row in rows if row.check.startswith("query ")}
    assert asked <= {"pass" if engine == "self" else "skip"}
    assert len(rows) > 20 * len(dialects)


def test_one_fault_spoils_no_other_row():
    rows = departures(examine(command("--quirk", "strict"), timeout=PATIENCE))
    assert [(row.check, row.status) for row in rows] == [("unknown command", "warn")]
    assert "exited with code 1" in rows[0].detail
    assert "> no such command" in rows[0].transcript


@pytest.mark.parametrize(
    ("flags", "check", "status", "detail"),
    [
        ("--quirk nameless", "id name", "warn", "no `id name`"),
        ("--no-rules", "rule sets", "skip", "held to classic"),
        ("--illegal-after 1", "a move for each side", "fail", "a1xa1-a1 is illegal"),
        ("--crash-after 2", "a whole game", "fail", "the fake engine crashes"),
        ("--quirk no-history", "position with moves", "fail", "is illegal"),
        ("--quirk no-setup", "set-up phase", "warn", "'0000' is not a move"),
        ("--play careless", "a win in one", "warn", "could have scored"),
        ("--think 0.5", "time limit", "warn", "s of 0.3 s"),
        ("--quirk twice", "one bestmove", "fail", "a second `bestmove`"),
        ("--quirk wordy", "form of bestmove", "warn", "may follow the move"),
        ("--quirk bad-info", "info lines", "warn", "`nodes` is not followed by a number"),
        ("--quirk bad-pv", "info lines", "warn", "a1xa1-a1 is illegal"),
        ("--quirk impatient", "go infinite", "warn", "before `stop`"),
        ("--quirk impatient", "stop", "skip", "does not search until"),
        ("--quirk idle-stop", "stop while idle", "fail", "gets no answer"),
        ("--quirk no-repetition", "query", "warn", "draw (repetition)"),
        ("--quirk evasive", "query threats", "skip", "does not answer"),
        ("--quirk one-answer", "query termination", "warn", "should get `response none`"),
        ("--quirk one-answer", "query fen", "warn", "should get `response 3"),
        ("--quirk one-answer", "query moves", "warn", "has 'a1-b1' too many"),
        ("--quirk one-answer", "query safemoves", "warn", "has 'a1-b1' too many"),
        ("--quirk one-answer", "query threats", "warn", "has 'a1-b1' too many"),
        ("--quirk one-answer", "query route", "warn", "is no route for"),
        ("--quirk no-perft", "go perft", "skip", "began a search"),
        ("--quirk no-drops-on-a2", "go perft", "fail", "it lacks"),
        ("--no-rules --rules modern", "go perft", "fail", "the modern rules allow it"),
    ],
)
def test_a_wrong_answer_is_found_by_its_row(flags, check, status, detail):
    row = one_row(flags, check, PATIENCE)
    assert row.status == status
    assert detail in row.detail


@pytest.mark.parametrize(
    ("flags", "check", "status", "detail"),
    [
        ("--stall-after 0", "depth limit", "fail", "in time"),
        ("--quirk chatter", "node limit", "fail", "in time"),
        ("--quirk no-clock", "clock", "fail", "in time"),
        ("--quirk deaf", "stop", "fail", "in time"),
        ("--quirk busy", "isready in a search", "warn", "in time"),
        ("--quirk no-query", "query", "warn", "in time"),
        ("--spin", "quit", "warn", "still running"),
        ("--spin", "end of input", "warn", "still running"),
    ],
)
def test_a_missing_answer_is_found_by_its_row(flags, check, status, detail):
    row = one_row(flags, check, 0.3)
    assert row.status == status
    assert detail in row.detail


def one_row(flags, check, timeout):
    engine = EngineUnderTest(
        command("--dialect", "ugi", *flags.split()), None, "ugi", None, PATIENCE
    )
    try:
        engine.ensure_running()
        engine.timeout = timeout
        return run_check(engine, BY_NAME[check])
    finally:
        engine.kill()


def test_without_a_handshake_there_is_one_row():
    (row,) = examine(command("--quirk", "mute"), timeout=0.3)
    assert (row.dialect, row.check, row.status) == (None, "handshake", "fail")


def test_an_engine_that_names_no_rules_is_held_to_those_given():
    rows = examine(command("--no-rules", "--rules", "modern"), rules=Rules.MODERN, timeout=PATIENCE)
    assert [(row.check, row.status) for row in departures(rows)] == [("rule sets", "skip")]


@pytest.mark.parametrize(
    ("move", "legs", "is_route"),
    [
        ("a1-b3", "a2-a3-b3", True),
        ("a1-b3", "a2-b2-b3", True),
        ("c1xe1-c4", "d1 e1", True),
        ("a1-b3", "b1-b2-b3", False),
        ("a1-b3", "a2-b3", False),
        ("a1-b3", "a2-c2-b3", False),
        ("a1-b3", "a2-a3-a4", False),
        ("c1xe1-c4", "d1-e1", False),
        ("a1-b3", "none", False),
        ("a1-b3", "", False),
    ],
)
def test_any_sound_route_is_accepted(move, legs, is_route):
    assert _is_route(Position.parse(), Move.parse(move), legs.split()) == is_route
