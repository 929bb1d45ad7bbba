"""Why a page got its scores: the keywords that reached it, and the weightiest features."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from homepager.classify.features.sets import Block, Group
from homepager.classify.features.site_view import SiteView
from homepager.classify.features.vectors import margins, site_blocks
from homepager.classify.model import Model
from homepager.classify.second_pass import COLUMNS, context_table, relations_in
from homepager.classify.verdicts import cascade_scores
from homepager.filtering.matcher import matcher_for
from homepager.filtering.page import Page
from homepager.filtering.pgm import parse_pgms
from homepager.filtering.rough import rough_scores, site_wide_lines
from homepager.filtering.site import Site
from homepager.settings.profile import Profile

MOST_FEATURES = 15

_GROUPS: dict[Group, str] = {
    "G1": "",
    "unstyled": " on a site of bare HTML",
    "G2": " of out-linked pages beside it",
    "G3": " of out-linked pages below",
    "G4": " of out-linked pages above",
    "G5": " of in-linking pages beside it",
    "G6": " of in-linking pages below",
    "G7": " of in-linking pages above",
    "G8": " of its directory's entry page",
    "G9": " of entry pages above",
    "GS": " of pages beside it",
    "GL": " of pages below",
    "GU": " of pages above",
    "GO": " of out-linked pages",
    "GI": " of in-linking pages",
    "GD": " of entry pages",
}


@dataclass(frozen=True)
class Keyword:
    list_name: str
    keyword: str
    url: str
    # The PGM that brought it, or "own".
    pgm: str


@dataclass(frozen=True)
class Feature:
    name: str
    # What it adds to the log-odds.
    weight: float


@dataclass(frozen=True)
class Explanation:
    keywords: tuple[Keyword, ...]
    features: tuple[Feature, ...]


def explain_page(model: Model, site: Site, number: int) -> Explanation:
    """The features are those of the stage that decided; for a filter's reject, the last stage's."""
    features = sorted(_features(model, site, number), key=lambda each: -abs(each.weight))
    return Explanation(tuple(_keywords(model, site, number)), tuple(features[:MOST_FEATURES]))


def _keywords(model: Model, site: Site, number: int) -> Iterator[Keyword]:
    """All of the page's own, and for each list that it lacks, the first neighbour's."""
    profile, learned = model.profile, bool(model.rough.weights)
    site_wide = site_wide_lines(site) if learned else frozenset[str]()
    origins = [("own", number, -1)]
    for pgm in parse_pgms(model.rough.pgm):
        pages, neighbours = pgm.neighbours(site.graph)
        offered = profile.organisation_bits if pgm.organisation_only else -1
        origins += [(pgm.name, other, offered) for other in neighbours[pages == number].tolist()]
    have = 0
    for name, other, offered in origins:
        page, wanted = site.pages[other], offered & ~have
        if page.bits & wanted:
            ignored = site_wide.union(page.menu_lines) if learned and name != "own" else frozenset()
            for position, keyword in _found(page, ignored, profile):
                if wanted >> position & 1:
                    have |= 1 << position
                    yield Keyword(profile.lists[position].name, keyword, page.url, name)


def _found(page: Page, ignored: frozenset[str], profile: Profile) -> list[tuple[int, str]]:
    lines = [page.title, *page.alts, *(line for line in page.lines if line not in ignored)]
    hits = {(word, bits) for _, word, bits in matcher_for(profile).hits(lines)}
    positions = range(len(profile.lists))
    return sorted((n, word) for word, bits in hits for n in positions if bits >> n & 1)


def _features(model: Model, site: Site, number: int) -> Iterator[Feature]:
    view, passed = SiteView(site), rough_scores(site, model.rough, model.profile).passed
    survivors = passed & (cascade_scores(model, view, passed) >= model.point.thresholds.cascade)
    cascade_rejects = passed[number] and not survivors[number]
    stage = model.cascade if model.cascade and cascade_rejects else model.final
    classifier = stage.classifiers[0]
    rows = (each.matrix for each in site_blocks(stage, view, np.array([number], dtype=np.int32)))
    for block, start, row in zip(stage.features.blocks, stage.block_starts, rows, strict=False):
        terms = stage.vocabularies[block.source].terms
        weights = row.data * classifier.vector[start + row.indices] * classifier.calibration[0]
        for column, weight in zip(row.indices.tolist(), weights.tolist(), strict=True):
            yield Feature(_name(block, terms[column]), weight)
    if stage.features.second_pass and survivors[number]:
        table = context_table(
            margins(stage, view, survivors)[0], relations_in(view, stage.features, survivors)
        )
        for column, name in enumerate(COLUMNS[1 : table.shape[1]], start=1):
            if weight := float(table[number, column] * classifier.calibration[column]):
                yield Feature(name, weight)


def _name(block: Block, term: str) -> str:
    return f"{block.source}{_GROUPS[block.group]}: {term}"
