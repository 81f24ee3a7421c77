"""`gyges openings`"""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer
from rich.console import Console

from gyges_engine import textfile
from gyges_engine.book.book import Book, BookMove, default_path, grade
from gyges_engine.book.graph import mirrored
from gyges_engine.book.proven_openings import ProvenOpening, proven_openings
from gyges_engine.cli.heat_map import HeatMap
from gyges_engine.cli.json_objects import proven_object
from gyges_engine.cli.options import RulesOption
from gyges_engine.errors import FileError, GygesError
from gyges_engine.game import Game, Position, Rules
from gyges_engine.game.board import SETUPS
from gyges_engine.game.move import format_moves, split_moves

REPLIES = 3

_MOST_ROWS = sum(setup <= setup[::-1] for setup in SETUPS)
_SPACED_SETUP = re.compile(r"\s*(?:[0-9][\s,]*){6}")
_KEY = "Trap: how easily the opponent goes wrong next. Risk: how easily the mover does after that."


def command(
    line: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SETUP [MOVE...]",
            help="List the best moves after South's set-up, or after a longer line.",
            show_default=False,
        ),
    ] = None,
    rules: RulesOption = "classic",
    position: Annotated[
        str, typer.Option(metavar="TEXT", help="Begin the line here, not on the empty board.")
    ] = "startpos",
    top: Annotated[
        int, typer.Option(metavar="N", min=1, max=len(SETUPS), help="List the N best.")
    ] = 10,
    svg: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the heat map in this .svg file.")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print all that is listed as JSON.")
    ] = False,
    book: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Read this book, not the shipped one.")
    ] = None,
    proven: Annotated[
        bool, typer.Option("--proven", help="List only the pairs whose result is proven.")
    ] = False,
) -> None:
    """Show the opening book: the best set-ups and replies, and a heat map of all pairs.

    With SETUP, show the best replies to that one, and after both set-ups the best first moves.
    A tier is the engine's estimate, unless it is `won` or `lost`, which are proven.
    """
    game, path = Game(position, rules), book or default_path()
    for word in line or ():
        for move in (
            [re.sub(r"\D", "", word)] if _SPACED_SETUP.fullmatch(word) else split_moves([word])
        ):
            game.push(move, play_on=True)
    is_whole = not any(game.position.cells) and game.position.in_setup
    if proven:
        if not is_whole or svg is not None:
            raise GygesError("--proven lists every proven pair, so leave out SETUP and --svg")
        _print_proven(game.rules, as_json)
        return
    if svg is not None and svg.suffix.lower() != ".svg":  # A slip must not overwrite a book.
        raise FileError(f"the heat map's name must end in .svg: {svg}")
    textfile.refuse_to_overwrite(svg, path)
    if svg is not None and not is_whole:
        raise GygesError("--svg draws the whole book, so leave out SETUP")
    if svg is not None and game.rules.two_rows:
        raise GygesError("the heat map is of the home row, so leave out two-rows")
    if is_whole and top > _MOST_ROWS:
        raise GygesError(f"--top is at most {_MOST_ROWS}, as mirror images share a row")
    loaded = Book.load(path)
    if not (loaded.moves(game.position) or _last_move(loaded, game)):
        raise FileError(
            f"the book {path} does not reach this position under {game.rules} rules:"
            f" add it with {_growing(game)}"
        )
    if is_whole:
        _print_whole(loaded, game.position, top, svg, as_json)
    elif as_json:
        print(json.dumps(_line_object(loaded, game)))
    else:
        _print_line(loaded, game, top)


def _growing(game: Game) -> str:
    """The command that adds a line to the book."""
    start = f' "{game.start}"' if any(game.start.cells) else ""
    moves = f" --moves {format_moves(game.moves)}" if game.moves else ""
    return f"`gyges book FOLDER{start}{moves} --rules {game.rules}`"


def _print_whole(book: Book, start: Position, top: int, svg: Path | None, as_json: bool) -> None:
    rules, setups = start.rules, book.moves(start)
    replies = {each.move: book.moves(start.play(each.move)) for each in setups}
    has_all_pairs = not rules.two_rows and all(replies.values())
    if svg is not None and not has_all_pairs:
        raise FileError("the book lacks some pairs of the heat map: let `gyges book` end a pass")
    title = f"Set-ups under {rules} rules"
    at_random = _mean(each for row in replies.values() for each in row) if has_all_pairs else None
    if svg is not None:
        textfile.write_text(svg, HeatMap(replies).svg(title))
    if as_json:
        order = sorted(replies, key=str) if has_all_pairs else []
        best = round(setups[0].south_chance, 4)
        whole = {
            "rules": rules.name,
            "nodes": _least_nodes(each for row in replies.values() for each in row),
            "advantage": {"random": at_random and round(at_random, 4), "best": best},
            "setups": [
                {**_object(each), "replies": list(map(_object, replies[each.move][:REPLIES]))}
                for each in setups
            ],
            "order": list(map(str, order)),
            "matrix": [
                [each.cp for each in sorted(replies[south], key=lambda it: str(it.move))]
                for south in order
            ],
            "proven": _proven_objects(rules),
        }
        print(json.dumps(whole))
        return
    print(title)
    if count := len(_once(proven_openings(rules))):
        print(f"Proven pairs, mirror images once: {count}. --proven lists them.")
    both = "set up best" if has_all_pairs else "take the book's first choice"
    print(f"\nSouth sets up first and moves first. When both {both}, his game is {setups[0].tier}.")
    if at_random is None:
        print("Only the set-ups that have been studied are listed.")
    else:
        print(f"When both set up at random, his chance is {at_random:.0%}.")
    rows = [["rank", "set-up", "mirror", "for South", "nodes", "trap", "risk", "best replies"]]
    once = [each for each in setups if str(each.move) <= str(mirrored(each.move))]
    for rank, each in enumerate(once[:top], start=1):
        mirror = "" if mirrored(each.move) == each.move else mirrored(each.move)
        sound = format_moves(it.move for it in _trusted(replies[each.move])[:REPLIES])
        rows.append([*map(str, (rank, each.move, mirror)), *_verdict(each), sound])
    print("", *_table(rows), _KEY, sep="\n")
    if svg is not None:
        print(f"\nThe heat map is in {svg}")
    elif has_all_pairs:
        _print_map(HeatMap(replies))


