"""What a page's person is: by the job title beside the name, and by the directory that lists it."""

from collections.abc import Sequence
from dataclasses import dataclass

from homepager.filtering.language.lexicon import Lexicon, keys_of
from homepager.filtering.language.names.name import Name
from homepager.filtering.language.ranks import Rank, Role, ranks_in
from homepager.filtering.language.text import unaccented
from homepager.settings.language import TABLES

_LINES_READ = 60
_LINES_AFTER_THE_NAME = 8
# How far into a sentence its subject's rank may stand.
_OPENING_CHARACTERS = 120
ACADEMIC = ("faculty", "research staff", "research student")
_ROLE_KEYS = keys_of("ranks")[:5]


@dataclass(frozen=True, slots=True)
class Roles:
    """By the page itself, by its row in a list of people, and by the heading above that row."""

    own: Role | None
    in_row: Role | None
    filed_under: str | None

    @property
    def best(self) -> str | None:
        # "Research assistant" is many an undergraduate's title, and 助教 many a clerk's.
        if self.filed_under == "support" or (
            self.filed_under == "other student" and self.own != "faculty"
        ):
            return self.filed_under
        return self.own or self.in_row or self.filed_under


def own_role(title: str, lines: Sequence[str], name: Name | None, lexicon: Lexicon) -> Role | None:
    """That of the first rank near the name. With no name there, of the first in the opening."""
    parts = name.parts if name else ()
    named = [n for n, line in enumerate(lines[:_LINES_READ]) if _has_any(line[:200], parts)]
    near = (
        line
        for start in named[:3] or [0]
        for line in (
            *lines[start : start + _LINES_AFTER_THE_NAME],
            *lines[max(start - 1, 0) : start],
        )
    )
    return first_role((*near, title), parts, lexicon)


def first_role(lines: Sequence[str], parts: tuple[str, ...], lexicon: Lexicon) -> Role | None:
    roles = (
        rank.role
        for line in lines
        for rank in ranks_in(line[:_OPENING_CHARACTERS], lexicon)
        if not _is_another_s(rank, line, parts, lexicon)
    )
    first = next(roles, None)
    # A professor may be a coordinator or a founder too.
    return (
        next((role for role in roles if role in ACADEMIC[:2]), first)
        if first == "support"
        else first
    )


def heading_role(heading: str, lexicon: Lexicon) -> str | None:
    """A role, or `former`. Of two the table's later one counts, as in "Former faculty"."""
    bits = 0
    for span in lexicon.matcher(*keys_of("headings"), *_ROLE_KEYS).spans(heading):
        bits |= span.bits
    names = TABLES["headings"]
    bits = (bits | bits >> len(names)) % (1 << len(names))
    return names[bits.bit_length() - 1] if bits else None


def _is_another_s(rank: Rank, line: str, parts: tuple[str, ...], lexicon: Lexicon) -> bool:
    """As in "advised by Professor Ito", or "Secretary: Ann Lee"."""
    after = line[rank.end :]
    if after.startswith(":") or lexicon.matcher("phrases.past").bits(line[: rank.start]):
        return True
    words = after.split()[:2]
    is_a_title = len(words) == 2 and after[0] == " " and all(word.istitle() for word in words)
    return is_a_title and rank.role == "faculty" and not _has_any(after[:40], parts)


def _has_any(text: str, parts: tuple[str, ...]) -> bool:
    return any(map(unaccented(text).replace(" ", "").__contains__, parts))
