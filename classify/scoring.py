"""SVM scores for a site's pages: what the matrices of vectors.py give, without building them.

Most sites are small, and for those, importing SciPy and making a sparse matrix for each block cost
more than the arithmetic.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain, repeat

import numpy as np

from homepager.classify.features.groups import members_of
from homepager.classify.features.sets import OUTLINE_SOURCES, Block, Group, Source
from homepager.classify.features.site_view import PAGES_AT_ONCE, SiteView
from homepager.classify.features.sources import SOURCES
from homepager.classify.stage import Floats, Mask, Stage
from homepager.filtering.graph import Indices, Pairs

# A page's terms of one source as columns of the vocabulary, with -1 for an unknown term.
Columns = Callable[[Source, int], list[int]]


def margins(stage: Stage, view: SiteView, wanted: Mask) -> Floats:
    """A row of SVM scores for each classifier, with -inf for the pages not wanted."""
    scores = np.full((len(stage.classifiers), len(wanted)), -np.inf)
    numbers = np.flatnonzero(wanted).astype(np.int32)
    for first in range(0, len(numbers), PAGES_AT_ONCE):
        pages = numbers[first : first + PAGES_AT_ONCE]
        scores[:, pages] = _batch_margins(stage, view, pages)
    return scores


def _batch_margins(stage: Stage, view: SiteView, pages: Indices) -> Floats:
    """Reads only these pages and the neighbours that their groups hold."""

    @cache
    def columns(source: Source, number: int) -> list[int]:
        read = SOURCES[source]
        # Both stages of the cascade read the outline.
        terms = view.once(read, number) if source in OUTLINE_SOURCES else read(view, number)
        return list(map(stage.vocabularies[source].columns.get, terms, repeat(-1)))

    @cache
    def group(name: Group) -> Pairs:
        if name == "G1":
            return np.arange(len(pages), dtype=np.int32), pages
        return members_of(view.group(name, stage.features.skips_menus), pages)

    scores = np.array([np.full(len(pages), each.bias) for each in stage.classifiers])
    for block, start in zip(stage.features.blocks, stage.block_starts, strict=False):
        owners, members = group(block.group)
        if len(members):
            weights = [each.vector[start:] for each in stage.classifiers]
            rarity = stage.vocabularies[block.source].rarity
            sums = _block_sums(block, owners, members, columns, rarity, weights)
            scores[:, : owners[-1] + 1] += block.scale * sums
    return scores


def _block_sums(
    block: Block,
    owners: Indices,
    members: Indices,
    columns: Columns,
    rarity: Floats,
    weights: list[Floats],
) -> Floats:
    """For each classifier, a value for each owner up to the last that has a member."""
    if block.value == "binary":
        rows, found = _cells(owners, [columns(block.source, n) for n in members.tolist()])
        return np.array([np.bincount(rows, each[found], owners[-1] + 1) for each in weights])
    distinct, position = np.unique(members, return_inverse=True)
    listed = [columns(block.source, n) for n in distinct.tolist()]
    rows, found = _cells(np.arange(len(distinct), dtype=np.int32), listed)
    values = np.ones(len(found))
    if block.value == "tf-idf":
        values = rarity[found]
        values = values / np.sqrt(np.bincount(rows, values**2))[rows]
    shares = 1 / np.bincount(owners)[owners]
    of_members = (np.bincount(rows, values * each[found], len(distinct)) for each in weights)
    return np.array([np.bincount(owners, shares * each[position]) for each in of_members])


def _cells(rows: Indices, listed: Sequence[list[int]]) -> Pairs:
    """Distinct (row, column) pairs. They are sorted, so that sums repeat to the last bit."""
    sizes = list(map(len, listed))
    columns = np.fromiter(chain.from_iterable(listed), dtype=np.int64, count=sum(sizes))
    codes = np.sort((np.repeat(rows.astype(np.int64) << 32, sizes) + columns)[columns >= 0])
    is_first = np.full(len(codes), True)
    is_first[1:] = codes[1:] != codes[:-1]
    codes = codes[is_first]
    return (codes >> 32).astype(np.int32), codes.astype(np.int32)
