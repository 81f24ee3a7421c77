"""Judgements rest on proofs, or on an engine whose scores are given, so no network affects them."""

from itertools import pairwise
from pathlib import Path
from threading import Event
from types import SimpleNamespace

import fake_engine
import pytest
from recorded import random_game

from gyges_engine import (
    Analysis,
    Engine,
    Game,
    GygesError,
    Limit,
    Line,
    Move,
    Position,
    Score,
    Side,
)
from gyges_engine.analysis import (
    Difficulty,
    Judgement,
    MoveReview,
    hindsight,
    review_game,
    with_review,
)
from gyges_engine.analysis.difficulty import lead_difficulty
from gyges_engine.engine.steps import finish
from gyges_engine.protocol import EngineProcess
from gyges_engine.records import Record, Verdict, parse_records
from gyges_engine.terminal.review_table import explain

LIMIT = Limit(depth=2)
PUZZLE = Position.parse("000000/000000/310200/221110/003200/030300 s")
CARELESS = "331221/000000/000000/000000/000000/113232\nb1-d3 c6xa6-e2 c1-goal"


@pytest.fixture(scope="module")
def engine():
    return Engine(hash_mb=1)


@pytest.fixture(autouse=True)
def book(monkeypatch):
    """The moves that the book lists in each position. At first there is none."""
    listed = {}
    monkeypatch.setattr(hindsight, "book_moves", lambda position: listed.get(position, []))
    return listed


def review(text, engine, rules=None, limit=LIMIT):
    return list(review_game(next(parse_records(text, rules)), engine, limit))


class Found:
    """A stepped search of one step."""

    def __init__(self, analysis, *earlier):
        self.result, self._reports = analysis, earlier

    def __iter__(self):
        return iter(self._reports)

    def close(self):
        pass


class Opinionated(Engine):
    """Knows two moves for each side. A line from `standard` is level unless it is given a score,
    which is for the side that made its last move. A search takes all the nodes that it may."""

    def __init__(self, scores):
        super().__init__(hash_mb=1)
        self.scores, self.nodes = scores, {}

    def steps(self, game, limit, *, multipv=1, root_moves=None, prove=False):
        position, played = game.position, [*map(str, game.moves)]
        known = ["c1-c2", "e1-e3"] if position.turn is Side.SOUTH else ["c6-c5", "e6-e4"]
        moves = [m for m in root_moves or position.legal_moves() if str(m) in known]
        lines = [Line(self.score(" ".join([*played, str(move)])), (move,)) for move in moves]
        lines.sort(key=lambda line: -line.score.win_chance)
        self.nodes[len(played)] = self.nodes.get(len(played), 0) + (limit.nodes or 0)
        return Found(Analysis(tuple(lines[:multipv]), nodes=limit.nodes or 0))

    def score(self, line):
        score = self.scores.get(line, 0)
        return score if isinstance(score, Score) else Score(cp=score)


def after(line, score):
    """The scores that make the position after a line worth this to the side to move there."""
    replies = ["c6-c5", "e6-e4"] if len(line.split()) % 2 else ["c1-c2", "e1-e3"]
    return {f"{line} {reply}": score for reply in replies}


def judged(moves, scores, limit=LIMIT):
    return review(f"standard\n{moves}", Opinionated(scores), limit=limit)


@pytest.mark.parametrize(
    ("norths", "judgement"),
    [(-200, "best"), (25, "good"), (50, "inaccuracy"), (85, "mistake"), (200, "blunder")],
)
def test_a_move_is_judged_by_its_cost(norths, judgement):
    (verdict,) = judged("a1-a4", after("a1-a4", norths))
    assert (str(verdict.judgement), verdict.score) == (judgement, Score(cp=-norths))
    assert verdict.cost == pytest.approx(max(0.5 - verdict.south_chance, 0))


def test_what_is_learned_late_corrects_what_came_before():
    # From the start, c1-c2 looks best, and c6-c5 like a level reply.
    scores = {"c1-c2": 30, **after("c1-c2 c6-c5", -300)}
    south, north = judged("c1-c2 c6-c5", scores)
    assert (south.judgement, south.score) == (Judgement.BLUNDER, Score(cp=-300))
    assert [str(line.pv[0]) for line in south.held] == ["e1-e3"]
    assert [*map(str, south.refutation)][:1] == ["c6-c5"]
    assert (north.judgement, north.south_chance) == (
        Judgement.BEST,
        pytest.approx(south.south_chance),
    )


