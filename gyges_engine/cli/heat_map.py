"""A table of the set-up book as a heat map, for a terminal and as SVG."""

from collections.abc import Iterator

from rich.style import Style
from rich.text import Text

from gyges_engine.engine import Score
from gyges_engine.engine.book import Setup, Table
from gyges_engine.game.board import SETUPS, WIDTH

_NORTH, _EVEN, _SOUTH = (33, 102, 172), (247, 247, 247), (196, 78, 24)
_SHADES = "#=-.+*@"
"""From North's best to South's, where there is no colour."""
_COVERED = 0.98
"""The share of pairs within the scale. A few lopsided ones must not wash out the others."""
_LEAST_REACH = 0.01

_CELL, _LEFT, _TOP, _FOOT = 10, 76, 128, 84
_KEY_STEPS, _KEY_STEP_WIDTH = 21, 14


def name(setup: Setup) -> str:
    return "".join(map(str, setup))


def chance(cp: int) -> float:
    return Score(cp=cp).win_chance


class HeatMap:
    """South's set-ups go down and North's go across, each player's best first."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._souths = [pair.south for pair in table.setups()]
        self._norths = sorted(SETUPS, key=lambda north: sum(table.cp(s, north) for s in SETUPS))
        gaps = sorted(abs(chance(cp) - 0.5) for cp in table.scores)
        self._reach = max(gaps[int(_COVERED * len(gaps))], _LEAST_REACH)
        self._ends = f"{0.5 - self._reach:.0%}", f"{0.5 + self._reach:.0%}"

    def _lean(self, south: Setup, north: Setup) -> float:
        """From -1, at North's end of the scale, to 1 at South's."""
        return max(-1, min((chance(self._table.cp(south, north)) - 0.5) / self._reach, 1))

    def lines(self, *, colour: bool, width: int) -> Iterator[Text]:
        """One row for each set-up and its mirror image. A narrow screen gets two cells in one."""
        margin = " " * (WIDTH + 1)
        halved = colour and width < len(margin) + len(self._norths)
        if not halved:
            for file in range(WIDTH):
                yield Text(margin + "".join(str(north[file]) for north in self._norths))
        for south in self._souths:
            if south <= south[::-1]:
                leans = [self._lean(south, north) for north in self._norths]
                cells = _half_cells(leans) if halved else _cells(leans, colour)
                yield Text.assemble(f"{name(south)} ", cells)
        key = _cells(_steps(len(_SHADES)), colour)
        yield Text.assemble(f"\n{margin}South's chance: {self._ends[0]} ", key, f" {self._ends[1]}")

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
                yield (
                    f'<rect x="{_LEFT + column * _CELL}" y="{_TOP + row * _CELL}" width="{_CELL}"'
                    f' height="{_CELL}" fill="{_hex(self._lean(south, north))}"><title>'
                    f"{name(south)} {name(north)}: {chance(self._table.cp(south, north)):.0%}"
                    "</title></rect>"
                )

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


def _steps(count: int) -> list[float]:
    return [2 * number / (count - 1) - 1 for number in range(count)]


def _hex(lean: float) -> str:
    ends = zip(_EVEN, _SOUTH if lean > 0 else _NORTH, strict=True)
    return "#" + "".join(f"{round(even + abs(lean) * (end - even)):02x}" for even, end in ends)


def _cells(leans: list[float], colour: bool) -> Text:
    if colour:
        return Text.assemble(*((" ", Style(bgcolor=_hex(lean))) for lean in leans))
    return Text("".join(_SHADES[round((lean + 1) / 2 * (len(_SHADES) - 1))] for lean in leans))


def _half_cells(leans: list[float]) -> Text:
    halves = zip(leans[::2], leans[1::2], strict=True)
    return Text.assemble(*(("▌", Style(color=_hex(a), bgcolor=_hex(b))) for a, b in halves))
