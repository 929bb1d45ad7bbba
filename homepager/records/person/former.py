"""Whether a page is that of an alumnus, or of someone who has left."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice
from typing import Literal
from urllib.parse import urlsplit

from homepager.filtering.language.lexicon import Lexicon, keys_of
from homepager.filtering.language.text import plain_words
from homepager.filtering.page import Page
from homepager.filtering.site import Site
from homepager.records.person.ranks import titles_in

_LISTS_READ = 8
_MOST_LINKS_IN = 32
_LONGEST_HEADING = 50
_LONGEST_ITEM = 80
_HONORIFIC = len("Prof.Dr.")
# The level of a line that is no heading.
_PLAIN = 7
_OPENING_LINES = 30
_PLACE = re.compile(r"[^,;.(]*?\b([A-Z][^,;.(]*)")

_Kind = Literal["members", "former"] | None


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
    # A notice is short. A long paragraph tells of earlier moves.
    opening = " | ".join(line for line in page.lines[:_OPENING_LINES] if len(line) <= 200)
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
    """For each list that names the person, whether it is among the former."""
    graph = site.graph
    # A page that most of the site links to is in the menu.
    if graph.in_degree[entry] > _MOST_LINKS_IN:
        return
    # A list often stops linking to those who left, while their pages still link to it.
    sources = graph.linking_to(entry).tolist() or graph.linked_from(entry)[:_MOST_LINKS_IN].tolist()
    lists = []
    for number in sorted(sources, key=lambda n: -len(site.pages[n].links))[:_LISTS_READ]:
        page, lexicon = site.pages[number], site.lexicons[number]
        kind = _kind_of_list(page.title, page.url, lexicon)
        # Only on a list of people may plain text be a heading.
        texts = page.lines if kind else tuple(text for _, text in page.headings)
        has_former = kind == "former" or _has_former(texts, page.anchors, lexicon)
        if kind or has_former:
            lists.append((page, kind, lexicon, has_former))
    if any(has_former for *_, has_former in lists):
        for page, kind, lexicon, _ in lists:
            yield from islice(_filings_on(page, kind, names, lexicon), 1)


@lru_cache(maxsize=2**8)
def _has_former(texts: tuple[str, ...], links: tuple[str, ...], lexicon: Lexicon) -> bool:
    short = [text for text in texts if len(text) <= _LONGEST_HEADING]
    found = {short[n] for n, _, _ in lexicon.matcher("former.headings").hits(short)}
    return any(_heads_former(text, lexicon) for text in found.difference(links))


@lru_cache(maxsize=2**12)
def _kind_of_list(title: str, url: str, lexicon: Lexicon) -> _Kind:
    last_step = urlsplit(url).path.rstrip("/").rpartition("/")[2].lower()
    if last_step.partition(".")[0] in lexicon.words("former.paths") or any(
        _heads_former(part, lexicon) for part in re.split(r" [-–—|·] ", title)
    ):
        return "former"
    return "members" if lexicon.matcher("keywords.member").bits(f"{title} {last_step}") else None


def _filings_on(page: Page, kind: _Kind, names: list[str], lexicon: Lexicon) -> Iterator[bool]:
    levels = {text: level for level, text in page.headings}
    menu, links = set(page.menu_lines), set(page.anchors)
    keys = [name.replace(" ", "") for name in names]
    # Some lists set each name as a heading, even at the level of its group's.
    of_names = next((levels[name] for name in names if name in levels), _PLAIN)
    # That of the open heading of former members. One of the same level or above closes it.
    opened = None
    for line in page.lines:
        if len(line) >= _LONGEST_ITEM or line in menu:
            continue
        level = levels.get(line, _PLAIN)
        letters = line.replace(" ", "")
        if starts := [letters.index(key) for key in keys if key in letters]:
            # "Advised by Ana Ruiz" does not list her.
            if line in links or min(starts) <= _HONORIFIC:
                yield kind == "former" or opened is not None
        elif line in links or (level == _PLAIN and not kind):
            continue
        elif _heads_former(line, lexicon) and (level < _PLAIN or _is_set_apart(line, page)):
            opened = min(level, opened or level)
        elif (
            opened
            and level <= opened
            and (level not in (of_names, _PLAIN) or _is_group(line, lexicon))
        ):
            opened = None


def _is_set_apart(line: str, page: Page) -> bool:
    """Whether plain text serves as a heading, and is not a remark on one person."""
    return len(line.split()) <= 3 and "(" not in line and page.lines.count(line) <= 2


@lru_cache(maxsize=2**12)
def _is_group(text: str, lexicon: Lexicon) -> bool:
    groups = lexicon.matcher(*keys_of("headings"), "keywords.member", "former.not headings")
    return len(text.split()) <= 4 and bool(groups.bits(text))
