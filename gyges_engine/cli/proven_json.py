"""A proven opening, as `gyges openings` and `gyges review` print it under `--json`."""

from gyges_engine.analysis import ProvenOpening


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
