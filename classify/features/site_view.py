"""A site as the features see it. Everything is worked out when first asked for, and once."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, reduce
from itertools import accumulate, chain, filterfalse, islice
from operator import or_

import numpy as np
from numpy.typing import NDArray

from homepager.classify.features.groups import members, numbered, without_menus
from homepager.classify.features.listings import Listing, listings_in
from homepager.classify.features.places import (
    Place,
    pages_above,
    place_of,
    shared_folder,
    without_language,
)
from homepager.classify.features.roles import Roles, first_role, heading_role, own_role
from homepager.classify.features.sets import Group
from homepager.filtering.graph import NO_LEVEL, Indices, Pairs, SiteGraph, tally
from homepager.filtering.language.marks import language_marks
from homepager.filtering.language.names.name import Name
from homepager.filtering.language.names.reader import first_name_in, is_sure_name, title_parts
from homepager.filtering.language.words import words
from homepager.filtering.page import Page
from homepager.filtering.rough import site_wide_lines
from homepager.filtering.site import Site
from homepager.filtering.urls import path_of

PAGES_AT_ONCE = 1024

_BODY_CHARACTERS = 6000
_ANCHORS_KEPT = 12
_MOST_LINES = 400
_CUE_CHARACTERS = 2500
_LEAD_CHARACTERS = 250
_LABEL_CHARACTERS = 25
_BARE_SHARE = 0.9
_LEAST_CARDS = 4
_TEMPLATE_PAGES = 4
_OWN_CHARACTERS = 30
_RESEARCH = (
    "keywords.general word",
    "keywords.research topic",
    "cues.interests",
    "cues.publications",
)


@dataclass(frozen=True)
class Body:
    """A page's own text: what is left without the lines that the site repeats."""

    lines: list[str]
    words: list[str]


@dataclass(frozen=True)
class Cues:
    """Bit-vectors of cues.py, for each part of a page."""

    title: int
    lead: int
    labels: int
    text: int
    lines: list[tuple[str, int]]


