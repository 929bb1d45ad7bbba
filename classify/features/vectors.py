"""Pages to feature vectors, for training and explaining. Its fast twin is scoring.py."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import chain

import numpy as np
from scipy.sparse import csr_matrix, hstack

from homepager.classify.features.groups import members_of
from homepager.classify.features.sets import Block, FeatureSet, Group, Source
from homepager.classify.features.site_view import SiteView
from homepager.classify.features.sources import SOURCES
from homepager.classify.stage import Stage, Vocabulary
from homepager.filtering.graph import Indices, Pairs

# Gives a row for each of the pages, with a 1 for each term of the vocabulary that it has.
Presence = Callable[[Source, Indices], csr_matrix]


def block_matrices(
    features: FeatureSet,
    vocabularies: Mapping[Source, Vocabulary],
    presence: Presence,
    group: Callable[[Group, bool], Pairs],
    pages: Indices,
) -> Iterator[csr_matrix]:
    """For each block, a row for each of `pages`, which are in order."""

    @cache
    def groups(name: Group) -> tuple[csr_matrix, Indices]:
        return _membership(group(name, features.skips_menus), pages)

    for block in features.blocks:
        vocabulary = vocabularies[block.source]
        if block.group == "G1":
            matrix = _weigh(presence(block.source, pages), block, vocabulary)
        else:
            shares, members = groups(block.group)
            matrix = shares @ _weigh(presence(block.source, members), block, vocabulary)
            if block.value == "binary":
                matrix.data[:] = block.scale
        yield matrix


def site_blocks(stage: Stage, view: SiteView, pages: Indices) -> Iterator[csr_matrix]:
    """Reads only these pages and the neighbours that their groups hold."""

    @cache
    def columns_of(source: Source, number: int) -> list[int]:
        found = set(map(stage.vocabularies[source].columns.get, SOURCES[source](view, number)))
        return sorted(column for column in found if column is not None)

    def presence(source: Source, numbers: Indices) -> csr_matrix:
        rows = [columns_of(source, number) for number in numbers.tolist()]
        return presence_matrix(rows, len(stage.vocabularies[source].terms))

    return block_matrices(stage.features, stage.vocabularies, presence, view.group, pages)


def side_by_side(blocks: Iterator[csr_matrix]) -> csr_matrix:
    return csr_matrix(hstack(list(blocks), format="csr"))


def presence_matrix(rows: list[list[int]], width: int) -> csr_matrix:
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.fromiter(chain.from_iterable(rows), dtype=np.int32, count=starts[-1])
    return csr_matrix((np.ones(len(columns)), columns, starts), shape=(len(rows), width))


def _weigh(matrix: csr_matrix, block: Block, vocabulary: Vocabulary) -> csr_matrix:
    if block.value == "tf-idf":
        values = vocabulary.rarity[matrix.indices]
        rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
        matrix.data = values / np.sqrt(np.bincount(rows, values**2))[rows]
    matrix.data = matrix.data * block.scale
    return matrix


def _membership(pairs: Pairs, pages: Indices) -> tuple[csr_matrix, Indices]:
    """The pages' group members, and a matrix that averages over each page's own."""
    owners, chosen = members_of(pairs, pages)
    members, columns = np.unique(chosen, return_inverse=True)
    shares = 1 / np.bincount(owners)[owners]
    return csr_matrix((shares, (owners, columns)), shape=(len(pages), len(members))), members
