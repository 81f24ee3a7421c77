"""Whatever is wrong with a proof, it is refused with the place and the reason."""

import gzip
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import referee
from hypothesis import given, settings
from hypothesis import strategies as st

from gyges_engine import FileError, Limit, Position, ProofError, solve, verify
from gyges_engine.solver.proof_file import compact, read_claim, read_proof

SAMPLE = Path(__file__).parents[1] / "data" / "proof-v1.proof"
PACKED = SAMPLE.read_bytes()
LINES = gzip.decompress(PACKED).decode().splitlines()
COMPACT = SAMPLE.with_name("proof-v2.proof")
COMPACT_LINES = gzip.decompress(COMPACT.read_bytes()).decode().splitlines()
HEADER = 5
PROOFS = Path(__file__).parents[2] / "docs" / "proofs"
OPENINGS = sorted(PROOFS.glob("*.proof"), key=lambda path: path.stat().st_size)
"""The first is checked in every run, and the others among the slow tests."""


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    path = tmp_path_factory.mktemp("proofs") / "proof"

    def check_content(content):
        path.write_bytes(content if isinstance(content, bytes) else "\n".join(content).encode())
        return verify(path)

    return check_content


def proof(position, claim, *steps, rules="classic"):
    header = ["gyges-proof 1", f"rules {rules}", f"position {position}", claim]
    return [*header, f"steps {len(steps)}", *steps]


@pytest.mark.parametrize("path", [SAMPLE, COMPACT])
def test_each_version_still_verifies(path):
    position = Position.parse("002130/300300/021100/002000/000200/030100", "helios")
    assert verify(path) == (position, 11)
    assert [str(step.move) for step in read_claim(path).steps] == ["d1xa2-d4"]


def test_a_compact_proof_is_written_as_its_sample_is():
    assert gzip.decompress(compact(read_proof(SAMPLE))).decode().splitlines() == COMPACT_LINES


@pytest.mark.parametrize(
    ("moves", "plies"),
    [([], 3), (["d1xc4-b1"], 2), (["d1xc4-b1", "c6-b4"], 1), (["d1xc4-b1", "c6-b4", "b1-goal"], 0)],
)
def test_the_shortest_wins_and_losses_can_be_compact(check, tmp_path, moves, plies):
    position = Position.parse("200100/200200/003113/003000/002300/001000", "modern")
    for move in moves:
        position = position.play(move)
    solve(position, Limit(nodes=10**6), shortest=True, proof=tmp_path / "whole")
    assert check(compact(read_proof(tmp_path / "whole"))) == (position, plies)


def test_a_long_loss_can_be_compact(check):
    won = read_proof(SAMPLE)
    lost = replace(won, root=won.root.play("d1xa2-d4"), plies=10)
    assert check(compact(lost)) == (lost.root, 10)


@pytest.mark.parametrize(
    ("number", "line", "cause"),
    [
        (2, "position startpos", "line 6: no board is left that needs a step"),
        (3, "win 9", r"its claim: .* needs 11 plies where 9 are left"),
        (5, "d1xa2-d4 9", r"line 6: after d1xa2-d4, North can reply .* too slow"),
        (5, "a6-a5 11", "line 6: .*a6-a5"),
        (5, LINES[HEADER], "line 6: .* is not a step: a move and the plies"),
    ],
)
def test_an_altered_line_of_a_compact_proof(check, number, line, cause):
    with pytest.raises(ProofError, match=cause):
        check([*COMPACT_LINES[:number], line, *COMPACT_LINES[number + 1 :]])


@pytest.mark.parametrize("number", [HEADER, 50, len(COMPACT_LINES) - 1])
def test_a_compact_proof_with_a_step_missing(check, number):
    steps = COMPACT_LINES[HEADER:number] + COMPACT_LINES[number + 1 :]
    with pytest.raises(ProofError, match=r"line \d+: "):
        check([*COMPACT_LINES[:4], f"steps {len(steps)}", *steps])


@pytest.mark.slow
@pytest.mark.parametrize("path", OPENINGS, ids=lambda path: path.stem)
def test_a_published_opening_is_proven(path):
    rules, south, north = path.stem.rsplit("-", 2)
    position, _ = verify(path)
    assert position == Position.parse("startpos", rules).play(south).play(north)


@pytest.mark.parametrize(
    ("path", "stride"),
    [(SAMPLE, 40), *(pytest.param(path, 1000, marks=pytest.mark.slow) for path in OPENINGS)],
)
def test_the_documented_rule_holds_under_the_slow_referee(path, stride):
    """Anyone's move generator can check a proof. A sample of its steps is checked with another."""

    def canonical(cells):
        return min(cells, b"".join(cells[row : row + 6][::-1] for row in range(0, 36, 6)))

    whole = read_proof(path)
    rules = str(whole.root.rules)
    plies_at = {canonical(cells): plies for cells, _, plies in whole.steps}
    for cells, move, plies in whole.steps[::stride]:
        after = replace(whole.root, cells=cells).play(move).cells
        replies = referee.legal_moves(after, True, rules)
        assert replies
        assert not referee.can_win(after, True, rules)
        for board in {referee.play(after, reply) for reply in replies}:
            listed = plies_at.get(canonical(board), 99) <= plies - 2
            assert listed or referee.can_win(board, False, rules)


