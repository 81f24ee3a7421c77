"""The kernel's rules are the referee's."""

import random
from itertools import pairwise

import boards
import pytest
import referee

from gyges_engine.kernel import api
from gyges_engine.kernel.movegen import codes


def encode(move):
    start, landing, drop = move
    return codes.pack(start, landing, codes.NO_DROP if drop is None else drop)


def decode(code):
    start, landing, drop = codes.unpack(code)
    return start, landing, None if drop == codes.NO_DROP else drop


@pytest.fixture(scope="module")
def part():
    return api.rules


@pytest.fixture(scope="module")
def refereed(rules):
    """Boards with their moves by the referee, who is slow enough to be asked only once."""
    chosen = boards.special() + boards.sample(60, seed=rules.flags)
    return [(board, referee.legal_moves(*board, rules.name)) for board in chosen]


def scores(moves):
    return any(landing == referee.GOAL for _, landing, _ in moves)


def test_the_sample_has_wins_and_blocked_base_lines_for_both_sides(refereed):
    for side in (False, True):
        mine = [
            (cells, moves) for (cells, north), moves in refereed if north == side and any(cells)
        ]
        blocked = [
            all(start // 6 != referee.occupied_rows(cells, side)[0] for start, _, _ in moves)
            for cells, moves in mine
        ]
        assert sum(blocked) >= 5
        assert 20 < sum(scores(moves) for _, moves in mine) < len(mine) - 20


def test_each_legal_move_is_listed_once(part, rules, refereed):
    for board, moves in refereed:
        listed = part.legal_moves(*board, rules.flags)
        assert sorted(listed) == sorted(map(encode, moves)), boards.text(board)


def test_can_win(part, rules, refereed):
    for board, moves in refereed:
        assert part.can_win(*board, rules.flags) == scores(moves), boards.text(board)


def test_the_moving_row(part, rules, refereed):
    for board, moves in refereed:
        row = next((start // 6 for start, _, _ in moves), None)
        assert part.moving_row(*board, rules.flags) == row, boards.text(board)
        assert part.has_move(*board, rules.flags) == bool(moves), boards.text(board)


def test_is_legal_tells_moves_from_their_near_misses(part, rules, refereed):
    rng = random.Random(1)
    for board, moves in refereed:
        for start, landing, drop in rng.sample(sorted(moves, key=encode), min(len(moves), 15)):
            other = rng.randrange(36)
            for move in (
                (start, landing, drop),
                (other, landing, drop),
                (start, other, drop),
                (start, landing, other),
                (start, landing, None),
                (start, landing, start),
                (start, landing, landing),
                (start, start, None),
                (start, referee.GOAL, drop),
            ):
                legal = part.is_legal(*board, rules.flags, encode(move))
                assert legal == (move in moves), (boards.text(board), move)


def test_is_legal_accepts_nothing_else(part, rules, refereed):
    squares = range(36)
    every = [(s, t, d) for s in squares for t in range(37) for d in (*squares, None)]
    for board, moves in refereed[-1:]:
        assert {m for m in every if part.is_legal(*board, rules.flags, encode(m))} == moves


def check_steps(cells, north, rules, start, legs):
    """Each leg is as long as its piece, passes only empty squares, and repeats nothing."""
    path = [start]
    for leg in legs:
        assert len(leg) == cells[path[-1]]
        assert all(not cells[square] or square == start for square in leg[:-1])
        path += leg
    if path[-1] == referee.GOAL:
        assert path[-2] // 6 == (0 if north else 5)
        path.pop()
    assert all(there in referee.NEIGHBOURS[here] for here, there in pairwise(path))
    used = path if rules.name == "classic" else list(map(frozenset, pairwise(path)))
    assert len(set(used)) == len(used)


def test_routes_are_legal_shortest_and_follow_given_bounces(part, rules, refereed):
    rng = random.Random(2)
    for (cells, north), moves in refereed[::3]:
        if not moves:
            continue
        start = rng.choice(sorted({start for start, _, _ in moves}))
        known = set(referee.routes(cells, north, rules.name, start))
        *via, landing = rng.choice(sorted(known))
        asked = cells, north, rules.flags, start

        shortest = part.route(*asked, landing)
        check_steps(cells, north, rules, start, shortest)
        assert tuple(leg[-1] for leg in shortest) in known
        assert shortest[-1][-1] == landing
        assert len(shortest) == min(len(route) for route in known if route[-1] == landing)

        guided = part.route(*asked, landing, via)
        check_steps(cells, north, rules, start, guided)
        assert [leg[-1] for leg in guided] == [*via, landing]

        other = rng.randrange(37)
        assert (part.route(*asked, other, via) is not None) == ((*via, other) in known)
        assert (part.route(*asked, other) is not None) == any(r[-1] == other for r in known)


def test_safe_moves_equal_filtering_all_moves(part, rules):
    for cells, north in boards.special() + boards.sample(60, seed=3):
        expected = [
            code
            for code in part.legal_moves(cells, north, rules.flags)
            if (move := decode(code))[1] == referee.GOAL
            or not part.can_win(referee.play(cells, move), not north, rules.flags)
        ]
        assert part.safe_moves(cells, north, rules.flags) == expected, boards.text((cells, north))


def test_the_vector_win_test_agrees_in_every_lane(rules, refereed):
    timing = api.timing
    chosen, wins = [board for board, _ in refereed], [scores(moves) for _, moves in refereed]
    # A run grows by one board at a time, so no two mistakes can cancel.
    for last in range(len(chosen)):
        first = max(0, last - last % 17)
        sample = timing.new_sample(chosen[first : last + 1], rules.flags)
        assert timing.win_test(sample, False) == sum(wins[first : last + 1]), boards.text(
            chosen[last]
        )
