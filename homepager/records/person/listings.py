"""The position that a site's list of people gives someone whose own page states none."""

from functools import lru_cache
from urllib.parse import urlsplit

from homepager.filtering.language.lexicon import Lexicon
from homepager.filtering.language.names.reader import names_in
from homepager.filtering.page import Page
from homepager.filtering.site import Site
from homepager.records.person.ranks import titles_in
from homepager.records.person.record import Found

_PAGES_TRIED = 100
_LONGEST_LINE = 80


def listed_position(site: Site, entry: int, names: list[str]) -> Found | None:
    """The lists that link to the page or that it links to count, and they must agree."""
    graph = site.graph
    linking = graph.linking_to(entry)[:_PAGES_TRIED].tolist()
    linked = graph.linked_from(entry)[:_PAGES_TRIED].tolist()
    titles = {
        _title_below(site.pages[n], name, site.lexicons[n])
        for n in {*linking, *linked} - {entry}
        if _is_list(site.pages[n].title, site.pages[n].url, site.lexicons[n])
        for name in names
    } - {""}
    return Found(titles.pop(), "list") if len(titles) == 1 else None


@lru_cache(maxsize=2**12)
def _is_list(title: str, url: str, lexicon: Lexicon) -> bool:
    last_step = urlsplit(url).path.rstrip("/").rpartition("/")[2]
    return bool(lexicon.matcher("links.people").bits(f"{title} {last_step}"))


def _title_below(page: Page, name: str, lexicon: Lexicon) -> str:
    if page.lines.count(name) != 1 or (n := page.lines.index(name)) >= len(page.lines) - 2:
        return ""
    line, below = page.lines[n + 1 : n + 3]
    titles = titles_in(line, lexicon) if len(line) <= _LONGEST_LINE else ()
    if not titles or titles[0].start or titles[0].role == "support":
        return ""
    # A title that a name follows may be that person's, or head the next group.
    is_anothers = names_in(below, lexicon) or any(line == text for _, text in page.headings)
    return "" if is_anothers else line[: titles[0].end]
