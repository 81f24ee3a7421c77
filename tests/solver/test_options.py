"""Solving, proving and mining puzzles under the options of the rules."""

import gzip

import pytest
import referee

from gyges_engine import Engine, Limit, Position, ProofError, Rules, solve, verify
from gyges_engine.analysis.mining import Miner, self_play
from gyges_engine.analysis.puzzles import HEADER, read_puzzles, shipped_puzzles

NO_REPLACEMENT = [rules.with_options("no-replacement") for rules in Rules.ALL]


def wins_in(plies, rules, texts):
    """The positions from games whose shortest win under these rules is that long."""
    for text in texts:
        position = Position.parse(str(text), rules)
        if solve(position, Limit(mate=plies), shortest=True, hash_mb=1).plies == plies:
            yield position


@pytest.mark.parametrize("rules", NO_REPLACEMENT, ids=str)
def test_longer_wins_are_proven_and_played_without_replacement(rules, game_positions, tmp_path):
    engine = Engine(hash_mb=1)
    for plies in (3, 5, 7):
        position = next(wins_in(plies, rules, game_positions))
        solution = solve(position, Limit(), shortest=True, hash_mb=1, proof=tmp_path / "proof")
        assert verify(tmp_path / "proof") == (position, plies)
        assert all(move.drop is None for move in solution.pv)
        assert engine.analyse(position, Limit(mate=plies)).score.win == plies
        if plies <= 5:
            board = referee.parse(str(position))
            assert not referee.wins_within(*board, rules.name, plies - 2)
        if plies == 3:
            assert referee.wins_within(*board, rules.name, plies)


def test_a_proof_names_its_options_and_holds_only_with_them(game_positions, tmp_path):
    rules, path = Rules.parse("modern+two-rows+no-replacement"), tmp_path / "proof"
    position = next(
        position
        for position in wins_in(3, rules, game_positions)
        if solve(position.with_rules("modern"), Limit(mate=3), hash_mb=1).result != "win"
    )
    solve(position, Limit(mate=3), hash_mb=1, proof=path)
    text = gzip.decompress(path.read_bytes()).decode()
    assert text.startswith("gyges-proof 1\nrules modern+no-replacement+two-rows\n")
    path.write_text(text.replace("+no-replacement", ""), encoding="ascii")
    with pytest.raises(ProofError, match="can reply"):
        verify(path)


def test_puzzles_keep_their_options(tmp_path):
    rules, miner = Rules.parse("classic+no-replacement+two-rows"), Miner(50_000)
    puzzle = next(filter(None, (miner.mine(game, [3]) for game in self_play(rules, 1))))
    (tmp_path / "puzzles").write_text(f"{puzzle}\n{HEADER}\n{puzzle}\n", encoding="ascii")
    assert read_puzzles(tmp_path / "puzzles") == [puzzle, puzzle]
    assert puzzle.position.rules == rules and not shipped_puzzles(rules)
