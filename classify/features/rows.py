"""Sparse rows as bare arrays. For a small site, building SciPy's costs more than scoring it."""

from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Self

import numpy as np

from homepager.classify.stage import Floats
from homepager.filtering.graph import Indices

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


@dataclass(frozen=True)
class Rows:
    """Each value with its row and column, row after row."""

    values: Floats
    owners: Indices
    columns: Indices
    shape: tuple[int, int]

    @classmethod
    def of_ones(cls, rows: list[list[int]], width: int) -> Self:
        """`rows` lists the columns of each."""
        owners = np.arange(len(rows), dtype=np.int32).repeat(list(map(len, rows)))
        columns = np.fromiter(chain.from_iterable(rows), dtype=np.int32, count=len(owners))
        return cls(np.ones(len(columns)), owners, columns, (len(rows), width))

    @classmethod
    def of_matrix(cls, matrix: "csr_matrix") -> Self:
        owners = np.arange(matrix.shape[0], dtype=np.int32).repeat(np.diff(matrix.indptr))
        return cls(matrix.data, owners, matrix.indices, matrix.shape)

    @property
    def matrix(self) -> "csr_matrix":
        from scipy.sparse import csr_matrix

        starts = np.searchsorted(self.owners, np.arange(self.shape[0] + 1))
        return csr_matrix((self.values, self.columns, starts), shape=self.shape)

    def times(self, vector: Floats) -> Floats:
        return np.asarray(
            np.bincount(self.owners, self.values * vector[self.columns], self.shape[0])
        )
