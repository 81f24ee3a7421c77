"""`gyges openings`"""

import json
import re
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer
from rich.console import Console

from gyges_engine import textfile
from gyges_engine.analysis import BookMove, book_moves
from gyges_engine.cli.heat_map import HeatMap, chance, name
from gyges_engine.cli.options import RulesOption
from gyges_engine.engine import Score
from gyges_engine.engine.book import DEFAULT_FILE, Book, Pair, Table
from gyges_engine.errors import FileError, GygesError
from gyges_engine.game import Position, Rules
from gyges_engine.game.board import SETUPS

REPLIES = 3

_ROW = "{:>4}  {:<6}  {:<6}  {:>6}  {:>6}  {}"
_MOST_ROWS = sum(setup <= setup[::-1] for setup in SETUPS)
_REPLY_ROW = "{:>4}  {:<6}  {:>6}  {:>6}"


def command(
    setup: Annotated[
        str | None,
        typer.Argument(metavar="SETUP", help="List North's best replies to this set-up of South."),
    ] = None,
    rules: RulesOption = "classic",
    top: Annotated[
        int, typer.Option(metavar="N", min=1, max=len(SETUPS), help="List the N best set-ups.")
    ] = 10,
    svg: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the heat map in this .svg file.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole book as JSON.")] = False,
    book: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Read this book, not the shipped one.")
    ] = None,
) -> None:
    """Show the set-up book: South's advantage, the best set-ups and replies, and a heat map.

    With SETUP, show the best replies to that one.
    Every score and chance is South's, as the engine's search estimates it.
    """
    rule_set, path = Rules.parse(rules), book or DEFAULT_FILE
    if svg is not None and svg.suffix.lower() != ".svg":  # A slip must not overwrite a book.
        raise FileError(f"the heat map's name must end in .svg: {svg}")
    if setup is not None and svg is not None:
        raise GygesError("--svg draws the whole book, so leave out SETUP")
    if setup is None and top > _MOST_ROWS:
        raise GygesError(f"--top is at most {_MOST_ROWS}, as mirror images share a row")
    loaded = Book.load(path)
    if rule_set not in loaded.tables:
        raise FileError(
            f"the book {path} has no table for {rule_set} rules: search the set-ups with"
            f" `gyges analyse startpos --rules {rule_set} --multipv 10`, and --moves for a reply"
        )
    if setup is not None:
        _print_replies(loaded, rule_set, setup, top, as_json)
        return
    table = loaded.tables[rule_set]
    title = f"Set-ups under {rule_set} rules, at {loaded.nodes:,} nodes a pair"
    if svg is not None:
        textfile.write_text(svg, HeatMap(table).svg(title))
    if as_json:
        print(json.dumps({"rules": rule_set.name, "nodes": loaded.nodes, **_as_object(table)}))
        return
    print(title)
    _print_list(table, top)
    if svg is None:
        _print_map(table)
    else:
        print(f"\nThe heat map is in {svg}")


def _print_replies(book: Book, rules: Rules, setup: str, top: int, as_json: bool) -> None:
    start = Position.parse("startpos", rules)
    move = start.parse_move(re.sub(r"[\s,]", "", setup))
    south = next(each for each in book_moves(start, book) if each.move == move)
    replies = book_moves(start.play(move), book)
    if as_json:
        header = {"rules": rules.name, "nodes": book.nodes, **_ranked(south)}
        print(json.dumps({**header, "replies": list(map(_ranked, replies))}))
        return
    print(f"Replies to {move} under {rules} rules, at {book.nodes:,} nodes a pair")
    print(f"\n{move} ranks {south.rank} of South's {south.of} set-ups. South's chance:")
    print(f"  {fmean(reply.south_chance for reply in replies):.1%} when North sets up at random")
    print(f"  {south.south_chance:.1%} ({Score(cp=south.cp)}) when North sets up best")
    print("\n" + _REPLY_ROW.format("rank", "reply", "score", "chance"))
    for reply in replies[:top]:
        score = str(Score(cp=reply.cp))
        print(_REPLY_ROW.format(reply.rank, str(reply.move), score, f"{reply.south_chance:.0%}"))


def _ranked(entry: BookMove) -> dict[str, object]:
    return {"setup": str(entry.move), "rank": entry.rank, **_worth(entry)}


def _average_chance(table: Table) -> float:
    return fmean(map(chance, table.scores))


def _print_list(table: Table, top: int) -> None:
    best = [pair for pair in table.setups() if pair.south <= pair.south[::-1]]
    print("\nSouth sets up first and moves first. South's chance:")
    print(f"  {_average_chance(table):.1%} when both set up at random")
    print(f"  {chance(best[0].cp):.1%} ({Score(cp=best[0].cp)}) when both set up best")
    print("\n" + _ROW.format("rank", "set-up", "mirror", "score", "chance", "best replies"))
    for rank, (south, _, cp) in enumerate(best[:top], start=1):
        mirror = "" if south == south[::-1] else name(south[::-1])
        replies = ", ".join(
            f"{name(reply.north)} {Score(cp=reply.cp)}" for reply in table.replies(south)[:REPLIES]
        )
        score = str(Score(cp=cp))
        print(_ROW.format(rank, name(south), mirror, score, f"{chance(cp):.0%}", replies))


def _print_map(table: Table) -> None:
    screen = Console(highlight=False)
    colour = (
        screen.color_system in ("256", "truecolor")
        and not screen.no_color
        and screen.encoding.startswith("utf")
    )
    print("\nSouth's set-ups go down and North's go across, each player's best first.\n")
    for line in HeatMap(table).lines(colour=colour, width=screen.width):
        if colour:
            screen.print(line, soft_wrap=True)
        else:
            print(line.plain)


def _as_object(table: Table) -> dict[str, object]:
    setups = table.setups()
    return {
        "advantage": {
            "random": round(_average_chance(table), 4),
            "best": round(chance(setups[0].cp), 4),
        },
        "setups": [
            {
                "setup": name(pair.south),
                **_worth(pair),
                "replies": [
                    {"setup": name(reply.north), **_worth(reply)}
                    for reply in table.replies(pair.south)[:REPLIES]
                ],
            }
            for pair in setups
        ],
        "order": list(map(name, SETUPS)),
        "matrix": [[table.cp(south, north) for north in SETUPS] for south in SETUPS],
    }


def _worth(pair: Pair | BookMove) -> dict[str, object]:
    return {"cp": pair.cp, "win_chance": round(chance(pair.cp), 4)}
