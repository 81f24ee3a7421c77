"""The file of problems, and the answers of those that are shipped."""

import pytest
import referee
from toy_engine import POSITION

from gyges_engine import FileError, Limit, Position, Rules, solve, verify
from gyges_engine.analysis.mining import canonical_key
from gyges_engine.prover.lines import safe_children
from gyges_engine.tournament.suite.problems import read_suite, sample, shipped_suite

CLEAN = f"gyges-suite 1\nrules modern\n{POSITION} best f1-goal a1-a2\nstandard loss\n"


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8"):
        (tmp_path / "a.suite").write_bytes(text.encode(encoding))
        return read_suite(tmp_path / "a.suite")

    return read_text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-16"),
        ("My best problems\n---\n\n" + CLEAN.replace("\n", "  # é\n\n"), "cp1252"),
        (CLEAN.upper().replace(" ", "\t"), "utf-8-sig"),
        (CLEAN.replace(" best ", ';"best";').replace(" a1", ", a1").replace("\n", ";;\n"), "utf-8"),
        (CLEAN.replace("standard", "gyges-suite 1\nrules modern\nstandard"), "utf-8"),
    ],
)
def test_a_file_as_people_save_it(read, text, encoding):
    assert read(text, encoding) == read(CLEAN)
    assert str(read(CLEAN)[0]) == f"{POSITION} best f1-goal a1-a2"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{POSITION} win", "line 1: a suite begins with the line `gyges-suite 1`"),
        ("gyges-suite 2", "line 1: this release reads gyges-suite 1"),
        ("gyges-suite 1\n", "holds no problem"),
        (CLEAN.replace("rules", "ruels"), "line 2: expected a position, and then one of best"),
        (CLEAN.replace("modern", "chess"), "line 2: unknown rules"),
        (CLEAN.replace("a1-a2", "a1-f6"), "line 3: a1-f6 is illegal"),
        (CLEAN.replace("loss", "best"), "line 4: best needs one or more moves"),
        (CLEAN.replace("loss", "win c1-c2"), "line 4: win takes no moves"),
        (CLEAN + "gyges-suite 1\nstandard win", "line 6: a suite has one rule set"),
        (CLEAN + f"{Position.parse(POSITION).play('f1-goal')} win", "line 5: the position has no"),
    ],
)
def test_a_bad_line_is_named(read, text, cause):
    with pytest.raises(FileError, match=cause):
        read(text)


def test_moves_with_one_effect_are_one_answer(read):
    (problem,) = read("gyges-suite 1\nstandard best c1-c2 c1xd1-c1")
    moves = problem.position.legal_moves()
    accepted = {str(move) for move in moves if problem.is_solved_by(move, None)}
    assert {"c1-c2", "d1-d2", "d1xc1-d1"} < accepted
    assert "b1-b3" not in accepted


def test_a_sample_spans_the_suite():
    assert sample(range(100), 4) == [12, 37, 62, 87]
    assert sample(range(3), 10) == [0, 1, 2]


@pytest.mark.parametrize("rules", Rules.ALL, ids=str)
def test_the_shipped_problems_differ_and_are_won_by_no_goal_at_once(rules):
    problems = shipped_suite(rules)
    assert len(problems) > (250 if rules is Rules.HELIOS else 480)
    assert len({canonical_key(each.position) for each in problems}) == len(problems)
    for problem in problems:
        assert problem.position.rules == rules
        assert not referee.can_win(*referee.parse(str(problem.position)), rules.name)
        assert set(problem.moves) <= set(problem.position.safe_moves())


@pytest.mark.parametrize("rules", Rules.ALL, ids=str)
@pytest.mark.parametrize(
    ("first", "count"), [(80, 4), pytest.param(275, 60, marks=pytest.mark.slow)]
)
def test_the_shipped_answers_pass_the_verifier(rules, first, count, tmp_path):
    def result(position):
        solution = solve(position, Limit(nodes=10**9), hash_mb=16, proof=tmp_path / "proof")
        assert verify(tmp_path / "proof") == (position, solution.plies)
        return solution.result

    for problem in sample(shipped_suite(rules)[:first], count):
        if not problem.moves:
            assert result(problem.position) == problem.kind
        for child, move in safe_children(problem.position).items() if problem.moves else ():
            assert result(child) == ("loss" if problem.is_solved_by(move, None) else "win")
