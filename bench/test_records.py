"""Converting records takes time and memory in proportion to the file."""

import tracemalloc
from itertools import cycle, islice
from time import process_time

import pytest
from recorded import as_abstractplay_json, as_boardspace, random_game, random_tree

from gyges_engine.records import Record, read_records

FEW, MANY = 1_000, 10_000
WRITERS = {
    "pgn": lambda seed: Record.from_game(short_game(seed)).pgn(),
    "variations": lambda seed: Record.from_tree(random_tree(seed, "modern", size=20)).pgn(),
    "boardspace": lambda seed: as_boardspace(short_game(seed)),
    "abstractplay": lambda seed: as_abstractplay_json(short_game(seed)),
}


def short_game(seed):
    return random_game(seed, "modern", plies=20)


def write_games(folder, format, count):
    texts = [WRITERS[format](seed) for seed in range(100)]
    path = folder / f"{count}.txt"
    path.write_text("".join(islice(cycle(texts), count)), encoding="utf-8")
    return path


def convert(path):
    return sum(bool(record.pgn()) for record in read_records(path))


@pytest.mark.parametrize("format", WRITERS)
def test_time_for_each_game_does_not_grow(benchmark, target, tmp_path, format):
    few, many = (write_games(tmp_path, format, count) for count in (FEW, MANY))
    started = process_time()
    assert convert(few) == FEW
    between = process_time()
    assert benchmark.pedantic(convert, (many,), rounds=1) == MANY
    growth = (process_time() - between) / MANY / ((between - started) / FEW)
    target(1.25, "x", [growth])


@pytest.mark.parametrize("format", ["pgn", "variations"])
def test_memory_for_each_byte_does_not_grow(benchmark, target, tmp_path, format):
    def peak_for_each_byte(path):
        """Measured after the file is read, which reserves address space for the largest allowed."""
        tracemalloc.start()
        try:
            records = read_records(path)
            tracemalloc.reset_peak()
            assert all(record.pgn() for record in records)
            return tracemalloc.get_traced_memory()[1] / path.stat().st_size
        finally:
            tracemalloc.stop()

    few, many = (write_games(tmp_path, format, count) for count in (FEW, MANY))
    reference = peak_for_each_byte(few)
    peak = benchmark.pedantic(peak_for_each_byte, (many,), rounds=1)
    target(1.25, "x", [peak / reference])
    target(5, "B/B", [peak])
