"""A site's way through the cascade to three-way verdicts."""

from contextlib import closing

import numpy as np

from homepager.classify.features.site_view import Reading
from homepager.classify.held_out import three_roles
from homepager.classify.logistic import log_odds, sigmoid
from homepager.classify.model import Model
from homepager.classify.scoring import margins
from homepager.classify.second_pass import context_table, relations_in
from homepager.classify.stage import Floats, Mask, Stage
from homepager.classify.thresholds import Scores
from homepager.filtering.decision import Decider, Decision, Verdict
from homepager.filtering.rough import RoughScores
from homepager.filtering.site import Site


def classify_site(model: Model, site: Site, rough: RoughScores) -> list[Decision]:
    """One decision for each of `site.pages`."""
    if not site.pages:
        return []
    with closing(Reading(site)) as reading:
        scores, thresholds = score_site(model, reading, rough.passed), model.aim.thresholds
    survivors = scores.survivors(thresholds)
    kept, accepted = scores.kept(thresholds), scores.accepted(thresholds)
    ranks = _ranks(model, rough, scores).tolist()
    decisions = []
    for n, (rough_score, rank) in enumerate(zip(rough.scores.tolist(), ranks, strict=True)):
        verdict: Verdict = "positive" if accepted[n] else "uncertain" if kept[n] else "negative"
        decider: Decider = "model" if survivors[n] else "cascade" if rough.passed[n] else "filter"
        probability = rank if survivors[n] else None
        decisions.append(Decision(verdict, decider, round(rough_score, 3), probability, rank))
    return decisions


def score_site(model: Model, reading: Reading, passed: Mask) -> Scores:
    screen = screen_scores(model, reading, passed)
    survivors = passed & (screen >= model.aim.thresholds.screen)
    return Scores(passed, screen, *three_roles(stage_odds(model.final, reading, survivors)))


def screen_scores(model: Model, reading: Reading, passed: Mask) -> Floats:
    if model.screen is None:
        return np.zeros(len(passed))
    return stage_odds(model.screen, reading, passed)[0]


def stage_odds(stage: Stage, reading: Reading, wanted: Mask) -> list[Floats]:
    """Each classifier's log-odds for the wanted pages, and -inf for the others."""
    relations = relations_in(reading) if stage.features.second_pass and wanted.any() else None
    odds = []
    for classifier, scores in zip(stage.classifiers, margins(stage, reading, wanted), strict=True):
        if wanted.any():
            calibrated = log_odds(context_table(scores, relations), classifier.calibration)
            scores = np.where(wanted, calibrated, -np.inf)
        odds.append(scores)
    return odds


def _ranks(model: Model, rough: RoughScores, scores: Scores) -> Floats:
    """The probability by the last stage that saw each page."""
    odds = log_odds(rough.scores.astype(np.float64)[:, None], model.aim.rough_odds)
    screened = np.isfinite(scores.screen)
    both = np.column_stack([rough.scores, scores.screen])[screened]
    odds[screened] = log_odds(both, model.aim.screen_odds)
    return sigmoid(np.where(np.isfinite(scores.balanced), scores.balanced, odds))