def test_the_checker_runs_on_the_plain_move_generator_alone():
    script = "import sys, gyges_engine.kernel.api.replies; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").split()
    used = {name.removeprefix("gyges_engine.kernel.") for name in modules}
    assert "movegen.move_sets" in used
    shortcuts = {f"movegen.{name}" for name in ("win_test", "bounds", "safe_children", "stems")}
    assert not used & {*shortcuts, "proof", "search", "eval.evaluation", "eval.network"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("lines", [LINES, COMPACT_LINES], ids=["1", "2"])
def test_an_unpacked_proof_as_an_editor_saves_it(check, encoding, lines):
    text = "\r\n".join(["# Checked by me", *lines[:9], "", *lines[9:]])
    assert check(text.encode(encoding))[1] == 11


@pytest.mark.parametrize("share", [0.001, 0.01, 0.5, 0.999])
def test_a_truncated_file(check, share):
    with pytest.raises(ProofError, match=r"line \d+: .*cut short"):
        check(PACKED[: int(share * len(PACKED))])


@pytest.mark.parametrize("kept", [0, 1, 4, 5, 100, len(LINES) - 1])
def test_truncated_text(check, kept):
    with pytest.raises(ProofError, match=rf"line {max(kept, 1)}: it is cut short"):
        check(LINES[:kept])


@settings(max_examples=40)
@given(st.integers(10, len(PACKED) - 1), st.integers(1, 255))
def test_any_damaged_byte(check, place, bits):
    damaged = PACKED[:place] + bytes([PACKED[place] ^ bits]) + PACKED[place + 1 :]
    with pytest.raises((ProofError, FileError), match=r"line \d+"):
        check(damaged)


@pytest.mark.parametrize("number", [HEADER, 50, len(LINES) - 1])
def test_a_missing_step_names_the_defence_that_is_left_open(check, number):
    lines = [*LINES[:4], f"steps {len(LINES) - HEADER - 1}", *LINES[5:number], *LINES[number + 1 :]]
    with pytest.raises(ProofError, match=r"line \d+: after \S+ North can reply .* has no step"):
        check(lines)


@pytest.mark.parametrize(
    ("number", "line", "cause"),
    [
        (0, "gyges-proof 3", "line 1: its format is version '3'; this release reads 1 and 2"),
        (0, "[Event]", "line 1: expected `gyges-proof`"),
        (1, "rules chess", "line 2: unknown rules"),
        (1, "rules classic", r"line \d+: "),
        (2, "position standard", "its claim: for .* the proof has no step"),
        (2, "position startpos", "its claim: a proof begins after the set-up"),
        (3, "win 9", r"its claim: .* needs 11 plies where 9 are left"),
        (3, "loss 11", "line 4: a win takes an odd number"),
        (3, "loss 12", "its claim: South can reply"),
        (4, "steps 3", "line 9: there are more than the 3 steps"),
        (4, "steps many", "line 5: 'many' is not a whole number"),
        (7, "hello", "line 8: 'hello' is not a step"),
    ],
)
def test_an_altered_line(check, number, line, cause):
    with pytest.raises(ProofError, match=cause):
        check([*LINES[:number], line, *LINES[number + 1 :]])


def test_any_other_move_in_the_first_step(check):
    root = Position.parse(LINES[2].removeprefix("position "), "helios")
    digits = "".join(map(str, root.cells))
    number = next(n for n, line in enumerate(LINES) if line.startswith(digits))
    for move in ("a6-a5", *map(str, root.legal_moves()[::60])):
        with pytest.raises(ProofError, match=f"line {number + 1}: .*{move}"):
            check([*LINES[:number], f"{digits} {move} 11", *LINES[number + 1 :]])


def test_a_cycle(check):
    """South passes, and so can North: the step would have to rest on itself."""
    board = "110000000000000000000000000000110000"
    with pytest.raises(ProofError, match=r"line 6: after a1xb1-a1, North can reply"):
        check(proof(board, "win 5", f"{board} a1xb1-a1 5"))
    # With every other reply given a step too, the pass is what is left to refuse.
    after = Position.parse(board).play("a1xb1-a1")
    others = {after.play(move).cells for move in after.legal_moves()} - {after.cells}
    steps = ["".join(map(str, cells)) + " a1-a2 3" for cells in sorted(others)]
    with pytest.raises(ProofError, match=r"line 6 needs 5 plies where 3 are left.*circle"):
        check(proof(board, "win 5", f"{board} a1xb1-a1 5", *steps))


def test_a_draw_and_a_win_are_not_losses(check):
    blocked = "303030/222211/000001/130000/000000/000000"
    with pytest.raises(ProofError, match="South has no move, which is a draw"):
        check(proof(blocked, "loss 2", rules="helios"))
    with pytest.raises(ProofError, match="South can score"):
        check(proof("000000/000000/000000/300000/000000/000002", "loss 2"))


def test_a_board_may_have_one_step(check):
    lines = [*LINES[:4], f"steps {len(LINES) - HEADER + 1}", *LINES[5:], LINES[5]]
    with pytest.raises(ProofError, match=rf"line {len(lines)}: line 6 is about the same board"):
        check(lines)


@pytest.mark.parametrize(
    ("kept", "line", "cause"),
    [
        (0, "", "line 10001: there are too many blank lines"),
        (4, "# a comment", "line 10056: there are too many blank lines"),
        (4, LINES[HEADER], "line 7: line 6 is about the same board"),
    ],
)
def test_a_small_file_that_unpacks_to_a_million_lines_is_refused_early(check, kept, line, cause):
    header = "".join(f"{each}\n" for each in [*LINES[:kept], "steps 1000000"]) if kept else ""
    with pytest.raises(ProofError, match=cause):
        check(gzip.compress(header.encode()) + gzip.compress(f"{line}\n".encode() * 10**4) * 100)


def test_a_packed_proof_may_have_a_comment_and_a_blank_line_for_each_step(check):
    assert check(gzip.compress("\r\n\r\n# why\r\n".join(LINES).encode()))[1] == 11
