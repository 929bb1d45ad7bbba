"""What a page's person is: by the job title beside the name, and by the directory that lists it."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from homepager.filtering.language.lexicon import Lexicon, keys_of
from homepager.filtering.language.names.name import Name
from homepager.filtering.language.ranks import Rank, Role, ranks_in
from homepager.filtering.language.text import unaccented
from homepager.filtering.page import Page
from homepager.settings.language import TABLES

_LINES_READ = 60
_LINES_AFTER_THE_NAME = 8
_SHORT_LINE = 100
# How far into a sentence its subject's rank may stand.
_OPENING_CHARACTERS = 120
_ROW_LINES = 4
_LONGEST_HEADING = 50
ACADEMIC = ("faculty", "research staff", "research student")
_ROLE_KEYS = keys_of("ranks")[:5]


@dataclass(frozen=True)
class Listing:
    """A link to the page in a list of people."""

    heading: str
    # The link's line and those after it, up to the next person's.
    row: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Roles:
    """By the page itself, by its row in a list of people, and by the heading above that row."""

    own: Role | None
    in_row: Role | None
    filed_under: str | None

    @property
    def best(self) -> str | None:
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
    for line in lines:
        text = line if len(line) <= _SHORT_LINE else line[:_OPENING_CHARACTERS]
        for rank in ranks_in(text, lexicon):
            if not _is_another_s(rank, text, parts, lexicon):
                return rank.role
    return None


def heading_role(heading: str, lexicon: Lexicon) -> str | None:
    """A role, or `former`. Of two the table's later one counts, as in "Former faculty"."""
    bits = 0
    for span in lexicon.matcher(*keys_of("headings"), *_ROLE_KEYS).spans(heading):
        bits |= span.bits
    names = TABLES["headings"]
    bits = (bits | bits >> len(names)) % (1 << len(names))
    return names[bits.bit_length() - 1] if bits else None


def listings_on(page: Page, labels: Mapping[int, Sequence[str]]) -> Iterator[tuple[int, Listing]]:
    """`labels` has, for each linked page, the texts by which the list may name it."""
    menu = set(page.menu_lines)
    place_of = {line: n for n, line in reversed(list(enumerate(page.lines))) if line not in menu}
    places = {
        target: found[0]
        for target, texts in labels.items()
        if (found := [place_of[text] for text in texts if text in place_of])
    }
    starts = sorted(set(places.values()))
    marked = {text for _, text in page.headings}.difference(page.anchors)
    headings = [
        n for n, line in enumerate(page.lines) if line in marked and len(line) <= _LONGEST_HEADING
    ]
    headings = sorted(set(headings).difference(starts))
    for target, place in places.items():
        following = starts[bisect_left(starts, place) + 1 :][:1]
        row = page.lines[place : min([place + _ROW_LINES, *following])]
        # A card may set its person's rank as a heading too.
        above = [
            n
            for n in headings[: bisect_left(headings, place)][-40:]
            if not _is_in_a_card(n, starts)
        ]
        yield (
            target,
            Listing(page.lines[above[-1]] if above else page.title[:_LONGEST_HEADING], row),
        )


def _is_in_a_card(heading: int, starts: list[int]) -> bool:
    """Whether it stands right below one person's name, and not right above the next one's."""
    position = bisect_left(starts, heading)
    return (
        position > 0
        and starts[position - 1] == heading - 1
        and starts[position : position + 1] != [heading + 1]
    )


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
