"""Improves a model with a collection's judgments, without the corpora that it was trained on.

The last stage's weights are the prior of a logistic regression on the judged pages. Those pages
were picked by their scores, which biases any count among them but not a fit of the probability
given the features. So the log-odds keep their meaning, and the thresholds stay the ones that
held-out hosts gave.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize
from scipy.sparse import csr_matrix, vstack

from homepager.classify.features.site_view import SiteView
from homepager.classify.features.vectors import side_by_side, site_blocks
from homepager.classify.logistic import sigmoid
from homepager.classify.model import Model
from homepager.classify.stage import Floats, Mask, pack
from homepager.classify.target_support import LEAST_OF_A_CLASS
from homepager.classify.verdicts import cascade_scores, stage_odds
from homepager.errors import HomepagerError
from homepager.filtering.rough import rough_scores
from homepager.filtering.site import Site

# How far the judgments may move a weight, in log-odds squared.
PRIOR_VARIANCE = 1.0

_LEAST_OF_EACH = 3


def retrain(model: Model, judged: Sequence[tuple[Site, Mapping[int, bool]]]) -> Model:
    """`judged` replaces the judgments of any earlier retraining, so that none counts twice."""
    before_retraining = model.before_retraining or model.final.classifiers
    model = replace(
        model,
        final=replace(model.final, classifiers=before_retraining),
        before_retraining=before_retraining,
    )
    judged = sorted((each for each in judged if each[1]), key=lambda each: each[0].name)
    positive = np.array([labels[n] for _, labels in judged for n in sorted(labels)], dtype=np.bool_)
    _require_judgments(positive)
    examples = [_examples(model, site, sorted(labels)) for site, labels in judged]
    matrix = csr_matrix(vstack([rows for rows, _ in examples]))
    priors = np.concatenate([odds for _, odds in examples], axis=1)
    classifiers = []
    for classifier, prior in zip(model.final.classifiers, priors, strict=True):
        change = _change(matrix, positive, prior) / classifier.calibration[0]
        classifiers.append(replace(classifier, weights=pack(classifier.vector + change)))
    # Held-out hosts never met these weights, so what they gave is no longer an estimate.
    final = replace(model.final, classifiers=tuple(classifiers))
    return replace(model, final=final, point=replace(model.point, estimate=None))


def _require_judgments(positive: Mask) -> None:
    yes, no = int(positive.sum()), int((~positive).sum())
    lacking = {"homepages": _LEAST_OF_EACH - yes, "other pages": _LEAST_OF_EACH - no}
    wanted = [f"{count} more {kind}" for kind, count in lacking.items() if count > 0]
    if (more := LEAST_OF_A_CLASS - yes - no) > sum(max(count, 0) for count in lacking.values()):
        wanted.append(f"{more} more pages in all")
    if wanted:
        raise HomepagerError(
            f"{yes} homepages and {no} other pages are too few judgments to learn from: "
            f"judge at least {' and '.join(wanted)}."
        )


def _examples(model: Model, site: Site, numbers: list[int]) -> tuple[csr_matrix, Floats]:
    """The judged pages' features, and the log-odds that each classifier gives them now."""
    view, passed = SiteView(site), rough_scores(site, model.rough, model.profile).passed
    wanted = passed & (cascade_scores(model, view, passed) >= model.point.thresholds.cascade)
    wanted[numbers] = True
    odds = np.array(stage_odds(model.final, view, wanted))[:, numbers]
    return side_by_side(site_blocks(model.final, view, np.array(numbers, dtype=np.int32))), odds


def _change(matrix: csr_matrix, positive: Mask, prior: Floats) -> Floats:
    """The most probable change to the weights. LIBLINEAR cannot start from a prior."""
    used = np.unique(matrix.indices)
    rows = matrix[:, used]

    def loss(step: Floats) -> tuple[float, Floats]:
        odds = prior + rows @ step
        misfit = np.logaddexp(0, np.where(positive, -odds, odds)).sum()
        gradient = rows.T @ (sigmoid(odds) - positive) + step / PRIOR_VARIANCE
        return float(misfit + step @ step / (2 * PRIOR_VARIANCE)), gradient

    change = np.zeros(matrix.shape[1])
    change[used] = minimize(loss, np.zeros(len(used)), jac=True, method="L-BFGS-B").x
    return change
