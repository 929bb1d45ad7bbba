"""The figures of a cross-validation. `evaluate --json` prints `Measures` as it is."""

from dataclasses import dataclass

import numpy as np

from homepager.classify.evaluation.cross_validation import Outcome, tokenised
from homepager.classify.evaluation.intervals import Share, share
from homepager.classify.stage import Mask
from homepager.classify.training.sample import Sample
from homepager.classify.training.trainer import Recipe

WORST_ERRORS = 20


@dataclass(frozen=True)
class FunnelStep:
    """What is left after one step of the funnel."""

    name: str
    pages: Share
    positives: Share


@dataclass(frozen=True)
class SiteMeasures:
    site: str
    pages: int
    positives: int
    uncertain: int
    wrongly_accepted: int
    missed: int
    f1: float | None


@dataclass(frozen=True)
class Mistake:
    url: str
    title: str
    decided_by: str
    probability: float | None


@dataclass(frozen=True)
class Measures:
    features: str
    tuned_on_test: bool
    target_precision: float
    target_recall: float
    pages: int
    positives: int
    # Of the two-way split. A positive that the filter or the cascade lost is a miss.
    f1: float
    precision: float
    recall: float
    # Of the three-way split: the precision of `positive`, and the recall with `uncertain` too.
    uncertain: int
    assured_precision: float | None
    assured_recall: float
    intervals: dict[str, Share]
    funnel: list[FunnelStep]
    tokenised: int
    # The mean squared error of the probability.
    brier_score: float
    sites: list[SiteMeasures]
    worst_false_positives: list[Mistake]
    worst_misses: list[Mistake]
    # Why the figures of the three-way split estimate nothing, if the labels are too few for them.
    target_shortfall: str | None = None
    # The share of homepages that are `positive` with nobody judging, and the uncertain pages left.
    accepted_share: float = 0.0
    judgments_per_100_homepages: float = 0.0


def measure(
    sample: Sample,
    recipe: Recipe,
    outcome: Outcome,
    *,
    tuned_on_test: bool,
    target_shortfall: str | None = None,
) -> Measures:
    positive = sample.positive[sample.scored]
    uncertain = outcome.kept & ~outcome.accepted
    intervals = {
        "precision": share(positive[outcome.predicted]),
        "recall": share(outcome.predicted[positive]),
        "assured_precision": share(positive[outcome.accepted]),
        "assured_recall": share(outcome.kept[positive]),
        "uncertain": share(uncertain),
        "accepted_share": share(outcome.accepted[positive]),
    }
    steps = {
        "passed the rough filter": outcome.passed,
        "passed the cascade": outcome.survived,
        "positive or uncertain": outcome.kept,
        "positive": outcome.accepted,
    }
    read = tokenised(sample, recipe.features, outcome.survived)
    if recipe.cascade:
        read |= tokenised(sample, recipe.cascade, outcome.passed)
    return Measures(
        features=recipe.features.name,
        tuned_on_test=tuned_on_test,
        target_precision=recipe.target.precision,
        target_recall=recipe.target.recall,
        pages=len(positive),
        positives=int(positive.sum()),
        f1=f1_of(outcome.predicted, positive) or 0.0,
        precision=intervals["precision"].value or 0.0,
        recall=intervals["recall"].value or 0.0,
        uncertain=int(uncertain.sum()),
        assured_precision=intervals["assured_precision"].value,
        assured_recall=intervals["assured_recall"].value or 0.0,
        intervals=intervals,
        funnel=[
            FunnelStep(name, share(left), share(left[positive])) for name, left in steps.items()
        ],
        tokenised=int(read.sum()),
        brier_score=float(np.mean((outcome.probability - positive) ** 2)),
        sites=_by_site(sample, outcome),
        worst_false_positives=_worst(sample, outcome, outcome.predicted & ~positive),
        worst_misses=_worst(sample, outcome, positive & ~outcome.predicted),
        target_shortfall=target_shortfall,
        accepted_share=intervals["accepted_share"].value or 0.0,
        judgments_per_100_homepages=100 * int(uncertain.sum()) / int(positive.sum()),
    )


def f1_of(predicted: Mask, positive: Mask) -> float | None:
    either = int(predicted.sum() + positive.sum())
    return 2 * int((predicted & positive).sum()) / either if either else None


def _by_site(sample: Sample, outcome: Outcome) -> list[SiteMeasures]:
    """The sites with the most errors first."""
    positive, hosts = sample.positive[sample.scored], sample.host[sample.scored]
    names = sorted({each.site.name for each in sample.sites})
    order = np.argsort(hosts, kind="stable")
    results = []
    for pages in np.split(order, np.flatnonzero(np.diff(hosts[order])) + 1):
        truth, kept, accepted = positive[pages], outcome.kept[pages], outcome.accepted[pages]
        counted = (truth, kept & ~accepted, accepted & ~truth, truth & ~kept)
        positives, uncertain, wrong, missed = (int(mask.sum()) for mask in counted)
        name, f1 = names[hosts[pages[0]]], f1_of(outcome.predicted[pages], truth)
        results.append(SiteMeasures(name, len(pages), positives, uncertain, wrong, missed, f1))
    return sorted(results, key=lambda site: (-site.wrongly_accepted - site.missed, -site.uncertain))


def _worst(sample: Sample, outcome: Outcome, wrong: Mask) -> list[Mistake]:
    every = [page for each in sample.sites for page in each.site.pages]
    numbers = np.flatnonzero(sample.scored)
    error = np.abs(outcome.probability - sample.positive[sample.scored])
    mistakes = []
    for n in sorted(np.flatnonzero(wrong).tolist(), key=lambda n: -error[n])[:WORST_ERRORS]:
        page, seen = every[numbers[n]], outcome.survived[n]
        decider = "model" if seen else "cascade" if outcome.passed[n] else "filter"
        probability = float(outcome.probability[n]) if seen else None
        mistakes.append(Mistake(page.url, page.title, decider, probability))
    return mistakes
