import pickle
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import referee

from gyges_engine import (
    Engine,
    GygesError,
    IllegalMoveError,
    InvalidMoveError,
    InvalidPositionError,
    Limit,
    LimitError,
    Position,
    Side,
    UnknownRulesError,
    batch,
)

RULES = ["classic", "modern", "helios"]
BLOCKED = "303030/221111/000000/000000/000000/000003 s"
ODD_ONES = [BLOCKED, "000000/003300/332000/010121/002200/000100 s", "standard"]
QUESTIONS = [batch.count_moves, batch.can_win, batch.evaluate, batch.legal_mask, batch.children]


def scattered(chance):
    """Up to twelve pieces, often crowded into a few rows."""
    pieces = chance.sample([1, 2, 3] * 4, chance.choice([1, 5, 10, 12, 12]))
    first = chance.choice([0, 0, 12, 18])
    board = np.zeros(36, np.uint8)
    board[chance.sample(range(first, chance.choice([first + 18, 36])), len(pieces))] = pieces
    return board.reshape(6, 6)


@pytest.fixture(scope="module")
def boards(game_positions):
    chance = random.Random(1)
    known = batch.to_boards([*ODD_ONES, *game_positions[::50]])
    return np.array([*known, np.zeros((6, 6), np.uint8), *(scattered(chance) for _ in range(43))])


def number(move):
    start, landing, drop = move
    return (start % 6 * 37 + landing) * 37 + (36 if drop is None else drop)


def turned(cells):
    return np.frombuffer(cells, np.uint8).reshape(6, 6)[::-1].tobytes()


@pytest.fixture(scope="module", params=RULES)
def refereed(request, boards):
    """A rule set, and each board's moves in the order of their actions."""
    moves = [referee.legal_moves(board.tobytes(), False, request.param) for board in boards]
    return request.param, [sorted(found, key=number) for found in moves]


def same(one, other):
    if isinstance(one, tuple):
        return all(map(same, one, other))
    return one.dtype == other.dtype and np.array_equal(one, other)


def test_counts_wins_and_masks_are_the_referee_s(boards, refereed):
    rules, moves = refereed
    wins = [any(landing == referee.GOAL for _, landing, _ in found) for found in moves]
    assert 10 < sum(wins) < len(wins) - 10
    assert batch.count_moves(boards, rules).tolist() == list(map(len, moves))
    assert batch.can_win(boards, rules).tolist() == wins
    masks = [np.flatnonzero(mask).tolist() for mask in batch.legal_mask(boards, rules)]
    assert masks == [list(map(number, found)) for found in moves]


def test_children_are_the_referee_s(boards, refereed):
    rules, moves = refereed
    found = batch.children(boards, rules)
    assert list(zip(map(bytes, found.boards), *found[1:], strict=True)) == [
        (turned(referee.play(boards[row].tobytes(), move)), row, number(move), move[1] == 36)
        for row in range(len(boards))
        for move in moves[row]
    ]


@pytest.mark.parametrize("rules", RULES)
def test_step_leads_to_each_child(boards, rules):
    found = batch.children(boards, rules)
    after = batch.step(boards[found.parents], found.actions, rules)
    assert same((after.boards, after.won), (found.boards, found.won))
    assert same(after.drawn, (batch.count_moves(after.boards, rules) == 0) & ~after.won)
    assert after.won.any()


def test_a_step_that_leaves_no_move_draws():
    position = Position.parse(BLOCKED.replace(" s", " n"), "helios")
    after = batch.step(
        batch.to_boards([position], "helios"), [batch.to_action(position, "f6-f3")], "helios"
    )
    assert not referee.legal_moves(after.boards.tobytes(), False, "helios")
    assert (after.won.tolist(), after.drawn.tolist()) == ([False], [True])


