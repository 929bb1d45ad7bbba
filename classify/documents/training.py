"""Learns the link model from sites whose homepages' pages are labelled."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from homepager.classify.documents.bayes import LinkModel, fit
from homepager.classify.documents.features import Row, describe_links
from homepager.classify.documents.links import joining_links
from homepager.filtering.site import Site

# Beyond so many links a site's say grows only with the square root of its size.
_LINKS_IN_FULL = 30


@dataclass(frozen=True)
class LabelledSite:
    site: Site
    # The entry page of every page known to be a homepage or a part of one.
    entry_of: Mapping[int, int]


@dataclass(frozen=True)
class Examples:
    """One site's links out of labelled documents. Labels say nothing about its other links."""

    rows: list[Row]
    joined: list[bool]


def examples_of(labelled: LabelledSite) -> Examples:
    site, entry_of = labelled.site, labelled.entry_of
    is_homepage = np.array([entry_of.get(page) == page for page in range(len(site.pages))])
    links = joining_links(site.graph, is_homepage)
    examples = Examples([], [])
    pairs = zip(links.sources.tolist(), links.targets.tolist(), strict=True)
    for (source, target), row in zip(pairs, describe_links(site, links), strict=True):
        if source not in entry_of:
            continue
        is_component = entry_of.get(target, target) != target
        # A link between two components, or to a translation's, adds no page to a document.
        if not is_component or entry_of[target] == source:
            examples.rows.append(row)
            examples.joined.append(is_component)
    return examples


def train(sites: Iterable[Examples]) -> LinkModel:
    rows: list[Row] = []
    joined: list[bool] = []
    importance: list[float] = []
    for site in sites:
        rows += site.rows
        joined += site.joined
        importance += [min(1, (_LINKS_IN_FULL / len(site.rows)) ** 0.5) for _ in site.rows]
    return fit(rows, joined, importance)
