"""A table of the set-up book as a heat map, for a terminal and as SVG."""

from collections.abc import Iterator
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from gyges_engine.book.setup_book import Pair, Ranking, Setup
from gyges_engine.game import Side
from gyges_engine.game.board import SETUPS, WIDTH

_NORTH, _EVEN, _SOUTH = (33, 102, 172), (247, 247, 247), (196, 78, 24)
_SHADES = "#=-.+*@"
"""From North's best to South's, where there is no colour."""
_LETTERS = {Side.SOUTH: "S", Side.NORTH: "N"}
"""For the winner of a proven pair."""
_COVERED = 0.98
"""The share of pairs within the scale. A few lopsided ones must not wash out the others."""
_LEAST_REACH = 0.01

_CELL, _LEFT, _TOP, _FOOT = 10, 76, 128, 84
_KEY_STEPS, _KEY_STEP_WIDTH = 21, 14


class _Cell(NamedTuple):
    lean: float
    letter: str = ""


def name(setup: Setup) -> str:
    return "".join(map(str, setup))


class HeatMap:
    """South's set-ups go down and North's go across, each player's best first."""

    def __init__(self, ranking: Ranking) -> None:
        self._pair, pairs = ranking.pair, ranking.pairs()
        self._souths = [pair.south for pair in ranking.setups()]
        self._norths = sorted(SETUPS, key=lambda n: sum(self._pair(s, n).cp for s in SETUPS))
        self._winners = {pair.proven.winner for pair in pairs if pair.proven}
        gaps = sorted(abs(pair.score.win_chance - 0.5) for pair in pairs)
        self._reach = max(gaps[int(_COVERED * len(gaps))], _LEAST_REACH)
        self._ends = f"{0.5 - self._reach:.0%}", f"{0.5 + self._reach:.0%}"

    def _lean(self, pair: Pair) -> float:
        """From -1, at North's end of the scale, to 1 at South's."""
        return max(-1, min((pair.score.win_chance - 0.5) / self._reach, 1))

    def lines(self, *, colour: bool, width: int) -> Iterator[Text]:
        """One row for each set-up and its mirror image. A narrow screen gets two cells in one."""
        margin = " " * (WIDTH + 1)
        halved = colour and width < len(margin) + len(self._norths)
        if not halved:
            for file in range(WIDTH):
                yield Text(margin + "".join(str(north[file]) for north in self._norths))
        for south in self._souths:
            if south <= south[::-1]:
                pairs = (self._pair(south, north) for north in self._norths)
                row = [_Cell(self._lean(pair), _letter(pair)) for pair in pairs]
                cells = _half_cells(row) if halved else _cells(row, colour)
                yield Text.assemble(f"{name(south)} ", cells)
        key = _cells([*map(_Cell, _steps(len(_SHADES)))], colour)
        yield Text.assemble(f"\n{margin}South's chance: {self._ends[0]} ", key, f" {self._ends[1]}")
        for side, letter in _LETTERS.items():
            if side in self._winners:
                yield Text(f"{margin}{letter}: a proven win for {side}")

    def svg(self, title: str) -> str:
        """All 90 by 90. Pointing at a cell shows its pair. `title` must need no escaping."""
        side = len(SETUPS) * _CELL
        width, height, middle = _LEFT + side + 2 * _CELL, _TOP + side + _FOOT, _LEFT + side // 2
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
            f' viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="14"'
            ' text-anchor="middle">',
            f'<title>{title}</title><rect width="{width}" height="{height}" fill="white"/>',
            f'<text x="{middle}" y="32" font-size="20">{title}</text>',
            f'<text x="{middle}" y="72">North\'s reply, best on average first</text>',
            f'<text transform="translate(22 {_TOP + side // 2}) rotate(-90)">'
            "South's set-up, best against its best reply first</text>",
            *self._svg_labels(),
            '<g shape-rendering="crispEdges">',
            *self._svg_cells(),
            *self._svg_key(middle, _TOP + side + 24),
            "</g></svg>\n",
        ]
        return "\n".join(parts)

    def _svg_labels(self) -> Iterator[str]:
        yield '<g font-family="monospace" font-size="9" text-anchor="start">'
        for number, (south, north) in enumerate(zip(self._souths, self._norths, strict=True)):
            at = number * _CELL + 8
            yield f'<text x="{_LEFT - 4}" y="{_TOP + at}" text-anchor="end">{name(south)}</text>'
            turned = f"translate({_LEFT + at} {_TOP - 4}) rotate(-90)"
            yield f'<text transform="{turned}">{name(north)}</text>'
        yield "</g>"

    def _svg_cells(self) -> Iterator[str]:
        for row, south in enumerate(self._souths):
            for column, north in enumerate(self._norths):
                pair, x, y = self._pair(south, north), _LEFT + column * _CELL, _TOP + row * _CELL
                said = f"{name(south)} {name(north)}: {pair.score.win_chance:.0%}"
                yield (
                    f'<rect x="{x}" y="{y}" width="{_CELL}" height="{_CELL}"'
                    f' fill="{_hex(self._lean(pair))}"><title>'
                    f"{f'Proven: {pair.proven}' if pair.proven else said}</title></rect>"
                )
                if pair.proven:
                    yield _dot(x + _CELL // 2, y + _CELL // 2)

    def _svg_key(self, middle: int, top: int) -> Iterator[str]:
        left = middle - _KEY_STEPS * _KEY_STEP_WIDTH // 2
        for number, lean in enumerate(_steps(_KEY_STEPS)):
            yield (
                f'<rect x="{left + number * _KEY_STEP_WIDTH}" y="{top}" width="{_KEY_STEP_WIDTH}"'
                f' height="14" fill="{_hex(lean)}"/>'
            )
        labels = f"{self._ends[0]} or less", "50%", f"{self._ends[1]} or more"
        for x, label in zip((left, middle, 2 * middle - left), labels, strict=True):
            yield f'<text x="{x}" y="{top + 32}">{label}</text>'
        yield f'<text x="{left - 16}" y="{top + 12}" text-anchor="end">South\'s chance</text>'
        if self._winners:
            right = 2 * middle - left + 64
            yield _dot(right, top + 7)
            yield f'<text x="{right + 10}" y="{top + 12}" text-anchor="start">proven</text>'


def _dot(x: int, y: int) -> str:
    """The pointer goes through it to the cell."""
    return f'<circle cx="{x}" cy="{y}" r="3" shape-rendering="auto" pointer-events="none"/>'


def _letter(pair: Pair) -> str:
    return _LETTERS[pair.proven.winner] if pair.proven else ""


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
    """A letter takes the place of both halves."""
    text = Text()
    for left, right in zip(row[::2], row[1::2], strict=True):
        if left.letter or right.letter:
            text.append(*_coloured(left if left.letter else right))
        else:
            text.append("▌", Style(color=_hex(left.lean), bgcolor=_hex(right.lean)))
    return text