@pytest.mark.parametrize(("text", "rules"), [(BLOCKED, "classic"), (ODD_ONES[1], "helios")])
def test_step_refuses_actions_outside_the_mask(text, rules):
    board = batch.to_boards([text])
    illegal = np.flatnonzero(~batch.legal_mask(board, rules)[0])
    # The goal and plain moves of every file, and a sample of the replacements.
    for action in illegal[(illegal % 37 == 36) | (illegal % 11 == 0)]:
        with pytest.raises(IllegalMoveError):
            batch.step(board, [action], rules)


@pytest.mark.parametrize("rules", RULES)
def test_evaluations_are_the_engine_s(boards, rules):
    engine = Engine(hash_mb=1)
    scores = [engine.evaluate(batch.to_position(board, rules)) for board in boards]
    expected = [batch.WIN if score.win == 1 else score.cp for score in scores]
    assert batch.evaluate(boards, rules).tolist() == expected
    # More boards than the kernel evaluates at once.
    many = batch.evaluate(np.tile(boards, (40, 1, 1)), rules, engine=engine)
    assert many.tolist() == expected * 40


def test_the_given_engine_evaluates(game_positions):
    engine, some = Engine(eval_file="hand-written"), game_positions[:20]
    expected = [engine.evaluate(Position.parse(text)).cp for text in some]
    assert batch.evaluate(batch.to_boards(some), engine=engine).tolist() == expected
    assert batch.evaluate(batch.to_boards(some)).tolist() != expected


@pytest.mark.parametrize("turn", Side)
@pytest.mark.parametrize("rules", RULES)
def test_conversions_agree_with_play(boards, rules, turn):
    for board in boards[::6]:
        position = batch.to_position(board, rules, turn=turn)
        assert same(batch.to_boards([position], position.rules)[0], board)
        found = batch.children(board[None], rules)
        moves = [batch.to_move(position, action) for action in found.actions]
        assert sorted(map(str, moves)) == sorted(map(str, position.legal_moves()))
        assert [batch.to_action(position, move) for move in moves] == found.actions.tolist()
        after = [batch.to_position(child, rules, turn=turn.opponent) for child in found.boards]
        assert [child.cells for child in after] == [position.play(move).cells for move in moves]


def read_only(array):
    return np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)


LAYOUTS = {
    "read-only": read_only,
    "strided": lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
    "backwards": lambda array: array[::-1].copy()[::-1],
    "fortran": np.asfortranarray,
    "big-endian": lambda array: array.astype(">i2"),
    "uint64": lambda array: array.astype(np.uint64),
    "flat": lambda array: array.reshape(-1, 36) if array.ndim == 3 else array,
    "lists": np.ndarray.tolist,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_gives_the_same_answers(boards, layout):
    change, few = LAYOUTS[layout], boards[:11].copy()
    for question in QUESTIONS:
        assert same(question(change(few)), question(few))
    actions = batch.legal_mask(few).argmax(axis=1)
    assert same(batch.step(change(few), change(actions)), batch.step(few, actions))
    assert same(few, boards[:11])


def test_chunks_change_neither_the_answers_nor_the_row_that_is_named(boards, monkeypatch):
    whole = tuple(question(boards) for question in QUESTIONS)
    monkeypatch.setattr(batch, "_CHUNK", 2)
    assert same(tuple(question(boards) for question in QUESTIONS), whole)
    for bad in with_cell(4), with_cell(1):
        with pytest.raises(InvalidPositionError, match="row 2: "):
            batch.count_moves(bad)


def test_the_last_vector_may_be_partly_full():
    winning = batch.to_boards(["000000/000000/000000/000000/000000/100000 s"])
    for count in range(1, 18):
        assert batch.can_win(winning.repeat(count, axis=0)).tolist() == [True] * count


@pytest.mark.parametrize("nothing", [[], np.zeros((0, 36), int), batch.to_boards([])])
def test_empty_batches(nothing):
    assert [question(nothing).shape for question in QUESTIONS[:4]] == [(0,)] * 3 + [(0, 8214)]
    assert [array.shape for array in batch.children(nothing)] == [(0, 6, 6), (0,), (0,), (0,)]
    assert [array.shape for array in batch.step(nothing, [])] == [(0, 6, 6), (0,), (0,)]


def with_cell(value):
    boards = batch.to_boards(["standard"] * 3).astype(np.int64)
    boards[2, 3, 3] = value
    return boards


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (with_cell(4), "row 2: there is no piece of size 4"),
        (with_cell(-1), "row 2: there is no piece of size -1"),
        (with_cell(256), "row 2: there is no piece of size 256"),
        (with_cell(1), "row 2: there are 5 pieces of size 1"),
        (with_cell(2), "row 2: there are 5 pieces of size 2"),
        (with_cell(3), "row 2: there are 5 pieces of size 3"),
        (with_cell(0).astype(float), "must hold integers, not float64"),
        (with_cell(0) > 0, "must hold integers, not bool"),
        (with_cell(0)[0], r"not \(6, 6\); for one board, pass board\[None\]"),
        (with_cell(0)[:, :5], r"not \(3, 5, 6\)$"),
        (3, r"not \(\)"),
        (None, "not object"),
        ([[0] * 36, [0] * 35], "differ in length"),
    ],
)
def test_bad_boards_are_refused(bad, message):
    for question in [*QUESTIONS, lambda boards: batch.step(boards, [0, 0, 0])]:
        with pytest.raises(InvalidPositionError, match=message):
            question(bad)


