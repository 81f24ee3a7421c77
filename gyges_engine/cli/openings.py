"""`gyges openings`"""

import json
import re
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer
from rich.console import Console

from gyges_engine import textfile
from gyges_engine.analysis import BookMove, ProvenOpening, book_moves, proven_openings
from gyges_engine.book.setup_book import DEFAULT_FILE, Book, Pair, Ranking
from gyges_engine.cli.heat_map import HeatMap, name
from gyges_engine.cli.json_objects import proven_object
from gyges_engine.cli.options import RulesOption
from gyges_engine.engine import Score
from gyges_engine.errors import FileError, GygesError
from gyges_engine.game import Position, Rules, Side
from gyges_engine.game.board import SETUPS

REPLIES = 3

_ROW = "{:>4}  {:<6}  {:<6}  {:>6}  {:>6}  {}"
_MOST_ROWS = sum(setup <= setup[::-1] for setup in SETUPS)
_REPLY_ROW = "{:>4}  {:<6}  {:>6}  {:>6}"
_PROVEN_ROW = "{:<6}  {:<6}  {:<6}  {:>6}  {}"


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
    proven: Annotated[
        bool, typer.Option("--proven", help="List only the pairs whose result is proven.")
    ] = False,
) -> None:
    """Show the set-up book: South's advantage, the best set-ups and replies, and a heat map.

    With SETUP, show the best replies to that one.
    Every score and chance is South's, as the engine's search estimates it, unless it is proven.
    """
    rule_set, path = Rules.parse(rules), book or DEFAULT_FILE
    if proven:
        if setup is not None or svg is not None:
            raise GygesError("--proven lists every proven pair, so leave out SETUP and --svg")
        _print_proven(rule_set, as_json)
        return
    if svg is not None and svg.suffix.lower() != ".svg":  # A slip must not overwrite a book.
        raise FileError(f"the heat map's name must end in .svg: {svg}")
    textfile.refuse_to_overwrite(svg, book)
    if setup is not None and svg is not None:
        raise GygesError("--svg draws the whole book, so leave out SETUP")
    if setup is None and top > _MOST_ROWS:
        raise GygesError(f"--top is at most {_MOST_ROWS}, as mirror images share a row")
    loaded = Book.load(path)
    if (ranking := loaded.ranking(rule_set)) is None:
        raise FileError(
            f"the book {path} has no table for {rule_set} rules: search the set-ups with"
            f" `gyges analyse startpos --rules {rule_set} --multipv 10`, and --moves for a reply"
        )
    if setup is not None:
        _print_replies(loaded, rule_set, setup, top, as_json)
        return
    title = f"Set-ups under {rule_set} rules, at {loaded.nodes:,} nodes a pair"
    if svg is not None:
        textfile.write_text(svg, HeatMap(ranking).svg(title))
    if as_json:
        header = {"rules": rule_set.name, "nodes": loaded.nodes}
        print(json.dumps({**header, **_as_object(ranking), "proven": _proven_objects(rule_set)}))
        return
    print(title)
    if count := len(_once(proven_openings(rule_set))):
        print(f"Proven pairs, mirror images once: {count}. --proven lists them.")
    _print_list(ranking, top)
    if svg is None:
        _print_map(ranking)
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
    print(f"  {south.south_chance:.1%} ({_score(south)}) when North sets up best")
    print("\n" + _REPLY_ROW.format("rank", "reply", "score", "chance"))
    for reply in replies[:top]:
        chance = f"{reply.south_chance:.0%}"
        print(_REPLY_ROW.format(reply.rank, str(reply.move), _score(reply), chance))
    if proven := [reply.proven for reply in replies if reply.proven]:
        print("", *(f"Proven: {each}." for each in proven), sep="\n")


def _print_proven(rules: Rules, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"rules": rules.name, "proven": _proven_objects(rules)}))
    elif openings := _once(proven_openings(rules)):
        print(f"Proven under {rules} rules. Each result holds for the mirror image too.\n")
        print(_PROVEN_ROW.format("South", "North", "winner", "within", "first move"))
        for each in openings:
            fields = *each.setups, each.winner, each.plies, each.move or ""
            print(_PROVEN_ROW.format(*map(str, fields)).rstrip())
    else:
        print(f"No pair is proven under {rules} rules.")


def _once(openings: list[ProvenOpening]) -> list[ProvenOpening]:
    """Without the mirror images."""
    return [it for it in openings if (it.south, it.north) <= (it.south[::-1], it.north[::-1])]


def _proven_objects(rules: Rules) -> list[object]:
    return list(map(proven_object, proven_openings(rules)))


def _score(entry: Pair | BookMove) -> str:
    if entry.proven:
        return "won" if entry.proven.winner is Side.SOUTH else "lost"
    return str(Score(cp=entry.cp))


def _ranked(entry: BookMove) -> dict[str, object]:
    return {"setup": str(entry.move), "rank": entry.rank, **_worth(entry)}


def _average_chance(ranking: Ranking) -> float:
    return fmean(pair.south_chance for pair in ranking.pairs())


def _print_list(ranking: Ranking, top: int) -> None:
    best = [pair for pair in ranking.setups() if pair.south <= pair.south[::-1]]
    print("\nSouth sets up first and moves first. South's chance:")
    print(f"  {_average_chance(ranking):.1%} when both set up at random")
    print(f"  {best[0].south_chance:.1%} ({_score(best[0])}) when both set up best")
    print("\n" + _ROW.format("rank", "set-up", "mirror", "score", "chance", "best replies"))
    for rank, pair in enumerate(best[:top], start=1):
        south, chance = pair.south, f"{pair.south_chance:.0%}"
        mirror = "" if south == south[::-1] else name(south[::-1])
        replies = ", ".join(
            f"{name(reply.north)} {_score(reply)}" for reply in ranking.replies(south)[:REPLIES]
        )
        print(_ROW.format(rank, name(south), mirror, _score(pair), chance, replies))


def _print_map(ranking: Ranking) -> None:
    screen = Console(highlight=False)
    colour = (
        screen.color_system in ("256", "truecolor")
        and not screen.no_color
        and screen.encoding.startswith("utf")
    )
    print("\nSouth's set-ups go down and North's go across, each player's best first.\n")
    for line in HeatMap(ranking).lines(colour=colour, width=screen.width):
        if colour:
            screen.print(line, soft_wrap=True)
        else:
            print(line.plain)


def _as_object(ranking: Ranking) -> dict[str, object]:
    setups = ranking.setups()
    return {
        "advantage": {
            "random": round(_average_chance(ranking), 4),
            "best": round(setups[0].south_chance, 4),
        },
        "setups": [
            {
                "setup": name(pair.south),
                **_worth(pair),
                "replies": [
                    {"setup": name(reply.north), **_worth(reply)}
                    for reply in ranking.replies(pair.south)[:REPLIES]
                ],
            }
            for pair in setups
        ],
        "order": list(map(name, SETUPS)),
        "matrix": [[ranking.pair(south, north).cp for north in SETUPS] for south in SETUPS],
    }


def _worth(pair: Pair | BookMove) -> dict[str, object]:
    chance = round(pair.south_chance, 4)
    return {"cp": pair.cp, "win_chance": chance, "proven": proven_object(pair.proven)}
