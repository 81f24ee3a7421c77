"""A results folder as one HTML page, which has no script and loads nothing."""

from gyges_engine.tournament.report.page import render_report

__all__ = ["render_report"]
