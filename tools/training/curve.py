"""The learning curve, as an SVG image."""

from __future__ import annotations

from collections.abc import Sequence

_WIDTH, _HEIGHT, _MARGIN = 640, 320, 56


def draw(samples: Sequence[int], losses: Sequence[float]) -> str:
    """Each generation's loss on samples that it had not seen, against the samples made so far."""
    low, high = min(losses), max(losses)
    right, bottom = _WIDTH - _MARGIN, _HEIGHT - _MARGIN
    points = " ".join(
        f"{_MARGIN + (right - _MARGIN) * made / samples[-1]:.1f},"
        f"{bottom - (bottom - _MARGIN) * (loss - low) / (high - low or 1):.1f}"
        for made, loss in zip(samples, losses, strict=True)
    )
    return f"""\
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" font-family="sans-serif"
     font-size="12">
<rect width="100%" height="100%" fill="white"/>
<path d="M{_MARGIN} {_MARGIN}V{bottom}H{right}" fill="none" stroke="gray"/>
<polyline points="{points}" fill="none" stroke="steelblue" stroke-width="1.5"/>
<text x="{_MARGIN}" y="{_MARGIN - 20}">Cross-entropy on new samples, above that of the labels</text>
<text x="{_MARGIN - 6}" y="{_MARGIN + 4}" text-anchor="end">{high:.4f}</text>
<text x="{_MARGIN - 6}" y="{bottom + 4}" text-anchor="end">{low:.4f}</text>
<text x="{right}" y="{bottom + 18}" text-anchor="end">{samples[-1]:,} samples</text>
</svg>
"""
