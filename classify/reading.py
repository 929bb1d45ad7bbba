"""A site as the features see it. Everything is worked out when first asked for, and once."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, filterfalse

import numpy as np
from numpy.typing import NDArray

from homepager.classify.feature_sets import Group
from homepager.classify.groups import members, tally, without_menus
from homepager.classify.names import Name, name_in, title_parts
from homepager.classify.tokens import words
from homepager.filtering.graph import NO_LEVEL, Pairs, SiteGraph
from homepager.filtering.rough import site_wide_lines
from homepager.filtering.site import Site

PAGES_AT_ONCE = 1024

_BODY_CHARACTERS = 6000
_ANCHORS_KEPT = 12


@dataclass(frozen=True)
class Body:
    """A page's own text: what is left without the lines that the site repeats."""

    lines: list[str]
    words: list[str]


class Reading:
    def __init__(self, site: Site) -> None:
        self.site = site
        # The pages whose whole text has been tokenised. The cascade exists to keep this small.
        self.tokenised = np.zeros(len(site.pages), dtype=np.bool_)
        self.body = lru_cache(maxsize=PAGES_AT_ONCE)(self._body)
        self._groups: dict[tuple[Group, bool], Pairs] = {}

    def group(self, group: Group, skips_menus: bool) -> Pairs:
        if (group, skips_menus) not in self._groups:
            graph = self.content_graph if skips_menus else self.site.graph
            self._groups[group, skips_menus] = members(graph, group)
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
            [text for _, text in page.headings[:30] if text not in self.site_wide]
            for page in self.site.pages
        ]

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
    def names(self) -> list[Name | None]:
        """The person whom each page seems to be titled after."""
        return [
            name_in(own, headings, repeated)
            for (own, repeated), headings in zip(self.titles, self.headings, strict=True)
        ]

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
        tallies = {"in-links": tally(graph.targets, graph.size)}
        for direction, chosen in directions.items():
            tallies[f"links {direction}"] = tally(content.sources[chosen], graph.size)
            tallies[f"in-links going {direction}"] = tally(content.targets[chosen], graph.size)
        tallies["pages in directory"] = np.bincount(graph.directory)[graph.directory]
        return {name: counts.tolist() for name, counts in tallies.items()}

    def own_lines(self, number: int) -> list[str]:
        page = self.site.pages[number]
        lines = filterfalse(self.site_wide.__contains__, page.lines)
        return list(filterfalse(set(page.menu_lines).__contains__, lines))

    def _body(self, number: int) -> Body:
        self.tokenised[number] = True
        lines = self.own_lines(number)
        return Body(lines, words("\n".join(lines)[:_BODY_CHARACTERS]))