def _trusted(listed: Sequence[BookMove]) -> list[BookMove]:
    """Those in the first one's tier that were checked nearly as deeply."""
    return [it for it in listed if it.tier == listed[0].tier and 16 * it.nodes >= listed[0].nodes]


def _print_map(heat_map: HeatMap) -> None:
    screen = Console(highlight=False)
    colour = (
        screen.color_system in ("256", "truecolor")
        and not screen.no_color
        and screen.encoding.startswith("utf")
    )
    print("\nSouth's set-ups go down and North's go across, each player's best first.\n")
    for line in heat_map.lines(colour=colour, width=screen.width):
        if colour:
            screen.print(line, soft_wrap=True)
        else:
            print(line.plain)


def _print_line(book: Book, game: Game, top: int) -> None:
    position, listed = game.position, book.moves(game.position)
    print(f"After {format_moves(game.moves) or position}, under {game.rules} rules")
    if last := _last_move(book, game):
        mover = position.turn.opponent
        print(f"{last.move} is {last.tier} for {mover}, and ranks {last.rank} of {last.of}.")
    if not listed:
        over = game.outcome()
        print(
            f"The game is over: {over}."
            if over
            else f"The book ends here. {_growing(game)} goes on."
        )
        return
    if position.in_setup and not game.rules.two_rows:
        print(f"When North sets up at random, South's chance is {_mean(listed):.0%}.")
    else:
        print("Only the moves that have been studied are listed.")
    name = "reply" if position.in_setup else "move"
    rows = [["rank", name, f"for {position.turn}", "nodes", "trap", "risk"]]
    for each in listed[:top]:
        is_pass = position.play(each.move).cells == position.cells
        rows.append([str(each.rank), f"{each.move}{' (pass)' * is_pass}", *_verdict(each)])
    print("", *_table(rows), _KEY, sep="\n")
    if proven := [each.proven for each in listed if each.proven]:
        print("", *(f"Proven: {each}." for each in proven), sep="\n")


def _line_object(book: Book, game: Game) -> dict[str, object]:
    listed, last = book.moves(game.position), _last_move(book, game)
    header = {"rules": game.rules.name, **(_object(last) if last else {})}
    return {**header, "nodes": _least_nodes(listed), "replies": list(map(_object, listed))}


def _last_move(book: Book, game: Game) -> BookMove | None:
    listed = book.moves(game.positions[-2]) if game.moves else []
    return next((each for each in listed if each.move == game.moves[-1]), None)


def _print_proven(rules: Rules, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"rules": rules.name, "proven": _proven_objects(rules)}))
    elif openings := _once(proven_openings(rules)):
        print(f"Proven under {rules} rules. Each result holds for the mirror image too.\n")
        rows = [[*map(str, (*it.setups, it.winner, it.plies, it.move or ""))] for it in openings]
        print(*_table([["South", "North", "winner", "within", "first move"], *rows]), sep="\n")
    else:
        print(f"No pair is proven under {rules} rules.")


def _once(openings: list[ProvenOpening]) -> list[ProvenOpening]:
    """Without the mirror images."""
    return [it for it in openings if (it.south, it.north) <= (it.south[::-1], it.north[::-1])]


def _proven_objects(rules: Rules) -> list[object]:
    return list(map(proven_object, proven_openings(rules)))


def _verdict(entry: BookMove) -> list[str]:
    nodes = "proof" if entry.score.win else f"{entry.nodes:,}"
    return [entry.tier, nodes, grade(entry.trap) or "-", grade(entry.risk) or "-"]


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    """The columns of numbers are set to the right."""
    pads = [str.rjust if title in ("rank", "nodes", "within") else str.ljust for title in rows[0]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    cells = (zip(pads, row, widths, strict=True) for row in rows)
    return ["  ".join(pad(text, width) for pad, text, width in row).rstrip() for row in cells]


def _mean(entries: Iterable[BookMove]) -> float:
    return fmean(entry.south_chance for entry in entries)


def _least_nodes(entries: Iterable[BookMove]) -> int:
    return min((entry.nodes for entry in entries if not entry.score.win), default=0)


def _object(entry: BookMove) -> dict[str, object]:
    return {
        "setup" if entry.move.setup else "move": str(entry.move),
        "rank": entry.rank,
        "cp": entry.cp,
        "win_chance": round(entry.south_chance, 4),
        "proven": proven_object(entry.proven),
        "tier": entry.tier,
        "checked": entry.nodes,
        "trap": entry.trap and round(entry.trap, 3),
        "risk": entry.risk and round(entry.risk, 3),
    }