A1_A4 = number((0, 18, None))


@pytest.mark.parametrize(
    ("actions", "error", "message"),
    [
        ([A1_A4], InvalidMoveError, r"shape \(2,\), one a board, not \(1,\)"),
        ([A1_A4, 1.0], InvalidMoveError, "must hold integers"),
        ([A1_A4, -1], InvalidMoveError, "row 1: .* from 0 to 8213, not -1"),
        ([A1_A4, 8214], InvalidMoveError, "row 1: .* not 8214"),
        ([A1_A4, A1_A4 + 2**32], InvalidMoveError, "row 1: "),
        ([A1_A4, A1_A4 + 6 * 37], IllegalMoveError, "row 1, .* the 3 on a1 has no route to a5"),
        ([A1_A4, number((0, 36, 9))], IllegalMoveError, "row 1, .* a goal move has no drop"),
    ],
)
def test_bad_actions_are_refused(actions, error, message):
    with pytest.raises(error, match=message):
        batch.step(batch.to_boards(["standard"] * 2), actions)


def test_other_refusals():
    standard, won = Position.parse(), "000000/000000/000000/000000/000000/100000 south-won"
    for call, error, message in [
        (lambda: batch.can_win([], "chess"), UnknownRulesError, "chess"),
        (lambda: batch.step([[0] * 36], [0]), IllegalMoveError, "row 0, .* has no move"),
        (lambda: batch.to_boards([standard, "startpos"]), InvalidPositionError, "row 1: .* set up"),
        (lambda: batch.to_boards([won]), InvalidPositionError, "row 0: .* already won"),
        (lambda: batch.to_boards(standard), InvalidPositionError, "a list of positions"),
        (lambda: batch.to_position(with_cell(0)), InvalidPositionError, "shape"),
        (lambda: batch.to_position(with_cell(256)[2]), InvalidPositionError, "size 256"),
        (lambda: batch.to_action(standard, "a1-a5"), IllegalMoveError, "no route"),
        (lambda: batch.to_move(standard, 1.5), InvalidMoveError, "not 1.5"),
        (lambda: batch.to_move(Position.parse("startpos"), 0), InvalidPositionError, "set up"),
    ]:
        with pytest.raises(error, match=message):
            call()


def test_threads_agree(boards):
    many, together = np.tile(boards, (5, 1, 1)), threading.Barrier(3)

    def ask(_):
        together.wait(60)
        return tuple(question(many) for question in QUESTIONS)

    with ThreadPoolExecutor(3) as pool:
        answers = list(pool.map(ask, range(3)))
    alone = tuple(question(many) for question in QUESTIONS)
    assert all(same(answer, alone) for answer in answers)


