"""The referee, with real engines. The arena runs in this process, which has the kernel loaded."""

from contextlib import closing
from types import SimpleNamespace

import pytest
from matches import OPENINGS, STEADY, fake
from processes import PATIENCE

from gyges_engine.tournament.config.settings import Budget, Entrant, Settings, TimeControl
from gyges_engine.tournament.errors import MatchError
from gyges_engine.tournament.play import arena as arena_module
from gyges_engine.tournament.play.arena import Arena
from gyges_engine.tournament.play.schedule import Fixture

NODES = Budget(nodes=100)


@pytest.fixture
def play():
    with closing(Arena(startup_timeout=PATIENCE, keep_traffic=False)) as arena:

        def play_game(*commands, limits=NODES, opening=OPENINGS[0], seats=(0, 1), **settings):
            """Only the first engine has `limits`."""
            engines = tuple(
                Entrant(name=str(index), command=command, limits=NODES if index else limits)
                for index, command in enumerate(commands)
            )
            usual = {"rules": "classic", "games": 2, "seed": 1, "max_plies": 4, "timeout": PATIENCE}
            fixture = Fixture(Settings(engines=engines, **usual | settings), 1, *seats, opening)
            return arena.play(fixture).value

        yield play_game


def ending(game):
    return game.result, game.termination


def test_a_goal_wins_and_scores_are_kept(play):
    game = play(fake(), fake("--play", "careless"), max_plies=200)
    assert ending(game) == ("1-0", "goal")
    assert (game.plies[0].cp, game.plies[0].depth, game.plies[0].nodes) == (12, 1, 100)
    assert (game.plies[-1].cp, game.plies[-1].win) == (None, 1)


def test_repetition_and_the_move_cap_draw(play):
    shuffler = fake("--play", "shuffle")
    game = play(shuffler, shuffler, max_plies=200)
    assert (*ending(game), len(game.plies)) == ("1/2-1/2", "repetition", 4)
    game = play(shuffler, shuffler, max_plies=3)
    assert (*ending(game), len(game.plies)) == ("1/2-1/2", "move cap", 3)


def test_engines_may_set_up(play):
    game = play(fake("--dialect", "ugi"), "random", opening="startpos")
    assert [ply.move.isdigit() for ply in game.plies] == [True, True, False, False]


@pytest.mark.parametrize("flags", [["--sloppy"], ["--banner"], ["--flood-stderr", 2**20]])
def test_untidy_engines_finish_their_games(play, flags):
    assert ending(play(fake("--play", "first", *flags), STEADY)) == ("1/2-1/2", "move cap")


@pytest.mark.parametrize(
    ("fault", "termination", "reason"),
    [
        ("--crash-after", "crash", "exited with code 3 before bestmove: the fake engine crashes"),
        ("--illegal-after", "illegal move", "a1-a1 is illegal"),
        ("--stall-after", "hang", "no move within 0.200 s"),
    ],
)
def test_a_fault_forfeits_one_game(play, tmp_path, fault, termination, reason):
    pids = tmp_path / "pids"
    faulty = fake("--play", "first", fault, 0, "--once", tmp_path / "struck", "--pid-file", pids)
    game = play(faulty, "random", timeout=0.2 if termination == "hang" else PATIENCE)
    assert ending(game) == ("0-1", termination)
    assert reason in game.reason
    (tmp_path / "struck").touch()
    assert not play(faulty, "random").is_forfeit
    restarts = len(pids.read_text(encoding="ascii").split()) - 1
    assert restarts == (termination != "illegal move")


def test_north_forfeits_too(play):
    game = play(fake("--crash-after", 1), STEADY, seats=(1, 0))
    assert (*ending(game), len(game.plies)) == ("1-0", "crash", 3)


@pytest.mark.parametrize("limits", [Budget(tc=TimeControl(seconds=0.01)), Budget(movetime=0.01)])
def test_a_slow_engine_loses_on_time_unless_the_margin_covers_it(play, limits):
    slow = fake("--play", "first", "--think", 0.1)
    assert ending(play(slow, STEADY, limits=limits, margin=0.01)) == ("0-1", "time forfeit")
    game = play(slow, STEADY, limits=limits, margin=PATIENCE)
    assert game.termination == "move cap"
    assert game.plies[0].seconds >= 0.09


def test_loading_is_not_on_the_clock(play):
    loader = fake("--play", "first", "--load", 1.5)
    game = play(loader, "random", limits=Budget(movetime=1), max_plies=1)
    assert game.termination == "move cap"


def test_random_repeats_its_games_for_a_seed(play):
    games = [play("random", "random", seed=seed).plies for seed in (1, 1, 2)]
    first, again, other = ([ply.move for ply in plies] for plies in games)
    assert first == again != other


def test_an_engine_that_cannot_start_is_an_error_and_no_loss(play, tmp_path):
    error = play(STEADY, str(tmp_path / "deleted"))
    assert isinstance(error, MatchError)
    assert "engine 2: cannot start" in str(error)


def test_a_worker_with_another_build_plays_no_game():
    engines = tuple(Entrant(name=name, command=STEADY, id="Fake", digest="0") for name in "ab")
    settings = Settings(engines=engines, rules="classic", games=2, seed=1)
    with closing(Arena(startup_timeout=PATIENCE, keep_traffic=False)) as arena:
        reply = arena.play(Fixture(settings, 1, 0, 1, OPENINGS[0]))
    assert "a has changed, or is another build on" in str(reply.value)


def test_self_in_another_checkout_is_that_checkouts_engine(tmp_path):
    package = tmp_path / "gyges_engine" / "protocol"
    package.mkdir(parents=True)
    (package.parent / "__init__.py").touch()
    (package / "__main__.py").write_text("raise SystemExit('the other one')", encoding="utf-8")
    with closing(Arena(startup_timeout=PATIENCE, keep_traffic=False)) as arena:
        reply = arena.inspect((0, Entrant(name="old", command="self", folder=str(tmp_path))))
    assert "the other one" in str(reply.value)


def test_self_in_a_folder_that_is_no_checkout_is_refused(tmp_path):
    with closing(Arena(startup_timeout=PATIENCE, keep_traffic=False)) as arena:
        reply = arena.inspect((1, Entrant(name="old", command="self", folder=str(tmp_path))))
    assert str(reply.value).startswith("engine 2: the folder of self must be a checkout")


def test_a_folder_may_begin_with_a_tilde(tmp_path, monkeypatch):
    """No shell expands the one in `--set 2.folder=~/old`."""
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "old").mkdir()
    with closing(Arena(startup_timeout=PATIENCE, keep_traffic=False)) as arena:
        arena.inspect((0, Entrant(name="old", command=fake("--pid-file", "pid"), folder="~/old")))
    assert (tmp_path / "old" / "pid").exists()


@pytest.mark.parametrize(("most", "free", "restarts"), [(3, 90, 1), (4, 10, 1), (4, 90, 0)])
def test_the_engine_that_has_waited_longest_makes_room_if_it_must(
    play, tmp_path, monkeypatch, most, free, restarts
):
    monkeypatch.setattr(arena_module, "_ALWAYS_KEPT", 3)
    monkeypatch.setattr(arena_module, "_MOST_RUNNING", most)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=free, total=100))
    engines = [fake("--pid-file", tmp_path / str(index)) for index in range(4)]
    for seats in (0, 1), (0, 2), (0, 3), (0, 1):
        assert not play(*engines, seats=seats, max_plies=1).is_forfeit
    starts = [len((tmp_path / str(index)).read_bytes().split()) for index in range(4)]
    assert starts == [1, 1 + restarts, 1, 1]
