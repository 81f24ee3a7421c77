import re

import pytest

from gyges_engine import Engine, Position, Rules
from gyges_engine.engine.contempt import AGAINST_A_PERSON
from gyges_engine.records import read_records
from gyges_engine.store import Index, Store
from gyges_engine.terminal import texts

# North's c6xa6-e2 would leave South c1-goal.
RISKY = "301221/000000/000300/000000/000000/113232 n"
PUZZLE = Position.parse("000000/000000/310200/221110/003200/030300 s")
CARELESS_SETUP = "321123/000000"
TWO = ("--side", "both")


@pytest.fixture
def play(gyges, tmp_path, monkeypatch):
    monkeypatch.setenv("GYGES_GAMES_DIR", str(tmp_path / "games"))
    monkeypatch.chdir(tmp_path)

    def run(typed, *flags):
        typed = typed if isinstance(typed, bytes) else typed.replace(",", "\n").encode()
        return gyges("play", "--time", 0.01, *flags, stdin=typed)

    return run


def stored():
    """The latest first."""
    games = Index(Store.on_disk().games, lambda stored: stored.content.record)
    return [record for _, record in games.newest()]


def kept():
    return stored()[0]


def kept_moves():
    return list(map(str, kept().moves))


def test_the_engine_answers_and_a_game_resumes_with_its_settings(play):
    assert play("321123", "--side", "north", "--skill", 2, "--rules", "modern").status == 0
    before = kept_moves()
    assert (len(before), before[1]) == (3, "321123")
    out = play("history", "--resume").out
    assert out.startswith("You are North, against skill 2, under modern rules.")
    assert f"2.    {before[2]}" in out
    assert len(stored()) == 1


def test_undo_goes_back_to_the_persons_turn(play):
    out = play("undo,random,undo,123321").out
    assert "there is no move to undo" in out
    assert (kept_moves()[0], len(kept_moves())) == ("123321", 2)


def test_bad_input_changes_nothing(play):
    lines = [b"a1-a2", b"hnit", b"\xff\x1b[2J", b"skill 99", b"save", b"save a\0b", b"load none"]
    lines += [b"moves z9", b"moves a4", b"insist", b"random", b"undo it", b"save games"]
    lines += [b"games x", b"open 1"]
    run = play(b"\n".join([b"c1-c2", *lines, b"c6-c5"]), "standard", *TWO)
    assert (run.status, run.err, kept_moves()) == (0, "", ["c1-c2", "c6-c5"])
    assert "try `hint`" in run.out
    assert "\x1b" not in run.out


def test_a_careless_move_is_taken_back_unless_one_insists(play):
    out = play("c6xa6-e2,history,insist,c1-goal,c1-c2", RISKY, *TWO).out
    assert "c6xa6-e2 is taken back: South would win by c1 " in out
    assert "No move has been played." in out
    assert "the game is over: South wins (goal)." in out
    assert (kept_moves(), kept().result) == (["c6xa6-e2", "c1-goal"], "1-0")


def test_the_engine_may_be_spared_a_careless_move(play, tmp_path):
    (tmp_path / "game.pgn").write_text(f"{RISKY}\nc6xa6-e2", encoding="utf-8")
    out = play("spare", "--load", "game.pgn", "--skill", 0).out
    assert out.count("You can win by ") == 1
    (move,) = kept().moves
    assert move in Position.parse(RISKY).safe_moves()
    out = play("spare", "--load", "game.pgn", "--no-take-back").out
    assert "You can win" not in out
    assert "no careless move to take back" in out


@pytest.mark.parametrize(("flag", "result"), [("--take-back", "1-0"), ("--no-take-back", "*")])
def test_having_no_defence_ends_a_game_under_rule_7(play, flag, result):
    win = next(move for move in PUZZLE.safe_moves() if not PUZZLE.play(move).safe_moves())
    play(str(win), PUZZLE, flag, *TWO)
    assert kept().result == result


def test_a_hint_is_at_full_strength(play):
    out = play("hint", "000000/000000/000000/000000/200000/000001", "--skill", 0).out
    assert "Hint: a5-goal (win in 1)" in out


def test_a_resignation_may_be_withdrawn(play):
    play("c1-c2,resign", "standard", *TWO)
    assert (kept().result, kept().tags["Termination"]) == ("1-0", "resignation")
    play("undo", "--resume")
    assert (kept().result, kept_moves()) == ("*", ["c1-c2"])


def test_save_load_and_new_lose_no_game(play, tmp_path):
    (tmp_path / "a b.pgn").write_text("123321", encoding="utf-8")
    out = play('321123,save "a b.pgn",load a b.pgn,321123,save! a b.pgn,new,112233', *TWO).out
    assert "exists: `save!" in out
    assert list(map(str, next(read_records("a b.pgn")).moves)) == ["123321", "321123"]
    assert [str(game.moves[0]) for game in stored()] == ["112233", "123321", "321123"]


def test_a_listed_game_is_opened_and_continued(play):
    play("c1-c2", "standard", *TWO)
    play("a1-a4,resign", "standard", *TWO, "--rules", "modern")
    out = play("games 1,games,open 2,c6-c5", *TWO).out
    assert out.count("two people       modern   ply 1    South wins (resignation).") == 2
    assert out.count("There are older games") == 1
    assert (kept_moves(), len(stored())) == (["c1-c2", "c6-c5"], 2)
    play("c1-c2", "standard", *TWO)
    assert "--resume" not in play("games,open 2").out


