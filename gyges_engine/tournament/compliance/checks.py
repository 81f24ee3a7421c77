"""The checks, in the order that they run. Each raises `Violation`, or returns a remark or None."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from gyges_engine.engine import Limit
from gyges_engine.game import Game, Rules
from gyges_engine.protocol.client.dialect import fields_of, number_after, pv_of
from gyges_engine.protocol.client.errors import EngineError
from gyges_engine.protocol.client.handshake import DialectName, checked_value
from gyges_engine.protocol.client.perft import ask_perft
from gyges_engine.tournament.compliance import queries
from gyges_engine.tournament.compliance.engine_under_test import (
    EngineUnderTest,
    NotOffered,
    Violation,
    has_move,
)
from gyges_engine.tournament.compliance.perft_check import move_list_fault
from gyges_engine.tournament.compliance.positions import (
    BLOCKED,
    OPENING,
    RULES_DIFFER,
    WINS_IN_ONE,
    developed,
    played,
    won,
)

_TWO_ROW_SETUP = "320100/001023"

_MOVETIME = 0.3
_MOVETIME_MARGIN = 0.1
_CLOCK = 3.0
_ENDLESS_WAIT = 0.3
_GAME_PLIES = 30
_NO_TIME = Limit(time=0), Limit(south_clock=0, north_clock=0), Limit(nodes=1)

_OPTION_TYPES = ("check", "spin", "combo", "button", "string")
_NUMERIC_FIELDS = ("depth", "ply", "seldepth", "multipv", "nodes", "nps", "hashfull", "time")
_SCORE = re.compile(r"\bscore (?:cp|mate) [-+]?[0-9]+(?: |$)")

_NATIVE: tuple[DialectName, ...] = ("uci", "ugi")


@dataclass(frozen=True)
class Check:
    name: str
    run: Callable[[EngineUnderTest], str | None]
    severity: Literal["fail", "warn"]
    """The status of a departure: "fail" if it would break a match or a GUI."""
    dialects: tuple[DialectName, ...] = (*_NATIVE, "helios")


def _handshake(engine: EngineUnderTest) -> str | None:
    engine.greet()
    return engine.handshake.name


def _name(engine: EngineUnderTest) -> None:
    if not engine.handshake.name:
        raise Violation("the handshake has no `id name` line")


def _options(engine: EngineUnderTest) -> str:
    options = engine.handshake.options.values()
    if not options:
        raise NotOffered("it has none")
    for option in options:
        if option.type not in _OPTION_TYPES:
            raise Violation(f"option {option.name!r} needs a type: {', '.join(_OPTION_TYPES)}")
        if option.type in ("check", "spin", "combo"):
            try:
                default = checked_value(option, option.default)
            except EngineError as error:
                raise Violation(f"the default of {error}") from None
            engine.synchronize(engine.dialect.set_option(option, default))
    engine.synchronize(*engine.rules_commands(engine.rules))
    return f"{len(options)} declared"


def _rules(engine: EngineUnderTest) -> str:
    offered = engine.handshake.rules
    if offered is None:
        raise NotOffered(f"it names none, so it is held to {engine.rules}; see --rules")
    if not offered:
        raise Violation("its Rules option offers none of classic, modern and helios")
    plays = ", ".join(dict.fromkeys(rules.base.name for rules in offered))
    options = [name for name in Rules.OPTIONS if any(name in rules.options for rules in offered)]
    with_options = f", with {' and '.join(options)}" if options else ""
    return f"it plays {plays}{with_options}, and is held to {engine.rules}"


def _new_game(engine: EngineUnderTest) -> None:
    engine.synchronize(*engine.dialect.new_game())


def _both_sides(engine: EngineUnderTest) -> None:
    for side in "sn":
        engine.move(engine.game(f"{OPENING} {side}"))


def _history(engine: EngineUnderTest) -> None:
    for plies in (1, 3):
        engine.move(developed(engine.rules, plies))


def _set_up(engine: EngineUnderTest) -> None:
    game = engine.game("startpos")
    for _ in range(3):
        if not game.outcome():  # Two-row set-ups can leave South no move.
            game.push(engine.move(game))
    if engine.rules.two_rows:  # Its own choices may all have been on the home row.
        engine.move(played("startpos", engine.rules, _TWO_ROW_SETUP))


def _whole_game(engine: EngineUnderTest) -> str:
    game = engine.game()
    while not game.outcome() and len(game.moves) < _GAME_PLIES:
        game.push(engine.move(game, Limit(time=0.01)))
    return f"{len(game.moves)} legal plies"


def _goal(engine: EngineUnderTest) -> None:
    for text in WINS_IN_ONE:
        game = engine.game(text)
        if not (move := engine.move(game)).is_goal:
            raise Violation(f"it played {move}, and could have scored, in {text}")


def _no_move(engine: EngineUnderTest) -> None:
    helios = engine.dialect_name == "helios"
    game, expected = (engine.game(BLOCKED), "null") if helios else (won(engine.rules)[0], "0000")
    if engine.search(game).move_word != expected:
        raise Violation(f"with no legal move, the answer is `bestmove {expected}`")


def _moves_within(*limits: Limit) -> Callable[[EngineUnderTest], None]:
    def check(engine: EngineUnderTest) -> None:
        for limit in limits:
            engine.move(engine.game(), limit)

    return check


def _movetime(engine: EngineUnderTest) -> str:
    elapsed = engine.search(engine.game(), Limit(time=_MOVETIME)).elapsed
    remark = f"it took {elapsed:.3f} s of {_MOVETIME} s"
    if elapsed > _MOVETIME + _MOVETIME_MARGIN:
        raise Violation(remark)
    return remark


def _clock(engine: EngineUnderTest) -> None:
    # The opponent has hours, so an engine that reads the wrong clock runs out.
    for side, south, north in (("s", _CLOCK, 9999), ("n", 9999, _CLOCK)):
        game = engine.game(f"{OPENING} {side}")
        answer = engine.search(game, Limit(south_clock=south, north_clock=north))
        engine.legal(answer.move_word, game.position)
        if answer.elapsed > _CLOCK:
            raise Violation(f"it took {answer.elapsed:.1f} s with {_CLOCK:g} s on its clock")


def _one_answer(engine: EngineUnderTest) -> None:
    engine.search(engine.game())
    if has_move(engine.synchronize()):
        raise Violation("one `go` got a second `bestmove`")


def _answer_form(engine: EngineUnderTest) -> None:
    game = engine.game()
    answer = engine.search(game)
    move = engine.legal(answer.move_word, game.position)
    if answer.move_word != str(move):
        raise Violation(f"other clients may not read {answer.move_word!r}: write {move}")
    match answer.words[2:]:
        case []:
            pass
        case ["ponder", reply] if engine.dialect_name == "uci":
            engine.legal(reply, game.position.play(move))
        case _:
            allowed = "only `ponder MOVE`" if engine.dialect_name == "uci" else "nothing"
            raise Violation(f"{allowed} may follow the move")


def _info(engine: EngineUnderTest) -> str:
    game = engine.game()
    lines = [fields_of(line) for line in engine.search(game).lines]
    reports = [words for words in lines if words[:1] == ["info"] and len(words) > 1]
    if not reports:
        raise NotOffered("it sends none, so its games will have no scores")
    for words in reports:
        for field in _NUMERIC_FIELDS:
            if field in words and number_after(words, field) is None:
                raise Violation(f"`{field}` is not followed by a number")
        native = engine.dialect_name in _NATIVE
        if native and "score" in words and not _SCORE.search(" ".join(words)):
            raise Violation("a score is `score cp N` or `score mate N`, with a whole number")
        position = game.position
        for word in pv_of(words):
            position = position.play(engine.legal(word, position, game.position))
    return f"{len(reports)} read"


def _stop(engine: EngineUnderTest) -> None:
    engine.begin_endless_search(_ENDLESS_WAIT)
    engine.legal(engine.stop().move_word, engine.game().position)


def _infinite(engine: EngineUnderTest) -> None:
    try:
        engine.begin_endless_search(_ENDLESS_WAIT)
    except NotOffered:
        raise Violation("`bestmove` came before `stop`") from None
    engine.stop()


def _ready_in_search(engine: EngineUnderTest) -> None:
    engine.begin_endless_search(_ENDLESS_WAIT)
    if has_move(engine.synchronize()):
        raise Violation("`isready` ended the search")
    engine.stop()


def _idle_stop(engine: EngineUnderTest) -> None:
    engine.synchronize()
    if has_move(engine.synchronize("stop")):
        raise Violation("with no search under way, `stop` gets no answer")
    engine.move(engine.game())


def _unknown_command(engine: EngineUnderTest) -> None:
    engine.synchronize("", "no such command")


def _crlf(engine: EngineUnderTest) -> None:
    engine.connection.send("isready\r")
    engine.read_until("readyok")


def _perft(engine: EngineUnderTest) -> str:
    rule_sets = engine.handshake.rules or (engine.rules,)
    counted = 0
    for rules in rule_sets:
        for text in (OPENING, BLOCKED, *WINS_IN_ONE, *RULES_DIFFER):
            game = Game(text, rules)
            engine.synchronize(*engine.rules_commands(rules), engine.dialect.position(game))
            try:
                rows = ask_perft(engine.connection, 1, engine.timeout).rows
            except EngineError as error:
                if counted:
                    raise
                engine.kill()
                raise NotOffered(str(error)) from None
            position = game.position
            if fault := move_list_fault(position, rows, dict.fromkeys(position.legal_moves(), 1)):
                raise Violation(f"{fault}, in {position} under {rules} rules")
            counted += 1
    engine.synchronize(*engine.rules_commands(engine.rules))
    return f"{counted} move lists agree"


def _quit(engine: EngineUnderTest) -> None:
    engine.connection.send("quit")
    _await_exit(engine)


def _end_of_input(engine: EngineUnderTest) -> None:
    engine.connection.close_input()
    _await_exit(engine)


def _await_exit(engine: EngineUnderTest) -> None:
    status = engine.connection.exit_status(engine.timeout)
    if status is None:
        raise Violation(f"it was still running after {engine.timeout:g} s")
    if status:
        raise Violation(f"it exited with code {status}")


START = (Check("handshake", _handshake, "fail"), Check("isready", EngineUnderTest.load, "fail"))
"""If one of these fails, nothing else can be checked."""

CHECKS = (
    Check("id name", _name, "warn"),
    Check("options", _options, "warn", _NATIVE),
    Check("rule sets", _rules, "fail"),
    Check("new game", _new_game, "fail", _NATIVE),
    Check("a move for each side", _both_sides, "fail"),
    Check("position with moves", _history, "fail", _NATIVE),
    Check("set-up phase", _set_up, "warn", _NATIVE),
    Check("a whole game", _whole_game, "fail"),
    Check("a win in one", _goal, "warn"),
    Check("no legal move", _no_move, "warn"),
    Check("depth limit", _moves_within(Limit(depth=1)), "fail"),
    Check("node limit", _moves_within(Limit(nodes=1000)), "fail"),
    Check("time limit", _movetime, "warn"),
    Check("clock", _clock, "fail", _NATIVE),
    Check("no time left", _moves_within(*_NO_TIME), "fail"),
    Check("one bestmove", _one_answer, "fail"),
    Check("form of bestmove", _answer_form, "warn", _NATIVE),
    Check("info lines", _info, "warn"),
    Check("stop", _stop, "fail"),
    Check("go infinite", _infinite, "warn", _NATIVE),
    Check("isready in a search", _ready_in_search, "warn"),
    Check("stop while idle", _idle_stop, "fail"),
    Check("unknown command", _unknown_command, "warn"),
    Check("CRLF", _crlf, "warn"),
    Check("query", queries.outcomes, "warn", ("ugi",)),
    Check("query termination", queries.termination, "warn", _NATIVE),
    Check("query fen", queries.fen, "warn", _NATIVE),
    Check("query moves", partial(queries.move_list, "moves"), "warn", _NATIVE),
    Check("query safemoves", partial(queries.move_list, "safemoves"), "warn", _NATIVE),
    Check("query threats", partial(queries.move_list, "threats"), "warn", _NATIVE),
    Check("query route", queries.route, "warn", _NATIVE),
    Check("query in a search", queries.in_a_search, "warn", _NATIVE),
    Check("go perft", _perft, "fail", _NATIVE),
    Check("quit", _quit, "warn"),
    Check("end of input", _end_of_input, "warn"),
)