class SiteView:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.body = lru_cache(maxsize=PAGES_AT_ONCE)(self._body)
        self.own_lines = lru_cache(maxsize=PAGES_AT_ONCE)(self._own_lines)
        self.cues = lru_cache(maxsize=PAGES_AT_ONCE)(self._cues)
        self.people = lru_cache(maxsize=PAGES_AT_ONCE)(self._people)
        self.roles = cache(self._roles)
        self.speaks_of_research = cache(self._speaks_of_research)
        self.once = lru_cache(maxsize=10 * PAGES_AT_ONCE)(self._terms)
        self._lines_of = lru_cache(maxsize=64)(lambda n: frozenset(site.pages[n].lines))
        self._marks = language_marks(site.languages)
        self._groups: dict[tuple[Group, bool], Pairs] = {}

    def close(self) -> None:
        """The caches refer back to this, so the site would wait for the cycle collector."""
        vars(self).clear()

    def group(self, group: Group, skips_menus: bool) -> Pairs:
        if (group, skips_menus) not in self._groups:
            graph = self.content_graph if skips_menus else self.site.graph
            pairs = self._unstyled() if group == "unstyled" else members(graph, group)
            self._groups[group, skips_menus] = pairs
        return self._groups[group, skips_menus]

    @cached_property
    def content_graph(self) -> SiteGraph:
        return without_menus(self.site.graph)

    @cached_property
    def site_wide(self) -> frozenset[str]:
        return site_wide_lines(self.site)

    @cached_property
    def site_wide_links(self) -> frozenset[str]:
        least = min(max(4, 0.6 * len(self.site.pages)), 500)
        return frozenset(url for url, count in self.site.link_counts.items() if count >= least)

    @cached_property
    def site_wide_mail_links(self) -> int:
        """Those of a footer, which every page has."""
        return min(page.mail_links for page in self.site.pages) if self.site_wide else 0

    @cached_property
    def titles(self) -> list[tuple[str, str]]:
        """Each title in two: the part about the page, and the part that the site repeats."""
        split = [title_parts(page.title) for page in self.site.pages]
        counts = Counter(chain.from_iterable(map(set, split)))
        least = min(max(3, 0.3 * len(split)), 30)
        return [
            (
                " | ".join(part for part in parts if counts[part] < least),
                " | ".join(part for part in parts if counts[part] >= least),
            )
            for parts in split
        ]

    @cached_property
    def headings(self) -> list[list[str]]:
        """Each page's headings, less those that the site repeats."""
        return [
            list(self._own(n, [text for page in self.shown(n) for _, text in page.headings[:30]]))
            for n in range(len(self.site.pages))
        ]

    @cached_property
    def places(self) -> list[Place]:
        graph = self.site.graph
        entries = graph.entry[graph.directory].tolist()
        paths = [path_of(page.url) for page in self.site.pages]
        root = shared_folder(paths)
        return [
            place_of(
                paths[n], root, self._marks, is_entry=entries[n] == n, has_query="?" in page.url
            )
            for n, page in enumerate(self.site.pages)
        ]

    @cached_property
    def twins(self) -> Indices:
        """A page and its translations have one number."""
        return numbered(self._stems)

    @cached_property
    def _stems(self) -> list[str]:
        return [without_language(key, self._marks) for key in self.site.keys]

    @cached_property
    def above(self) -> list[int]:
        """The nearest entry page in or above each page's directory, or -1."""
        graph = self.site.graph
        nearest = graph.entry.tolist()
        parents = graph.parent.tolist()
        # A directory comes after its parent.
        for directory, parent in enumerate(parents):
            if nearest[directory] < 0:
                nearest[directory] = nearest[parent]
        return [
            nearest[d] if nearest[d] != n else nearest[parents[d]] if d else -1
            for n, d in enumerate(graph.directory.tolist())
        ]

    @cached_property
    def framed(self) -> frozenset[int]:
        """The pages that are shown inside another."""
        return frozenset(chain.from_iterable(map(self._frames, range(len(self.site.pages)))))

    @cached_property
    def anchors_in(self) -> list[list[str]]:
        """The distinct texts of the site's links to each page."""
        found: list[list[str]] = [[] for _ in self.site.pages]
        links = (zip(page.links, page.anchors, strict=True) for page in self.site.pages)
        for url, anchor in set(chain.from_iterable(links)):
            if anchor and (number := self.site.number_of[url]) >= 0:
                found[number].append(anchor)
        return [sorted(set(anchors))[:_ANCHORS_KEPT] for anchors in found]

    @cached_property
    def names(self) -> list[tuple[str, Name] | None]:
        """The person whom each page seems to be about, and where the name stands."""
        return [
            first_name_in(self._name_places(n), self.site.keys[n].lower(), lexicon)
            for n, lexicon in enumerate(self.site.lexicons)
        ]

    @cached_property
    def listings(self) -> dict[int, list[Listing]]:
        names = [found[1].text if found else "" for found in self.names]
        return listings_in(self.site, names, self.site_wide_links)

    @cached_property
    def namesakes(self) -> Indices:
        """Pages about one name have one number."""
        return numbered(
            frozenset(found[1].parts) if found else n for n, found in enumerate(self.names)
        )

    @cached_property
    def namesakes_above(self) -> Pairs:
        """(page, a page with the same name whose URL begins its own)"""
        return pages_above(self._stems, self.namesakes.tolist())

    @cached_property
    def siblings(self) -> Indices:
        """Pages of one template in one folder have one number."""
        folders = (key.rpartition("/")[0] for key in self.site.keys)
        return numbered(zip(folders, (page.layout for page in self.site.pages), strict=True))

    @cached_property
    def kin(self) -> dict[str, list[int]]:
        """For each page, counts among the pages that share its name, or its folder."""
        sure = np.array([bool(found and found[1].sure) for found in self.names])
        folder = numbered(key.rpartition("/")[0] for key in self.site.keys)
        pairs = np.unique(np.column_stack([folder, self.namesakes])[sure], axis=0)
        people = np.bincount(pairs[:, 0], minlength=len(folder))[folder]
        depth = np.array([key.count("/") for key in self.site.keys])
        least = np.full(len(depth), depth.max())
        np.minimum.at(least, self.namesakes, depth)
        return {
            "namesakes": np.bincount(self.namesakes)[self.namesakes].tolist(),
            "levels below a namesake": (depth - least[self.namesakes]).tolist(),
            "people in the folder": people.tolist(),
            "fifths of the folder that are people": (
                5 * people // np.bincount(folder)[folder]
            ).tolist(),
        }

    @cached_property
    def link_tallies(self) -> dict[str, list[int]]:
        """For each page, how many links it has in each direction."""
        graph, content = self.site.graph, self.content_graph
        levels = content.levels
        directions: dict[str, NDArray[np.bool_]] = {
            "beside": levels == 0,
            "down": levels > 0,
            "up": (levels < 0) & (levels != NO_LEVEL),
            "across": levels == NO_LEVEL,
        }
        tallies = {"in-links": graph.in_degree}
        for direction, chosen in directions.items():
            tallies[f"links {direction}"] = tally(content.sources[chosen], graph.size)
            tallies[f"in-links going {direction}"] = tally(content.targets[chosen], graph.size)
        tallies["pages in directory"] = np.bincount(graph.directory)[graph.directory]
        return {name: counts.tolist() for name, counts in tallies.items()}

    def words(self, number: int, text: str) -> list[str]:
        """Of a text on that page."""
        return words(text, self.site.lexicons[number].is_chinese)

    def _speaks_of_research(self, number: int) -> bool:
        lines = "\n".join(self.own_lines(number))[:_BODY_CHARACTERS]
        return bool(self.site.lexicons[number].matcher(*_RESEARCH).bits(lines))

    def is_unfilled(self, number: int) -> bool:
        """Whether it is a template with hardly a word of its own."""
        own = (
            len(line)
            for line in self.own_lines(number)
            if self.site.line_counts[line] < _TEMPLATE_PAGES
        )
        return all(total < _OWN_CHARACTERS for total in accumulate(own))

    def shown(self, number: int) -> list[Page]:
        """The page, and what a frameset shows in its place."""
        return [self.site.pages[n] for n in (number, *self._frames(number))]

    def _terms(self, read: "Callable[[SiteView, int], Iterable[str]]", number: int) -> list[str]:
        return list(read(self, number))

    def _unstyled(self) -> Pairs:
        pages = self.site.pages
        is_bare = sum(not page.layout for page in pages) > _BARE_SHARE * len(pages)
        numbers = np.arange(len(pages) if is_bare else 0, dtype=np.int32)
        return numbers, numbers

    def _frames(self, number: int) -> list[int]:
        page = self.site.pages[number]
        if not page.frames or page.text_length > 200:
            return []
        return [n for url in page.frames[:5] if (n := self.site.number_of[url]) not in (-1, number)]

    def _own(self, number: int, lines: Iterable[str]) -> Iterable[str]:
        """A banner belongs to the top page. On the pages below, it says nothing about them."""
        place, above = self.places[number], self.above[number]
        if place == "site top":
            return lines
        lines = filterfalse(self.site_wide.__contains__, lines)
        if above >= 0 and place == "user's file":
            return filterfalse(self._lines_of(above).__contains__, lines)
        return lines

    def _own_lines(self, number: int) -> list[str]:
        shown = self.shown(number)
        in_menu = _menu_of(shown[0])
        lines = self._own(number, chain.from_iterable(page.lines for page in shown))
        return list(islice(filterfalse(in_menu.__contains__, lines), _MOST_LINES))

    def _name_places(self, number: int) -> Iterator[tuple[str, str]]:
        own, repeated = self.titles[number]
        yield "title", own
        # Headings that are links are the cards of a list.
        cards = set(self.headings[number]).intersection(self.site.pages[number].anchors)
        others = (
            cards
            if len(cards) >= _LEAST_CARDS and len(cards) > len(self.headings[number]) / 2
            else ()
        )
        headings, lines = self.headings[number][:2], self.own_lines(number)[:3]
        yield from (("heading", text) for text in headings if text not in others)
        yield from (
            ("first lines", text) for text in lines if len(text) < 50 and text not in others
        )
        yield "site title", repeated

    def _roles(self, number: int) -> Roles:
        found, lexicon = self.names[number], self.site.lexicons[number]
        name = found[1] if found else None
        listings = self.listings.get(number, [])
        rows = [line for each in listings for line in each.row]
        filed = (heading_role(each.heading, lexicon) for each in listings)
        return Roles(
            own_role(self.titles[number][0], self.own_lines(number), name, lexicon),
            first_role(rows, name.parts if name else (), lexicon),
            next(filter(None, filed), None),
        )

    def _people(self, number: int) -> int:
        """How many of the first lines are a person's name."""
        lexicon = self.site.lexicons[number]
        return sum(is_sure_name(line, lexicon) for line in set(self.own_lines(number)[:100]))

    def _cues(self, number: int) -> Cues:
        page = self.site.pages[number]
        lines = "\n".join(self.own_lines(number))[:_CUE_CHARACTERS].split("\n")
        matcher = self.site.lexicons[number].table("cues")
        title, *bits = matcher.line_bits([" ".join(self.titles[number][0].split()), *lines])
        anchors = set(page.anchors)
        lead = labels = seen = 0
        by_line = list(zip(lines, bits, strict=True))
        for line, found in by_line:
            if seen < _LEAD_CHARACTERS:
                lead |= found
            if found and len(line) < _LABEL_CHARACTERS and line not in anchors:
                labels |= found
            seen += len(line)
        return Cues(title, lead, labels, reduce(or_, bits), by_line)

    def _body(self, number: int) -> Body:
        lines = self.own_lines(number)
        return Body(lines, self.words(number, "\n".join(lines)[:_BODY_CHARACTERS]))


def _menu_of(page: Page) -> set[str]:
    """A breadcrumb ends in the page's heading, unlinked. That is no menu, and often a name."""
    menu = set(page.menu_lines)
    unlinked = menu.difference(page.anchors)
    headings = [text for _, text in page.headings[:3]]
    return menu - {line for line in unlinked for text in headings if text.startswith(line)}
