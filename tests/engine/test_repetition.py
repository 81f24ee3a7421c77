"""The third occurrence of a position is a draw, and the search knows the game's history."""

from itertools import islice

import pytest
from engine.oracle import (
    Checker,
    children,
    game_through,
    is_defenceless,
    label,
    replay,
    shuttles,
    wins_in,
)

from gyges_engine import Engine, Game, Limit, Position, Score
from gyges_engine.engine.contempt import MAX_CONTEMPT
from gyges_engine.game import Termination

LIMIT = Limit(depth=6, nodes=50_000)


@pytest.fixture(scope="module")
def pairs():
    """A won and a lost position, each a move from the other. The loser's move is careless."""
    found = []
    for position in wins_in(3)[::4]:
        lost = next(filter(is_defenceless, children(position, position.safe_moves())))
        found += [(won, lost) for won in islice(shuttles(lost, lost.legal_moves()), 1)]
    assert len(found) >= 3
    return found


def test_a_repetition_saves_a_lost_game(engine, pairs):
    for won, lost in pairs:
        assert engine.analyse(lost, LIMIT).score == Score(win=-2)
        assert engine.analyse(game_through(won, lost), LIMIT).score == Score(win=-2)
        game = game_through(won, lost, won, lost)
        analysis = engine.analyse(game, LIMIT)
        assert analysis.score == Score(cp=0)
        game.push(analysis.best_move)
        assert game.outcome().termination is Termination.REPETITION


def test_a_winning_move_that_repeats_or_allows_it_only_draws(engine, pairs):
    for won, lost in pairs:
        only = [children(won, won.safe_moves())[lost]]
        for history, score in (
            ((won,), Score(win=3)),
            ((lost, won, lost, won), Score(cp=0)),
            ((lost, won), Score(win=3)),
            ((won, lost, won), Score(cp=0)),
            ((won,), Score(win=3)),
        ):
            game = game_through(*history)
            assert engine.analyse(game, LIMIT, root_moves=only).score == score, label(won)


@pytest.mark.parametrize(
    ("text", "rules", "history", "other"),
    [
        (
            "000000/120000/023001/231100/033000/200000 s",
            "modern",
            "a2xb2-d2 a6xa4-a6 d2xa6-d2 a6xa4-a6 d2xb2-a2 a6xa4-a6",
            "a2xc3-a5",
        ),
        (
            "000030/130000/221231/130020/000000/000000 n",
            "helios",
            "b4xd3-c4 e1xe3-e1 e4xc4-e4 e1xe3-e1 c4xd3-b4 e1xe3-e1",
            "a4xd3-d2",
        ),
    ],
)
def test_the_winner_goes_round_a_repetition(engine, text, rules, history, other):
    """The game is back at its start, but the winning move that it began with would now draw."""
    game, moves = Game(text, rules), history.split()
    assert engine.analyse(game, LIMIT, root_moves=moves[:1]).score == Score(win=3)
    for move in moves:
        game.push(move)
    assert game.position == game.start
    analysis = engine.analyse(game, LIMIT, root_moves=[moves[0], other])
    assert (str(analysis.best_move), analysis.score) == (other, Score(win=3))
    assert Checker().confirms(game, engine.analyse(game, Limit(mate=3)))


def test_one_move_and_a_draw_are_a_choice_even_on_a_clock(engine):
    position = Position.parse("standard")
    after = position.play("c1xd1-c1")
    game = game_through(after, position, after, position)
    clock = Limit(south_clock=1000, north_clock=1000, depth=3)
    assert engine.analyse(game, clock, root_moves=["c1xd1-c1", "c1-c2"]).depth == 3


def test_more_histories_than_the_table_can_tell_apart(engine, pairs):
    won, lost = pairs[0]
    only = [children(won, won.safe_moves())[lost]]
    for number, setup in enumerate(Position.parse("startpos").legal_moves()[::2]):
        # Both players can pass, by exchanging the 1s on their base lines.
        position = Position.parse(
            f"110000/000000/{str(setup).replace('1', '0')}/000000/000000/110000"
        )
        after = position.play("a1xb1-a1")
        engine.analyse(game_through(position, after, position), Limit(depth=1))
        game, score = (
            (Game(won), Score(win=3)) if number % 3 else (game_through(won, lost, won), Score(cp=0))
        )
        assert engine.analyse(game, LIMIT, root_moves=only).score == score


def test_a_line_ends_in_the_careless_move_by_which_the_opponent_draws(engine, pairs):
    for won, lost in pairs:
        only = [children(won, won.safe_moves())[lost]]
        (line,) = engine.analyse(game_through(won, lost, won), LIMIT, root_moves=only).lines
        assert (line.repeats, replay(won, line.pv)) == (True, won)


@pytest.mark.parametrize("skill", [9, 12, 20])
@pytest.mark.parametrize("contempt", [MAX_CONTEMPT, -MAX_CONTEMPT])
def test_no_contempt_takes_a_loss_for_a_draw_or_a_draw_for_a_win(pairs, skill, contempt):
    engine = Engine(hash_mb=1, skill=skill, contempt=contempt)
    for won, lost in pairs:
        assert engine.analyse(game_through(won, lost, won, lost), LIMIT).lines[0].repeats
        assert engine.analyse(game_through(lost, won, lost, won), LIMIT).best_move.is_goal