@pytest.mark.parametrize("rules", [*RULES, "classic+no-replacement"])
def test_mirrored_actions_do_the_same_on_mirrored_boards(boards, rules):
    mirrored, table = batch.mirror_boards(boards), batch.mirror_actions(range(batch.ACTIONS))
    assert same(mirrored, boards[:, :, ::-1]) and same(batch.mirror_boards(mirrored), boards)
    assert same(batch.legal_mask(mirrored, rules), batch.legal_mask(boards, rules)[:, table])
    found = batch.children(boards, rules)
    after = batch.step(mirrored[found.parents], batch.mirror_actions(found.actions), rules)
    assert same(after.boards, batch.mirror_boards(found.boards)) and same(after.won, found.won)


def test_mirror_actions_keeps_the_shape_and_refuses_what_is_no_action():
    standard = Position.parse()
    action, image = (batch.to_action(standard, move) for move in ("a1xb1-c4", "f1xe1-d4"))
    assert batch.mirror_actions(action) == image
    assert batch.mirror_actions([[action, image]]).tolist() == [[image, action]]
    assert batch.mirror_actions([]).shape == (0,)
    with pytest.raises(InvalidMoveError, match="row 1: an action is a whole number"):
        batch.mirror_actions([0, -1])


def test_step_passes_over_the_games_that_are_done():
    standard = Position.parse()
    start = batch.to_boards([standard, "000000/000000/000000/000000/000000/000001"] * 2)
    actions = [batch.to_action(standard, "c1-c2"), number((35, 36, None)), -1, 0]
    after = batch.step(start, actions, done=[False, False, True, True])
    assert same(tuple(field[:2] for field in after), batch.step(start[:2], actions[:2]))
    assert same(after.boards[2:], start[2:])
    assert after.won.tolist() == [False, True, False, False] and not after.drawn.any()
    assert same(batch.step(start, actions, done=[True] * 4).boards, start)
    with pytest.raises(IllegalMoveError, match="row 3, "):
        batch.step(start, actions, done=[True, False, True, False])


@pytest.mark.parametrize("done", [[0, 1], [True], True, [[True], []]])
def test_done_is_one_boolean_a_board(done):
    with pytest.raises(GygesError, match="done"):
        batch.step(batch.to_boards(["standard"] * 2), [0, 0], done=done)


def test_boards_of_other_rules_never_fall_back_to_classic():
    modern = Position.parse("201123/000000/000030/300000/000000/221301 n", "modern")
    boards, plain = batch.to_boards([modern]), batch.to_boards([str(modern)])
    found = batch.children(plain, "modern")
    for derived in [
        boards,
        batch.to_boards(["standard"], "helios"),
        found.boards[found.parents == 0],
        batch.step(plain, found.actions[:1], "modern").boards,
        batch.step(plain, [0], "modern", done=[True]).boards,
        batch.mirror_boards(boards),
        np.concatenate([plain, boards]),
        np.stack([boards[0]]),
        np.array(boards),
        np.asarray(boards, np.uint8)[:1],
        list(boards),
        (plain[0], boards[0])[::-1],
        np.array(list(boards)),
        np.where([[[True]]], boards, plain),
        boards.astype(np.int64),
        batch.mirror_boards(list(boards)),
        pickle.loads(pickle.dumps(boards)),
    ]:
        for question in [*QUESTIONS, lambda some: batch.to_position(some[0])]:
            with pytest.raises(GygesError, match="pass their rules"):
                question(derived)
    assert batch.count_moves(boards, "modern").tolist() == [len(modern.legal_moves())]
    assert (type(boards == 1), type(boards.max())) == (np.ndarray, np.uint8)


