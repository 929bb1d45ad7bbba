"""What a site's lists of people say of each page that they link to."""

from bisect import bisect_left
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass

from homepager.filtering.page import Page
from homepager.filtering.site import Site

_LEAST_PEOPLE = 3
_LISTINGS_KEPT = 2
_ROW_LINES = 4
_LONGEST_HEADING = 50


@dataclass(frozen=True)
class Listing:
    # The nearest one above the link, or else the list's title.
    heading: str
    # The link's line and those after it, up to the next person's.
    row: tuple[str, ...]


def listings_in(
    site: Site, names: Sequence[str], in_menus: Container[str]
) -> dict[int, list[Listing]]:
    """By page, from the longest lists. `names` has the name that heads each page, if any."""
    lists = []
    for page in site.pages:
        labels = {
            target: (anchor, names[target])
            for url, anchor in zip(page.links, page.anchors, strict=True)
            if url not in in_menus and (target := site.number_of[url]) >= 0 and names[target]
        }
        if len({name for _, name in labels.values()}) >= _LEAST_PEOPLE:
            lists.append((page, labels))
    found: dict[int, list[Listing]] = {}
    for page, labels in sorted(lists, key=lambda each: -len(each[1])):
        if any(len(found.get(target, ())) < _LISTINGS_KEPT for target in labels):
            for target, listing in _listings_on(page, labels):
                found[target] = [*found.get(target, ()), listing][:_LISTINGS_KEPT]
    return found


def _listings_on(page: Page, labels: Mapping[int, Sequence[str]]) -> Iterator[tuple[int, Listing]]:
    """`labels` has, for each linked page, the texts by which the list may name it."""
    menu = set(page.menu_lines)
    place_of = {line: n for n, line in reversed(list(enumerate(page.lines))) if line not in menu}
    places = {
        target: found[0]
        for target, texts in labels.items()
        if (found := [place_of[text] for text in texts if text in place_of])
    }
    named = set(places.values())
    starts = sorted(named)
    marked = {text for _, text in page.headings if len(text) <= _LONGEST_HEADING}
    marked -= set(page.anchors)
    # One right below a name is that person's rank, unless it stands right above the next name.
    headings = [
        n
        for n, line in enumerate(page.lines)
        if line in marked and n not in named and (n - 1 not in named or n + 1 in named)
    ]
    for target, place in places.items():
        following = bisect_left(starts, place) + 1
        row = page.lines[place : min([place + _ROW_LINES, *starts[following : following + 1]])]
        above = bisect_left(headings, place)
        heading = page.lines[headings[above - 1]] if above else page.title[:_LONGEST_HEADING]
        yield target, Listing(heading, row)
