"""The PettingZoo environment."""

import copy
import pickle
import subprocess
import sys
from functools import partial

import numpy as np
import pytest

pytest.importorskip("pettingzoo")

from pettingzoo.test import api_test, seed_test
from pettingzoo.utils.wrappers import TerminateIllegalWrapper

from gyges_engine import (
    GygesError,
    IllegalMoveError,
    InvalidMoveError,
    InvalidPositionError,
    Position,
    batch,
)
from gyges_engine.env import ACTIONS, env, raw_env

RULE_SETS = pytest.mark.parametrize(
    "rules", ["classic", "modern+no-replacement", "helios+two-rows"]
)
STANDARD = ["321123", "321123"]


def after(moves, rules="classic", **settings):
    table = env(rules, **settings)
    table.reset()
    for move in moves:
        table.step(table.to_action(move))
    return table


def endings(table):
    """What each agent is told before it leaves."""
    told = {}
    for agent in table.agent_iter():
        told[agent] = table.last()[1:]
        table.step(None)
    return told


@RULE_SETS
@pytest.mark.filterwarnings("error")
def test_pettingzoo_s_api_test(rules):
    api_test(env(rules), num_cycles=100)


@RULE_SETS
def test_pettingzoo_s_seed_test(rules):
    seed_test(partial(env, rules), num_cycles=20)


@RULE_SETS
def test_the_mask_and_the_planes_are_the_game_s(rules):
    table, chance = raw_env(rules), np.random.default_rng(1)
    table.reset(seed=1)
    for _ in range(5):
        position, mover = table.game.position, table.agent_selection
        if table.game.outcome():
            break
        seen = table.observe(mover)
        actions = np.flatnonzero(seen["action_mask"])
        moves = [*map(table.to_move, actions)]
        assert sorted(moves, key=str) == sorted(position.legal_moves(), key=str)
        assert [*map(table.to_action, moves)] == actions.tolist()
        board = seen["observation"][..., :3] @ [1, 2, 3]
        assert batch.to_position(board, turn=position.turn).cells == position.cells
        assert (seen["observation"][..., 3] == position.in_setup).all()
        other = table.observe(next(agent for agent in table.agents if agent != mover))
        assert not other["action_mask"].any()
        assert np.array_equal(other["observation"], seen["observation"][::-1])
        table.step(chance.choice(actions))


def test_the_set_ups_follow_the_actions_of_batch():
    table = after([])
    assert ACTIONS == batch.ACTIONS + 90
    assert [str(table.to_move(n)) for n in (batch.ACTIONS, ACTIONS - 1)] == ["112233", "332211"]


def test_a_goal_rewards_its_scorer():
    table = after(STANDARD)
    while not any(table.terminations.values()):
        scorer, position = table.agent_selection, table.game.position
        safe = position.safe_moves()
        move = max(position.legal_moves(), key=lambda move: (move.is_goal, move not in safe))
        table.step(table.to_action(move))
    assert endings(table) == {
        agent: (1 if agent == scorer else -1, True, False, {"termination": "goal"})
        for agent in ("player_0", "player_1")
    }


def test_a_repetition_is_shown_and_the_third_is_a_draw():
    shuffle = ["c1xd1-c1", "c6xd6-c6"]
    assert not after([*STANDARD, shuffle[0]]).last()[0]["observation"][..., 4].any()
    assert after(STANDARD + shuffle).last()[0]["observation"][..., 4].all()
    table = after(STANDARD + shuffle * 2, max_plies=6, render_mode="ansi")
    assert table.render().endswith("draw (repetition)")
    assert not table.last()[0]["action_mask"].any()
    assert [*endings(table).values()] == [(0, True, False, {"termination": "repetition"})] * 2


def test_the_ply_cap_truncates():
    assert not any(after(STANDARD, max_plies=3).truncations.values())
    table = after([*STANDARD, "c1-c2"], max_plies=3)
    assert [*endings(table).values()] == [(0, False, True, {})] * 2