@pytest.mark.filterwarnings("error")
def test_boards_of_other_rules_are_saved_as_any_array(tmp_path):
    boards = batch.to_boards(["standard"], "modern")
    np.save(tmp_path / "one.npy", boards)
    np.savez_compressed(tmp_path / "many.npz", boards=boards)
    assert same(np.load(tmp_path / "one.npy"), boards)
    with np.load(tmp_path / "many.npz") as saved:
        assert same(saved["boards"], boards)


@pytest.mark.parametrize("rules", [*RULES, "classic+no-replacement"])
def test_the_policy_scores_each_safe_move_and_marks_the_others(boards, rules):
    scores, found = batch.policy(boards, rules), batch.children(boards, rules)
    assert same(np.isfinite(scores), batch.legal_mask(boards, rules))
    of_children = scores[found.parents, found.actions]
    assert same(of_children == batch.WIN, found.won)
    assert same(of_children == -batch.WIN, batch.can_win(found.boards, rules) & ~found.won)


def test_the_policy_ranks_moves_much_as_the_evaluation_does(game_positions):
    boards = batch.to_boards(game_positions[::25])
    found = batch.children(boards)
    scores, merits = (
        batch.policy(boards)[found.parents, found.actions],
        -batch.evaluate(found.boards),
    )
    safe = [(found.parents == row) & (abs(scores) < batch.WIN) for row in range(len(boards))]
    agreement = [np.corrcoef(scores[of], merits[of])[0, 1] for of in safe if of.sum() > 20]
    assert np.median(agreement) > 0.3
    with pytest.raises(GygesError, match="has no policy"):
        batch.policy(boards, engine=Engine(eval_file="hand-written"))


@pytest.mark.parametrize("threads", [1, 3, None])
def test_each_row_of_a_search_is_a_new_engine_s(game_positions, threads):
    boards, limit = batch.to_boards(game_positions[:600:50], "modern"), Limit(nodes=3000)
    engine = Engine(hash_mb=1, eval_file="hand-written", threads=2)
    found = batch.search(boards, limit, "modern", engine=engine, threads=threads)
    for board, action, score, depth, nodes in zip(boards, *found, strict=True):
        position = batch.to_position(board, "modern")
        alone = Engine(hash_mb=1, eval_file="hand-written").analyse(position, limit)
        assert (batch.to_move(position, action), depth, nodes) == (
            alone.best_move,
            alone.depth,
            alone.nodes,
        )
        assert alone.score.cp in (score, None)


def test_a_search_gives_wins_losses_and_boards_with_no_move(boards):
    some = np.concatenate([boards, batch.children(boards[3:6], "helios").boards[::9]])
    found = batch.search(some, Limit(depth=2), "helios")
    assert same(found.scores == batch.WIN, batch.can_win(some, "helios"))
    assert same(found.actions == -1, batch.count_moves(some, "helios") == 0)
    assert same(
        found.scores == 1 - batch.WIN, batch.policy(some, "helios").max(axis=1) == -batch.WIN
    )
    assert not found.scores[found.actions == -1].any()
    after = batch.step(some, found.actions, "helios", done=found.actions == -1)
    assert same(after.won, found.scores == batch.WIN)
    assert [array.shape for array in batch.search([], Limit(depth=1))] == [(0,)] * 4


def test_a_search_refuses_bad_input():
    standard = batch.to_boards(["standard"])
    for limit in Limit(), Limit(mate=3), 1000:
        with pytest.raises(LimitError, match="needs a Limit"):
            batch.search(standard, limit)
    with pytest.raises(LimitError, match="threads"):
        batch.search(standard, Limit(depth=1), threads=0)
    with pytest.raises(InvalidPositionError, match="row 2"):
        batch.search(with_cell(1), Limit(depth=1))


def test_ctrl_c_ends_every_search(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("gyges_engine.engine.many.wait", interrupt)
    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        batch.search(batch.to_boards(["standard"] * 5), Limit(nodes=10**15), threads=2)
    assert threading.active_count() <= before
