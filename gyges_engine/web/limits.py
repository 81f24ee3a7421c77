"""The most that is done for a page. Each is well above what a person needs."""

MAX_TABS = 8
"""Pages open at once. Each has one game, and runs one search at a time."""

MAX_UPLOAD_BYTES = 2**20
"""The size of a record."""

MAX_BACKUP_BYTES = 32 * 2**20
"""The size of a backup that is restored."""

MAX_MESSAGE_BYTES = MAX_BACKUP_BYTES * 3 // 2
"""The size of a question: the largest backup fits, in base 64."""

MAX_WAITING_QUESTIONS = 1000
"""Questions of one page that have yet to be answered."""

MAX_IMPORTED_GAMES = 200
"""Games that are read from one record."""

MAX_PLIES = 1000
"""Plies of one game."""

MAX_NODES = 5000
"""Moves of one study, with all its variations."""

MIN_SEARCH_SECONDS, MAX_SEARCH_SECONDS = 0.01, 60
"""The length of one search. Analysis takes the longest."""

LISTED_GAMES = 100
"""Games and studies that the page lists at a time."""
