"""Labelled sites as arrays, read once however many folds and settings are then trained."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np
from scipy.sparse import csr_matrix

from homepager.classify.features.sets import FeatureSet, Group, Source
from homepager.classify.features.site_view import SiteView
from homepager.classify.features.sources import SOURCES
from homepager.classify.features.vectors import presence_matrix
from homepager.classify.held_out import NAMED_PGMS
from homepager.classify.second_pass import Relations, relations_in
from homepager.classify.stage import Floats, Mask
from homepager.filtering.graph import Indices, Pairs
from homepager.filtering.rough import RoughFilter, bit_counts, evidence
from homepager.filtering.site import Site
from homepager.settings.profile import Profile


@dataclass(frozen=True)
class LabelledSite:
    site: Site
    # By page number. Pages without a label serve as neighbours.
    labels: Mapping[int, bool]
    # Sites with one value are never split between training and testing. By default, the host.
    unit: str = ""
    # Such a site is trained on in every fold, and never scored or used for a threshold.
    always_train: bool = False
    corpus: str = ""


@dataclass(frozen=True)
class Terms:
    """Every term of one source, in order, and which pages have it."""

    terms: list[str]
    presence: csr_matrix


class Sample:
    """The pages of all the sites, numbered one site after another."""

    def __init__(self, sites: Sequence[LabelledSite], profile: Profile) -> None:
        self.sites = [each for each in sites if each.labels]
        self.profile = profile
        self.views = [SiteView(each.site) for each in self.sites]
        self._sizes = [len(each.site.pages) for each in self.sites]
        self.starts: list[int] = np.cumsum([0, *self._sizes]).tolist()
        self.size = self.starts[-1]
        self.labelled: Mask = np.full(self.size, False)
        self.positive: Mask = np.full(self.size, False)
        for start, each in zip(self.starts, self.sites, strict=False):
            numbers = start + np.array(list(each.labels))
            self.labelled[numbers], self.positive[numbers] = True, list(each.labels.values())
        self.host = self._numbered([each.site.name for each in self.sites])
        self.unit = self._numbered([each.unit or each.site.name for each in self.sites])
        self.corpus = self._numbered([each.corpus for each in self.sites])
        self.scored: Mask = self.labelled & ~self.by_page([s.always_train for s in self.sites])
        self._terms: dict[Source, Terms] = {}
        self._relations: dict[bool, Relations] = {}
        self._groups: dict[tuple[Group, bool], Pairs] = {}

    def by_page(self, of_sites: Sequence[bool]) -> Mask:
        return np.repeat(np.array(of_sites, dtype=np.bool_), self._sizes)

    def terms(self, source: Source) -> Terms:
        if source not in self._terms:
            rows = [
                set(SOURCES[source](view, number))
                for view, size in zip(self.views, self._sizes, strict=True)
                for number in range(size)
            ]
            terms = sorted(set().union(*rows))
            column = {term: n for n, term in enumerate(terms)}.__getitem__
            columns = [sorted(map(column, row)) for row in rows]
            self._terms[source] = Terms(terms, presence_matrix(columns, len(terms)))
        return self._terms[source]

    def group(self, group: Group, skips_menus: bool) -> Pairs:
        if (group, skips_menus) not in self._groups:
            pairs = [view.group(group, skips_menus) for view in self.views]
            self._groups[group, skips_menus] = self._joined_pairs(pairs)
        return self._groups[group, skips_menus]

    def relations(self, features: FeatureSet) -> Relations:
        if features.knows_roles not in self._relations:
            every = (np.full(size, True) for size in self._sizes)
            each = list(map(relations_in, self.views, repeat(features), every))
            self._relations[features.knows_roles] = Relations(
                self._joined(site.siblings for site in each),
                self._joined(site.namesakes for site in each),
                self._joined(site.twins for site in each),
                self._joined_pairs([site.entries for site in each]),
                self._joined_pairs([site.in_linking for site in each]),
                self._joined_pairs([site.out_linked for site in each]),
                self._joined_pairs([site.namesakes_above for site in each]),
                np.concatenate([site.facts for site in each]),
                np.concatenate([site.is_capped for site in each]),
            )
        return self._relations[features.knows_roles]

    @cached_property
    def rough_evidence(self) -> Floats:
        tables = [evidence(each.site, RoughFilter().pgm, self.profile) for each in self.sites]
        return np.concatenate(tables, dtype=np.float64)

    @cached_property
    def bit_counts(self) -> dict[str, Floats]:
        """The thesis's rough score under each named PGM."""
        return {pgm: self.bit_counts_by(pgm) for pgm in NAMED_PGMS}

    def bit_counts_by(self, pgm: str) -> Floats:
        counts = [bit_counts(each.site, pgm, self.profile) for each in self.sites]
        return np.concatenate(counts, dtype=np.float64)

    def _numbered(self, names: list[str]) -> Indices:
        numbers = np.unique(np.array(names, dtype=str), return_inverse=True)[1]
        return np.repeat(numbers, self._sizes).astype(np.int32)

    def _joined(self, numbers: Iterable[Indices]) -> Indices:
        return np.concatenate([n + start for n, start in zip(numbers, self.starts, strict=False)])

    def _joined_pairs(self, pairs: list[Pairs]) -> Pairs:
        return self._joined(p for p, _ in pairs), self._joined(n for _, n in pairs)
