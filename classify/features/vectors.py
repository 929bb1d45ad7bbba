"""Pages to feature vectors, and those to SVM scores."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, hstack

from homepager.classify.features.groups import members_of
from homepager.classify.features.sets import OUTLINE_SOURCES, FeatureSet, Group, Source
from homepager.classify.features.site_view import PAGES_AT_ONCE, SiteView
from homepager.classify.features.sources import SOURCES
from homepager.classify.stage import Floats, Mask, Stage, Vocabulary
from homepager.filtering.graph import Indices, Pairs

# Gives a row for each of the pages, with a 1 for each term of the vocabulary that it has.
Presence = Callable[[Source, Indices], csr_matrix]


@dataclass(frozen=True)
class BlockValues:
    """A block's row for each page is `scale` times its share of each of `rows`."""

    scale: float
    rows: csr_matrix
    # None if each page has one of the rows to itself.
    shares: csr_matrix | None = None

    @property
    def matrix(self) -> csr_matrix:
        scaled = self.rows * self.scale
        return csr_matrix(scaled if self.shares is None else self.shares @ scaled)

    def times(self, weights: Floats) -> Floats:
        sums = self.rows @ weights[: self.rows.shape[1]]
        return np.asarray(self.scale * (sums if self.shares is None else self.shares @ sums))


def block_values(
    features: FeatureSet,
    vocabularies: Mapping[Source, Vocabulary],
    presence: Presence,
    group: Callable[[Group, bool], Pairs],
    pages: Indices,
) -> Iterator[BlockValues]:
    """For each block, a row for each of `pages`, which are in order."""

    @cache
    def groups(name: Group) -> tuple[csr_matrix, Indices]:
        return _membership(group(name, features.skips_menus), pages)

    for block in features.blocks:
        shares, members = (None, pages) if block.group == "G1" else groups(block.group)
        rows = presence(block.source, members)
        if block.value == "tf-idf":
            values = vocabularies[block.source].rarity[rows.indices]
            owners = np.repeat(np.arange(len(members)), np.diff(rows.indptr))
            rows.data = values / np.sqrt(np.bincount(owners, values**2))[owners]
        elif block.value == "binary" and shares is not None:
            rows, shares = csr_matrix(shares @ rows).sorted_indices(), None
            rows.data[:] = 1
        yield BlockValues(block.scale, rows, shares)


def margins(stage: Stage, view: SiteView, wanted: Mask) -> Floats:
    """A row of SVM scores for each classifier, with -inf for the pages not wanted."""
    scores = np.full((len(stage.classifiers), len(wanted)), -np.inf)
    numbers = np.flatnonzero(wanted).astype(np.int32)
    for first in range(0, len(numbers), PAGES_AT_ONCE):
        pages = numbers[first : first + PAGES_AT_ONCE]
        scores[:, pages] = [[each.bias] for each in stage.classifiers]
        for start, block in zip(stage.block_starts, site_blocks(stage, view, pages), strict=False):
            if block.rows.nnz:
                scores[:, pages] += [block.times(each.vector[start:]) for each in stage.classifiers]
    return scores


def site_blocks(stage: Stage, view: SiteView, pages: Indices) -> Iterator[BlockValues]:
    """Reads only these pages and the neighbours that their groups hold."""

    @cache
    def columns_of(source: Source, number: int) -> list[int]:
        read = SOURCES[source]
        # Both stages of the cascade read the outline.
        terms = view.once(read, number) if source in OUTLINE_SOURCES else read(view, number)
        found: set[Any] = set(map(stage.vocabularies[source].columns.get, terms))
        return sorted(found - {None})

    def presence(source: Source, numbers: Indices) -> csr_matrix:
        rows = [columns_of(source, number) for number in numbers.tolist()]
        return presence_matrix(rows, len(stage.vocabularies[source].terms))

    return block_values(stage.features, stage.vocabularies, presence, view.group, pages)


def side_by_side(blocks: Iterator[BlockValues]) -> csr_matrix:
    return csr_matrix(hstack([block.matrix for block in blocks], format="csr"))


def presence_matrix(rows: list[list[int]], width: int) -> csr_matrix:
    starts = np.fromiter(accumulate(map(len, rows), initial=0), dtype=np.int32)
    columns = np.fromiter(chain.from_iterable(rows), dtype=np.int32, count=starts[-1])
    return csr_matrix((np.ones(len(columns)), columns, starts), shape=(len(rows), width))


def _membership(pairs: Pairs, pages: Indices) -> tuple[csr_matrix, Indices]:
    """The pages' group members, and a matrix that averages over each page's own."""
    owners, chosen = members_of(pairs, pages)
    members, columns = np.unique(chosen, return_inverse=True)
    shares = 1 / np.bincount(owners)[owners]
    return csr_matrix((shares, (owners, columns)), shape=(len(pages), len(members))), members
