"""The job titles in a text, and the rank that a position has in any language."""

import re
from functools import cache, lru_cache

from homepager.filtering.language.lexicon import Lexicon
from homepager.filtering.language.ranks import Rank, Role, ranks_among
from homepager.filtering.language.text import fold
from homepager.filtering.matcher import Matcher
from homepager.settings.language import TABLES

# The narrower goes first: an "associate professor" has the word of a professor too.
_PRECEDENCE = (
    "emeritus", "postdoc", "student", "doctoral student", "assistant professor",
    "associate professor", "lecturer", "professor", "researcher", "staff",
)  # fmt: skip
_BY_ROLE: dict[Role, str] = {
    "research staff": "researcher",
    "research student": "student",
    "other student": "student",
    "support": "staff",
}
_WORD = re.compile(r"\w+")


@lru_cache(maxsize=2**12)
def titles_in(text: str, lexicon: Lexicon) -> tuple[Rank, ...]:
    """With the titles that are too loose for the classifier, such as "director"."""
    return tuple(ranks_among(_titles(lexicon).spans(text), text))


def rank_of(position: str, lexicon: Lexicon) -> str | None:
    """One of RANKS, by the first academic title in the position. None if that does not tell."""
    text = fold(position)
    titles = titles_in(text, lexicon)
    title = next((each for each in titles if each.role != "support"), titles[0] if titles else None)
    if title is None:
        return None
    words = text[title.start : title.end]
    if title.role == "support":
        # A director or a dean may be of any rank.
        return "staff" if lexicon.matcher("ranks.support").bits(words) else None
    # In "associate teaching professor" the first and last words decide.
    parts = _WORD.findall(words)
    graded = lexicon.words("ranks.before", "positions.before")
    readings = [words, *(f"{part} {parts[-1]}" for part in parts[:-1] if part in graded)]
    bits = 0
    for span in _levels(lexicon).spans(" | ".join(readings)):
        bits |= span.bits
    listed = (rank for bit, rank in enumerate(_PRECEDENCE) if bits >> bit & 1)
    return next(listed, _BY_ROLE.get(title.role))


@cache
def _titles(lexicon: Lexicon) -> Matcher:
    return Matcher(lexicon.words(f"ranks.{name}", f"positions.{name}") for name in TABLES["ranks"])


def _levels(lexicon: Lexicon) -> Matcher:
    return lexicon.matcher(*(f"levels.{rank}" for rank in _PRECEDENCE))
