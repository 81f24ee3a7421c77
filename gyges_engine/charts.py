"""Line charts and histograms as SVG, with no script and no outside font.

Leather draws them. Matplotlib would add 100 MB to the install and half a second to each report,
and Pygal puts a script into every chart.
"""

from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, tostring

import leather
from leather import theme

_WIDTH, _HEIGHT = 800, 300
_LAST_LABEL = 40
"""Room for the last label of the x axis, which Leather would cut off."""
_MOST_LABELS = 15

# Leather has one theme for the whole process. This one suits both a light and a dark page.
theme.background_color = "none"
theme.margin = 0.025
theme.tick_color, theme.zero_color = "#8883", "#888"
theme.title_color = theme.legend_color = theme.axis_title_color = theme.label_color = "currentColor"
theme.title_font_family = theme.legend_font_family = "sans-serif"
theme.axis_title_font_family = theme.tick_font_family = "sans-serif"
theme.default_series_colors = ["#4585cc", "#3a9d5d", "#d9822b"]


def lines(
    series: Mapping[str, Sequence[tuple[float, float]]], x_label: str, y_label: str, title: str = ""
) -> leather.Chart:
    """A line for each name, with a legend if there are several."""
    chart = leather.Chart(title)
    chart.add_x_axis(name=x_label, tick_formatter=_tick)
    chart.add_y_axis(name=y_label, tick_formatter=_tick)
    for name, points in series.items():
        # Leather finds no ticks for values that differ only in their last digits.
        chart.add_line([(x, round(y, 5)) for x, y in points], name=name)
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
    return tostring(image, encoding="unicode")


def _tick(value: float, *_: int) -> str:
    return f"{float(value) + 0.0:,.12g}"
