"""Sparse rows against dense arrays."""

import numpy as np
import pytest

from homepager.classify.features.rows import Rows
from homepager.classify.features.vectors import _united


def ones(dense):
    return Rows.of_ones([np.flatnonzero(row).tolist() for row in dense], dense.shape[1])


@pytest.mark.parametrize("seed", range(20))
def test_rows_reckon_as_dense_ones(seed):
    random = np.random.default_rng(seed)
    pages, members, terms = random.integers(0, 7, 3)
    groups, has = random.random((pages, members)) < 0.3, random.random((members, terms + 1)) < 0.3
    weights = random.normal(size=terms + 1)
    assert np.allclose(ones(has).times(weights), has @ weights)
    assert np.array_equal(Rows.of_matrix(ones(has).matrix).matrix.toarray(), has)
    assert np.array_equal(_united(ones(groups), ones(has)).matrix.toarray(), groups @ has)
