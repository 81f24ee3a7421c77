import referee

from gyges_engine.benchmark import loops, positions


def checksums(sample):
    works = loops.checked_passes(sample)
    assert all(work.run() == work.checksum for work in works.values())
    return [works[name].checksum for name in loops.LOOPS]


def test_the_built_in_positions(game_positions):
    sample = positions.built_in("helios")
    assert list(map(str, sample)) == game_positions
    # Helios counts the same.
    assert checksums(sample) == [303_983, 303_983, 0, 179_314]


def test_checksums_are_the_referee_s():
    rules = "modern"
    sample = positions.with_wins(rules)
    wins = [referee.can_win(*referee.parse(str(position)), rules) for position in sample]
    assert 50 < sum(wins) < len(sample) - 50
    assert checksums(sample)[2] == sum(wins)

    winning = sample[wins.index(True)]
    cells, north = referee.parse(str(winning))
    moves = referee.legal_moves(cells, north, rules)
    losing = sum(
        move[1] != referee.GOAL and referee.can_win(referee.play(cells, move), not north, rules)
        for move in moves
    )
    assert checksums([winning] * 2) == [2 * len(moves), 2 * len(moves), 2, 2 * losing]
