"""Whether a page is that of an alumnus, or of someone who has left."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from urllib.parse import urlsplit

from homepager.filtering.language.lexicon import Lexicon
from homepager.filtering.language.text import plain_words
from homepager.filtering.page import Page
from homepager.filtering.site import Site
from homepager.records.person.ranks import titles_in

_LISTS_READ = 8
_LONGEST_HEADING = 50
_OPENING_LINES = 30
_PLACE = re.compile(r"[^,;.(]*?\b([A-Z][^,;.(]*)")


def why_former(site: Site, entry: int, names: list[str], top: list[str]) -> str | None:
    """The source that says so, if any does. `top` has the lines around the name."""
    page, lexicon = site.pages[entry], site.lexicons[entry]
    folders = urlsplit(page.url).path.lower().split("/")[:-1]
    if any(map(lexicon.matcher("former.paths").bits, folders)):
        return "url"
    if _says_so(site, page, top, lexicon):
        return "text"
    filings = list(_filings(site, entry, names))
    # One who took a degree here and stayed is listed twice.
    return "list" if filings and all(filings) else None


def _says_so(site: Site, page: Page, top: list[str], lexicon: Lexicon) -> bool:
    opening = " | ".join(line[:200] for line in page.lines[:_OPENING_LINES])
    if lexicon.matcher("former.leaving").bits(opening):
        return True
    has_post = False
    for line in top:
        # Further down, such a heading is over the person's own students.
        if _heads_former(line, lexicon) and line not in page.anchors and not has_post:
            return True
        if line.lower().startswith(lexicon.words("former.destinations")):
            return True
        for match in _former_word(lexicon).finditer(line[:200]):
            rest = line[match.end() : 200]
            if (end := _end_of_role(rest, lexicon)) is None:
                continue
            if place := _PLACE.match(rest[end:]):
                if _is_this_site(place[1], site, page, lexicon):
                    return True
            elif not has_post and not titles_in(line[: match.start()], lexicon):
                return True
        has_post = has_post or bool(titles_in(line[:200], lexicon))
    return False


@cache
def _former_word(lexicon: Lexicon) -> re.Pattern[str]:
    return re.compile(rf"\b{lexicon.pattern('former.before')}[ -]", re.I)


def _end_of_role(text: str, lexicon: Lexicon) -> int | None:
    """Of the role with which the text begins. A former dean is still a professor."""
    spans = [(t.start, t.end) for t in titles_in(text, lexicon) if t.role != "support"]
    spans += [(span.start, span.end) for span in lexicon.matcher("former.roles").spans(text)]
    return max((end for start, end in spans if start <= len("group ")), default=None)


def _is_this_site(place: str, site: Site, page: Page, lexicon: Lexicon) -> bool:
    common = lexicon.plain("departments.ending", "institutions.not proper")
    words = {word for word in plain_words(place) if len(word) > 2 and word not in common}
    return not words.isdisjoint(plain_words(f"{site.name} {page.title}")) and not (
        words <= lexicon.plain("institutions.subjects")
    )


@lru_cache(maxsize=2**12)
def _heads_former(text: str, lexicon: Lexicon) -> bool:
    if len(text) > _LONGEST_HEADING:
        return False
    spans = lexicon.matcher("former.headings").spans(text)
    # "Members and alumni" heads both, and an "Alumni Professor" holds a chair.
    rest = text[: spans[0].start] + text[spans[0].end :] if spans else ""
    return bool(spans) and not lexicon.matcher("former.not headings").bits(rest) and "&" not in rest


def _filings(site: Site, entry: int, names: list[str]) -> Iterator[bool]:
    """For each place where a list links to the person, whether it is among the former."""
    # A page that most of the site links to is in the menu.
    if site.graph.in_degree[entry] > 4 * _LISTS_READ:
        return
    sources = site.graph.linking_to(entry).tolist()
    lists = sorted(sources, key=lambda n: -len(site.pages[n].links))[:_LISTS_READ]
    if not any(_has_former(site.pages[n], site.lexicons[n]) for n in lists):
        return
    for number in lists:
        page, lexicon = site.pages[number], site.lexicons[number]
        is_roster = lexicon.matcher("links.people").bits(f"{page.title} {urlsplit(page.url).path}")
        if is_roster or _has_former(page, lexicon):
            yield from _filings_on(page, names, lexicon)


def _has_former(page: Page, lexicon: Lexicon) -> bool:
    texts = (*_title_parts(page), *(text for _, text in page.headings))
    return any(_heads_former(text, lexicon) for text in texts)


def _title_parts(page: Page) -> list[str]:
    return re.split(r" [-–—|·] ", page.title)


def _filings_on(page: Page, names: list[str], lexicon: Lexicon) -> Iterator[bool]:
    levels = {text: level for level, text in page.headings}
    menu = set(page.menu_lines)
    is_all_former = any(_heads_former(part, lexicon) for part in _title_parts(page))
    # That of the open heading of former members. One of the same level or above closes it.
    level = None
    for line in page.lines:
        if len(line) < 80 and any(name in line for name in names):
            if line not in menu:
                yield is_all_former or level is not None
        elif line not in levels or line in page.anchors:
            continue
        elif _heads_former(line, lexicon):
            level = min(levels[line], level or levels[line])
        elif level and levels[line] <= level:
            level = None
