"""Logistic regression on a few dense columns, for calibration and for the rough filter."""

from collections.abc import Sequence

import numpy as np

from homepager.classify.stage import Floats, Mask

_MOST_STEPS = 50


def sigmoid(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def log_odds(table: Floats, weights: Sequence[float]) -> Floats:
    """`weights` has one for each column, then a bias."""
    return np.asarray((table * np.array(weights[:-1])).sum(axis=1) + weights[-1])


def fit_logistic(
    table: Floats, positive: Mask, penalty: float | Floats = 0.1, importance: Floats | None = None
) -> tuple[float, ...]:
    """Newton's method. The result is rounded so that a model's bytes do not depend on BLAS."""
    rows = np.column_stack([table, np.ones(len(table))])
    importance = np.ones(len(rows)) if importance is None else importance
    ridge = np.append(np.broadcast_to(penalty, table.shape[1]), 1e-3)
    weights = np.zeros(rows.shape[1])
    for _ in range(_MOST_STEPS):
        chance = sigmoid(rows @ weights)
        gradient = rows.T @ (importance * (chance - positive)) + ridge * weights
        curvature = (rows.T * (importance * chance * (1 - chance))) @ rows + np.diag(ridge)
        step = np.linalg.solve(curvature, gradient)
        # A full step can overshoot when the classes are nearly separable.
        weights -= step / max(1, np.abs(step).max() / 2)
        if np.abs(step).max() < 1e-7:
            break
    return tuple(np.round(weights, 5).tolist())
