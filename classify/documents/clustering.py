"""Single-link clustering of a site's pages into documents."""

from collections.abc import Sequence

import numpy as np

from homepager.classify.documents.bayes import LinkModel, shipped_model
from homepager.classify.documents.features import describe_links
from homepager.classify.documents.links import joining_links
from homepager.filtering.decision import Decision
from homepager.filtering.site import Site

# A page with no link this strong stands alone.
JOINING_CHANCE = 0.5


def partition(
    site: Site, decisions: Sequence[Decision], model: LinkModel | None = None
) -> list[int]:
    """For each page, the number of its document's entry page: its own if it is the entry."""
    model = model or shipped_model()
    is_homepage = np.array([_is_likely(decision) for decision in decisions], dtype=np.bool_)
    links = joining_links(site.graph, is_homepage)
    chances = map(model.chance, describe_links(site, links))
    strong = [
        (not is_homepage[source], -chance, source, target)
        for source, target, chance in zip(
            links.sources.tolist(), links.targets.tolist(), chances, strict=True
        )
        if chance >= JOINING_CHANCE
    ]
    parent = list(range(len(site.pages)))
    for _, _, source, target in sorted(strong):
        entry = _root(parent, source)
        if parent[target] == target and decisions[target].verdict == "negative":
            parent[target] = entry
    return [_root(parent, page) for page in range(len(parent))]


def _is_likely(decision: Decision) -> bool:
    return decision.verdict == "positive" or (
        decision.verdict == "uncertain" and decision.rank >= 0.5
    )


def _root(parent: list[int], page: int) -> int:
    while parent[page] != page:
        parent[page] = parent[parent[page]]
        page = parent[page]
    return page
