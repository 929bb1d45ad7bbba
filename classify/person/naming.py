"""Chooses, among the names on a page, that of the person whom it is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from homepager.classify.person.markup import Markup
from homepager.classify.person.matching import is_japanese, same_name
from homepager.classify.person.names import names_in, plain_words
from homepager.filtering.page import Page
from homepager.filtering.site import Site

ENOUGH = 2.0
_HEADINGS = 6
_NAME_LABEL = re.compile(r"(?:(?:full )?name|氏 ?名|名 ?前)(?:\(.{1,6}\))?\s*(?::|$)", re.I)
_INTRODUCTION = re.compile(
    r"(?:\b(?:I am|I['’]m|[Mm]y name is) )?((?:[A-Z][\w.'’-]* ){1,3}[A-Z][\w'’-]+)"
    r"(?:,? (?:is|was|received|joined) |, an? )"
)


@dataclass(frozen=True, slots=True)
class Found:
    """A field's value and the place that gave it."""

    value: str
    source: str


@dataclass(frozen=True, slots=True)
class _Mention:
    name: str
    source: str
    weight: float


def find_names(site: Site, page: Page, opening: list[str], markup: Markup) -> list[Found]:
    """The leading form first, then the form in the other script if the page gives one."""
    mentions = list(_mentions(site, page, opening, markup))
    people: list[list[_Mention]] = []
    for mention in mentions:
        known = next((group for group in people if same_name(group[0].name, mention.name)), None)
        if known is None:
            people.append([mention])
        else:
            known.append(mention)
    if not people:
        return []
    address = "".join(plain_words(unquote(page.url.partition("//")[2])))
    text = "\n".join(page.lines[:150])
    scored = [(_support(group, address, text), group[0]) for group in people]
    best_score, best = max(scored, key=lambda pair: pair[0])
    if best_score < ENOUGH:
        return []
    chosen = [best]
    others = [pair for pair in scored if is_japanese(pair[1].name) != is_japanese(best.name)]
    if others:
        score, other = max(others, key=lambda pair: pair[0])
        if score >= ENOUGH or _side_by_side(best.name, other.name, [page.title, *opening]):
            chosen.append(other)
    return [Found(m.name, m.source) for m in sorted(chosen, key=mentions.index)]


def _mentions(site: Site, page: Page, opening: list[str], markup: Markup) -> Iterator[_Mention]:
    """In the order in which their spelling is preferred."""
    if markup.name:
        for name in names_in(markup.name):
            yield _Mention(name, markup.source, 1.5)
    for place, name in enumerate(names_in(page.title)):
        yield _Mention(name, "title", 2.0 if place == 0 else 1.5)
    weight = 2.0
    for _, heading in page.headings[:_HEADINGS]:
        names = names_in(heading)
        for name in names:
            yield _Mention(name, "heading", weight)
        weight *= 0.5 if names else 0.9
    weight = 1.5
    for place, line in enumerate(opening):
        if label := _NAME_LABEL.match(line):
            value = line[label.end() :] or "".join(opening[place + 1 : place + 2])
            for name in names_in(value):
                yield _Mention(name, "text", 2.5)
            continue
        if len(line) > 60 and (sentence := _INTRODUCTION.match(line)):
            line = sentence[1]
        names = names_in(line) if len(line) <= 60 else ()
        for name in names:
            yield _Mention(name, "text", weight)
        weight *= 0.6 if names else 0.97
    for name in names_in(page.meta.get("author", "")):
        yield _Mention(name, "meta", 0.5)


def _support(mentions: list[_Mention], address: str, text: str) -> float:
    """Each kind of place counts once, and the URL counts as one more."""
    strongest: dict[str, float] = {}
    for mention in mentions:
        strongest[mention.source] = max(mention.weight, strongest.get(mention.source, 0))
    name = mentions[0].name
    words = [word for word in plain_words(name) if len(word) > 2]
    in_address = min(2, sum(word in address for word in words))
    # A word that the page also writes in lower case is a common noun, not a name.
    common = 0 if name.islower() else sum(f" {w} " in text for w in words if w.isascii())
    return sum(strongest.values()) + in_address - 1.5 * common


def _side_by_side(a: str, b: str, lines: list[str]) -> bool:
    return any(
        a in pair and b in pair for pair in map(" ".join, zip(lines, lines[1:], strict=False))
    )