def test_the_time_goes_where_the_game_was_open():
    engine = Opinionated(after("c1-c2 c6-c5", -900) | after("c1-c2 c6-c5 d1-d2", 900))
    review("standard\nc1-c2 c6-c5 d1-d2", engine, limit=Limit(nodes=1000))
    assert engine.nodes[0] > 5 * max(engine.nodes[2], engine.nodes[3])
    # Each of these searches runs to its hard limit, which is half as much again.
    assert sum(engine.nodes.values()) < 1.1 * 1.5 * 3 * 1000


@pytest.mark.parametrize("others", [Score(win=-6), -600], ids=["proven", "as good as lost"])
def test_no_move_is_blamed_in_a_lost_game(others):
    scores = {"c1-c2": others, "e1-e3": others, **after("a1-a4", Score(win=5))}
    (verdict,) = judged("a1-a4", scores)
    assert (verdict.judgement, verdict.lost_the_game) == (Judgement.LOST, False)


def test_a_move_that_allows_a_long_win_is_not_called_good():
    for others in (-400, -160, -143, -50):
        scores = {"c1-c2": others, "e1-e3": others, **after("a1-a4", Score(win=21))}
        (verdict,) = judged("a1-a4", scores)
        assert verdict.lost_the_game == verdict.judgement.is_error
        assert verdict.lost_the_game or verdict.judgement is Judgement.LOST


@pytest.mark.parametrize("other", [Score(win=-12), -250])
def test_a_lost_move_never_holds(other):
    (verdict,) = judged("a1-a4", {"c1-c2": -143, "e1-e3": other, **after("a1-a4", Score(win=5))})
    assert [str(line.pv[0]) for line in verdict.held] == ["c1-c2"]


def test_no_lost_move_is_offered_in_a_real_game(engine):
    text = """313221 312123 f1xe1-e2 a6xb6-d5 a1xe2-a1 f6xd5-e3 d1xe3-d4 d6xe3-d3 e1xe2-c5 c6xe2-c2
        b1xd3-e5 b6xe6-d2 a1xc1-a1 e6-goal"""
    reviews = review(text, engine, limit=Limit(nodes=30_000))
    offered = [line for each in reviews for line in each.held]
    assert min(line.score.win_chance for line in offered) >= 0.1
    assert [each.position.turn for each in reviews if each.lost_the_game] == [Side.SOUTH]


def test_only_proven_moves_are_offered_for_a_missed_win():
    (verdict,) = judged("a1-a4", {"c1-c2": Score(win=11), "e1-e3": 400})
    assert [line.score for line in verdict.held] == [Score(win=11)]
    assert explain(verdict)[0].startswith("There was a win within 11: c1-c2")
    assert Verdict.parse("best (win in 11)") == Verdict.parse("best (win within 11)")


BACK_AND_FORTH = "a1-a4 b6-b4 b1-a2"


