"""Pages to feature vectors, and those to SVM scores."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from homepager.classify.features.groups import members_of
from homepager.classify.features.rows import Rows
from homepager.classify.features.sets import OUTLINE_SOURCES, FeatureSet, Group, Source
from homepager.classify.features.site_view import PAGES_AT_ONCE, SiteView
from homepager.classify.features.sources import SOURCES
from homepager.classify.stage import Floats, Mask, Stage, Vocabulary
from homepager.filtering.graph import Indices, Pairs

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

# Gives a row for each of the pages, with a 1 for each term of the vocabulary that it has.
Presence = Callable[[Source, Indices], Rows]


@dataclass(frozen=True)
class BlockValues:
    """A block's row for each page is `scale` times its share of each of `rows`."""

    scale: float
    rows: Rows
    # None if each page has one of the rows to itself.
    shares: Rows | None = None

    @property
    def matrix(self) -> "csr_matrix":
        scaled = self.rows.matrix * self.scale
        rows: csr_matrix = scaled if self.shares is None else self.shares.matrix @ scaled
        return rows

    def times(self, weights: Floats) -> Floats:
        sums = self.rows.times(weights)
        return self.scale * (sums if self.shares is None else self.shares.times(sums))


def block_values(
    features: FeatureSet,
    vocabularies: Mapping[Source, Vocabulary],
    presence: Presence,
    group: Callable[[Group, bool], Pairs],
    pages: Indices,
) -> Iterator[BlockValues]:
    """For each block, a row for each of `pages`, which are in order."""

    @cache
    def groups(name: Group) -> tuple[Rows, Indices]:
        return _membership(group(name, features.skips_menus), pages)

    for block in features.blocks:
        shares, members = (None, pages) if block.group == "G1" else groups(block.group)
        rows = presence(block.source, members)
        if block.value == "tf-idf":
            values = vocabularies[block.source].rarity[rows.columns]
            lengths = np.sqrt(np.bincount(rows.owners, values**2))
            rows = replace(rows, values=values / lengths[rows.owners])
        elif block.value == "binary" and shares is not None:
            rows, shares = _united(shares, rows), None
        yield BlockValues(block.scale, rows, shares)


def margins(stage: Stage, view: SiteView, wanted: Mask) -> Floats:
    """A row of SVM scores for each classifier, with -inf for the pages not wanted."""
    scores = np.full((len(stage.classifiers), len(wanted)), -np.inf)
    numbers = np.flatnonzero(wanted).astype(np.int32)
    for first in range(0, len(numbers), PAGES_AT_ONCE):
        pages = numbers[first : first + PAGES_AT_ONCE]
        scores[:, pages] = [[each.bias] for each in stage.classifiers]
        for start, block in zip(stage.block_starts, site_blocks(stage, view, pages), strict=False):
            if len(block.rows.values):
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
        found.discard(None)
        return sorted(found)

    def presence(source: Source, numbers: Indices) -> Rows:
        rows = [columns_of(source, number) for number in numbers.tolist()]
        return Rows.of_ones(rows, len(stage.vocabularies[source].terms))

    return block_values(stage.features, stage.vocabularies, presence, view.group, pages)


def side_by_side(blocks: Iterator[BlockValues]) -> "csr_matrix":
    from scipy.sparse import csr_matrix, hstack

    return csr_matrix(hstack([block.matrix for block in blocks], format="csr"))


def presence_matrix(rows: list[list[int]], width: int) -> "csr_matrix":
    return Rows.of_ones(rows, width).matrix


def _united(groups: Rows, rows: Rows) -> Rows:
    """For each group, a 1 in the columns that any of its members' rows has."""
    width = rows.shape[1]
    positions, columns = members_of((rows.owners, rows.columns), groups.columns)
    cells = np.unique(groups.owners[positions].astype(np.int64) * width + columns)
    owners, columns = (each.astype(np.int32) for each in np.divmod(cells, width))
    return Rows(np.ones(len(cells)), owners, columns, (groups.shape[0], width))


def _membership(pairs: Pairs, pages: Indices) -> tuple[Rows, Indices]:
    """The pages' group members, and a matrix that averages over each page's own."""
    owners, chosen = members_of(pairs, pages)
    members, columns = np.unique(chosen, return_inverse=True)
    shares = 1 / np.bincount(owners)[owners]
    return Rows(shares, owners, columns.astype(np.int32), (len(pages), len(members))), members
