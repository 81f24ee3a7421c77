"""Telling plain prose, which a reader skips, from a line of a record, even a mistyped one."""

import re
from difflib import get_close_matches

from gyges_engine.records.endings import ENDING, SCORE
from gyges_engine.records.sites import leroy

SIGN = r"(?:->|[-→–—−×x])"
"""What stands between two squares of a move."""
LIKE_SETUP = r"(?=[lIoO]{0,3}[0-3])(?-i:[0-3lIoO]){6}"
"""Six digits, some of which may be typed as the letters that resemble them."""

_SQUARE = "[a-f][1-6]"
_LIKE_PLAY = re.compile(
    rf"""^(?:[\[{{;\#]|//|\$[0-9]|TN$)                          # A tag, a comment or a mark.
      | ["“”]\s*\]                                              # The end of a tag.
      | ^(?!\*)(?:[0-9]+\W+)?(?:p[12]\W+)?(?:{ENDING})          # A result.
      | \b[a-f][0-9](?:\s*{SIGN}|\W{{0,3}}(?:[a-f][0-9]\b|goal))  # A move whose start is whole,
      | \b\w{{1,3}}(?:{SIGN}|\s{SIGN}\s)(?:{_SQUARE}|goal)+\b     # or whose end is,
      | \b(?:[a-f][1-6l]{SIGN}){{1,9}}[a-f][1-6l](?![\w-])       # or that has l for 1.
      | (?<![0-9])[123]{{6}}\b | \b(?=[0-3]*(?-i:[lIO])){LIKE_SETUP}\b  # A set-up,
      | \b[0-3]{{6}}\ ?/?\ ?[0-3]{{6}}\b                          # on two rows,
      | \b[0-9][a-f][0-9], | \bset\s*\S?(?:[123].{{0,3}}){{5}}      # or as a site writes it.""",
    re.IGNORECASE | re.VERBOSE,
)
# `14-16 March` is a title, so a move of Leroy's needs its number, or no word after it.
_LIKE_LEROY = re.compile(
    rf"\W*(?:[0-9]{{1,3}}[^\w-]+{leroy.MOVE}|{leroy.MOVE}(?![\s,]*(?!{ENDING})[^\W\d_]{{2}}))"
    r"(?![\w-])",
    re.IGNORECASE,
)
_WORD = re.compile(
    rf"(?<![^\W_])(?!{ENDING})(?:[^\W\d_]{{2,3}}(?![^\W_])|[^\W\d_]{{4}})", re.IGNORECASE
)
_RULE_OR_DATE = re.compile(
    r"""[-=_*~`|:\ ]{3,}
      | (?:(?:[0-9]{1,2}[-./]){0,2}(?:19|20)[0-9]{2}(?:[-./][0-9]{1,2}){0,2}  # With a whole year,
         | [0-9]{1,2}([./])[0-9]{1,2}\1[0-9]{2})?                            # or a short one,
        [\ ,]*(?:[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?)?                         # and a time.""",
    re.VERBOSE,
)
_NUMBERED = re.compile(r"([0-9]{1,5})[\s.…:)]")
_NAMES_A_RESULT = re.compile(rf"(?<![\w.,:/-]){SCORE}|\bresign(?:s|ed)?\b", re.IGNORECASE)
_ENDING_WORDS = ("resign", "resigns", "resigned", "draw", "timeout", "abandoned")


def is_prose(line: str) -> bool:
    """Whether a line has words, and nothing that resembles a move, a tag or a mark."""
    return not _LIKE_PLAY.search(line) and _WORD.search(line) is not None


def is_decoration(line: str) -> bool:
    """Whether a line is only a rule, a date or a time of day, which may stand anywhere."""
    return _RULE_OR_DATE.fullmatch(line) is not None


def is_sentence(line: str) -> bool:
    """Whether a line of prose has several words, which no mistyped move has."""
    return sum(word.strip(".,:!").isalpha() for word in line.split()) > 1


def goes_on(line: str, move_number: int) -> bool:
    """Whether a line of words below the moves still belongs to them: it has a comment, a move of
    Leroy's, or the number that follows `move_number`."""
    numbered = move_number and _NUMBERED.match(line)
    is_next = numbered and 0 < int(numbered[1]) - move_number <= 2
    return bool(is_next or "{" in line or _LIKE_LEROY.match(line))


def names_a_result(line: str) -> bool:
    """Whether a line of words seems to give a result, as `Anna resigns` and `resgns` do."""
    if _NAMES_A_RESULT.search(line):
        return True
    words = re.sub(r"^(?:south|north|white|black) ", "", line[:40].lower())
    return bool(get_close_matches(words, _ENDING_WORDS, cutoff=0.75))
