"""The rough filter: scores each page's propagated bit-vector and picks the candidates."""

from dataclasses import dataclass
from functools import reduce
from itertools import compress
from operator import or_

import msgspec
import numpy as np
from numpy.typing import NDArray

from homepager.filtering.page import Page
from homepager.filtering.pgm import parse_pgms, propagate
from homepager.filtering.site import Site
from homepager.settings.profile import Profile

# A learned filter weighs each list once for each place where its keywords can stand.
PLACES = ("own text", "short line", "title", "page group", "anywhere")
STRUCTURE = ("site top", "directory entry", "query", "length", "mail link")

_SHORT_LINE = 30


class RoughFilter(msgspec.Struct, frozen=True):
    """The defaults are the thesis's choice: without weights, the score is the number of bits."""

    pgm: str = "C2"
    threshold: float = 4
    # One for each column of `evidence`.
    weights: tuple[float, ...] = ()


@dataclass(frozen=True)
class RoughScores:
    """One value for each page of the site."""

    scores: NDArray[np.float32]
    passed: NDArray[np.bool_]


def rough_scores(site: Site, rough: RoughFilter, profile: Profile) -> RoughScores:
    if rough.weights:
        weights = np.array(rough.weights, dtype=np.float32)
        scores = (evidence(site, rough.pgm, profile) * weights).sum(axis=1)
    else:
        scores = bit_counts(site, rough.pgm, profile)
    return RoughScores(scores, scores >= rough.threshold)


def bit_counts(site: Site, pgm: str, profile: Profile) -> NDArray[np.float32]:
    own = np.array([page.bits for page in site.pages], dtype=np.uint32)
    merged = propagate(site.graph, own, parse_pgms(pgm), profile.organisation_bits)
    return np.bitwise_count(merged).astype(np.float32)


def site_wide_lines(site: Site) -> frozenset[str]:
    """Menus, banners and footers: the lines on most of the site's pages, or on very many."""
    least = min(max(4, 0.6 * len(site.pages)), 500)
    return frozenset(line for line, count in site.line_counts.items() if count >= least)


def evidence(site: Site, pgm: str, profile: Profile) -> NDArray[np.float32]:
    """A row for each page: the lists' bits in each of PLACES, then STRUCTURE."""
    graph, site_wide = site.graph, site_wide_lines(site)
    found = np.array([_bits_by_place(page, site_wide) for page in site.pages], dtype=np.uint32)
    text, short, title, anywhere = found.reshape(-1, 4).T
    group = propagate(graph, text | title, parse_pgms(pgm), profile.organisation_bits)
    places = np.stack([text, short, title, group, anywhere], axis=1)
    bits = places[:, :, None] >> np.arange(len(profile.lists), dtype=np.uint32) & 1
    is_entry = graph.entry[graph.directory] == np.arange(graph.size)
    columns = [
        bits.reshape(graph.size, len(PLACES) * len(profile.lists)),
        is_entry & (graph.directory == 0),
        is_entry,
        ["?" in page.url for page in site.pages],
        np.log10([max(page.text_length, 1000) / 1000 for page in site.pages]),
        [page.mail_links in (1, 2) for page in site.pages],
    ]
    return np.column_stack([np.asarray(column, dtype=np.float32) for column in columns])


def _bits_by_place(page: Page, site_wide: frozenset[str]) -> tuple[int, int, int, int]:
    text = short = 0
    in_menu = set(page.menu_lines)
    for line, bits in compress(zip(page.lines, page.line_bits, strict=True), page.line_bits):
        if line not in site_wide and line not in in_menu:
            text |= bits
            if len(line) <= _SHORT_LINE:
                short |= bits
    return text, short, page.other_bits, reduce(or_, set(page.line_bits), page.other_bits)
