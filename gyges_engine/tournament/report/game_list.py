"""Games as rows that unfold into their moves."""

from __future__ import annotations

from xml.etree.ElementTree import Element

from gyges_engine.game import Side
from gyges_engine.records.pgn_writer import move_number
from gyges_engine.tournament.config.settings import Settings
from gyges_engine.tournament.play.finished_game import FinishedGame
from gyges_engine.tournament.play.pgn_file import ply_comment
from gyges_engine.tournament.report.markup import tag

EXPLANATION = "After each move come its engine's score, depth and time. South is named first."


def game_row(game: FinishedGame, settings: Settings) -> Element:
    """Its text is PGN, so it can be pasted into any reader."""
    names, tags = settings.names, f'[Rules "{settings.rules}"] [FEN "{game.opening}"]'
    first = Side.NORTH if game.opening.endswith(" n") else Side.SOUTH
    moves = (
        f"{move_number(first, count)} {ply.move} {{{ply_comment(ply)}}}".removesuffix(" {}")
        for count, ply in enumerate(game.plies, 1)
    )
    heading = f"{game.number}. {names[game.south]} – {names[game.north]}: {game.result}"
    return tag(
        "details",
        tag("summary", f"{heading}, {game.termination}, {len(game.plies)} plies"),
        tag("p", tag("code", " ".join([tags, *moves, game.result]))),
        tag("p", game.reason, class_="note") if game.reason else None,
        class_="game",
    )
