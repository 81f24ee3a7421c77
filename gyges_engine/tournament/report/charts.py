"""The charts, as inline SVG. Their colours are in the style sheet."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from gyges_engine.tournament.play.tally import Standing
from gyges_engine.tournament.report.markup import tag
from gyges_engine.tournament.statistics import Interval, Sprt

_WIDTH, _HEIGHT = 800, 280
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, _WIDTH - 24, 14, _HEIGHT - 46
_MOST_TICKS = 8
_RATING_TICKS = 5
_MOST_BARS = 60
_BAR_WIDTH, _BAR_HEIGHT, _BAR_INSET = 280, 20, 20


@dataclass(frozen=True)
class Scale:
    """Maps values from `low` to `high` onto coordinates from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)

    def ticks(self, most: int = _MOST_TICKS) -> range:
        """Round whole numbers within the range."""
        least = max(1, (self.high - self.low) / most)
        unit = 10 ** math.floor(math.log10(least))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
        return range(math.ceil(self.low / step) * step, math.floor(self.high) + 1, step)


def rating_scale(ratings: Mapping[str, Interval]) -> Scale:
    marks = [
        mark for r in ratings.values() for mark in (r.low, r.value, r.high) if mark is not None
    ]
    return Scale(min(marks) - 1, max(marks) + 1, _BAR_INSET, _BAR_WIDTH - _BAR_INSET)


def error_bar(rating: Interval, x: Scale) -> Element:
    """An end that has no bound runs to the edge, and has no cap."""
    low = 0 if rating.low is None else x(rating.low)
    high = _BAR_WIDTH if rating.high is None else x(rating.high)
    caps, middle = [x(end) for end in (rating.low, rating.high) if end is not None], 10
    return _bar_sized(
        f"{rating} Elo",
        *(
            _line(x(t), 0, x(t), _BAR_HEIGHT, "grid" if t else "axis")
            for t in x.ticks(_RATING_TICKS)
        ),
        _line(low, middle, high, middle, "mark"),
        *(_line(end, middle - 4, end, middle + 4, "mark") for end in caps),
        tag("circle", cx=x(rating.value), cy=middle, r=4, class_="dot"),
    )


def rating_axis(x: Scale) -> Element:
    return _bar_sized("Elo", *(_label(str(t), x(t), 14) for t in x.ticks(_RATING_TICKS)))


def result_bar(standing: Standing) -> Element:
    """Wins, draws and losses as shares of one bar."""
    shares = {"won": standing.wins, "drawn": standing.draws, "lost": standing.losses}
    parts = (
        tag("i", class_=name, style=f"flex:{count}") for name, count in shares.items() if count
    )
    return tag("span", *parts, class_="shares", aria_hidden="true")


def sprt_chart(path: Sequence[tuple[int, float]], sprt: Sprt) -> Element:
    ratios = [sprt.lower, sprt.upper, *(llr for _, llr in path)]
    room = (max(ratios) - min(ratios)) / 8
    games, last = path[-1]
    x = Scale(0, max(2, games), _LEFT, _RIGHT)
    y = Scale(min(ratios) - room, max(ratios) + room, _BOTTOM, _TOP)
    points = " ".join(f"{x(games):.1f},{y(llr):.1f}" for games, llr in path)
    return _chart(
        x,
        y,
        ("Games", "Log-likelihood ratio"),
        _line(_LEFT, y(sprt.upper), _RIGHT, y(sprt.upper), "bound won"),
        _line(_LEFT, y(sprt.lower), _RIGHT, y(sprt.lower), "bound lost"),
        _label(f"H1 accepted at {sprt.upper:.2f}", _LEFT + 6, y(sprt.upper) - 6, "start"),
        _label(f"H0 accepted at {sprt.lower:.2f}", _LEFT + 6, y(sprt.lower) + 15, "start"),
        tag("polyline", points=points, class_="mark"),
        tag("circle", cx=x(games), cy=y(last), r=4, class_="dot"),
    )


def length_chart(lengths: Mapping[int, int]) -> Element:
    """A histogram. A bar holds one length, or an even number, since South wins on odd plies."""
    longest = max(lengths)
    span = 1 if longest < _MOST_BARS else 2 * math.ceil((longest + 1) / _MOST_BARS / 2)
    bars = {
        first: sum(lengths.get(plies, 0) for plies in range(first, first + span))
        for first in range(0, longest + 1, span)
    }
    x = Scale(-0.5, max(max(bars) + span, 10) - 0.5, _LEFT, _RIGHT)
    y = Scale(0, max(bars.values()) * 1.08, _BOTTOM, _TOP)

    def bar(first: int, games: int) -> Element:
        plies = str(first) if span == 1 else f"{first} to {first + span - 1}"
        return tag(
            "rect",
            tag("title", f"{plies} plies: {games:,} of the games"),
            x=x(first - 0.5) + 1,
            y=y(games),
            width=x(span) - x(0) - 2,
            height=_BOTTOM - y(games),
            class_="dot",
        )

    return _chart(x, y, ("Plies", "Games"), *(bar(*item) for item in bars.items() if item[1]))


def _chart(x: Scale, y: Scale, titles: tuple[str, str], *marks: Element) -> Element:
    across, up = titles
    upright = _label(up, -(_TOP + _BOTTOM) / 2, 12)
    upright.set("transform", "rotate(-90)")
    chart = tag(
        "svg",
        *(_line(_LEFT, y(t), _RIGHT, y(t), "grid" if t else "axis") for t in y.ticks(6)),
        *(_label(f"{t:,}", _LEFT - 6, y(t) + 4, "end") for t in y.ticks(6)),
        *(_label(f"{t:,}", x(t), _BOTTOM + 18) for t in x.ticks()),
        _label(across, (_LEFT + _RIGHT) / 2, _HEIGHT - 6),
        upright,
        *marks,
        viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
        class_="chart",
        role="img",
        aria_label=f"{up} by {across.lower()}",
    )
    return tag("div", chart, class_="scroll")


def _bar_sized(label: str, *marks: Element) -> Element:
    return tag("svg", *marks, width=_BAR_WIDTH, height=_BAR_HEIGHT, role="img", aria_label=label)


def _line(x1: float, y1: float, x2: float, y2: float, class_: str) -> Element:
    return tag("line", x1=x1, y1=y1, x2=x2, y2=y2, class_=class_)


def _label(text: str, x: float, y: float, anchor: str = "middle") -> Element:
    return tag("text", text, x=x, y=y, text_anchor=anchor)
