"""Targets for the benchmarks. A missed one is reported, not failed: it depends on the machine."""

import statistics

import pytest

_ROWS = pytest.StashKey[list]()


@pytest.fixture
def target(request, benchmark):
    """Call after a benchmark to set its times, or other `figures`, beside an upper bound."""

    def report(bound, unit="s", figures=None):
        if benchmark.disabled:
            return
        figures = figures or benchmark.stats.stats.data
        median, worst = statistics.median(figures), max(figures)
        benchmark.extra_info.update(target=bound, unit=unit, median=median, worst=worst)
        verdict = "met" if worst <= bound else "met by the median" if median <= bound else "MISSED"
        request.config.stash.setdefault(_ROWS, []).append(
            f"{request.node.name:44}{median:10.4g}{worst:10.4g}{bound:10.4g} {unit:4}{verdict}"
        )

    return report


def pytest_terminal_summary(terminalreporter, config):
    if rows := config.stash.get(_ROWS, None):
        terminalreporter.section("targets")
        terminalreporter.line(f"{'':44}{'median':>10}{'worst':>10}{'target':>10}")
        for row in rows:
            terminalreporter.line(row)
