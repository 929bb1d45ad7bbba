"""Weighted naive Bayes: the chance that a link's target belongs to its source's document."""

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from homepager.classify.documents.features import FEATURES, Row

SHIPPED = Path(__file__).parent / "shipped.model"

_SMOOTHING = 1.0
_PULL_TO_EQUAL_WEIGHTS = 3.0
_PINNED = 1e9
_NEWTON_STEPS = 25
_DECIMALS = 4


class Evidence(msgspec.Struct, frozen=True):
    """One feature's log likelihood ratio for each value, and how far it is believed."""

    feature: str
    weight: float
    log_ratios: dict[str, float]


class LinkModel(msgspec.Struct, frozen=True):
    version: Literal[1]
    bias: float
    evidence: tuple[Evidence, ...]

    def chance(self, row: Row) -> float:
        """A value that training never saw says nothing."""
        pairs = zip(self.evidence, row, strict=True)
        log_odds = self.bias + sum(e.weight * e.log_ratios.get(value, 0) for e, value in pairs)
        return 1 / (1 + math.exp(-log_odds))

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"


@cache
def shipped_model() -> LinkModel:
    return msgspec.json.decode(SHIPPED.read_bytes(), type=LinkModel)


def fit(rows: Sequence[Row], joined: Sequence[bool], importance: Sequence[float]) -> LinkModel:
    """The features overlap, so plain naive Bayes is overconfident: weights are fitted after it."""
    tables = [_log_ratios(column, joined, importance) for column in zip(*rows, strict=True)]
    ratios = np.array([[1, *(t[v] for t, v in zip(tables, row, strict=True))] for row in rows])
    bias, *weights = _weights(ratios, np.array(joined), np.array(importance)).round(_DECIMALS)
    evidence = zip(FEATURES, map(float, weights), tables, strict=True)
    return LinkModel(1, float(bias), tuple(Evidence(*each) for each in evidence))


def _log_ratios(
    values: Sequence[str], joined: Sequence[bool], importance: Sequence[float]
) -> dict[str, float]:
    mass = {True: dict.fromkeys(values, 0.0), False: dict.fromkeys(values, 0.0)}
    for value, label, weight in zip(values, joined, importance, strict=True):
        mass[label][value] += weight
    totals = {label: sum(by_value.values()) for label, by_value in mass.items()}
    # Smoothing in proportion to the classes pulls a rare value's ratio to 1.
    prior = 2 * _SMOOTHING / sum(totals.values())

    def likelihood(value: str, label: bool) -> float:
        return mass[label][value] / totals[label] + prior

    return {
        value: round(math.log(likelihood(value, True) / likelihood(value, False)), _DECIMALS)
        for value in sorted(set(values))
    }


def _weights(
    ratios: NDArray[np.float64], joined: NDArray[np.bool_], importance: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Maximises the conditional likelihood by Newton's method. The first weight is the bias."""
    centre = np.full(ratios.shape[1], 0.5)
    pull = np.full(ratios.shape[1], _PULL_TO_EQUAL_WEIGHTS)
    centre[0], pull[0] = 0, 0.01
    weights = centre / 2
    for _ in range(_NEWTON_STEPS):
        chance = 1 / (1 + np.exp(-ratios @ weights))
        gradient = ratios.T @ (importance * (chance - joined)) + pull * (weights - centre)
        curvature = (ratios.T * (importance * chance * (1 - chance))) @ ratios + np.diag(pull)
        weights -= np.linalg.solve(curvature, gradient)
        # Evidence may be ignored but not reversed: a negative weight is pinned to zero.
        reversed_ = np.flatnonzero(weights[1:] < 0) + 1
        centre[reversed_], pull[reversed_], weights[reversed_] = 0, _PINNED, 0
    return weights
