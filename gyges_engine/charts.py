"""Line charts and histograms as SVG, with no script and no outside font.

Leather draws them. Matplotlib would add 100 MB to the install and half a second to each report,
and Pygal puts a script into every chart.
"""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import cycle, product
from xml.etree.ElementTree import Element, tostring

import leather
from leather import theme

Chart = leather.Chart

_WIDTH, _HEIGHT = 800, 300
_LAST_LABEL = 40
"""Room for the last label of the x axis, which Leather would cut off."""
_MOST_LABELS = 15
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
"""No escape can hold these, and one of them in a name would spoil the whole image."""

# Leather has one theme for the whole process. This one suits both a light and a dark page.
theme.background_color = "none"
theme.margin = 0.025
theme.tick_color, theme.zero_color = "#8883", "#888"
theme.title_color = theme.legend_color = theme.axis_title_color = theme.label_color = "currentColor"
theme.title_font_family = theme.legend_font_family = "sans-serif"
theme.axis_title_font_family = theme.tick_font_family = "sans-serif"
theme.default_series_colors = ["#4585cc", "#3a9d5d", "#d9822b"]
_COLOURS = [*theme.default_series_colors, "#cc4b4b", "#9168c9", "#2aa7b3", "#c760a8", "#888"]
_DASHES = ["none", "8 4", "2 3"]


def lines(
    series: Mapping[str, Sequence[tuple[float, float]]],
    x_label: str,
    y_label: str,
    title: str = "",
    *,
    log_x: bool = False,
) -> leather.Chart:
    """A line for each name, with a legend if there are several. `log_x` needs every x above 0."""
    chart = leather.Chart(title)
    if log_x:  # Leather has no such scale, so it gets the exponents.
        series = {name: [(math.log10(x), y) for x, y in each] for name, each in series.items()}
        exponents = [x for points in series.values() for x, _ in points]
        ticks = list(range(math.floor(min(exponents)), math.floor(max(exponents)) + 2))
        chart.add_x_scale(ticks[0], ticks[-1])
        chart.add_x_axis(ticks, lambda exponent, *_: _tick(10.0**exponent), x_label)
    else:
        chart.add_x_axis(name=x_label, tick_formatter=_tick)
    chart.add_y_axis(name=y_label, tick_formatter=_tick)
    styles = cycle(product(_DASHES, _COLOURS))
    for (name, points), (dashes, colour) in zip(series.items(), styles, strict=False):
        # Leather finds no ticks for values that differ only in their last digits.
        rounded = [(x, round(y, 5)) for x, y in points]
        chart.add_line(rounded, name=name, stroke_color=colour, stroke_dasharray=dashes)
    return chart


def histogram(counts: Mapping[int, int], x_label: str, y_label: str) -> leather.Chart:
    """A column for each key, in their order."""
    chart, keys = leather.Chart(), list(map(str, counts))
    chart.add_x_axis(name=x_label, ticks=keys[:: 1 + len(keys) // _MOST_LABELS])
    chart.add_y_axis(
        name=y_label, tick_formatter=lambda count, *_: "" if count % 1 else _tick(count)
    )
    chart.add_columns(list(zip(keys, counts.values(), strict=True)))
    return chart


def svg(*charts: leather.Chart, **attributes: str) -> str:
    """One image, with the charts one below the other. It scales to the width that it is given."""
    box = f"0 0 {_WIDTH} {_HEIGHT * len(charts)}"
    image = Element("svg", attributes, xmlns="http://www.w3.org/2000/svg", viewBox=box)
    for row, chart in enumerate(charts):
        image.append(group := chart.to_svg_group(_WIDTH - _LAST_LABEL, _HEIGHT))
        group.set("transform", f"translate(0 {row * _HEIGHT})")
    return _NOT_XML.sub("\ufffd", tostring(image, encoding="unicode"))


def _tick(value: float, *_: int) -> str:
    return f"{float(value) + 0.0:,.12g}"