def test_two_rows_start_from_seeded_set_ups_that_are_not_lost_at_once():
    def starts(seed):
        table = env("modern+two-rows")
        table.reset(seed=seed)
        return [table.reset() or table.game.position for _ in range(60)]

    first = starts(1)
    assert first == starts(np.int64(1)) != starts(2)
    assert len(set(first)) == len(first)
    assert not batch.can_win(batch.to_boards(first, "modern+two-rows"), "modern").any()


@pytest.mark.parametrize(
    ("moves", "action", "error", "reason"),
    [
        ([], 0, IllegalMoveError, "South must first set up, with an action from 8214 to 8303"),
        (STANDARD, batch.ACTIONS, IllegalMoveError, "the set-up is over"),
        (STANDARD, 924, IllegalMoveError, "no route to a5"),
        *(([], bad, InvalidMoveError, "from 0 to 8303") for bad in (-1, ACTIONS, 1.0, None, "a1")),
    ],
)
def test_a_bad_action_changes_nothing(moves, action, error, reason):
    table = after(moves)
    with pytest.raises(error, match=reason):
        table.step(action)
    assert (len(table.game.moves), table.agent_selection) == (len(moves), "player_0")


def test_a_wrapper_makes_an_illegal_action_lose():
    table = TerminateIllegalWrapper(raw_env(), illegal_reward=-1)
    table.reset()
    table.step(0)
    assert table.rewards == {"player_0": -1, "player_1": 0}


@pytest.mark.parametrize("settings", [{"rules": "go"}, {"max_plies": 0}, {"render_mode": "rgb"}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(GygesError, match=next(iter(settings))):
        env(**settings)


def test_rendering(capsys):
    table = after(["321123"], render_mode="human")
    assert capsys.readouterr().out == table.game.position.diagram() + "\n"
    with pytest.warns(UserWarning, match="needs a render_mode"):
        assert after([]).render() is None


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda table: pickle.loads(pickle.dumps(table))])
def test_a_copy_plays_on_alone(clone):
    table = after(STANDARD).unwrapped
    twin = clone(table)
    twin.step(np.array(twin.to_action("c1-c2")))
    assert (len(table.game.moves), len(twin.game.moves)) == (2, 3)


def test_without_the_extra_the_error_names_it():
    script = "import sys; sys.modules['pettingzoo'] = None; import gyges_engine.env"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert 'pip install ".[env]"' in result.stderr.splitlines()[-1]


NORTH_WINS = "201123/000000/000030/300000/000000/221301 n"


@RULE_SETS
def test_an_episode_can_start_from_a_position(rules):
    table = env(rules, position="321023/000000/000100/000000/000000/321123 n")
    api_test(table, num_cycles=5)
    table.reset(options={"position": Position.parse(NORTH_WINS)})
    assert (table.agent_selection, table.game.start) == (
        "player_1",
        Position.parse(NORTH_WINS, rules),
    )
    table.step(table.to_action("a6-goal"))
    assert [told[0] for _, told in sorted(endings(table).items())] == [-1, 1]
    table.reset()
    assert str(table.game.position).startswith("321023/")
    table.reset(options={"position": None})
    assert table.game.start == Position.parse("startpos", rules)


@pytest.mark.parametrize(
    ("position", "rules", "message"),
    [
        (NORTH_WINS.replace(" n", " south-won"), "classic", "no episode can begin"),
        ("303030/222211/000001/130000/000000/000000 s", "helios", "no episode can begin"),
        ("321123/000000/000000/000000/000000/000000 n", "classic+two-rows", "both set-ups"),
        ("321123", "classic", "321123"),
        (np.zeros((6, 6), int), "classic", "not ndarray"),
    ],
)
def test_a_position_that_cannot_be_played_is_refused(position, rules, message):
    table = after(STANDARD[:1] * ("two-rows" not in rules), rules)
    before = table.game.moves
    with pytest.raises(InvalidPositionError, match=message):
        table.reset(options={"position": position})
    assert table.game.moves == before
