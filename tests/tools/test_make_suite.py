import make_suite

from gyges_engine import Game, Limit, Rules, Side, solve
from gyges_engine.engine.openings import proven_opening
from gyges_engine.prover.lines import safe_children
from gyges_engine.tournament.suite.problems import format_suite, read_suite


def test_it_writes_a_suite_whose_answers_hold(tmp_path):
    grades = make_suite.Grade(2, 500, 20_000, misled_nodes=0), make_suite.Grade(4, 100, 10_000)
    text = format_suite(Rules.MODERN, make_suite.lines(Rules.MODERN, grades))
    (tmp_path / "new.suite").write_text(text, encoding="utf-8")
    problems = read_suite(tmp_path / "new.suite")
    assert {each.kind for each in problems} == {"best", "win", "loss"}
    assert (problems[-1].kind, problems[-1].position.turn) == ("loss", Side.NORTH)  # An opening.
    assert proven_opening(Game(problems[-1].position)) is None

    def result(position):
        return solve(position, Limit(nodes=10**8), hash_mb=4).result

    for problem in problems[:2]:
        for child, move in safe_children(problem.position).items():
            assert result(child) == ("loss" if move in problem.moves else "win")
    assert [result(each.position) for each in problems[2:6]] == [e.kind for e in problems[2:6]]
