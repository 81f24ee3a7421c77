"""Targets, which depend on the machine and are only reported, and regressions, which fail."""

import operator
import statistics

import pytest

_ROWS = pytest.StashKey[list]()

TOLERANCE = 1.05


@pytest.fixture
def target(request, benchmark):
    """Call after a benchmark to set its times, or other `figures`, beside a bound."""

    def report(bound, unit="s", figures=None, *, at_least=False):
        if benchmark.disabled:
            return
        figures = figures or benchmark.stats.stats.data
        median, worst = statistics.median(figures), (min if at_least else max)(figures)
        meets = operator.ge if at_least else operator.le
        saved = {"target": bound, "unit": unit, "median": median, "worst": worst}
        benchmark.extra_info.setdefault("targets", []).append(saved)
        verdict = "met by the median" if meets(median, bound) else "MISSED"
        verdict = "met" if meets(worst, bound) else verdict
        limit = f"{'>=' if at_least else '<='} {bound:.4g}"
        request.config.stash.setdefault(_ROWS, []).append(
            f"{request.node.name:44}{median:10.4g}{worst:10.4g}{limit:>10} {unit:4}{verdict}"
        )

    return report


@pytest.fixture
def no_regression(target):
    """Call with each round's ratio of our cost to the release's. It fails if the release is clearly
    better: by more than the tolerance, in three rounds of four."""

    def check(ratios):
        target(TOLERANCE, "x", ratios)
        lower, median, _ = statistics.quantiles(ratios, method="inclusive")
        assert lower <= TOLERANCE, f"this costs {median:.2f} times what it does in the release"

    return check


def pytest_terminal_summary(terminalreporter, config):
    if rows := config.stash.get(_ROWS, None):
        terminalreporter.section("targets")
        terminalreporter.line(f"{'':44}{'median':>10}{'worst':>10}{'target':>10}")
        for row in rows:
            terminalreporter.line(row)
