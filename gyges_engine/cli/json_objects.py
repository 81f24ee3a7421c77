"""The objects that several commands print under `--json`."""

from gyges_engine.book.proven_openings import ProvenOpening
from gyges_engine.game import Game, Position
from gyges_engine.game.lines import passes, repeats
from gyges_engine.game.score import ALWAYS_SHORTEST, Line, Score


def score_object(score: Score) -> dict[str, int | None]:
    return {"cp": score.cp} if score.win is None else {"win": score.win}


def line_object(line: Line, start: Game | Position | None = None) -> dict[str, object]:
    result: dict[str, object] = {"score": score_object(line.score), "pv": [*map(str, line.pv)]}
    if start is not None:
        result |= {"passes": passes(start, line.pv), "repeats": repeats(start, line.pv)}
    if line.score.win is not None:
        result["shortest"] = line.shortest or abs(line.score.win) <= ALWAYS_SHORTEST
    return result


def proven_object(opening: ProvenOpening | None) -> dict[str, object] | None:
    if opening is None:
        return None
    south, north = map(str, opening.setups)
    return {
        "south": south,
        "north": north,
        "winner": opening.winner.value,
        "plies": opening.plies,
        "move": opening.move and str(opening.move),
    }
