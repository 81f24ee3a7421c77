"""A training's figures, as a line for each generation and as curves."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from gyges_engine.jobs import JsonObject


class Figure(NamedTuple):
    label: str
    title: str
    style: str


FIGURES = {
    "value": Figure("value loss", "Value: cross-entropy above that of the labels", "{:.4f}"),
    "policy": Figure("policy loss", "Policy: divergence from the evaluations", "{:.3f}"),
    "hits": Figure("top 8", "Policy: the best-looking child is in its first 8", "{:.0%}"),
}
"""Each is measured on samples that the network has not yet learned from."""

_WIDTH, _HEIGHT, _MARGIN = 640, 260, 56


def line(record: JsonObject, generation: int, generations: int) -> str:
    parts = [
        f"generation {generation}/{generations}",
        "depth {depth:g}  rate {rate:.5f}".format_map(record["step"]),
        *(
            f"{figure.label} {figure.style.format(record['figures'][name])}"
            for name, figure in FIGURES.items()
            if name in record["figures"]
        ),
        f"{record['seconds']:.1f} s ({record['waiting']:.1f} waiting for games)",
    ]
    return "  ".join(parts)


def curves(log: Sequence[JsonObject]) -> str:
    """An SVG image with a chart for each figure, against the samples made so far."""
    made = list(accumulate(record["samples"] for record in log))
    names = [name for name in FIGURES if name in log[0]["figures"]]
    charts = "".join(
        _chart(FIGURES[name], made, [record["figures"][name] for record in log], at * _HEIGHT)
        for at, name in enumerate(names)
    )
    return f"""\
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {len(names) * _HEIGHT}"
     font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
{charts}</svg>
"""


def _chart(figure: Figure, made: Sequence[int], values: Sequence[float], top: int) -> str:
    low, high = min(values), max(values)
    right, bottom = _WIDTH - _MARGIN, _HEIGHT - _MARGIN
    points = " ".join(
        f"{_MARGIN + (right - _MARGIN) * count / made[-1]:.1f},"
        f"{bottom - (bottom - _MARGIN) * (value - low) / (high - low or 1):.1f}"
        for count, value in zip(made, values, strict=True)
    )
    return f"""\
<g transform="translate(0 {top})">
<path d="M{_MARGIN} {_MARGIN}V{bottom}H{right}" fill="none" stroke="gray"/>
<polyline points="{points}" fill="none" stroke="steelblue" stroke-width="1.5"/>
<text x="{_MARGIN}" y="{_MARGIN - 20}">{figure.title}</text>
<text x="{_MARGIN - 6}" y="{_MARGIN + 4}" text-anchor="end">{figure.style.format(high)}</text>
<text x="{_MARGIN - 6}" y="{bottom + 4}" text-anchor="end">{figure.style.format(low)}</text>
<text x="{right}" y="{bottom + 18}" text-anchor="end">{made[-1]:,} samples</text>
</g>
"""
