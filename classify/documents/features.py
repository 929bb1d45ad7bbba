"""Describes each link by a few discrete features of the two pages that it joins."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from homepager.classify.documents.links import Links
from homepager.classify.documents.sections import kind_of
from homepager.classify.person.names import latin_names_in
from homepager.filtering.site import Site
from homepager.filtering.urls import path_of

FEATURES = (
    "directory",
    "source",
    "reciprocity",
    "anchor",
    "file name",
    "heading",
    "title similarity",
    "text similarity",
    "template",
    "name overlap",
    "language",
    "out-degree",
    "in-degree",
)
Row = tuple[str, ...]

_WORD = re.compile(r"[a-z]{2,}|[\u3041-\u9fff]{2}")
_LINES = 40


class _Traits:
    """What links compare of a page, each worked out at most once."""

    def __init__(self, site: Site, number: int) -> None:
        self.site, self.page = site, site.pages[number]
        graph = site.graph
        self.is_entry = bool(graph.entry[graph.directory[number]] == number)
        self.title_words = frozenset(_WORD.findall(self.page.title.lower()))
        self.first_lines = frozenset(self.page.lines[:_LINES])
        *folders, file = site.keys[number].partition("?")[0].split("/")
        self.file_kind = kind_of(unquote(file).rsplit(".", 1)[0]) if folders else "home"

    @cached_property
    def role(self) -> str:
        if self.file_kind in ("vita", "works", "research", "teaching", "contact", "extras"):
            return "section"
        return "entry" if self.is_entry or self.file_kind == "home" else "page"

    @cached_property
    def heading_kind(self) -> str:
        pieces = re.split(r" [-–—] |[|:｜·]", self.page.title)[:3]
        kinds = map(kind_of, [*map(str.strip, pieces), *(t for _, t in self.page.headings[:2])])
        return next(
            (k for k in kinds if k not in ("name", "other", "empty", "long", "home")), "none"
        )

    @cached_property
    def name_words(self) -> frozenset[str]:
        for text in (self.page.title, *(text for _, text in self.page.headings[:2])):
            if names := latin_names_in(text):
                return frozenset(_WORD.findall(names[0].lower()))
        return frozenset()

    @cached_property
    def top_text(self) -> str:
        return " ".join(self.page.lines[:15])[:600].lower()

    @cached_property
    def anchors(self) -> dict[int, str]:
        numbers = map(self.site.number_of.__getitem__, reversed(self.page.links))
        return dict(zip(numbers, reversed(self.page.anchors), strict=True))


def describe_links(site: Site, links: Links) -> Iterator[Row]:
    """One value for each of FEATURES, for each link in turn."""
    columns = (links.sources, links.targets, links.levels, links.reciprocal)
    known: dict[int, _Traits] = {}
    for source, target, level, reciprocal, out_degree, in_degree in zip(
        *(column.tolist() for column in (*columns, links.out_degrees, links.in_degrees)),
        strict=True,
    ):
        if len(known) > 2000:
            known.clear()
        here = known.get(source) or known.setdefault(source, _Traits(site, source))
        there = known.get(target) or known.setdefault(target, _Traits(site, target))
        is_frame = any(site.number_of[url] == target for url in here.page.frames)
        yield (
            f"{min(level, 2)} {'entry' if there.is_entry else 'page'}",
            here.role,
            "mutual" if reciprocal else "one-way",
            "frame" if is_frame else kind_of(here.anchors[target]),
            there.file_kind,
            there.heading_kind,
            _overlap(here.title_words, there.title_words),
            _overlap(here.first_lines, there.first_lines),
            _overlap(frozenset(here.page.layout), frozenset(there.page.layout)),
            _name_overlap(here, there),
            "same"
            if here.page.language == there.page.language
            else f"to {there.page.language == 'ja'}",
            str(bisect_left((2, 8, 16, 32), out_degree)),
            str(bisect_left((1, 3, 8), in_degree)),
        )


def _overlap(a: frozenset[str], b: frozenset[str]) -> str:
    if not a or not b:
        return "unknown"
    shared = len(a & b)
    return str(bisect_left((0, 0.15, 0.4, 0.8), shared / (len(a) + len(b) - shared)))


def _name_overlap(here: _Traits, there: _Traits) -> str:
    if not here.name_words:
        return "unknown"
    if not here.name_words.isdisjoint(there.title_words):
        return "title"
    return "text" if any(word in there.top_text for word in here.name_words) else "absent"
