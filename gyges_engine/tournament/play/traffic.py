"""The lines that pass between a worker and its engines, kept for the protocol log."""

from __future__ import annotations

from time import perf_counter

_MOST_CHARACTERS = 16_000_000
"""For one game: an engine that floods must not exhaust the memory."""


class Traffic:
    def __init__(self) -> None:
        self.restart("")

    def restart(self, title: str) -> None:
        self._lines = [f"# {title}\n"]
        self._size = 0
        self._started = perf_counter()

    def add(self, engine: int, line: str) -> None:
        if self._size > _MOST_CHARACTERS:
            return
        self._lines.append(f"{perf_counter() - self._started:9.4f} {engine + 1} {line}\n")
        self._size += len(self._lines[-1])
        if self._size > _MOST_CHARACTERS:
            self._lines.append("# There was more, which is left out.\n")

    def __str__(self) -> str:
        return "".join(self._lines)