@pytest.mark.parametrize(
    ("typed", "plies"), [("undo," * 4, [1]), ("undo," * 5, [5]), ("resign,undo,undo", [4, 5])]
)
def test_undo_erases_neither_a_finished_game_nor_more_than_two_turns(play, typed, plies):
    play(f"c1-c2,c6-c5,d1-d2,d6-d5,b1-b3,{typed}", "standard", *TWO)
    assert [len(game.moves) for game in stored()] == plies


@pytest.mark.parametrize(("change", "count"), [("changed", 2), ("deleted", 1)])
def test_what_is_changed_elsewhere_is_not_written_over(play, monkeypatch, change, count):
    def typed():
        yield "c1-c2"
        games = Store.on_disk().games
        (key,) = games.states()
        theirs = games.load(key)
        theirs.content.resign()
        games.save(key, theirs.content, "theirs", [theirs.revision])
        if change == "deleted":
            games.delete(key)
        yield from ("c6-c5", "quit")

    lines = typed()
    monkeypatch.setattr("builtins.input", lambda _: next(lines))
    assert f"was {change} elsewhere" in play("", "standard", *TWO).out
    assert sorted(len(game.moves) for game in stored()) == [1, 2][-count:]


def test_a_damaged_game_is_not_passed_over_when_resuming(play, tmp_path):
    play("c1-c2", "standard", *TWO)
    (tmp_path / "games" / "last.pgn").write_text("321123 321123 a1-a6", encoding="utf-8")
    assert "last.pgn cannot be read" in play("", "--resume").refusal()


def test_ctrl_c_keeps_the_game(play, monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(Engine, "analyse", interrupt)
    run = play("321123")
    assert (run.status, kept_moves()) == (130, ["321123"])
    assert "--resume" in run.out


def test_a_game_that_cannot_be_kept_is_printed(play, tmp_path):
    (tmp_path / "games").touch()
    out = play("321123,321123", *TWO).out
    assert out.count("could not be stored") == 1
    assert "1. 321123 321123 *" in out


def test_looking_around(play):
    out = play("moves a1,flip,?,rules,skill 7,quit,c1-c2", "standard").out
    manual = texts.help_text(Rules.CLASSIC), texts.rules_text(Rules.CLASSIC)
    for text in ["a1: a4 xb1 b3 c2", " f  e  d  c  b  a", *manual, "skill 7"]:
        assert text in out
    assert stored() == []


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--side", "east"], "unknown side"),
        (["--resume"], "no game to resume"),
        (["standard", "--resume"], "choose one"),
        (["--load", "none.pgn"], "cannot read"),
    ],
)
def test_refusals(play, flags, message):
    assert message in play("", *flags).refusal()


def test_analyse_and_fen(play):
    out = play("fen,analyse 2,analyse 0", str(PUZZLE), *TWO, "--time", 0.2).out
    assert f"> {PUZZLE}\n" in out
    _, best, second, refusal, *_ = out[out.index("Depth") :].splitlines()
    assert PUZZLE.play(best.strip().removeprefix("win in 3").split()[0]).safe_moves() == []
    assert second != best
    assert "takes a number of lines" in refusal


def test_two_rows(play):
    out = play(
        f"help,000000 321123,{CARELESS_SETUP},random", "--rules", "classic+two-rows", *TWO
    ).out
    assert "set up on two rows" in out
    assert f"{CARELESS_SETUP} is taken back: South would win" in out
    assert (kept_moves()[0], len(kept_moves())) == ("000000/321123", 2)


@pytest.mark.parametrize("rules", ["modern+no-replacement", "classic+no-replacement+two-rows"])
def test_the_engine_plays_under_the_options(play, rules):
    out = play("rules,random,hint,analyse,moves", "--side", "north", "--rules", rules).out
    assert "No piece is replaced." in out
    assert (str(kept().rules), len(kept().moves)) == (rules, 3)
    assert not re.search("x[a-f][1-6]", out)


def test_passes_are_marked_and_advice_says_when_it_only_repeats(play, monkeypatch):
    seeks_a_draw = property(fset=lambda engine, _: setattr(engine, "_contempt", -1000))
    monkeypatch.setattr(Engine, "contempt", seeks_a_draw)
    out = play("c1xd1-c1,c6xd6-c6,c1xd1-c1,history,hint,analyse 1", "standard", *TWO).out
    assert "South plays c1xd1-c1 (pass): " in out
    assert "1...  c6xd6-c6 (pass)" in out
    assert re.search(r"Hint: \S+ \(pass\) \(\+0.00\)", out)
    assert re.search(r"\+0.00  \S+ \(pass\) \(repetition\)\nThe best line only repeats", out)


def test_the_opponent_has_contempt_and_advice_has_none(play, monkeypatch):
    used, analyse = [], Engine.analyse

    def noting(engine, *arguments, **options):
        used.append((engine.skill, engine.contempt))
        return analyse(engine, *arguments, **options)

    monkeypatch.setattr(Engine, "analyse", noting)
    play("c1-c2,hint", "standard", "--skill", 9)
    assert used == [(9, AGAINST_A_PERSON), (20, 0)]
