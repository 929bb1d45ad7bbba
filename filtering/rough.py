"""The rough filter: scores each page's propagated bit-vector and picks the candidates."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress

import msgspec
import numpy as np
from numpy.typing import NDArray

from homepager.filtering.page import Page
from homepager.filtering.pgm import Bits, parse_pgms, propagate
from homepager.filtering.site import Site
from homepager.filtering.urls import target_of
from homepager.settings.profile import Profile

# A learned filter weighs each list once for each place where its keywords can stand.
PLACES = ("own text", "short line", "title", "page group", "anywhere")
# Keywords alone reject little on an academic site, where every page has some.
_IN_PATH = {
    "user's top": r"/(?:~|(?:users?|homes?|u)/)([^/]+)/?(?:(?:index|home|\1)[^/]*)?$",
    "deep below a user": r"/(?:~|(?:users?|homes?|u)/)[^/]+/[^/]+/",
    "people": r"(?:people|person|member|staff|facult|author|team|prof|student|researcher|teacher)"
    r"[^/]*[/?].",
    "index file": r"(?:index|home|top|main|/en|/ja|/jp|/english)[^/]*$",
    "number": r"^[^?]*\d\d",
    "news": r"news|blog|post(?!doc|grad)|event|\btags?\b|categor|seminar|talk",
    "works": r"publication|project|paper|software|\bdocs?\b|research\b",
    "teaching": r"course|class|teach(?!er)",
}
STRUCTURE = (
    *("site top", "directory entry", "query", "depth", "in-links", "pages in directory"),
    *("own text", "mail link", "many mail links", "picture"),
    *("name in title", "name in heading", "long heading"),
    *_IN_PATH,
)

_SHORT_LINE = 30
_PATH_PATTERNS = tuple(map(re.compile, _IN_PATH.values()))
_LIKE_A_NAME = re.compile(
    r"(?:^|[|:·–—-] )(?:[A-Z][^\W\d]*(?:[.-] ?| |\b)){2,4}(?:$|[|:·–—(,'’-])"
    r"|(?:^|[| ])[\u3400-\u9fff]{1,3}\s[\u3041-\u9fff]{1,3}(?:$|[\s(（|])"
)


class RoughFilter(msgspec.Struct, frozen=True):
    """The defaults are the thesis's choice: without weights, the score is the number of bits."""

    pgm: str = "C2"
    threshold: float = 4.0
    # One for each column of `evidence`.
    weights: tuple[float, ...] = ()


@dataclass(frozen=True)
class RoughScores:
    """One value for each page of the site."""

    scores: NDArray[np.float32]
    passed: NDArray[np.bool_]


def rough_scores(
    site: Site, rough: RoughFilter, profile: Profile, recorded: Mapping[str, int] = {}
) -> RoughScores:
    """Propagates the bit-vectors: those `recorded` by URL, and for other pages their own."""
    if rough.weights:
        weights = np.array(rough.weights, dtype=np.float32)
        scores = (evidence(site, rough.pgm, profile, recorded) * weights).sum(axis=1)
    else:
        scores = bit_counts(site, rough.pgm, profile, recorded)
    return RoughScores(scores, scores >= rough.threshold)


def bit_counts(
    site: Site, pgm: str, profile: Profile, recorded: Mapping[str, int] = {}
) -> NDArray[np.float32]:
    own = _bit_vectors(site, recorded)
    merged = propagate(site.graph, own, parse_pgms(pgm), profile.organisation_bits)
    return np.bitwise_count(merged).astype(np.float32)


def site_wide_lines(site: Site) -> frozenset[str]:
    """Menus, banners and footers: the lines on most of the site's pages, or on very many."""
    least = min(max(4, 0.6 * len(site.pages)), 500)
    return frozenset(line for line, count in site.line_counts.items() if count >= least)


def evidence(
    site: Site, pgm: str, profile: Profile, recorded: Mapping[str, int] = {}
) -> NDArray[np.float32]:
    """A row for each page: the lists' bits in each of PLACES, then STRUCTURE."""
    # In this order, what counting lines took is free again before the graph is built.
    site_wide, graph = site_wide_lines(site), site.graph
    found = np.array([_keywords(page, site_wide) for page in site.pages], dtype=np.uint32)
    anywhere = _bit_vectors(site, recorded)
    text, short, title = found.reshape(-1, 3).T & anywhere
    group = propagate(graph, text | title, parse_pgms(pgm), profile.organisation_bits)
    places = np.stack([text, short, title, group, anywhere], axis=1)
    bits = places[:, :, None] >> np.arange(len(profile.lists), dtype=np.uint32) & 1
    is_entry = graph.entry[graph.directory] == np.arange(graph.size)
    clues = np.array([_clues(page, site_wide) for page in site.pages], dtype=np.float32)
    columns = [
        bits.reshape(graph.size, len(PLACES) * len(profile.lists)),
        is_entry & (graph.directory == 0),
        is_entry,
        ["?" in page.url for page in site.pages],
        np.minimum(graph.depth[graph.directory], 4),
        # Counts are capped, since a campus is far larger than any site in a corpus.
        np.log10(np.minimum(1 + graph.in_degree, 100)),
        np.log10(np.minimum(np.bincount(graph.directory)[graph.directory], 30)),
        clues.reshape(graph.size, len(STRUCTURE) - STRUCTURE.index("own text")),
    ]
    return np.column_stack([np.asarray(column, dtype=np.float32) for column in columns])


def _bit_vectors(site: Site, recorded: Mapping[str, int]) -> Bits:
    found = [recorded.get(page.url, page.bits) for page in site.pages]
    return np.array(found, dtype=np.uint32)


def _keywords(page: Page, site_wide: frozenset[str]) -> tuple[int, int, int]:
    """Which of the page's bits stand in its own text, in a short line of that, and in its title."""
    text = short = 0
    in_menu = set(page.menu_lines)
    for line, bits in compress(zip(page.lines, page.line_bits, strict=True), page.line_bits):
        if line not in site_wide and line not in in_menu:
            text |= bits
            if len(line) <= _SHORT_LINE:
                short |= bits
    return text, short, page.other_bits


def _clues(page: Page, site_wide: frozenset[str]) -> list[float]:
    """The columns of STRUCTURE that need no graph."""
    heading = next((text for _, text in page.headings if text not in site_wide), "")
    own = set(page.lines).difference(page.menu_lines) - site_wide
    target = target_of(page.url).lower()
    return [
        math.log10(1 + sum(map(len, own))),
        page.mail_links in (1, 2),
        page.mail_links > 2,
        page.images > 0,
        bool(_LIKE_A_NAME.search(page.title[:100])),
        bool(_LIKE_A_NAME.search(heading[:100])),
        len(heading) > 35,
        *(bool(pattern.search(target)) for pattern in _PATH_PATTERNS),
    ]
