"""Where a site's list of people has a page: under "Faculty", say, or "Alumni"."""

from dataclasses import dataclass
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser
from sqlalchemy import Connection, select

from homepager.collection.exports.rows import stored_at
from homepager.collection.schema import pages
from homepager.collection.statements import AnyRow
from homepager.crawler.archive.segments import Segments
from homepager.errors import HomepagerError
from homepager.filtering.fetch import Stored
from homepager.filtering.language.lexicon import Lexicon
from homepager.filtering.language.names.reader import is_sure_name
from homepager.filtering.language.text import decode_page, one_line
from homepager.filtering.urls import key_of, resolve

_LISTS_READ = 4
_LONGEST_HEADING = 80
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


@dataclass(frozen=True)
class Listing:
    directory: AnyRow
    # Empty if the link comes before any.
    heading: str


def listing_of(
    connection: Connection,
    page: AnyRow,
    neighbours: list[AnyRow],
    segments: Segments,
    lexicon: Lexicon,
) -> Listing | None:
    """Links are not stored, so it reads the longest lists near the page, and then on its site."""
    is_list = (pages.c.site == page.site) & (pages.c.homepages_linked > 1) & ~pages.c.gone
    longest = select(pages).where(is_list).order_by(pages.c.homepages_linked.desc(), pages.c.key)
    near = [each for each in neighbours if each.homepages_linked > 1]
    near.sort(key=lambda each: -each.homepages_linked)
    for directory in (*near[:_LISTS_READ], *connection.execute(longest.limit(_LISTS_READ)).all()):
        try:
            headings = _headings_on(segments, stored_at(directory), directory.url, lexicon)
        except HomepagerError:
            continue
        if page.key in headings and directory.key != page.key:
            return Listing(directory, headings[page.key])
    return None


@lru_cache(maxsize=64)
def _headings_on(segments: Segments, place: Stored, url: str, lexicon: Lexicon) -> dict[str, str]:
    capture = segments.capture(place)
    _, html = decode_page(capture.body, capture.header("content-type"), url)
    return headings_of_links(url, html, lexicon)


def headings_of_links(url: str, html: str, lexicon: Lexicon) -> dict[str, str]:
    """The heading over the first link to each key. A person's name as a heading does not count."""
    tree = LexborHTMLParser(html)
    tree.strip_tags(["nav", "footer", "button"])
    declared = tree.css_first("base[href]")
    base = (declared and resolve(url, declared.attrs.sget("href"))) or url
    found: dict[str, str] = {}
    # A link or a name as a heading begins an entry. Lesser headings after it are its details.
    heading, entry_level = "", "h7"
    for node in tree.css(",".join([*_HEADINGS, "a[href]"])):
        tag = node.tag or ""
        if tag == "a":
            if target := resolve(base, node.attrs.sget("href").strip()):
                found.setdefault(key_of(target), heading)
        elif node.css_first("a[href]:not([href^='#'])") or (node.parent and node.parent.tag == "a"):
            entry_level = tag
        elif tag <= entry_level and (text := one_line(node.text())):
            is_entry = is_sure_name(text, lexicon)
            heading, entry_level = (heading, tag) if is_entry else (text[:_LONGEST_HEADING], "h7")
    return found
