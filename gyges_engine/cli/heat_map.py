"""The pairs of set-ups as a heat map, for a terminal and as SVG."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from gyges_engine.book.book import BookMove
from gyges_engine.book.graph import mirrored
from gyges_engine.game import Move, Side
from gyges_engine.game.board import WIDTH

_NORTH, _EVEN, _SOUTH = (33, 102, 172), (247, 247, 247), (196, 78, 24)
_SHADES = "#=-.+*@"
"""For a terminal without colour, from North's best pairs to South's."""
_LETTERS = {Side.SOUTH: "S", Side.NORTH: "N"}
"""The letter that marks the winner of a proven pair."""
_COVERED = 0.98
"""The scale covers this share of the pairs, so that a few lopsided ones do not fade the rest."""
_LEAST_REACH = 0.01


class _Cell(NamedTuple):
    lean: float
    letter: str = ""


class HeatMap:
    """South's set-ups go down and North's go across, each player's best first."""

    def __init__(self, replies: Mapping[Move, Sequence[BookMove]]) -> None:
        """`replies` has all of North's to each of South's set-ups, which are in order."""
        rows = {south: {each.move: each for each in row} for south, row in replies.items()}
        totals = {north: sum(row[north].south_chance for row in rows.values()) for north in rows}
        self._norths = sorted(rows, key=lambda north: (round(totals[north], 6), str(north)))
        self._rows = {south: [row[north] for north in self._norths] for south, row in rows.items()}
        pairs = [pair for row in replies.values() for pair in row]
        self._letters = set(map(_letter, pairs)) - {""}
        gaps = sorted(abs(pair.south_chance - 0.5) for pair in pairs)
        self._reach = max(gaps[int(_COVERED * len(gaps))], _LEAST_REACH)
        self._ends = f"{0.5 - self._reach:.0%}", f"{0.5 + self._reach:.0%}"

    def _lean(self, pair: BookMove) -> float:
        """From -1, at North's end of the scale, to 1 at South's."""
        return max(-1, min((pair.south_chance - 0.5) / self._reach, 1))

    def lines(self, *, colour: bool, width: int) -> Iterator[Text]:
        """One row for each set-up and its mirror image. A narrow screen gets two cells in one."""
        margin = " " * (WIDTH + 1)
        halved = colour and width < len(margin) + len(self._norths)
        if not halved:
            for file in range(WIDTH):
                yield Text(margin + "".join(str(north)[file] for north in self._norths))
        for south, pairs in self._rows.items():
            if str(south) <= str(mirrored(south)):
                row = [_Cell(self._lean(pair), _letter(pair)) for pair in pairs]
                cells = _half_cells(row) if halved else _cells(row, colour)
                yield Text.assemble(f"{south} ", cells)
        key = _cells([*map(_Cell, _steps(len(_SHADES)))], colour)
        yield Text.assemble(f"\n{margin}South's chance: {self._ends[0]} ", key, f" {self._ends[1]}")
        for side, letter in _LETTERS.items():
            if letter in self._letters:
                yield Text(f"{margin}{letter}: a proven win for {side}")

    def svg(self, title: str) -> str:
        """All 90 by 90 pairs. Plotting libraries cannot name the cell under the pointer."""
        from jinja2 import Environment, PackageLoader  # Here, so that the tables start without it.

        loader = PackageLoader(__package__)
        templates = Environment(
            loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True
        )
        return templates.get_template("heat_map.svg").render(
            title=title,
            rows=self._rows,
            is_proven=_letter,
            colour=lambda pair: _hex(self._lean(pair)),
            caption=_caption,
            key=map(_hex, _steps(3)),
            ends=self._ends,
            has_proofs=bool(self._letters),
        )


def _caption(south: Move, pair: BookMove) -> str:
    if pair.proven:
        return f"Proven: {pair.proven}"
    basis = "proven" if pair.score.win else f"at {pair.nodes:,} nodes"
    return f"{south} {pair.move}: {pair.south_chance:.0%}, {basis}"


def _letter(pair: BookMove) -> str:
    return _LETTERS[Side.SOUTH if pair.south_chance else Side.NORTH] if pair.score.win else ""


def _steps(count: int) -> list[float]:
    return [2 * number / (count - 1) - 1 for number in range(count)]


def _hex(lean: float) -> str:
    ends = zip(_EVEN, _SOUTH if lean > 0 else _NORTH, strict=True)
    return "#" + "".join(f"{round(even + abs(lean) * (end - even)):02x}" for even, end in ends)


def _cells(row: list[_Cell], colour: bool) -> Text:
    if colour:
        return Text.assemble(*map(_coloured, row))
    shades = (letter or _SHADES[round((lean + 1) / 2 * (len(_SHADES) - 1))] for lean, letter in row)
    return Text("".join(shades))


def _coloured(cell: _Cell) -> tuple[str, Style]:
    return cell.letter or " ", Style(
        color=_hex(0) if cell.letter else None, bgcolor=_hex(cell.lean)
    )


def _half_cells(row: list[_Cell]) -> Text:
    """Two cells in each character. A letter takes a whole character."""
    text = Text()
    for left, right in zip(row[::2], row[1::2], strict=True):
        if left.letter or right.letter:
            text.append(*_coloured(left if left.letter else right))
        else:
            text.append("▌", Style(color=_hex(left.lean), bgcolor=_hex(right.lean)))
    return text
