"""The stored games as a numbered table."""

from itertools import islice

from gyges_engine.store import Index, PlayedGame, Store, Stored
from gyges_engine.terminal.screen import say


def show_games(store: Store, count: int) -> list[str]:
    """Print the latest games, and return their keys in that order."""
    rows = Index(store.games, _row).newest(lambda error: say(error, "red"))
    keys = []
    for key, row in islice(rows, count):
        keys.append(key)
        say(f"{len(keys):>4}  {row}")
    if next(rows, None):
        say(f"There are older games: try `games {2 * count}`.")
    say("`open N` goes on with one of them." if keys else "No game is stored yet.")
    return keys


def _row(stored: Stored[PlayedGame]) -> str:
    game, record = stored.content, stored.content.record
    players = "two people"
    if game.engine_side:
        players = f"{game.engine_side.opponent}, skill {game.skill}"
    state = game.result_text() if game.is_over else "Unfinished."
    return (
        f"{stored.updated.astimezone():%Y-%m-%d %H:%M}  {players:<15}  {record.rules!s:<7}"
        f"  ply {len(record.moves):<3}  {state}"
    )
