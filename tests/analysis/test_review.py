"""Judgements rest on proofs, or on an engine whose scores are given, so no network affects them."""

from itertools import pairwise
from threading import Event

import fake_engine
import pytest
from recorded import random_game

from gyges_engine import Analysis, Engine, Game, GygesError, Limit, Line, Position, Score, Side
from gyges_engine.analysis import Judgement, MoveReview, review_game, with_review
from gyges_engine.protocol import EngineProcess
from gyges_engine.records import Record, Verdict, parse_records
from gyges_engine.terminal.review_table import explain

LIMIT = Limit(depth=2)
PUZZLE = Position.parse("000000/000000/310200/221110/003200/030300 s")
CARELESS = "331221/000000/000000/000000/000000/113232\nb1-d3 c6xa6-e2 c1-goal"


@pytest.fixture(scope="module")
def engine():
    return Engine(hash_mb=1)


def review(text, engine, rules=None, limit=LIMIT):
    return list(review_game(next(parse_records(text, rules)), engine, limit))


class Opinionated(Engine):
    """Prefers c1-c2, then d1-d2. Every position is level but those that it is told of."""

    def __init__(self, scores):
        super().__init__(hash_mb=1)
        self.scores = {Position.parse().play(move): score for move, score in scores.items()}

    def analyse(self, game, limit, *, multipv=1, prove=False, on_depth=None):
        position = game.position
        moves = ["c1-c2", "d1-d2"] if position.turn is Side.SOUTH else ["c6-c5"]
        score = self.scores.get(position, Score(cp=0))
        return Analysis(tuple(Line(score, (position.parse_move(move),)) for move in moves))


@pytest.mark.parametrize(
    ("norths", "judgement"),
    [(25, "good"), (50, "inaccuracy"), (100, "mistake"), (200, "blunder")],
)
def test_a_move_is_judged_by_its_cost(norths, judgement):
    (verdict,) = review("standard\na1-a4", Opinionated({"a1-a4": Score(cp=norths)}))
    assert (str(verdict.judgement), verdict.score) == (judgement, Score(cp=-norths))
    assert verdict.cost == pytest.approx(0.5 - verdict.south_chance)


def test_a_move_that_scores_more_than_the_engines_choice_is_best():
    (verdict,) = review("standard\na1-a4", Opinionated({"a1-a4": Score(cp=-200)}))
    assert (verdict.judgement, str(verdict.best.pv[0])) == (Judgement.BEST, "a1-a4")


def test_a_move_holds_only_if_it_stands_a_search_of_its_own():
    (verdict,) = review(
        "standard\na1-a4", Opinionated(dict.fromkeys(["a1-a4", "c1-c2"], Score(win=5)))
    )
    assert [str(line.pv[0]) for line in verdict.held] == ["d1-d2"]
    assert (verdict.best, verdict.score) == (verdict.held[0], Score(win=-6))


def test_no_move_is_blamed_when_all_lose_beyond_the_horizon():
    doomed = Opinionated(dict.fromkeys(["a1-a4", "c1-c2", "d1-d2"], Score(win=5)))
    assert review("standard\na1-a4", doomed)[0].judgement is Judgement.LOST


@pytest.mark.parametrize(("plies", "judgement"), [(11, "mistake"), (21, "good")])
def test_a_long_proof_is_no_error_in_a_game_that_looked_lost(plies, judgement):
    scores = {"a1-a4": Score(win=plies), "c1-c2": Score(cp=600), "d1-d2": Score(cp=600)}
    assert str(review("standard\na1-a4", Opinionated(scores))[0].judgement) == judgement


def test_a_review_proves_a_long_win_in_this_process_and_in_another(engine):
    game = Game("002130/300300/021100/002000/000200/030100", "helios")
    game.push("d1xa2-d4")
    limit, sent = Limit(nodes=30_000_000), []
    with EngineProcess("self", options={"Hash": 4}, log=sent.append) as process:
        for adviser in engine, process:
            (verdict,) = review_game(game, adviser, limit)
            assert (verdict.judgement, verdict.score) == (Judgement.BEST, Score(win=11))
    modes = [line.split()[-1] for line in sent if "setoption name UCI_AnalyseMode" in line]
    assert modes == ["true", "false"] * 2


def test_the_engines_own_choice_is_an_error_if_a_rival_proves_better():
    (verdict,) = review("standard\nc1-c2", Opinionated({"c1-c2": Score(cp=240)}))
    assert (verdict.judgement, str(verdict.best.pv[0])) == (Judgement.BLUNDER, "d1-d2")


@pytest.mark.parametrize("rules", ["classic", "modern+no-replacement", "helios+two-rows"])
def test_chances_agree_with_verdicts_and_every_line_is_legal(engine, rules):
    game = Game(rules=rules)
    while len(game.moves) < 30 and not game.outcome():
        game.push(engine.analyse(game, Limit(nodes=1000)).best_move)
    for played in (game, random_game(1, rules)):
        reviews = list(review_game(played, engine, Limit(nodes=1000)))
        for before, after in pairwise(reviews[1:]):
            fall = 1 - before.score.win_chance - after.score.win_chance
            assert fall < 0.1 or after.judgement.is_error, (before, after)
        record = with_review(Record.from_game(played), reviews)
        (read,) = parse_records(record.pgn())  # This checks each line against the rules.
        assert list(map(MoveReview.of, read.tree().mainline())) == reviews


def test_a_proof_that_may_not_be_the_shortest_is_worded_as_a_bound():
    scores = {"a1-a4": Score(cp=0), "c1-c2": Score(win=-10)}
    (verdict,) = review("standard\nd1-d2", Opinionated(scores | {"d1-d2": Score(cp=300)}))
    assert explain(verdict)[0].startswith("There was a win within 11: c1-c2")
    assert "(win within 11)" in str(verdict.verdict)
    assert Verdict.parse("best (win in 11)") == Verdict.parse("best (win within 11)")


def test_a_depth_that_was_cut_short_gives_no_chance():
    class CutShort(Opinionated):
        def analyse(self, game, limit, *, on_depth, **options):
            on_depth(whole := super().analyse(game, limit))
            return Analysis((Line(Score(cp=-98), whole.pv, "lower"),))

    assert review("standard\na1-a4", CutShort({}))[0].score == Score(cp=0)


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
    assert blunder.allows_win
    assert blunder.position.play(blunder.move).play(*blunder.refutation).winner is Side.SOUTH
    assert len(blunder.held) >= 1
    assert {line.pv[0] for line in blunder.held} <= set(blunder.position.safe_moves())
    assert (goal.judgement, goal.score) == (Judgement.BEST, Score(win=1))


def test_a_careless_move(engine):
    check_the_blunder(review(CARELESS, engine))


def test_any_engine_will_do():
    with EngineProcess("self", options={"Hash": 1}) as process:
        check_the_blunder(review(CARELESS, process))
    with EngineProcess(fake_engine.command()) as process:
        assert review(CARELESS, process)[1].allows_win


def test_a_missed_win(engine):
    careless = min(set(PUZZLE.legal_moves()) - set(PUZZLE.safe_moves()), key=str)
    (verdict,) = review(f"{PUZZLE}\n{careless}", engine, limit=Limit(depth=4))
    assert (verdict.judgement, verdict.best.score) == (Judgement.MISSED_WIN, Score(win=3))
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
    assert list(reviews) == []
