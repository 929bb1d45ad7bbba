"""LIBLINEAR's linear SVM, with the thesis's cost c and positive-class weight j."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from liblinear.liblinearutil import parameter, problem, train
from scipy.sparse import csr_matrix

from homepager.classify.stage import Floats, Mask


@dataclass(frozen=True)
class Setting:
    c: float
    j: float


def fit_svms(
    matrix: csr_matrix, positive: Mask, settings: Iterable[Setting]
) -> Iterator[tuple[Floats, float]]:
    """The weights and bias for each setting."""
    # With labels of 0 and 1 the score's sign would follow the first row.
    examples = problem(np.where(positive, 1.0, -1.0), matrix)
    for setting in settings:
        # Of the SVM solvers, only the primal one repeats exactly.
        fitted = train(examples, parameter(f"-s 2 -B 1 -e 0.003 -c {setting.c} -w1 {setting.j} -q"))
        weights = np.ctypeslib.as_array(fitted.w, (matrix.shape[1] + 1,)) * fitted.get_labels()[0]
        yield weights[:-1], float(weights[-1])
