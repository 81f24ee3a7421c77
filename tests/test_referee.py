"""The referee judges the kernel, so it is itself held to counts that were obtained elsewhere."""

import referee


def test_move_counts_match_the_perft_table(perft_table):
    for text, rules, counts in perft_table:
        assert len(referee.legal_moves(*referee.parse(text), rules)) == counts[0], (text, rules)


def test_reply_counts_match_the_perft_table(perft_table):
    narrow = [row for row in perft_table if row[2][0] <= 25]
    assert narrow
    for text, rules, counts in narrow:
        cells, north = referee.parse(text)
        replies = sum(
            len(referee.legal_moves(referee.play(cells, move), not north, rules))
            for move in referee.legal_moves(cells, north, rules)
            if move[1] != referee.GOAL
        )
        assert replies == counts[1], (text, rules)
