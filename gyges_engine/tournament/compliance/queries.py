"""Checks of `query`: UGI's own three, and the questions about the rules, which are optional.

The right answers are those of this package's engine.
"""

from collections import Counter
from collections.abc import Iterator

from gyges_engine.errors import GygesError, quoted
from gyges_engine.game import GOAL, Game, Move, Position, parse_square, square_name
from gyges_engine.game.board import WIDTH
from gyges_engine.protocol.client.errors import EngineDied
from gyges_engine.protocol.server import queries as ours
from gyges_engine.tournament.compliance import positions
from gyges_engine.tournament.compliance.engine_under_test import (
    EngineUnderTest,
    NotOffered,
    Violation,
    has_move,
)

_EVASIONS = ("", "none", "false", "unknown", "error")
_ROUTES_ASKED = 12
"""About so many routes are asked for in each position."""
_LISTEN_SECONDS = 0.1


def outcomes(engine: EngineUnderTest) -> None:
    for game in _ongoing_and_over(engine):
        _expect(engine, game, "gameover", "result", *() if game.outcome() else ("p1turn",))


def termination(engine: EngineUnderTest) -> None:
    _require(engine, "termination")
    for game in *_ongoing_and_over(engine), engine.game(positions.BLOCKED):
        _expect(engine, game, "termination")


def fen(engine: EngineUnderTest) -> None:
    _require(engine, "fen")
    for game in positions.developed(engine.rules), *positions.won(engine.rules):
        _expect(engine, game, "fen")


def move_list(question: str, engine: EngineUnderTest) -> None:
    """`moves`, `safemoves` or `threats`, whose answers may come in any order."""
    _require(engine, question)
    for game in _in_play(engine):
        engine.connection.send(engine.dialect.position(game))
        listed, expected = _ask(engine, question), ours.QUERIES[question](game).split()
        if extra := Counter(listed) - Counter(expected):
            fault = f"has {quoted(min(extra))} too many"
        elif lacking := set(expected).difference(listed):
            fault = f"lacks {min(lacking)}"
        else:
            continue
        raise Violation(f"`query {question}` {fault}, in {game.position}")
    if question == "moves" and engine.rules.two_rows:
        _expect(engine, engine.game("startpos"), "moves")


def route(engine: EngineUnderTest) -> None:
    _require(engine, "route")
    for game in _in_play(engine):
        position = game.position
        legal = position.legal_moves()
        engine.connection.send(engine.dialect.position(game))
        for move in legal[:: len(legal) // _ROUTES_ASKED + 1] + [m for m in legal if m.is_goal]:
            legs = _ask(engine, f"route {move}")
            if not _is_route(position, move, legs):
                wrong, right = quoted(" ".join(legs)), ours.route(game, str(move))
                raise Violation(f"{wrong} is no route for {move}, as {right} is, in {position}")


def in_a_search(engine: EngineUnderTest) -> None:
    _require(engine, "moves")
    engine.begin_endless_search(_LISTEN_SECONDS)
    engine.connection.send("query moves")
    if has_move(engine.read_until("response") + engine.listen(_LISTEN_SECONDS)):
        raise Violation("`query` ended the search")
    engine.stop()


def _require(engine: EngineUnderTest, question: str) -> None:
    """Raise NotOffered if the engine ignores the question, crashes on it, or evades it."""
    # In this position no question has an empty answer, unless it asks how the game ended.
    game = engine.game(positions.THREATENED[1])
    if question == "termination":
        game = positions.won(engine.rules)[0]
    elif question == "route":
        question += f" {game.position.legal_moves()[0]}"
    try:
        answer = _responses(engine.synchronize(engine.dialect.position(game), f"query {question}"))
        answer = answer or _responses(engine.listen(_LISTEN_SECONDS))
    except EngineDied:  # The row for unknown commands reports that.
        answer = []
    if not answer or " ".join(answer[0][1:2]).lower() in _EVASIONS:
        raise NotOffered(f"it does not answer `query {question.split()[0]}`")


def _responses(lines: list[str]) -> list[list[str]]:
    return [words for words in map(str.split, lines) if words[0] == "response"]


def _ongoing_and_over(engine: EngineUnderTest) -> list[Game]:
    ongoing = (engine.game(f"{positions.OPENING} {side}") for side in "sn")
    return [*ongoing, *positions.won(engine.rules), positions.repeated(engine.rules)]


def _in_play(engine: EngineUnderTest) -> Iterator[Game]:
    yield positions.developed(engine.rules)
    for text in (positions.BLOCKED, *positions.WINS_IN_ONE, *positions.THREATENED):
        yield engine.game(text)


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


def _ask(engine: EngineUnderTest, question: str) -> list[str]:
    engine.connection.send(f"query {question}")
    return engine.read_until("response")[-1].split()[1:]


def _expect(engine: EngineUnderTest, game: Game, *questions: str) -> None:
    engine.connection.send(engine.dialect.position(game))
    for question in questions:
        response = ours.QUERIES[question](game)
        if _ask(engine, question) != response.split():
            state = game.outcome() or f"{game.position.turn} to move"
            raise Violation(f"`query {question}` should get `response {response}`: {state}")
