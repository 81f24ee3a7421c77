"""Checks of `query`: UGI's own three, and the questions about the rules, which are optional."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator

from gyges_engine.engine import Limit
from gyges_engine.errors import GygesError, quoted
from gyges_engine.game import GOAL, Game, Move, Position, parse_square, square_name
from gyges_engine.game.board import WIDTH
from gyges_engine.protocol.client.errors import EngineDied
from gyges_engine.tournament.compliance import positions
from gyges_engine.tournament.compliance.probe import NotOffered, Probe, Violation

_NONE = ["none"]
_EVASIONS = ("", "none", "false", "unknown", "error")
_ROUTES_ASKED = 12
"""For each position."""
_LISTEN_SECONDS = 0.1


def outcomes(probe: Probe) -> None:
    opening = positions.OPENING
    _expect(probe, probe.game(f"{opening} s"), p1turn="true", gameover="false", result="none")
    _expect(probe, probe.game(f"{opening} n"), p1turn="false")
    for game, result in zip(positions.won(probe.rules), ("p1win", "p2win"), strict=True):
        _expect(probe, game, gameover="true", result=result)
    _expect(probe, positions.repeated(probe.rules), gameover="true", result="draw")


def termination(probe: Probe) -> None:
    _require(probe, "termination")
    rules = probe.rules
    games = probe.game(positions.BLOCKED), *positions.won(rules), positions.repeated(rules)
    for game in probe.game(positions.OPENING), *games:
        outcome = game.outcome()
        word = "none" if outcome is None else outcome.termination.value.replace(" ", "")
        _expect(probe, game, termination=word)


def fen(probe: Probe) -> None:
    _require(probe, "fen")
    for game in positions.developed(probe.rules), *positions.won(probe.rules):
        _expect(probe, game, fen=str(game.position))


def moves(probe: Probe) -> None:
    _check_lists(probe, "moves", Position.legal_moves)
    if probe.rules.two_rows:
        _expect(probe, probe.game("startpos"), moves="setup")


def safe_moves(probe: Probe) -> None:
    _check_lists(probe, "safemoves", Position.safe_moves)


def threats(probe: Probe) -> None:
    def goal_moves(position: Position) -> list[Move]:
        passed = Position(position.cells, position.turn.opponent, position.rules)
        return [move for move in passed.legal_moves() if move.is_goal]

    _check_lists(probe, "threats", goal_moves)


def route(probe: Probe) -> None:
    _require(probe, "route")
    for game in _in_play(probe):
        position = game.position
        legal = position.legal_moves()
        probe.connection.send(probe.dialect.position(game))
        for move in legal[:: len(legal) // _ROUTES_ASKED + 1] + [m for m in legal if m.is_goal]:
            legs = _ask(probe, f"route {move}")
            if not _is_route(position, move, legs):
                ours = " ".join("-".join(map(square_name, leg)) for leg in position.route(move))
                raise Violation(
                    f"{quoted(' '.join(legs))} is no route for {move}, as {ours} is, in {position}"
                )


def in_a_search(probe: Probe) -> None:
    _require(probe, "moves")
    probe.begin(probe.game(positions.OPENING), Limit())
    if any(line.startswith("bestmove") for line in probe.listen(_LISTEN_SECONDS)):
        raise NotOffered("it does not search until `stop`")
    probe.connection.send("query moves")
    said = probe.read_until("response") + probe.listen(_LISTEN_SECONDS)
    if any(line.startswith("bestmove") for line in said):
        raise Violation("`query` ended the search")
    probe.stop()


def _require(probe: Probe, question: str) -> None:
    """An engine lacks a question if it ignores it, dies of it, or gives an empty answer."""
    # In this position no question has an empty answer, unless it asks how the game ended.
    game = probe.game(positions.THREATENED[1])
    if question == "termination":
        game = positions.won(probe.rules)[0]
    elif question == "route":
        question += f" {game.position.legal_moves()[0]}"
    try:
        answer = _responses(probe.synchronize(probe.dialect.position(game), f"query {question}"))
        answer = answer or _responses(probe.listen(_LISTEN_SECONDS))
    except EngineDied:  # The row for unknown commands reports that.
        answer = []
    if not answer or " ".join(answer[0][1:2]).lower() in _EVASIONS:
        raise NotOffered(f"it does not answer `query {question.split()[0]}`")


def _responses(lines: list[str]) -> list[list[str]]:
    return [words for words in map(str.split, lines) if words[0] == "response"]


def _in_play(probe: Probe) -> Iterator[Game]:
    yield positions.developed(probe.rules)
    for text in (positions.BLOCKED, *positions.WINS_IN_ONE, *positions.THREATENED):
        yield probe.game(text)


def _check_lists(probe: Probe, question: str, wanted: Callable[[Position], list[Move]]) -> None:
    _require(probe, question)
    for game in _in_play(probe):
        probe.connection.send(probe.dialect.position(game))
        listed = _ask(probe, question)
        expected = list(map(str, wanted(game.position))) or _NONE
        if extra := Counter(listed) - Counter(expected):
            fault = f"has {quoted(min(extra))} too many"
        elif lacking := set(expected).difference(listed):
            fault = f"lacks {min(lacking)}"
        else:
            continue
        raise Violation(f"`query {question}` {fault}, in {game.position}")


def _is_route(position: Position, move: Move, words: list[str]) -> bool:
    """Whether the legs are whole, step over empty squares, and make bounces that are legal."""
    try:
        legs = [list(map(parse_square, word.split("-"))) for word in words]
        position.route(_spelt_out(move, [leg[-1] for leg in legs]))
    except GygesError:
        return False
    here = move.start
    for leg in legs:
        if len(leg) != position.cells[here]:
            return False
        if any(s == GOAL or (position.cells[s] and s != move.start) for s in leg[:-1]):
            return False
        for there in leg:
            (row, file), (next_row, next_file) = divmod(here, WIDTH), divmod(there, WIDTH)
            if there != GOAL and abs(row - next_row) + abs(file - next_file) != 1:
                return False
            here = there
    return here == move.landing


def _spelt_out(move: Move, landings: list[int]) -> str:
    """The move, with its bounces written in."""
    *bounces, _ = landings or [move.landing]
    start = square_name(move.start)
    return "-".join([start, *map(square_name, bounces)]) + str(move).removeprefix(start)


def _ask(probe: Probe, question: str) -> list[str]:
    probe.connection.send(f"query {question}")
    return probe.read_until("response")[-1].split()[1:]


def _expect(probe: Probe, game: Game, **responses: str) -> None:
    probe.connection.send(probe.dialect.position(game))
    for question, response in responses.items():
        if _ask(probe, question) != response.split():
            state = game.outcome() or f"{game.position.turn} to move"
            raise Violation(f"`query {question}` should get `response {response}`: {state}")
