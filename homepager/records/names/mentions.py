"""The names that stand where a page says whom it is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from homepager.filtering.page import Page
from homepager.records.names.finder import names_in, plain_words
from homepager.records.names.vocabulary import NOT_IN_NAMES
from homepager.records.person.markup import Markup

_HEADINGS = 6
_SHORT_LINE = 60
_NAME_LABEL = re.compile(r"(?:(?:full )?name|氏 ?名|名 ?前)(?: ?\(.{1,6}\))?\s*(?::|$)", re.I)
_FULL_NAME = r"((?:[A-Z][\w.'’-]* ){1,3}[A-Z][\w'’-]+)"
_INTRODUCTION = re.compile(
    rf".{{0,20}}?\b(?:I am|I['’]m|[Mm]y name is) {_FULL_NAME}"
    rf"|{_FULL_NAME}(?:,? (?:is|was|received|joined) |, an? )"
)


@dataclass(frozen=True, slots=True)
class Mention:
    name: str
    source: str
    weight: float


def find_mentions(page: Page, opening: list[str], markup: Markup) -> Iterator[Mention]:
    """In the order in which their spelling is preferred. Each later name in a place weighs less."""
    for name in names_in(markup.name):
        yield Mention(name, markup.source, 1.5)
    for place, name in enumerate(names_in(page.title)):
        yield Mention(name, "title", 2.0 if place == 0 else 1.5)
    weight = 2.0
    for _, heading in page.headings[:_HEADINGS]:
        names = _names_in_heading(page, heading)
        yield from (Mention(name, "heading", weight) for name in names)
        weight *= 0.6 if names else 0.9
    weight = 1.5
    for line, following in zip_longest(opening, opening[1:], fillvalue=""):
        if label := _NAME_LABEL.match(line):
            value = line[label.end() :] or following
            yield from (Mention(name, "text", 2.5) for name in names_in(value))
        elif weight > 0.4:
            names = _names_on(line, following)
            # In running text, lower case is the rule for everything but names.
            yield from (Mention(name, "text", weight / (1 + name.islower())) for name in names)
            weight *= 0.7 if names else 0.98
    for name in names_in(page.meta.get("author", "")):
        yield Mention(name, "meta", 0.5)


def _names_in_heading(page: Page, heading: str) -> tuple[str, ...]:
    """Only a tag may part the name from a role after it, and then the name is a line."""
    names = names_in(heading)
    if heading.count(" ") < 2 or heading in page.lines:
        return names
    first = max((line for line in page.lines if heading.startswith(line)), key=len, default="")
    if NOT_IN_NAMES.isdisjoint(plain_words(heading[len(first) :])) or not names_in(first):
        return names
    return (*names_in(first), *(name for name in names if not name.startswith(first)))


def _names_on(line: str, following: str) -> tuple[str, ...]:
    if len(line) > _SHORT_LINE:
        sentence = _INTRODUCTION.match(line)
        return names_in(sentence[1] or sentence[2]) if sentence else ()
    if line.isascii() and line.istitle() and " " not in line and following.count(" ") <= 1:
        # A tag between the given name and the surname splits the line.
        return () if names_in(following) else names_in(f"{line} {following}")
    return names_in(line)