@pytest.mark.parametrize(
    ("result", "norths_chance", "last", "losing"),
    [
        ("*", 300, 300, [1]),
        ("0-1", 300, 900, [1]),  # The later error is only the last nail.
        ("0-1", 0, 900, [3]),  # North has let him back into the game.
        ("0-1", 0, 0, []),  # South resigns for nothing.
        ("1/2-1/2", 300, 300, []),
    ],
)
def test_the_move_that_lost_the_game(result, norths_chance, last, losing):
    scores = after("a1-a4", 300) | after("a1-a4 b6-b4", -norths_chance // 2)
    reviews = judged(f"{BACK_AND_FORTH} {result}", scores | after(BACK_AND_FORTH, last))
    assert [each.ply for each in reviews if each.lost_the_game] == losing


@pytest.mark.parametrize(("nodes", "best"), [(10**6, "b1-b3"), (10, "a1-a4")])
def test_the_book_is_believed_where_it_has_searched_longer(book, nodes, best):
    entry = SimpleNamespace(move=Move.parse("b1-b3"), score=Score(cp=200), nodes=nodes)
    book[Position.parse()] = [entry]
    (verdict,) = judged("a1-a4", {}, Limit(nodes=1000))
    assert str(verdict.best.pv[0]) == best


def test_a_set_up_can_lose_the_game():
    south, north = review("321123 321123", Opinionated(after("321123 321123", 900)))
    assert (south.lost_the_game, north.lost_the_game) == (False, True)
    assert north.judgement is Judgement.SETUP


def test_a_review_proves_a_long_win_in_this_process_and_in_another(engine):
    game = Game("002130/300300/021100/002000/000200/030100", "helios")
    game.push("d1xa2-d4")
    limit, sent = Limit(nodes=10_000_000), []
    with EngineProcess("self", options={"Hash": 4}, log=sent.append) as process:
        for adviser in engine, process:
            (verdict,) = review_game(game, adviser, limit)
            assert not verdict.judgement.is_error
            assert verdict.score.win >= 11
    modes = [line.split()[-1] for line in sent if "setoption name UCI_AnalyseMode" in line]
    assert modes[:2] == modes[-2:] == ["true", "false"]


@pytest.mark.parametrize("rules", ["classic", "modern+no-replacement", "helios+two-rows"])
def test_rows_agree_and_every_line_is_legal(engine, rules):
    game = Game(rules=rules)
    while len(game.moves) < 30 and not game.outcome():
        game.push(engine.analyse(game, Limit(nodes=1000)).best_move)
    for played in (game, random_game(1, rules, plies=20)):
        reviews = list(review_game(played, engine, Limit(nodes=5000)))
        for before, reply in pairwise(reviews[1:]):
            assert 1 - before.score.win_chance == pytest.approx(reply.best.score.win_chance)
            assert (reply.cost >= 0.1) <= reply.judgement.is_error <= bool(reply.difficulty)
        record = with_review(Record.from_game(played), reviews)
        (read,) = parse_records(record.pgn())  # This checks each line against the rules.
        assert list(map(MoveReview.of, read.tree().mainline())) == reviews


def test_a_depth_that_was_cut_short_gives_no_chance():
    class CutShort(Opinionated):
        def steps(self, game, limit, **options):
            whole = super().steps(game, limit, **options).result
            return Found(Analysis((Line(Score(cp=-98), whole.pv, "lower"),)), whole)

    assert review("standard\na1-a4", CutShort({}))[0].score == Score(cp=0)


def test_a_resumed_review_searches_only_what_has_changed():
    def resumed(moves, earlier, scores):
        engine = Opinionated(scores)
        (record,) = parse_records(f"standard\n{moves}")
        going_on = hindsight.Hindsight(record, engine, Limit(nodes=1000))
        going_on.resume(earlier)
        finish(going_on.refine(1, explains=False))
        return [(verdict, 1) for verdict in going_on.verdicts()], set(engine.nodes)

    scores = {"c1-c2": 100, **after("a1-a4 b6-b4", -20)}
    first, _ = resumed("a1-a4 b6-b4", [None] * 2, scores)
    again, searched = resumed("a1-a4 b6-b4", first, scores)
    assert ([each.cost for each, _ in again], searched) == ([each.cost for each, _ in first], set())
    scores |= {"a1-a4 b6-b4 c1-c2": 0, **after(BACK_AND_FORTH, -300)}
    longer, searched = resumed(BACK_AND_FORTH, [*first, None], scores)
    assert (longer[1][0].judgement, searched) == (Judgement.BLUNDER, {1, 2, 3})


def test_how_hard_a_lead_is_to_see():
    def difficulty(position, score):
        return finish(lead_difficulty(Game(position), score))

    assert difficulty("331221/000000/000000/000000/200000/113230", Score(cp=50)) is None
    assert (
        difficulty("000000/000000/000000/000000/200000/000001", Score(win=1)) is Difficulty.OBVIOUS
    )
    assert difficulty(PUZZLE, Score(win=3)) is Difficulty.EASY
    assert difficulty(PUZZLE, Score(cp=-900)) is Difficulty.ENGINE_ONLY


def test_verdicts_of_each_version_are_read():
    for name, lost in ("study-v1.pgn", []), ("reviewed-v2.pgn", [Difficulty.OBVIOUS]):
        text = (Path(__file__).parents[1] / "data" / "records" / name).read_text(encoding="utf-8")
        (record,) = parse_records(text)
        verdicts = [node.verdict for node in record.tree().walk() if node.verdict]
        assert len(verdicts) == text.count("{[%verdict") > 0
        assert [each.difficulty for each in verdicts if each.lost_the_game] == lost


def test_a_review_of_another_game_is_refused(engine):
    with pytest.raises(GygesError, match="of another game"):
        with_review(next(parse_records("321123 321123")), review(CARELESS, engine))


def test_a_careless_set_up_is_a_blunder(engine):
    south, north = review("000000/321123 321123/000000", engine)
    assert (south.judgement, south.book) == (Judgement.SETUP, None)
    assert (north.judgement, north.refutation[0].is_goal) == (Judgement.BLUNDER, True)
    assert not any(move.is_goal for move in north.position.play(north.best.pv[0]).legal_moves())


def check_the_blunder(reviews):
    _, blunder, goal = reviews
    assert (blunder.ply, blunder.judgement, blunder.south_chance) == (2, Judgement.BLUNDER, 1)
    assert (blunder.allows_win, blunder.lost_the_game) == (True, True)
    assert blunder.difficulty is Difficulty.OBVIOUS
    assert blunder.position.play(blunder.move).play(*blunder.refutation).winner is Side.SOUTH
    assert len(blunder.held) >= 1
    assert {line.pv[0] for line in blunder.held} <= set(blunder.position.safe_moves())
    assert (goal.judgement, goal.score) == (Judgement.BEST, Score(win=1))


def test_a_careless_move(engine):
    check_the_blunder(review(CARELESS, engine))


def test_an_engine_reviews_with_all_its_threads():
    engine = Engine(hash_mb=1, threads=2)
    check_the_blunder(review(CARELESS, engine, limit=Limit(nodes=20_000)))
    assert len(engine._searchers) == 2


def test_any_engine_will_do():
    with EngineProcess("self", options={"Hash": 1}) as process:
        check_the_blunder(review(CARELESS, process))
    with EngineProcess(fake_engine.command()) as process:
        assert review(CARELESS, process)[1].allows_win


def test_a_missed_win(engine):
    careless = min(set(PUZZLE.legal_moves()) - set(PUZZLE.safe_moves()), key=str)
    (verdict,) = review(f"{PUZZLE}\n{careless}", engine, limit=Limit(depth=4))
    assert (verdict.judgement, verdict.best.score) == (Judgement.MISSED_WIN, Score(win=3))
    assert verdict.difficulty is Difficulty.OBVIOUS
    assert PUZZLE.play(verdict.best.pv[0]).safe_moves() == []


def test_a_goal_that_is_not_taken_is_a_missed_win(engine):
    (verdict,) = review("000000/000000/000000/000000/200000/000001\na5-b4", engine)
    assert (verdict.judgement, str(verdict.best.pv[0])) == (Judgement.MISSED_WIN, "a5-goal")


def test_set_ups_repetitions_and_play_after_them(engine):
    reviews = review("321123 321123" + " c1xd1-c1 c6xd6-c6" * 3, engine)
    assert [each.ply for each in reviews] == list(range(1, 9))
    assert [each.best is None for each in reviews[:3]] == [True, True, False]
    assert reviews[5].south_chance == 0.5


def test_a_modern_move_that_ends_on_its_start(engine):
    text = "110000/110000/000000/000000/000003/000000 n\nf5-e3 a1-a1 e3-goal"
    assert review(text, engine, "modern")[1].score == Score(win=-2)


def test_it_can_be_stopped(engine):
    game, stop = Game("standard"), Event()
    game.push("c1-c2")
    game.push("c6-c5")
    reviews = review_game(game, engine, LIMIT, stop=stop)
    assert next(reviews).ply == 1
    stop.set()
    assert list(reviews) == list(review_game(game, engine, Limit(time=60), stop=stop)) == []
