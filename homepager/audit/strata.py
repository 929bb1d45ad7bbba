"""Strata by score, and the share of wrong verdicts to expect in each."""

import numpy as np
from scipy.special import expit, log_expit, logit, softmax

from homepager.audit.evidence import RIGHT, WRONG, Counts, Side
from homepager.classify.stage import Floats

# Small strata near the threshold, where the band widens, and large ones far from it.
_SMALLEST, _GROWTH = 10, 1.25

# On new sites the model's log-odds are off by some shift and slope: a grid, and a prior on it.
_SHIFTS, _SLOPES = np.meshgrid(np.linspace(-3, 3, 19), np.linspace(0.1, 1.4, 14))
_LOG_PRIOR = -((_SHIFTS / 1.0) ** 2 + ((_SLOPES - 1.0) / 0.2) ** 2).ravel() / 2
# The fitted curve counts as this many errors against those found in the stratum itself.
_CURVE_WEIGHT = 4.0


def stratify(doubts: Floats) -> tuple[Counts, Side]:
    """Each page's stratum, and their side. `doubts` are the chances that the verdicts are wrong."""
    ends, size = [0], float(_SMALLEST)
    while ends[-1] < len(doubts):
        ends.append(ends[-1] + int(size) if ends[-1] + 1.5 * size < len(doubts) else len(doubts))
        size *= _GROWTH
    sizes = np.diff(ends)
    strata = np.empty(len(doubts), dtype=np.int64)
    strata[np.argsort(-doubts, kind="stable")] = np.repeat(np.arange(len(sizes)), sizes)
    return strata, Side.unseen(sizes, np.bincount(strata, doubts) / sizes)


def error_rates(side: Side) -> Floats:
    """The model's doubts, corrected by the draws. They steer the plan and never enter a bound."""
    found = side.drawn.sum(axis=0)
    right, wrong = found[:, RIGHT], found[:, WRONG]
    odds = logit(side.doubts.clip(1e-7, 1 - 1e-7))
    curves = _SHIFTS.reshape(-1, 1) + _SLOPES.reshape(-1, 1) * odds
    posterior = softmax(_LOG_PRIOR + log_expit(curves) @ wrong + log_expit(-curves) @ right)
    # A mean of rates would follow the gloomiest curves, and pages judged in vain cannot be saved.
    fitted = expit(posterior @ curves)
    return np.asarray((_CURVE_WEIGHT + wrong) / (_CURVE_WEIGHT / fitted + right + wrong))
