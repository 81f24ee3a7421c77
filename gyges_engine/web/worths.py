"""What each move of the piece in hand is worth.

Each board that the piece can leave has a search of its own, so this works with any engine.
"""

from dataclasses import dataclass
from time import perf_counter

from gyges_engine.engine import Limit, Score
from gyges_engine.engine.steps import Pausing
from gyges_engine.game import Game, Move, Position
from gyges_engine.game.position import advance
from gyges_engine.limits import MAX_DEPTH
from gyges_engine.web.engines import AnyEngine, Request
from gyges_engine.web.limits import MAX_SEARCH_SECONDS
from gyges_engine.web.schema import GameFields, Json, Square
from gyges_engine.web.searches import game_in_play, think
from gyges_engine.web.verdicts import write_score

_CARELESS = Score(win=-2)
_FAR_BEHIND, _PLIES_FEWER = 0.3, 3
"""A move that trails the best by so much of the chance is searched so many plies less deeply."""
_FIRST_SECONDS = 0.02
"""The time of a search doubles with its depth. It is the limit for an engine that ignores depth."""
_REPORT_SECONDS = 0.25


class PieceInHand(GameFields):
    piece: Square


@dataclass
class _Worth:
    move: Move
    """One of the moves that lead to this board."""
    score: Score | None = None
    """For the player who holds the piece."""
    is_final: bool = False
    depth: int = 0

    @property
    def merit(self) -> tuple[float, int]:
        """A higher chance is better, and then a quicker win or a slower loss."""
        return (self.score.win_chance, -(self.score.win or 0)) if self.score else (0.5, 0)


def worths(engine: AnyEngine, question: PieceInHand, request: Request) -> Pausing[Json]:
    """Report first what the rules decide, and then ever deeper searches of the rest."""
    game = game_in_play(question)
    position, began = game.position, perf_counter()
    legal = () if position.in_setup else position.legal_moves()
    boards: dict[Position, _Worth] = {}
    by_move = {
        move: boards.setdefault(advance(position, move), _Worth(move))
        for move in legal
        if move.start == question.piece
    }
    for worth in boards.values():
        _apply_the_rules(game, worth)
    reported, whole_depth = perf_counter(), 0
    request.report(_written(position, by_move, whole_depth))
    for depth in range(1, MAX_DEPTH):
        ranked = sorted(boards.values(), key=lambda worth: worth.merit, reverse=True)
        for worth in (undecided := [worth for worth in ranked if not worth.is_final]):
            trails = worth.merit[0] < ranked[0].merit[0] - _FAR_BEHIND
            if (left := began + MAX_SEARCH_SECONDS - perf_counter()) <= 0:
                return _written(position, by_move, whole_depth)
            if (wanted := depth - _PLIES_FEWER * trails) > worth.depth or not worth.score:
                limit = Limit(depth=max(wanted, 1), time=min(_FIRST_SECONDS * 2**depth, left))
                yield from _search(engine, game, worth, limit)
            if perf_counter() > reported + _REPORT_SECONDS:
                reported = perf_counter()
                request.report(_written(position, by_move, whole_depth))
        if not undecided:
            break
        whole_depth = depth + 1  # The move itself is a ply too.
    return _written(position, by_move, whole_depth)


def _apply_the_rules(game: Game, worth: _Worth) -> None:
    """A third repetition ends the game even if the move is careless."""
    game.push(worth.move, play_on=True)
    if outcome := game.outcome():
        worth.score = Score(win=1) if outcome.winner else Score(cp=0)
    elif game.position.goal_moves():
        worth.score = _CARELESS
    worth.is_final = worth.score is not None
    game.pop()


def _search(engine: AnyEngine, game: Game, worth: _Worth, limit: Limit) -> Pausing[None]:
    after = game.copy()
    after.push(worth.move, play_on=True)
    _, reply = yield from think(engine, after, limit, prove=True)
    worth.score, worth.depth = reply and _a_ply_sooner(reply), limit.depth or 0
    worth.is_final = reply is None or reply.cp is None  # Another engine may give no scores.


def _a_ply_sooner(reply: Score) -> Score:
    if reply.win is None:
        return Score(cp=-(reply.cp or 0))
    return Score(win=-reply.win - 1 if reply.win > 0 else 1 - reply.win)


def _written(position: Position, by_move: dict[Move, _Worth], depth: int) -> Json:
    """By start and landing, as routes are named. A landing on a piece is worth its best drop."""

    def write(worth: _Worth) -> Json:
        score = worth.score
        return {
            "score": score and write_score(score, position.turn),
            "isCareless": score == _CARELESS,
            "isDraw": worth.is_final and score == Score(cp=0),
            "isPass": advance(position, worth.move).cells == position.cells,
        }

    landings: dict[str, Json] = {}
    for move, worth in sorted(by_move.items(), key=lambda item: item[1].merit, reverse=True):
        written = write(worth)
        stem = landings.setdefault(str(Move(move.start, move.landing)), {**written, "drops": {}})
        if move.drop is not None:
            stem["drops"][move.drop] = written
    return {"landings": landings, "depth": depth}
