"""The checks, in the order that they run. Each raises `Violation`, or returns a remark or None."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from gyges_engine.engine import Limit
from gyges_engine.game import Game, Rules
from gyges_engine.protocol.client.dialect import fields_of, number_after, pv_of
from gyges_engine.protocol.client.errors import EngineError
from gyges_engine.protocol.client.handshake import DialectName, checked_value
from gyges_engine.protocol.client.perft import ask_perft
from gyges_engine.tournament.compliance import queries
from gyges_engine.tournament.compliance.perft_check import move_list_fault
from gyges_engine.tournament.compliance.positions import (
    BLOCKED,
    OPENING,
    RULES_DIFFER,
    WINS_IN_ONE,
    developed,
    won,
)
from gyges_engine.tournament.compliance.probe import NotOffered, Probe, Violation

_TWO_ROW_SETUP = "320100/001023"

_MOVETIME = 0.3
_MOVETIME_MARGIN = 0.1
_CLOCK = 3.0
_ENDLESS_WAIT = 0.3
_GAME_PLIES = 30

_OPTION_TYPES = ("check", "spin", "combo", "button", "string")
_NUMERIC_FIELDS = ("depth", "ply", "seldepth", "multipv", "nodes", "nps", "hashfull", "time")
_SCORE = re.compile(r"\bscore (?:cp|mate) [-+]?[0-9]+(?: |$)")

_NO_ENDLESS_SEARCH = "it does not search until `stop`"

_NATIVE: tuple[DialectName, ...] = ("uci", "ugi")


@dataclass(frozen=True)
class Check:
    name: str
    run: Callable[[Probe], str | None]
    required: bool
    """Whether a match or a GUI would break on a departure."""
    dialects: tuple[DialectName, ...] = (*_NATIVE, "helios")


def _handshake(probe: Probe) -> str | None:
    probe.greet()
    return probe.handshake.name


def _ready(probe: Probe) -> None:
    probe.load()


def _name(probe: Probe) -> None:
    if not probe.handshake.name:
        raise Violation("the handshake has no `id name` line")


def _options(probe: Probe) -> str:
    options = probe.handshake.options.values()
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
            probe.synchronize(probe.dialect.set_option(option, default))
    probe.synchronize(*probe.rules_commands(probe.rules))
    return f"{len(options)} declared"


def _rules(probe: Probe) -> str:
    offered = probe.handshake.rules
    if offered is None:
        raise NotOffered(f"it names none, so it is held to {probe.rules}; see --rules")
    if not offered:
        raise Violation("its Rules option offers none of classic, modern and helios")
    plays = ", ".join(dict.fromkeys(rules.base.name for rules in offered))
    options = [name for name in Rules.OPTIONS if any(name in rules.options for rules in offered)]
    with_options = f", with {' and '.join(options)}" if options else ""
    return f"it plays {plays}{with_options}, and is held to {probe.rules}"


def _new_game(probe: Probe) -> None:
    probe.synchronize(*probe.dialect.new_game())


def _both_sides(probe: Probe) -> None:
    for side in "sn":
        probe.move(probe.game(f"{OPENING} {side}"))


def _history(probe: Probe) -> None:
    for plies in (1, 3):
        probe.move(developed(probe.rules, plies))


def _set_up(probe: Probe) -> None:
    game = probe.game("startpos")
    for _ in range(3):
        if not game.outcome():  # Two-row set-ups can leave South no move.
            game.push(probe.move(game))
    if probe.rules.two_rows:  # Its own choices may all have been on the home row.
        probe.move(probe.game("startpos", _TWO_ROW_SETUP))


def _whole_game(probe: Probe) -> str:
    game = probe.game(OPENING)
    while not game.outcome() and len(game.moves) < _GAME_PLIES:
        game.push(probe.move(game, Limit(time=0.01)))
    return f"{len(game.moves)} legal plies"


def _goal(probe: Probe) -> None:
    for text in WINS_IN_ONE:
        game = probe.game(text)
        if not (move := probe.move(game)).is_goal:
            raise Violation(f"it played {move}, and could have scored, in {text}")


def _no_move(probe: Probe) -> None:
    helios = probe.dialect_name == "helios"
    game, expected = (probe.game(BLOCKED), "null") if helios else (won(probe.rules)[0], "0000")
    if probe.search(game).move_word != expected:
        raise Violation(f"with no legal move, the answer is `bestmove {expected}`")


def _depth(probe: Probe) -> None:
    probe.move(probe.game(OPENING), Limit(depth=1))


def _nodes(probe: Probe) -> None:
    probe.move(probe.game(OPENING), Limit(nodes=1000))


def _movetime(probe: Probe) -> str:
    elapsed = probe.search(probe.game(OPENING), Limit(time=_MOVETIME)).elapsed
    remark = f"it took {elapsed:.3f} s of {_MOVETIME} s"
    if elapsed > _MOVETIME + _MOVETIME_MARGIN:
        raise Violation(remark)
    return remark


def _clock(probe: Probe) -> None:
    # The opponent has hours, so an engine that reads the wrong clock runs out.
    for side, south, north in (("s", _CLOCK, 9999), ("n", 9999, _CLOCK)):
        game = probe.game(f"{OPENING} {side}")
        answer = probe.search(game, Limit(south_clock=south, north_clock=north))
        probe.legal(answer.move_word, game.position)
        if answer.elapsed > _CLOCK:
            raise Violation(f"it took {answer.elapsed:.1f} s with {_CLOCK:g} s on its clock")


def _no_time(probe: Probe) -> None:
    for limit in (Limit(time=0), Limit(south_clock=0, north_clock=0), Limit(nodes=1)):
        probe.move(probe.game(OPENING), limit)


def _one_answer(probe: Probe) -> None:
    probe.search(probe.game(OPENING))
    if _has_move(probe.synchronize()):
        raise Violation("one `go` got a second `bestmove`")


def _answer_form(probe: Probe) -> None:
    game = probe.game(OPENING)
    answer = probe.search(game)
    move = probe.legal(answer.move_word, game.position)
    if answer.move_word != str(move):
        raise Violation(f"other clients may not read {answer.move_word!r}: write {move}")
    match answer.words[2:]:
        case []:
            pass
        case ["ponder", reply] if probe.dialect_name == "uci":
            probe.legal(reply, game.position.play(move))
        case _:
            allowed = "only `ponder MOVE`" if probe.dialect_name == "uci" else "nothing"
            raise Violation(f"{allowed} may follow the move")


def _info(probe: Probe) -> str:
    game = probe.game(OPENING)
    lines = [fields_of(line) for line in probe.search(game).lines]
    reports = [words for words in lines if words[:1] == ["info"] and len(words) > 1]
    if not reports:
        raise NotOffered("it sends none, so its games will have no scores")
    for words in reports:
        for field in _NUMERIC_FIELDS:
            if field in words and number_after(words, field) is None:
                raise Violation(f"`{field}` is not followed by a number")
        native = probe.dialect_name in _NATIVE
        if native and "score" in words and not _SCORE.search(" ".join(words)):
            raise Violation("a score is `score cp N` or `score mate N`, with a whole number")
        position = game.position
        for word in pv_of(words):
            position = position.play(probe.legal(word, position, game.position))
    return f"{len(reports)} read"


def _stop(probe: Probe) -> None:
    game, said = _think_on(probe)
    if _has_move(said):
        raise NotOffered(_NO_ENDLESS_SEARCH)
    probe.legal(probe.stop().move_word, game.position)


def _infinite(probe: Probe) -> None:
    if _has_move(_think_on(probe)[1]):
        raise Violation("`bestmove` came before `stop`")
    probe.stop()


def _ready_in_search(probe: Probe) -> None:
    if _has_move(_think_on(probe)[1]):
        raise NotOffered(_NO_ENDLESS_SEARCH)
    if _has_move(probe.synchronize()):
        raise Violation("`isready` ended the search")
    probe.stop()


def _idle_stop(probe: Probe) -> None:
    probe.synchronize()
    if _has_move(probe.synchronize("stop")):
        raise Violation("with no search under way, `stop` gets no answer")
    probe.move(probe.game(OPENING))


def _unknown_command(probe: Probe) -> None:
    probe.synchronize("", "no such command")


def _crlf(probe: Probe) -> None:
    probe.connection.send("isready\r")
    probe.read_until("readyok")


def _perft(probe: Probe) -> str:
    rule_sets = probe.handshake.rules or (probe.rules,)
    counted = 0
    for rules in rule_sets:
        for text in (OPENING, BLOCKED, *WINS_IN_ONE, *RULES_DIFFER):
            game = Game(text, rules)
            probe.synchronize(*probe.rules_commands(rules), probe.dialect.position(game))
            try:
                rows = ask_perft(probe.connection, 1, probe.timeout)
            except EngineError as error:
                if counted:
                    raise
                probe.kill()
                raise NotOffered(str(error)) from None
            position = game.position
            if fault := move_list_fault(position, rows, dict.fromkeys(position.legal_moves(), 1)):
                raise Violation(f"{fault}, in {position} under {rules} rules")
            counted += 1
    probe.synchronize(*probe.rules_commands(probe.rules))
    return f"{counted} move lists agree"


def _quit(probe: Probe) -> None:
    probe.connection.send("quit")
    _await_exit(probe)


def _end_of_input(probe: Probe) -> None:
    probe.connection.close_input()
    _await_exit(probe)


def _await_exit(probe: Probe) -> None:
    status = probe.connection.exit_status(probe.timeout)
    if status is None:
        raise Violation(f"it was still running after {probe.timeout:g} s")
    if status:
        raise Violation(f"it exited with code {status}")


def _has_move(lines: list[str]) -> bool:
    return any(line.split()[0] == "bestmove" for line in lines)


def _think_on(probe: Probe) -> tuple[Game, list[str]]:
    """Start a search with no end, and return what is said in its first moments."""
    game = probe.game(OPENING)
    probe.synchronize()
    probe.begin(game, Limit())
    return game, probe.listen(_ENDLESS_WAIT)


START = (Check("handshake", _handshake, True), Check("isready", _ready, True))
"""If one of these fails, nothing else can be checked."""

CHECKS = (
    Check("id name", _name, False),
    Check("options", _options, False, _NATIVE),
    Check("rule sets", _rules, True),
    Check("new game", _new_game, True, _NATIVE),
    Check("a move for each side", _both_sides, True),
    Check("position with moves", _history, True, _NATIVE),
    Check("set-up phase", _set_up, False, _NATIVE),
    Check("a whole game", _whole_game, True),
    Check("a win in one", _goal, False),
    Check("no legal move", _no_move, False),
    Check("depth limit", _depth, True),
    Check("node limit", _nodes, True),
    Check("time limit", _movetime, False),
    Check("clock", _clock, True, _NATIVE),
    Check("no time left", _no_time, True),
    Check("one bestmove", _one_answer, True),
    Check("form of bestmove", _answer_form, False, _NATIVE),
    Check("info lines", _info, False),
    Check("stop", _stop, True),
    Check("go infinite", _infinite, False, _NATIVE),
    Check("isready in a search", _ready_in_search, False),
    Check("stop while idle", _idle_stop, True),
    Check("unknown command", _unknown_command, False),
    Check("CRLF", _crlf, False),
    Check("query", queries.outcomes, False, ("ugi",)),
    Check("query termination", queries.termination, False, _NATIVE),
    Check("query fen", queries.fen, False, _NATIVE),
    Check("query moves", queries.moves, False, _NATIVE),
    Check("query safemoves", queries.safe_moves, False, _NATIVE),
    Check("query threats", queries.threats, False, _NATIVE),
    Check("query route", queries.route, False, _NATIVE),
    Check("query in a search", queries.in_a_search, False, _NATIVE),
    Check("go perft", _perft, True, _NATIVE),
    Check("quit", _quit, False),
    Check("end of input", _end_of_input, False),
)
